// The caller's own rays: into the top level's coordinates, through the traversal, and back.
#include "core/thresholds.hpp"
#include "trace/entry_points.hpp"
#include "trace/export.hpp"
#include "trace/import.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

[[gnu::noinline]] void answer_in_windows(const TopLevelBvh& top_level, const RayQuery& query,
                                         QueryScratch& scratch) {
  // A small scene gains nothing from a whole window, so its rays stay in the first-level cache.
  const bool small = top_level.instances.size() == 1 &&
                     top_level.instances[0].bvh->bounded_count < thresholds.many_primitives;
  const std::size_t most = small ? 1024 : window_rays;
  for (std::size_t offset = query.begin; offset < query.end; offset += most) {
    const Window window{offset, int(query.end - offset < most ? query.end - offset : most)};
    Importer importer(top_level, query.rays, window, scratch);
    RaySpan rays = importer.import();
    // Whole packets of faces go straight to the caller. Distances may be meant to replace the rays.
    if (query.hits && !query.hits->face.empty() && window.count == rays.count)
      rays.primitive = query.hits->face.data() + offset;
    rays.filter = query.filter;
    if (query.crossings) {
      query.crossings->start_window(offset, window.count, query.filter);
      rays.filter = query.crossings;
      // A tally asks no filter.
      rays.tallies_crossings = query.crossings->counts() != nullptr && !query.filter;
    }

    if (query.probe) query.probe->start_window(offset);
    trace(top_level, rays, query.hits ? Query::nearest : Query::any, query.traversal,
          scratch.traversal, query.probe);

    const Exporter exporter(top_level, rays, window, importer.skipped());
    if (query.hits) exporter.write(*query.hits);
    if (query.blocked) exporter.write(query.blocked);
    if (query.crossings) exporter.write(*query.crossings);
  }
}

/// A call of a few rays that asks for little is not worth laying out in packets.
bool is_small(const TopLevelBvh& top_level, const RayQuery& query) {
  const query::Hits* hits = query.hits;
  return query.end - query.begin <= std::size_t(thresholds.most_rays_traced_singly) &&
         query.traversal == Traversal::automatic && top_level.is_one_tree() &&
         query.rays.ignore.empty() && !query.filter &&
         (hits ? hits->normal.empty() && hits->barycentric.empty() : !query.crossings);
}

void answer_one(const TopLevelBvh& top_level, const RayQuery& query, std::size_t ray,
                QueryScratch& scratch) {
  const query::Rays& rays = query.rays;
  if (query.probe) query.probe->start_window(ray);
  const LoneHit hit =
      trace_lone_ray(top_level,
                     {vector_at(rays.origin, ray), vector_at(rays.direction, ray),
                      number_at(rays.near, ray), number_at(rays.far, ray)},
                     query.hits ? Query::nearest : Query::any, scratch.traversal, query.probe);
  if (hit.starts_too_far) [[unlikely]] {
    RayQuery alone = query;
    alone.begin = ray;
    alone.end = ray + 1;
    return answer_in_windows(top_level, alone, scratch);
  }
  const bool is_hit = hit.primitive != no_hit;
  if (!query.hits) {
    query.blocked[ray] = is_hit ? 1 : 0;
    return;
  }
  const query::Face face = is_hit ? top_level.face_of(0, hit.primitive) : query::Face{};
  if (!query.hits->distance.empty()) query.hits->distance[ray] = hit.distance;
  if (!query.hits->instance.empty()) query.hits->instance[ray] = face.instance;
  if (!query.hits->face.empty()) query.hits->face[ray] = face.face;
}

void answer(const TopLevelBvh& top_level, const RayQuery& query, QueryScratch& scratch) {
  if (!is_small(top_level, query)) return answer_in_windows(top_level, query, scratch);
  for (std::size_t ray = query.begin; ray < query.end; ++ray)
    answer_one(top_level, query, ray, scratch);
}

}  // namespace

const Kernels kernels{trace, answer, trace_lone_ray, find_closest, add_winding_numbers};

}  // namespace raylane::kernel::RAYLANE_ISA
