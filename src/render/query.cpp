#include "render/query.hpp"

#include <algorithm>
#include <limits>

#include "reference/tracer.hpp"
#include "render/backend.hpp"
#include "render/environment.hpp"

namespace raylane {
namespace {

/// Each thread gets its own with its first query, and keeps it.
kernel::QueryScratch& scratch() {
  thread_local const auto own = std::make_unique_for_overwrite<kernel::QueryScratch>();
  return *own;
}

bool lengths_agree(const Rays& rays, std::initializer_list<std::size_t> outputs) {
  const std::size_t count = rays.direction[0].size(), origins = rays.origin[0].size();
  const auto has = [](std::size_t size) {
    return [size](std::span<const float> values) { return values.size() == size; };
  };
  return (origins == 1 || origins == count) && std::ranges::all_of(rays.origin, has(origins)) &&
         std::ranges::all_of(rays.direction, has(count)) &&
         (rays.reach.empty() || rays.reach.size() == count) &&
         std::ranges::all_of(outputs, [&](std::size_t size) { return size == count; });
}

void answer_with_reference(const World& world, const kernel::RayQuery& query) {
  const Rays& rays = query.rays;
  for (std::size_t i = 0; i < rays.direction[0].size(); ++i) {
    const auto at = [&](const std::array<std::span<const float>, 3>& values) {
      const std::size_t index = values[0].size() == 1 ? 0 : i;
      return Vec3{values[0][index], values[1][index], values[2][index]};
    };
    auto hit = reference::nearest_hit(world.scene, {at(rays.origin), unit(at(rays.direction))});
    if (hit && !rays.reach.empty() && !(hit->crossing.distance < rays.reach[i])) hit.reset();

    if (query.blocked) {
      query.blocked[i] = hit ? 1 : 0;
    } else if (hit) {
      query.hits->distance[i] = float(hit->crossing.distance);
      query.hits->primitive[i] =
          world.shapes.first_primitive(hit->object) + std::int32_t(hit->crossing.face);
    } else {
      query.hits->distance[i] = std::numeric_limits<float>::infinity();
      query.hits->primitive[i] = no_hit;
    }
  }
}

std::optional<std::string> answer(const World& world, const kernel::RayQuery& query,
                                  std::initializer_list<std::size_t> outputs,
                                  std::string_view backend) {
  const BackendChoice choice = choose_backend(backend);
  if (!choice.error.empty()) return choice.error;
  if (!lengths_agree(query.rays, outputs)) return "The spans of rays and results differ in length";
  if (query.rays.direction[0].empty()) return std::nullopt;

  const DefaultFloatMode mode;
  if (choice.kernels) {
    choice.kernels->answer(*world.geometry, query, scratch());
  } else {
    answer_with_reference(world, query);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> intersect(const World& world, const Rays& rays, const Hits& hits,
                                     const TraceOptions& options) {
  return answer(world, {rays, &hits, nullptr, options.traversal},
                {hits.distance.size(), hits.primitive.size()}, options.backend);
}

std::optional<std::string> occluded(const World& world, const Rays& rays,
                                    std::span<std::uint8_t> blocked, const TraceOptions& options) {
  return answer(world, {rays, nullptr, blocked.data(), options.traversal}, {blocked.size()},
                options.backend);
}

std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction) {
  const DefaultFloatMode mode;
  const PictureParts& parts = world.picture();
  const LocalFrame& frame = parts.geometry->frame;
  kernel::RayBuffer<kernel::widest> ray{};
  const Vec3f along = vector_of<float>(unit(direction));
  ray.direction.x[0] = along.x;
  ray.direction.y[0] = along.y;
  ray.direction.z[0] = along.z;
  ray.reach[0] = std::numeric_limits<float>::infinity();
  const kernel::Source source = origin == world.scene.camera.position
                                    ? parts.lighting.camera
                                    : kernel::Source{vector_of<float>(frame.within_range(origin))};
  kernel::RaySpan span = ray.from(source, kernel::widest);
  span.tie = kernel::picture_tie;
  choose_backend("auto").kernels->trace(*parts.geometry, span, kernel::Query::nearest,
                                        Traversal::single, scratch().traversal, nullptr);
  if (ray.primitive[0] == no_hit) return std::nullopt;
  return Pick{world.shapes.shape_of(ray.primitive[0]), ray.distance[0] / frame.scale};
}

}  // namespace raylane
