// Takes rays through the top level: into the instances that every ray enters, then down its tree as
// tiles, and last, for the rays that made no good tile, in rounds.
#include "trace/top_level/lone_instance.hpp"
#include "trace/top_level/rounds.hpp"
#include "trace/top_level/tiles.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// Traces the first instance with all the rays, which write their hits as they go. Either it has
/// the top level's own coordinates, and nothing is copied, or it is a lone instance.
void trace_first_instance(const TopLevelBvh& top_level, const RaySpan& rays, Query query,
                          Traversal traversal, Scratch& scratch, Probe* probe) {
  const BottomLevelBvh& geometry = *top_level.instances[0].bvh;
  const bool in_place = top_level.first_is_in_place;
  const InstanceVisit visit{top_level, rays, nullptr,
                            in_place ? nullptr : +scratch.top_level.distance_scale};
  RaySpan inner = in_place ? rays : transform_all(top_level.instances[0], rays, scratch.top_level);
  link_to_top_level(inner, visit, geometry);
  if (rays.ignore_face) {
    std::int32_t* ignore = scratch.top_level.inner.ignore;
    // The caller's array ends with its rays, and not with their last packet.
    for (int ray = 0; ray < rays.count; ++ray)
      ignore[ray] = rays.t_max[ray] > 0 ? top_level.primitive_in(0, rays.ignore_face[ray]) : no_hit;
    inner.ignore = ignore;
  }
  trace(geometry, inner, query, traversal, scratch, probe);
  if (!in_place && query == Query::nearest) unscale_distances(rays, scratch.top_level);
}

void enter_with_all_rays(const TopLevelJob& job, InstanceEntry& entry, std::int32_t instance,
                         Traversal traversal) {
  Entry* entries = job.scratch.top_level.entries;
  const int count = job.rays.count;
  for (int ray = 0; ray < count; ++ray) entries[ray] = {ray, instance};
  entry.enter(entries, count, traversal);
}

}  // namespace

void trace(const TopLevelBvh& top_level, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, Probe* probe) {
  if (probe) probe->redirect(nullptr);
  const bool traces_first = top_level.first_is_in_place || is_lone_instance(top_level);
  if (traces_first) {
    trace_first_instance(top_level, rays, query, traversal, scratch, probe);
  } else {
    clear_hits(rays, 0, rays.count);
  }
  const bool is_done = top_level.instances.size() == (traces_first ? 1 : 0);
  if (query == Query::nearest || !is_done) {
    std::int32_t* instance = rays.instance;
    for (int first = 0, count = rays.count; first < count; first += lanes)
      store(instance + first, Int(0));
  }
  if (is_done) return;

  const TopLevelJob job{*top_level.instances[0].bvh, rays, scratch, probe};
  InstanceEntry entry(top_level, job, query);
  const bool brute = traversal == Traversal::brute;
  const int entered_by_all = brute ? int(top_level.instances.size()) : top_level.outside_count;
  for (int instance = traces_first ? 1 : 0; instance < entered_by_all; ++instance)
    enter_with_all_rays(job, entry, instance, traversal);
  if (brute || top_level.tree.nodes.empty()) return;

  const int left_over = TopLevelTiles(top_level, job, entry, traversal).trace();
  TopLevelRounds(top_level, job, entry, traversal).trace(left_over);
}

}  // namespace raylane::kernel::RAYLANE_ISA
