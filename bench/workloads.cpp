#include "workloads.hpp"

#include <limits>
#include <stdexcept>

#include <fmt/format.h>

#include "core/camera.hpp"
#include "core/ray_order.hpp"
#include "core/sampling.hpp"
#include "generate/generate.hpp"
#include "generate/random.hpp"
#include "tracer.hpp"

namespace raylane::bench {
namespace {

constexpr double for_ever = std::numeric_limits<double>::infinity();

Scene bunny_scene(const std::filesystem::path& file) {
  return loaded(parse_scene(fmt::format("A 0.3 255,255,255\n"
                                        "C -0.15,-0.12,3.12 0,0,-1 40\n"
                                        "L -3,5,5 0.8 255,255,255\n"
                                        "obj {} 0,0,0 1 235,200,160\n",
                                        file.filename().string()),
                            ReadMode::standard, file.parent_path()));
}

/// A point just off a surface, on the side from which it is seen.
struct Spot {
  std::size_t slot;
  Vec3 point, normal;
};

Vec3 normal_at(const World& world, std::int32_t primitive, const Vec3& point) {
  const flat::Geometry& geometry = world.flat.geometry;
  const std::size_t object = geometry.object_of(primitive);
  const Shape& shape = world.scene.objects[object].shape;
  if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    const auto [a, b, c] =
        Description<Mesh>::face(*mesh, primitive - geometry.first_primitive[object]);
    return unit(cross(b - a, c - a));
  }
  const auto away = [&](const Vec3& step) {
    return distance(shape, geometry.frame.to_world(point + step * 1e-7));
  };
  const double here = away({});
  return unit({away({1, 0, 0}) - here, away({0, 1, 0}) - here, away({0, 0, 1}) - here});
}

std::vector<Spot> spots_of(const World& world, const RaySet& rays, const Answers& hits) {
  std::vector<Spot> spots;
  for (std::size_t slot = 0; slot < rays.slots(); ++slot) {
    if (!hits.hit(slot)) continue;
    const Vec3 way = rays.direction[slot], point = way * hits.distance[slot];
    Vec3 normal = normal_at(world, hits.primitive[slot], point);
    if (dot(normal, way) > 0) normal = -normal;
    // Some hundreds of float32's steps, so that neither tracer hits the surface again.
    spots.push_back({slot, point + normal * (hits.distance[slot] * 0x1p-15), normal});
  }
  return spots;
}

RaySet shadow_rays(const World& world, std::span<const Spot> spots, std::size_t slots) {
  RaySet rays(slots, true, true);
  rays.origin.set(0, world.flat.geometry.frame.to_local(world.scene.lights.at(0).position));
  const Vec3 light = rays.origin[0];
  for (const auto& [slot, point, normal] : spots) {
    const Vec3 way = point - light;
    if (dot(normal, way) < 0) rays.set(slot, light, normalised(way), length(way));
  }
  return rays;
}

/// The normal plus a random unit vector is distributed as the cosine.
RaySet bounce_rays(std::span<const Spot> spots, std::size_t slots) {
  RaySet rays(slots, false, false);
  Random random(default_seed);
  for (const auto& [slot, point, normal] : spots) {
    const Vec3 scatter = sphere_point({random.between(0, 1), random.between(0, 1)});
    rays.set(slot, point, normalised(normal + scatter), for_ever);
  }
  return rays;
}

}  // namespace

Scene loaded(LoadResult result) {
  if (result.scene) return std::move(*result.scene);
  throw std::runtime_error(
      std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity)->message);
}

std::vector<Subject> subjects(const std::filesystem::path& bunny) {
  std::vector<Subject> all;
  for (const Generator& kind : generators()) {
    all.push_back({std::string(kind.name), Lazy<World>([kind] {
                     return World(kind.make(kind.default_count, default_seed), 0);
                   })});
  }
  if (std::filesystem::exists(bunny)) {
    all.push_back({"bunny", Lazy<World>([bunny] { return World(bunny_scene(bunny), 0); }), true});
  } else {
    fmt::print(stderr, "raylane-bench: no bunny at {}; Debian's glmark2-data has it\n",
               bunny.string());
  }
  return all;
}

Subject subject_of(const std::filesystem::path& file) {
  return {file.stem().string(), Lazy<World>([file] { return World(loaded(load_scene(file)), 0); })};
}

RaySet primary_rays(const Camera& camera, int side) {
  const Lens lens(camera, {side, side}, false);
  const int blocks = side / block_side;
  RaySet rays(side * side, true, false);
  for (int slot = 0; slot < side * side; ++slot) {
    const int block = slot / block_rays;
    const PixelOffset pixel = dense_pixel(slot % block_rays);
    const int x = block % blocks * block_side + pixel.x, y = block / blocks * block_side + pixel.y;
    rays.set(slot, {}, normalised(lens.direction(x + 0.5, y + 0.5)), for_ever);
  }
  return rays;
}

std::string Workload::title(std::string_view family, std::string_view tracer) const {
  return fmt::format("{}{}/{}/{}", family, side == 1024 ? "" : fmt::format("-{}", side), name,
                     tracer);
}

std::vector<Workload> workloads(const Subject& subject, int side) {
  const Lazy<World> world = subject.world;
  const auto workload = [&](const std::string& kind, std::function<RaySet()> make) {
    const Lazy<RaySet> rays(std::move(make));
    const Lazy<Answers> answers([=] { return answers_of(world->flat.geometry, *rays, {}); });
    return Workload{subject.name + "/" + kind, side, subject, rays, answers, kind == "primary",
                    kind == "shadow"};
  };
  const Workload primary =
      workload("primary", [=] { return primary_rays(world->scene.camera, side); });
  const Lazy<std::vector<Spot>> spots(
      [=] { return spots_of(*world, *primary.rays, *primary.answers); });
  return {primary, workload("shadow", [=] { return shadow_rays(*world, *spots, side * side); }),
          workload("bounce", [=] { return bounce_rays(*spots, side * side); })};
}

}  // namespace raylane::bench
