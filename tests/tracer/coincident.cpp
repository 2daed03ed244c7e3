// Surfaces that lie in exactly the same place: decals, cards, and glass that touches something.
// Also the backs of one-sided faces.
#include <algorithm>

#include "core/appearance.hpp"
#include "render/world.hpp"
#include "tracer/path_fixtures.hpp"

namespace raylane::test {
namespace {

constexpr Camera from_above{{0, 3, 0}, {0, -1, 0}, 10};

/// A square around the origin that faces up, or else down. The camera sees its diagonal.
Object sheet(const ModelMaterial& material, bool faces_up = true) {
  Mesh mesh = square({}, 1);
  const auto data = std::make_shared<MeshData>(*mesh.data);
  if (faces_up) data->faces = {{2, 1, 0}, {3, 2, 0}};
  data->appearance = std::make_shared<Appearance>(
      Appearance{.materials = {std::make_shared<ModelMaterial>(material)},
                 .uv = {{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}}});
  mesh.data = data;
  return {mesh, {.from_file = true}};
}

/// It reflects nothing, so it looks the same in both ways of shading.
ModelMaterial glowing(const Vec3f& emission, float alpha = 1) {
  return {.colour = {0, 0, 0, alpha}, .emission = emission, .blend = alpha < 1};
}

/// A sheet that faces down, and so shows its back to the camera above.
Object one_sided_back(ModelMaterial material) {
  material.one_sided = true;
  return sheet(material, false);
}

Vec3 mean_colour(const Renderer& renderer, const RenderOptions& options) {
  const LinearPicture light = light_of(renderer, options);
  Vec3 sum{};
  for (const auto& [red, green, blue] : light) sum = sum + Vec3{red, green, blue};
  return sum * (1.0 / double(light.size()));
}

void expect_colour(const Scene& scene, Shading shading, const Vec3& expected) {
  const Renderer renderer(scene);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    const bool is_phong = shading == Shading::phong;
    for (const Traversal traversal : {Traversal::automatic, Traversal::streams}) {
      if (backend.name == "reference" && traversal != Traversal::automatic) continue;
      RenderOptions options = paths(std::string(backend.name), {16, 16}, is_phong ? 1 : 16, 16);
      options.shading = shading;
      options.traversal = traversal;
      const Vec3 seen = mean_colour(renderer, options);
      CAPTURE(backend.name, shading, traversal, seen.x, seen.y, seen.z);
      CHECK(largest_component(seen - expected) < (is_phong ? 0.003 : 0.03));
    }
  }
}

/// Adds so many copies of an object, out of sight, that it is not merged with the others.
void make_an_instance(Scene& scene, std::size_t object) {
  Mesh& mesh = std::get<Mesh>(scene.objects[object].shape);
  const auto data = std::make_shared<MeshData>(*mesh.data);
  data->faces.resize(4096, {0, 0, 0});
  const auto copies = std::make_shared<MeshData>();
  for (int copy = 0; copy < 4096; ++copy)
    copies->parts.push_back(
        {data, {1, 0, 0, 3.0 * (copy % 64), 0, 1, 0, 0, 0, 0, 1, 3.0 * (copy >> 6)}});
  mesh.data = copies;
}

}  // namespace

TEST_CASE("A blended decal lies on top of its wall, whichever comes first") {
  const Shading shading = GENERATE(Shading::phong, Shading::path);
  const Object wall =
      GENERATE(sheet(glowing({1, 0, 0})), Object{Plane{}, {.colour = {255, 0, 0}, .emit = 1}});
  const Object decal = sheet(glowing({0, 0, 1}, 0.25));
  expect_colour({.camera = from_above, .objects = {decal, wall}}, shading, {0.75, 0, 0.25});
  expect_colour({.camera = from_above, .objects = {wall, decal}}, shading, {0.75, 0, 0.25});
}

TEST_CASE("Of two decals on a wall, the first is on top") {
  expect_colour({.camera = from_above,
                 .objects = {sheet(glowing({0, 1, 0}, 0.5)), sheet(glowing({1, 0, 0})),
                             sheet(glowing({0, 0, 1}, 0.5))}},
                GENERATE(Shading::phong, Shading::path), {0.25, 0.5, 0.25});
}

TEST_CASE("A decal and its wall may be different instances") {
  Scene scene{.camera = from_above,
              .objects = {sheet(glowing({1, 0, 0})), sheet(glowing({0, 0, 1}, 0.25))}};
  make_an_instance(scene, GENERATE(0, 1));
  REQUIRE(World(scene).top_level->instances.size() > 1);
  const Renderer renderer(scene);
  for (const std::string& backend : simd_backends()) {
    CAPTURE(backend);
    const Vec3 seen = mean_colour(renderer, options_for(backend, {16, 16}));
    CHECK(largest_component(seen - Vec3{0.75, 0, 0.25}) < 0.003);
  }
}

