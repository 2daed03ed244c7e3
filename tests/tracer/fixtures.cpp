#include "tracer/fixtures.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "core/shapes.hpp"
#include "io/rt/elements.hpp"
#include "support/catch.hpp"

namespace raylane::test {

std::vector<std::string> simd_backends() {
  std::vector<std::string> names;
  for (const Backend& backend : backends()) {
    if (backend.available && backend.name != "reference") names.emplace_back(backend.name);
  }
  return names;
}

RenderOptions options_for(const std::string& backend, Size size) {
  return {.size = size, .backend = backend, .samples = 1};
}

Picture picture_of(const Renderer& renderer, const RenderOptions& options) {
  const Region all = options.region.value_or(Region{0, 0, options.size.width, options.size.height});
  Picture picture(std::size_t(all.width) * all.height);
  const RenderResult result = renderer.render(options, picture);
  if (!result) throw std::runtime_error(result.error);
  return picture;
}

double disagreement(const Picture& a, const Picture& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Pixel p = a[i], q = b.at(i);
    count += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > 2;
  }
  return count / double(a.size());
}

void check_every_traversal_agrees(const Scene& scene) {
  const Renderer renderer(scene);
  const Picture expected = picture_of(renderer, options_for("reference", {120, 75}));
  for (const std::string& backend : simd_backends()) {
    for (const Traversal traversal : traversals) {
      CAPTURE(backend, traversal);
      RenderOptions options = options_for(backend, {120, 75});
      options.traversal = traversal;
      CHECK(disagreement(picture_of(renderer, options), expected) <= allowed_disagreement);
    }
  }
}

double lit_share(const Picture& picture) {
  const auto lit = [](Pixel p) { return p.r + p.g + p.b > 0; };
  return double(std::ranges::count_if(picture, lit)) / double(picture.size());
}

double Random::between(double low, double high) {
  return low + (high - low) * (double(engine_()) * 0x1p-32);
}

Vec3 Random::point(double reach) {
  return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
}

Vec3 Random::direction() { return unit(point(1)); }

Shape Random::shape(const Shape& like, double reach, double size) {
  Shape result = like;
  const Vec3 middle = point(reach);
  const auto choose = [&](auto field, auto& value) {
    if constexpr (field.role == Role::position) value = middle + point(size * 0.7);
    if constexpr (field.role == Role::direction) value = direction();
    if constexpr (field.role == Role::size) value = size * between(0.2, 1);
  };
  std::visit([&](auto& typed) { for_each_field(typed, choose); }, result);
  if (auto* mesh = std::get_if<Mesh>(&result)) mesh->data = ball_mesh(2, between(0, 1) < 0.5);
  return result;
}

Scene random_scene(unsigned seed, int count, double size) {
  Random random(seed);
  const auto colour = [&] {
    const auto channel = [&] { return std::uint8_t(random.between(40, 255)); };
    return Colour{channel(), channel(), channel()};
  };
  Scene scene{.ambient = {0.2},
              .camera = {{1, 3, -12}, unit({-0.1, -0.25, 1}), 50},
              .lights = {{{-6, 9, -7}, 0.6, colour()}, {{0.5, 0.3, 0.2}, 0.5, colour()}},
              .objects = {{Plane{{0, -4, 0}}, {colour()}}}};
  while (std::ssize(scene.objects) <= count) {
    for_each_shape_type([&](const auto& type) {
      const Shape shape = random.shape(type, 3, size);
      if (!bounds(shape).empty()) scene.objects.push_back({shape, {colour()}});
    });
  }
  return scene;
}

Scene transformed(Scene scene, double scale, const Vec3& shift) {
  const auto move = [&](auto field, auto& value) {
    if constexpr (field.role == Role::position) value = value * scale + shift;
    if constexpr (field.role == Role::size) value *= scale;
  };
  for (Object& object : scene.objects) {
    std::visit([&](auto& typed) { for_each_field(typed, move); }, object.shape);
  }
  for (Light& light : scene.lights) light.position = light.position * scale + shift;
  scene.camera.position = scene.camera.position * scale + shift;
  return scene;
}

std::shared_ptr<MeshData> ball_mesh(int rings, bool smooth) {
  auto mesh = std::make_shared<MeshData>();
  const std::uint32_t around = 2 * rings;
  for (int ring = 0; ring <= rings; ++ring) {
    const double down = std::numbers::pi * ring / rings, radius = ring % rings ? std::sin(down) : 0;
    for (std::uint32_t i = 0; i < around; ++i) {
      const double angle = std::numbers::pi * i / rings;
      mesh->vertices.push_back(
          {radius * std::cos(angle), std::cos(down), radius * std::sin(angle)});
      const std::uint32_t here = ring * around + i, next = ring * around + (i + 1) % around;
      if (ring == rings) continue;
      mesh->faces.push_back({here, next, here + around});
      mesh->faces.push_back({next, next + around, here + around});
    }
  }
  if (smooth) mesh->normals = mesh->vertices;
  return mesh;
}

void RaySet::add(const Vec3& from, const Vec3& along, bool shared) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!shared || origin[axis].empty()) origin[axis].push_back(float(component(from, axis)));
    direction[axis].push_back(float(component(along, axis)));
  }
}

Found RaySet::trace(const Renderer& renderer, const std::string& backend,
                    Traversal traversal) const {
  const Rays rays{
      {origin[0], origin[1], origin[2]}, {direction[0], direction[1], direction[2]}, reach};
  const std::size_t count = direction[0].size();
  Found found{std::vector<float>(count), std::vector<std::int32_t>(count),
              std::vector<std::uint8_t>(count)};
  const TraceOptions options{backend, traversal};
  auto fault = renderer.intersect(rays, {found.distance, found.primitive}, options);
  if (!fault) fault = renderer.occluded(rays, found.blocked, options);
  if (fault) throw std::runtime_error(*fault);
  return found;
}

Found RaySet::trace_each(const Renderer& renderer, const std::string& backend) const {
  Found all;
  for (std::size_t ray = 0; ray < direction[0].size(); ++ray) {
    RaySet one;
    for (int axis = 0; axis < 3; ++axis) {
      one.origin[axis] = {origin[axis][origin[axis].size() == 1 ? 0 : ray]};
      one.direction[axis] = {direction[axis][ray]};
    }
    if (!reach.empty()) one.reach = {reach[ray]};
    const Found found = one.trace(renderer, backend);
    all.distance.push_back(found.distance[0]);
    all.primitive.push_back(found.primitive[0]);
    all.blocked.push_back(found.blocked[0]);
  }
  return all;
}

}  // namespace raylane::test
