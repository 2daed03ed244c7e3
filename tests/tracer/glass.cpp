// Glass within glass, and light that starts or ends in it.
#include <cmath>

#include "tracer/path_fixtures.hpp"

namespace raylane::test {
namespace {

/// What one surface lets through of light that meets it head on.
double transmittance(double index, double other) {
  return 1 - std::pow((index - other) / (index + other), 2);
}

const Material black_emitter{.colour = {1, 1, 1}, .emit = 1e3};

}  // namespace

TEST_CASE("Glass within glass of the same index is invisible") {
  const double inner = GENERATE(1e-3, 1.0, 1.999);
  Scene scene{.camera = {{0, 0, -5}, {0, 0, 1}, 20},
              .objects = {{Sphere{{}, 2}, {.glass = 1.5}},
                          {Plane{{0, 0, 4}, {0, 0, 1}}, {.checker = Colour{0, 0, 0}, .emit = 1}}}};
  const Renderer alone(scene);
  scene.objects.push_back({Sphere{{}, inner}, {.glass = 1.5}});
  const Renderer nested(scene);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    CAPTURE(inner, backend.name);
    const RenderOptions options = paths(std::string(backend.name), {24, 24}, 16, 32);
    const LinearPicture expected = light_of(alone, options), light = light_of(nested, options);
    // Only the noise of the reflections differs. A moved checker would differ by about 1.
    int moved = 0;
    for (std::size_t i = 0; i < light.size(); ++i)
      moved += int(std::abs(light[i][0] - expected[i][0]) > 0.45);
    CHECK(moved == 0);
  }
}

TEST_CASE("Each surface of nested glass reflects by the ratio of its two indices") {
  // Concentric spheres around an emitter that reflects next to nothing, seen along a radius.
  const auto indices = GENERATE(std::vector{1.5}, std::vector{1.5, 1.33}, std::vector{1.5, 1.0},
                                std::vector{1.3, 2.0, 1.3, 1.7});
  CAPTURE(indices);
  Scene scene{.camera = {{0, 0, -9}, {0, 0, 1}, 0.1}, .objects = {{Sphere{{}, 1}, black_emitter}}};
  double outside = 1, diameter = 8, resistance = 1;
  for (const double index : indices) {
    scene.objects.push_back({Sphere{{}, diameter--}, {.glass = index}});
    // With all reflections to and fro, 1 / T − 1 adds up over a pile of surfaces.
    resistance += 1 / transmittance(outside, index) - 1;
    outside = index;
  }
  const double emitted = linear_colour(black_emitter.colour).x * black_emitter.emit;
  expect_mean(scene, emitted / (outside * outside) / resistance, 32);
}

TEST_CASE("A camera in glass sees the sky brighter by the square of the index") {
  const Shape body = GENERATE(Shape{Sphere{{}, 4}}, Shape{Mesh{ball_mesh(8, false), {}, 2}},
                              Shape{Plane{{0, 0, 2}, {0, 0, 1}}});
  CAPTURE(body.index());
  Scene scene{.ambient = {0.2}, .camera = {{}, {0, 0, 1}, 20}, .objects = {{body, {.glass = 1.5}}}};
  expect_mean(scene, 0.2 * 1.5 * 1.5, 32, 1);
  scene.objects.push_back({Sphere{{}, 1}, {.glass = 1.2}});
  expect_mean(scene, 0.2 * 1.2 * 1.2, 32, 1);
}

TEST_CASE("Glass takes none of a path's bounces") {
  // Glass of index 1 neither bends nor reflects. Beyond it is a floor under a uniform sky.
  Scene scene{
      .ambient = {0.5}, .camera = {{0, 90, 0}, {0, -1, 0}, 0.1}, .objects = {{Plane{}, {grey}}}};
  for (int ball = 0; ball < 20; ++ball)
    scene.objects.push_back({Sphere{{0, 1.0 + 3 * ball, 0}, 1.9}, {.glass = 1}});
  const Renderer renderer(scene);
  const bool compaction = GENERATE(true, false);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    CAPTURE(backend.name);
    RenderOptions options = paths(std::string(backend.name), {32, 32}, 16, 1);
    options.compaction = compaction;
    CHECK(mean(light_of(renderer, options)) == Approx(0.5 * albedo).epsilon(0.03));
    options.bounces = 0;
    CHECK(mean(light_of(renderer, options)) == 0);
  }
}