TEST_CASE("A decal casts no shadow on its wall") {
  const Object wall{Plane{}, {{255, 0, 0}}};
  Scene scene{.camera = from_above, .lights = {{{3, 3, 0}, 0.8}}, .objects = {wall}};
  const Vec3 bare = mean_colour(Renderer(scene), options_for("reference", {16, 16}));
  REQUIRE(bare.x > 0.5);
  scene.objects.push_back(sheet(glowing({}, 0.5)));
  expect_colour(scene, Shading::phong, bare * 0.5);
}

TEST_CASE("A masked decal that comes after its wall is seen, but queries still find the wall") {
  ModelMaterial mask = glowing({0, 0, 1});
  mask.alpha_cutoff = 0.5;
  mask.colour_map = {.image = std::make_shared<Image>(Image{2, 1, {{0, 0, 0, 255}, {0, 0, 0, 0}}}),
                     .nearest = true};
  const Scene scene{.camera = from_above, .objects = {sheet(glowing({1, 0, 0})), sheet(mask)}};
  expect_colour(scene, GENERATE(Shading::phong, Shading::path), {0.5, 0, 0.5});

  RaySet rays;
  rays.add({-0.5, 1, 0.1}, {0, -1, 0});
  for (const Backend& backend : backends()) {
    if (backend.available)
      CHECK(rays.trace(Renderer(scene), std::string(backend.name)).primitive[0] == 1);
  }
}

TEST_CASE("Glass that touches an opaque surface shows it, and lets nothing past it") {
  const Object pane = sheet({.transmission = 1});
  const Object block{Cylinder{{0, 0.5, 0}, {0, 1, 0}, 4, 1}, {.glass = 1.5}};
  const Object water = sheet({.transmission = 1, .thin = false});
  // One surface reflects 4%, and an emitter in glass is dimmer by the square of the index. The
  // water has no depth, so it does nothing.
  using Case = std::tuple<Object, double, double>;
  const auto [glass, under_phong, under_paths] =
      GENERATE_COPY(Case{pane, glass_passes, 0.96}, Case{block, glass_passes, 0.96 / (1.5 * 1.5)},
                    Case{water, 1, 1});
  Scene scene{.camera = from_above,
              .objects = {glass,
                          sheet(glowing({1, 0, 0})),
                          {Plane{{0, -1, 0}}, {.colour = {0, 255, 0}, .emit = 1}}}};
  if (GENERATE(false, true)) std::swap(scene.objects[0], scene.objects[1]);
  expect_colour(scene, Shading::phong, {under_phong, 0, 0});
  expect_colour(scene, Shading::path, {under_paths, 0, 0});
}

TEST_CASE("Liquid that exactly fills its glass is seen") {
  // Along a radius: glass, then liquid in a cavity, and an emitter that reflects next to nothing.
  const Material emitter{.colour = {1, 1, 1}, .emit = 1 / linear_colour({1, 1, 1}).x};
  Scene scene{.camera = {{0, 0, -9}, {0, 0, 1}, 0.1},
              .objects = {{Sphere{{}, 3}, {.glass = 1}},
                          {Sphere{{}, 3}, {.colour = {255, 0, 255}, .glass = 1.2}},
                          {Sphere{{}, 4}, {.glass = 1.5}},
                          {Sphere{{}, 1}, emitter}}};
  if (GENERATE(false, true)) std::swap(scene.objects[0], scene.objects[1]);
  const double passing = 0.96 * (1 - std::pow(0.3 / 2.7, 2)) / (1.2 * 1.2);
  expect_colour(scene, Shading::path, {passing, 0, passing});
}

TEST_CASE("Two blocks of the same glass that touch are as one") {
  const auto block = [](double y) {
    return Object{Cylinder{{0, y, 0}, {0, 1, 0}, 4, 1}, {.glass = 2}};
  };
  Scene scene{.camera = from_above, .objects = {block(1), block(2), sheet(glowing({1, 0, 0}))}};
  if (GENERATE(false, true)) std::swap(scene.objects[0], scene.objects[1]);
  // A slab passes (1 − R) / (1 + R), and R is 1/9.
  expect_colour(scene, Shading::path, {0.8, 0, 0});
}

TEST_CASE("A card of two one-sided faces shows the one that faces the viewer") {
  const Shading shading = GENERATE(Shading::phong, Shading::path);
  ModelMaterial red = glowing({1, 0, 0}), blue = glowing({0, 0, 1});
  red.one_sided = blue.one_sided = true;
  Scene scene{.camera = from_above, .objects = {sheet(blue, false), sheet(red)}};
  expect_colour(scene, shading, {1, 0, 0});
  scene.camera = {{0, -3, 0}, {0, 1, 0}, 10};
  expect_colour(scene, shading, {0, 0, 1});
  // So does a mirror, although it culls nothing.
  scene.camera = {{0, 1, 0}, {0, 1, 0}, 10};
  scene.objects.push_back({Plane{{0, 2, 0}}, {.reflect = 1}});
  expect_colour(scene, shading, {1, 0, 0});
}

