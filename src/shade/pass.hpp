/// One sample of a run of a block's pixels, on its way through the stages.
#pragma once

#include "shade/clipping.hpp"
#include "shade/translucency.hpp"
#include "shade/workspace.hpp"
#include "trace/entry_points.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Each stage loops over all the rays before the next starts, and leaves its results in `work`.
struct Pass {
  const Shot& shot;
  Workspace& work;
  PixelOffset corner;
  int sample;
  int begin, end;  ///< Of the block's rays.

  [[nodiscard]] int count() const { return end - begin; }

  /// Whether each path ray of a packet hit something.
  [[nodiscard]] Mask has_hit(int first) const { return is_hit(work.path.primitive + first); }
  [[nodiscard]] MaterialHits hits(int first, const Mask& chosen) const {
    return {shot.scene, load<Int>(work.path.primitive + first),
            load<Int>(work.path.instance + first), chosen};
  }

  /// Ray i belongs to pixel `begin` + i mod count(). Returns how many rays were live.
  int trace(RayKind kind, RaySpan rays, Query query) const {
    int live = 0;
    for (int first = 0; first < rays.count; first += lanes)
      live += std::popcount(bits(load<Float>(rays.t_max + first) > Float(0)));
    if (live == 0) return 0;
    std::uint64_t* const totals[]{&work.rays.primary, &work.rays.shadow, &work.rays.secondary};
    *totals[int(kind)] += live;
    rays.tie = picture_tie;
    rays.layers_break_ties = true;
    Probe* probe = shot.observer ? shot.observer->begin_trace(kind, rays, begin, count()) : nullptr;
    if (query == Query::any && has_transmittance()) {
      trace_with_transmittance(rays, probe);
    } else {
      RAYLANE_ISA::trace(shot.scene.top_level, rays, query, shot.settings.traversal, work.scratch,
                         probe);
    }
    if (shot.observer) shot.observer->end_trace(kind, rays, query);
    if (kind == RayKind::primary && has_clipping_planes(shot)) clip_camera_rays(shot, rays, work);
    return live;
  }

  /// The share of the light that passes along each ray of a packet, after they were traced as
  /// Query::any. `primitives` is the span's array.
  [[nodiscard]] Vector visibility(const std::int32_t* primitives, int first) const {
    const Vector passing = has_transmittance() ? load(work.transmittance, first) : splat(1);
    return select(is_hit(primitives + first), splat(0), passing);
  }

  [[nodiscard]] bool has_translucency() const {
    return shot.scene.materials.blended || shot.scene.materials.has_panes;
  }

  [[nodiscard]] bool light_passes_solid_glass() const {
    return shot.scene.materials.has_solid_glass && !shot.settings.paths;
  }
  [[nodiscard]] bool has_transmittance() const {
    return has_translucency() || light_passes_solid_glass();
  }

  [[gnu::noinline]] void trace_with_transmittance(RaySpan rays, Probe* probe) const {
    for (int first = 0; first < rays.count; first += lanes)
      store(work.transmittance, first, splat(1));
    TransmittanceFilter filter(HitFilter::Scope::translucent_surfaces, shot, rays, work);
    if (has_translucency()) rays.filter = &filter;
    RAYLANE_ISA::trace(shot.scene.top_level, rays, Query::any, shot.settings.traversal,
                       work.scratch, probe);
    filter.shade_listed_hits();
    if (light_passes_solid_glass()) trace_through_solid_glass(rays);
  }

  /// The traversals do not know solid glass from other shapes, and to ask about every hit would be
  /// slow. So only the rays that glass has stopped are traced again, through all of their
  /// crossings.
  void trace_through_solid_glass(RaySpan rays) const {
    const TopLevelBvh& top_level = shot.scene.top_level;
    auto& again = work.again;
    bool any_stopped = false;
    for (int first = 0; first < rays.count; first += lanes) {
      store(again.t_max + first, Float(idle));
      for (const int lane : SetBits{bits(is_hit(rays.primitive + first))}) {
        const int ray = first + lane;
        // Query::any names the instance only if there are several.
        const std::int32_t instance = top_level.instances.size() > 1 ? rays.instance[ray] : 0;
        const query::Face blocker = top_level.face_of(instance, rays.primitive[ray]);
        if (shot.scene.materials.glass_at(blocker) != Materials::Glass::solid) continue;
        again.t_max[ray] = rays.t_max[ray];
        rays.primitive[ray] = no_hit;
        store(work.transmittance, ray, Vec3f{1, 1, 1});
        any_stopped = true;
      }
    }
    if (!any_stopped) return;

    rays.t_max = again.t_max;
    rays.distance = again.distance;
    rays.primitive = again.primitive;
    rays.instance = again.instance;
    TransmittanceFilter filter(HitFilter::Scope::every_crossing, shot, rays, work);
    rays.filter = &filter;
    RAYLANE_ISA::trace(top_level, rays, Query::any, shot.settings.traversal, work.scratch, nullptr);
    filter.shade_listed_hits();
  }

  void lap(Step step) const {
    if (shot.observer) shot.observer->lap(step);
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