TEST_CASE("Not even the first path of a picture is reflected by glass that hardly reflects") {
  // This index reflects 2.5 × 10⁻⁹ of the light. The hash of pixel 0 and sample 0 is 0.
  const Renderer renderer(Scene{.ambient = {0.5},
                                .camera = {{0, 9, 0}, {0, -1, 0}, 0.1},
                                .objects = {{Plane{}}, {Sphere{{0, 3, 0}, 2}, {.glass = 1.0001}}}});
  for (const std::string& backend : simd_backends()) {
    CAPTURE(backend);
    CHECK(mean(light_of(renderer, paths(backend, {4, 4}, 1, 0))) == 0);
  }
}

TEST_CASE("Five glass balls in a row vanish in a uniform sky, with the default bounces") {
  Scene scene{.ambient = {0.6}, .camera = {{0, 0, -9}, {0, 0, 1}, 1}};
  for (int ball = 0; ball < 5; ++ball)
    scene.objects.push_back({Sphere{{0, 0, 3.0 * ball}, 2}, {.glass = 1.5}});
  expect_mean(scene, 0.6, RenderOptions{}.bounces, 1);
}

TEST_CASE("Under Phong shading, glass is seen through whatever the mirror depth") {
  Scene scene{.camera = {{0, 0, -9}, {0, 0, 1}, 0.1},
              .objects = {{Plane{{0, 0, 20}, {0, 0, 1}}, {.emit = 1}}}};
  for (int ball = 0; ball < 5; ++ball)
    scene.objects.push_back({Sphere{{0, 0, 3.0 * ball}, 2}, {.glass = 1.5}});
  const Renderer renderer(scene);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    RenderOptions options = options_for(std::string(backend.name), {4, 4});
    for (const int depth : {0, 4}) {
      CAPTURE(backend.name, depth);
      options.mirror_depth = depth;
      CHECK(mean(light_of(renderer, options)) == Approx(std::pow(glass_passes, 10)).margin(0.003));
    }
  }
}

TEST_CASE("Under Phong shading, direct light passes solid glass, and takes its colour") {
  const Shape body =
      GENERATE(Shape{Cylinder{{0, 3, 0}, {0, 1, 0}, 4, 0.1}}, Shape{Sphere{{0, 3, 0}, 2}},
               Shape{Mesh{ball_mesh(8, true), {0, 3, 0}}});
  Scene scene{
      .camera = {{0, 1, 1}, {0, -1, -1}, 1}, .lights = {{{0, 9, 0}, 0.8}}, .objects = {{Plane{}}}};
  const Renderer open(scene);
  scene.objects.push_back({body, {.colour = {255, 0, 255}, .glass = 1.5}});
  const Renderer covered(scene);
  scene.objects.push_back({Sphere{{0, GENERATE(1.0, 6.0), 0}, 0.5}});
  const Renderer blocked(scene);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    CAPTURE(body.index(), backend.name);
    const RenderOptions options = options_for(std::string(backend.name), {9, 9});
    const double two_channels = mean(light_of(open, options)) * 2 / 3;
    CHECK(mean(light_of(covered, options)) ==
          Approx(two_channels * std::pow(transmittance(1, 1.5), 2)).margin(0.003));
    CHECK(mean(light_of(blocked, options)) == 0);
  }
}

TEST_CASE("Glass of every shape and its shadows agree with the reference") {
  Scene scene = random_scene(3, 24, 2);
  for (std::size_t i = 1; i < scene.objects.size(); i += 2) scene.objects[i].material.glass = 1.5;
  check_every_traversal_agrees(scene);
}

}  // namespace raylane::test
