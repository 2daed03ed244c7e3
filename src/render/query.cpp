#include "render/query.hpp"

#include "query/backend.hpp"
#include "query/environment.hpp"
#include "reference/tracer.hpp"
#include "shade/shot.hpp"

namespace raylane {
namespace {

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
  using kernel::number_at, kernel::vector_at;
  for (std::size_t i = 0; i < query.end; ++i) {
    auto hit = reference::nearest_hit(
        world.scene, {vector_at(query.rays.origin, i), unit(vector_at(query.rays.direction, i))});
    if (hit && !(hit->crossing.distance < number_at(query.rays.far, i))) hit.reset();
    if (query.hits) {
      query.hits->distance[i] = float(hit ? hit->crossing.distance : Box::far);
      query.hits->face[i] =
          hit ? std::int32_t(world.shapes.first_primitive(hit->object) + hit->crossing.face)
              : no_hit;
    } else {
      query.blocked[i] = hit ? 1 : 0;
    }
  }
}

}  // namespace

std::optional<std::string> answer(const World& world, const Rays& rays, const Hits* hits,
                                  std::span<std::uint8_t> blocked, const TraceOptions& options) {
  const BackendChoice choice = choose_backend(options.backend);
  if (!choice.error.empty()) return choice.error;
  if (!(hits ? lengths_agree(rays, {hits->distance.size(), hits->primitive.size()})
             : lengths_agree(rays, {blocked.size()}))) {
    return "The spans of rays and results differ in length";
  }
  if (hits && world.shapes.primitive_count() - 1 > std::numeric_limits<std::int32_t>::max()) {
    return "The scene places too many primitives to number them in 32 bits; use raylane::query";
  }

  const DefaultFloatMode mode;
  const auto& [from, along, reach] = rays;
  const query::Rays all{{from[0], from[1], from[2]},
                        {along[0], along[1], along[2]},
                        0.0,
                        reach.empty() ? query::Numbers(Box::far) : reach};
  const query::Hits found =
      hits ? query::Hits{.distance = hits->distance, .face = hits->primitive} : query::Hits{};
  const kernel::RayQuery query{.rays = all,
                               .end = along[0].size(),
                               .traversal = options.traversal,
                               .hits = hits ? &found : nullptr,
                               .blocked = blocked.data(),
                               .numbers_overall = true};
  choice.kernels ? choice.kernels->answer(*world.assembly, query, query_scratch())
                 : answer_with_reference(world, query);
  return std::nullopt;
}

std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction) {
  const DefaultFloatMode mode;
  const Assembly& assembly = *world.picture().assembly;
  const LocalFrame& frame = assembly.flat->frame;
  kernel::RayBuffer<kernel::widest> ray;
  const Vec3f along = vector_of<float>(unit(direction));
  for (int i = 0; i < kernel::widest; ++i) {
    ray.direction.x[i] = along.x, ray.direction.y[i] = along.y, ray.direction.z[i] = along.z;
    ray.reach[i] = std::numeric_limits<float>::infinity(), ray.instance[i] = no_instance;
  }
  const kernel::Source source = origin == world.scene.camera.position
                                    ? world.picture().lighting.camera
                                    : kernel::Source{vector_of<float>(frame.within_range(origin))};
  kernel::RaySpan span = ray.from(source, kernel::widest);
  span.tie = kernel::picture_tie;
  choose_backend("auto").kernels->trace(assembly, span, kernel::Query::nearest, Traversal::single,
                                        query_scratch().traversal, nullptr);
  if (ray.primitive[0] == no_hit) return std::nullopt;
  return Pick{world.shapes.shape_of(assembly.overall_number(ray.instance[0], ray.primitive[0])),
              ray.distance[0] / frame.scale};
}

}  // namespace raylane
