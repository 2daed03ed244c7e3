#include "app/viewer/pick.hpp"

#include "query/backend.hpp"
#include "query/environment.hpp"
#include "shade/back_faces.hpp"
#include "shade/shot.hpp"

namespace raylane {

std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction) {
  const DefaultFloatMode mode;
  const TopLevelBvh& top_level = *world.picture().top_level;
  const LocalFrame& frame = top_level.frame;
  kernel::RayBuffer<kernel::widest> ray;
  const Vec3f along = vector_of<float>(unit(direction));
  for (int i = 0; i < kernel::widest; ++i) {
    ray.direction.x[i] = along.x, ray.direction.y[i] = along.y, ray.direction.z[i] = along.z;
    ray.t_max[i] = std::numeric_limits<float>::infinity();
  }
  kernel::RaySpan span = ray.from(world.eye_at(origin), kernel::widest);
  span.tie = kernel::picture_tie;
  kernel::BackFaceFilter filter(top_level, world.picture().materials, span.direction, nullptr);
  span.filter = &filter;
  choose_backend("auto").kernels->trace(top_level, span, kernel::Query::nearest, Traversal::single,
                                        query_scratch().traversal, nullptr);
  if (ray.primitive[0] == no_hit) return std::nullopt;
  const auto [placement, face] = top_level.face_of(ray.instance[0], ray.primitive[0]);
  return Pick{world.shapes.shape_of(world.shapes.first_of_placement(placement) + face),
              ray.distance[0] / frame.scale};
}

}  // namespace raylane