TEST_CASE("The camera sees through the back of a one-sided face") {
  const Shading shading = GENERATE(Shading::phong, Shading::path);
  const Object floor{Plane{{0, -1, 0}}, {.colour = {0, 255, 0}, .emit = 1}};
  Scene scene{.camera = from_above, .objects = {one_sided_back(glowing({1, 0, 0})), floor}};
  Vec3 expected{0, 1, 0};
  SECTION("to what is behind it") {}
  SECTION("to the sky") {
    scene.objects.pop_back();
    scene.ambient = {0.5, {0, 0, 255}, 0, Sky::studio};
    expected = {0, 0, shading == Shading::path ? 0.1 : srgb_of(0.1)};
  }
  SECTION("but not beyond its far plane") { scene.camera.far_clip = 3.5, expected = {}; }
  SECTION("and not to what is before its near plane") {
    scene.objects.push_back({Plane{{0, 2, 0}}, {.colour = {0, 0, 0}}});
    scene.camera.near_clip = 2;
  }
  SECTION("that is blended") { scene.objects[0] = one_sided_back(glowing({1, 0, 0}, 0.5)); }
  SECTION("behind a blended one") {
    scene.objects.push_back(sheet(glowing({0, 0, 1}, 0.25)));
    std::get<Mesh>(scene.objects.back().shape).position.y = GENERATE(0, 1);
    expected = {0, 0.75, 0.25};
  }
  SECTION("behind glass, or touching it") {
    scene.objects.push_back(sheet({.transmission = 1, .ior = 1, .thin = GENERATE(false, true)}));
    std::get<Mesh>(scene.objects.back().shape).position.y = GENERATE(0, 1);
    if (shading == Shading::phong) expected.y = glass_passes;
  }
  SECTION("unless it is solid glass") {
    scene.objects[0] =
        one_sided_back({.colour = {1, 0, 1, 1}, .transmission = 1, .ior = 1, .thin = false});
    expected.y = shading == Shading::phong ? glass_passes : 0;  // Only paths take its tint.
  }
  SECTION("but a mirror does not") {
    scene.camera = {{0, 1, 0}, {0, 1, 0}, 10};
    scene.objects.push_back({Plane{{0, 2, 0}}, {.reflect = 1}});
    expected = {1, 0, 0};
  }
  expect_colour(scene, shading, expected);
}

TEST_CASE("A mirrored face keeps its front, whether it is merged or an instance") {
  const bool faces_up = GENERATE(false, true), is_instance = GENERATE(false, true);
  ModelMaterial red = glowing({1, 0, 0});
  red.one_sided = true;
  // The back on top makes the camera's rays go through the filter.
  Scene scene{.camera = from_above,
              .objects = {sheet(red, faces_up), one_sided_back(glowing({0, 0, 1}))}};
  std::get<Mesh>(scene.objects[1].shape).position.y = 1;
  if (is_instance) make_an_instance(scene, 0);
  auto& data = std::get<Mesh>(scene.objects[0].shape).data;
  MeshData mirrored = is_instance ? *data : MeshData{.parts = {{data}}};
  mirrored.parts[0].matrix[0] = -1;
  data = std::make_shared<MeshData>(mirrored);
  const Renderer renderer(scene);
  for (const Backend& backend : backends()) {
    // The reference would test millions of faces for each ray.
    if (!backend.available || (is_instance && backend.name == "reference")) continue;
    CAPTURE(backend.name, faces_up, is_instance);
    const Vec3 seen = mean_colour(renderer, options_for(std::string(backend.name), {16, 16}));
    CHECK(seen == Vec3{faces_up ? 1.0 : 0.0, 0, 0});
  }
}

TEST_CASE("A culled back still blocks light and queries") {
  const Scene scene{.camera = from_above,
                    .lights = {{{0, 5, 0}}},
                    .objects = {one_sided_back(glowing({})), {Plane{{0, -1, 0}}}}};
  const Renderer renderer(scene);
  RaySet rays;
  rays.add({-0.5, 1, 0.1}, {0, -1, 0});
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    const std::string name(backend.name);
    CHECK(mean_colour(renderer, options_for(name, {16, 16})) == Vec3{});
    CHECK(rays.trace(renderer, name).distance[0] == Approx(1));
  }
}

TEST_CASE("Culling agrees with the reference where only some rays meet backs") {
  Scene scene = random_scene(5, 12, 2);
  scene.ambient.sky = Sky::studio;
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    Object face = one_sided_back({.colour = {1, 0.5, 0, 0.5}, .blend = i % 3 == 0});
    Mesh& mesh = std::get<Mesh>(face.shape);
    mesh.position = random.point(4), mesh.turn = random.point(180);
    scene.objects.push_back(face);
  }
  check_every_traversal_agrees(scene);
}

}  // namespace raylane::test
