// A ray's journey from the camera to its pixel, under Phong shading. Start reading at `journey`.
#include "shade/ambient.hpp"
#include "shade/camera_rays.hpp"
#include "shade/coincident.hpp"
#include "shade/film.hpp"
#include "shade/sky.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// In paths.cpp. Adds so many samples of the path tracer.
void follow_paths(const Pass& pass, int samples);

namespace {

struct Found {
  int hits = 0;
  int going_on = 0;          ///< The hits that send on a mirrored or transmitted ray.
  float nearest = infinity;  ///< The least L1 norm of a point hit.
};

/// Adds the studio sky, if it is shown, for the rays that hit nothing. `t_max` tells which of the
/// pass's rays were traced.
void add_backdrop(const Pass& pass, RayKind kind, const float* t_max) {
  if (!pass.shot.scene.lighting.has_studio_sky || pass.shot.settings.aov != Aov::colour) return;
  Workspace& work = pass.work;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Mask escaped =
        load<Float>(t_max + (first - pass.begin)) > Float(0) && inverted(pass.has_hit(first));
    if (!any(escaped)) continue;
    const Float throughput =
        kind == RayKind::primary ? Float(1) : load<Float>(work.throughput + first);
    const Vector sky =
        on_screen(sky_radiance(pass.shot.scene.lighting, load(work.path.direction, first)));
    store(work.sample, first,
          load(work.sample, first) + select(escaped, sky * throughput, splat(0)));
  }
  pass.lap(Step::light);
}

struct Onwards {
  Float share;     ///< Of the throughput, for the next ray.
  Float coverage;  ///< The share that meets the surface at all.
};

/// Prepares the rays of a packet that pass through their hits `at`. Those that pass a `translucent`
/// surface keep their origin: see PassedSurfaceFilter. The others start anew behind solid glass.
void prepare_to_pass(const Pass& pass, const TracedPacket& packet, const Interaction& at,
                     const Mask& translucent, int first) {
  Workspace& work = pass.work;
  store(work.beyond, first, select(translucent, packet.origin, at.beyond));
  if (!pass.has_translucency()) return;
  const PassedStretch stretch(
      translucent, packet.distance,
      coincidence_margin(at, packet.origin, packet.direction, packet.distance));
  store(work.path.t_min + first, stretch.t_min);
  store(work.passed.t_max + first, stretch.t_max);
  store(work.passed.primitive + first, packet.primitive);
  store(work.passed.instance + first, packet.instance);
}

/// A ray does not branch. It is mirrored or goes straight on, whichever carries more, but it always
/// goes on through a blended surface. Only reflections count towards the mirror depth.
Onwards onwards_from(const Pass& pass, const TracedPacket& packet, const Interaction& at, int first,
                     int earlier) {
  Workspace& work = pass.work;
  const Materials& materials = pass.shot.scene.materials;
  const bool see_through = materials.glassy || materials.blended;
  const Float passed =
      see_through && earlier > 0 ? load<Float>(work.passed_count + first) : Float(0);
  const Mask may_bounce =
      Float(float(earlier)) - passed < Float(float(pass.shot.settings.mirror_depth));
  const Float mirrored = select(may_bounce, at.look.reflect * (Float(1) - at.look.rough), Float(0));
  if (!see_through) return {mirrored, Float(1)};

  const Mask may_pass = passed < Float(most_surfaces_passed);
  const Float through_glass =
      select(may_pass, at.look.glass * (Float(1) - at.look.reflect) * glass_passes, Float(0));
  const Mask is_blended = may_pass && at.look.coverage < Float(opaque_coverage);
  const Float coverage = select(is_blended, at.look.coverage, Float(1));
  const Mask passes = is_blended || through_glass > mirrored;
  store(work.passes + first, select(passes, Float(1), Float(0)));
  store(work.passed_count + first, select(passes, passed + 1.0F, passed));
  prepare_to_pass(pass, packet, at, is_blended || (passes && at.look.ior < Float(0)), first);
  return {select(passes, Float(1) - coverage + coverage * through_glass, mirrored), coverage};
}

/// The lanes of a packet whose rays have passed straight through all of the `earlier` surfaces.
Mask view_rays(const Pass& pass, int first, int earlier) {
  if (earlier == 0) return mask_of(bits_below(lanes));
  const Materials& materials = pass.shot.scene.materials;
  if (!materials.glassy && !materials.blended) return mask_of(0);
  return load<Float>(pass.work.passed_count + first) == Float(float(earlier));
}

/// Culls for the packets from `start` on, which have not been shaded yet.
[[gnu::noinline]] void cull_from(const Pass& pass, RayKind kind, const RaySpan& rays, int start,
                                 int earlier) {
  cull_back_faces(pass, kind, rays, [&](int in_span) {
    const int first = pass.begin + in_span;
    return first < start ? mask_of(0) : view_rays(pass, first, earlier);
  });
  add_backdrop(pass, kind, pass.work.again.t_max);
}

/// Describes the surface at each ray's hit, and splits the ray's throughput between that surface
/// and what it mirrors or lets through. The ray has met `earlier` surfaces.
template <bool CanGiveWay>
RAYLANE_HOT [[gnu::noinline]] Found find_surfaces(const Pass& pass, RayKind kind,
                                                  const RaySpan& rays, int earlier) {
  Workspace& work = pass.work;
  const Materials& materials = pass.shot.scene.materials;
  const bool from_eye = kind == RayKind::primary;
  Found found;
  Float nearest(infinity);
  int packets = 0;
  bool has_culled = false;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Mask hit = pass.has_hit(first);
    if (!any(hit)) continue;
    const TracedPacket packet{
        from_eye ? splat(pass.shot.eye.position) : load(work.path.origin, first),
        load(work.path.direction, first),
        select(hit, load<Float>(work.path.distance + first), Float(0)),
        load<Int>(work.path.primitive + first),
        load<Int>(work.path.instance + first),
        hit,
        from_eye,
        false};
    Interaction at = interact(pass.hits(first, hit), hit, packet.origin, packet.direction,
                              packet.distance, from_eye, false);
    if (CanGiveWay && may_give_way(materials, hit, at)) [[unlikely]] {
      TracedPacket settled = packet;
      const Mask in_view = view_rays(pass, first, earlier);
      if (!has_culled && any(sees_culled_back(pass.shot.scene, settled, at, in_view))) {
        cull_from(pass, kind, rays, first, earlier);
        has_culled = true;
        first -= lanes;  // This packet starts again, with its new hits.
        continue;
      }
      at = settle_coincident(pass, settled, at, in_view);
      store(work.path.primitive + first, settled.primitive);
      store(work.path.instance + first, settled.instance);
    }
    store(work.path.origin, first, at.before);
    store(work.face_normal, first, at.face_normal);
    store(work.normal, first, at.look.normal);
    if (materials.smooth) store(work.weights, first, at.weights);

    const Float throughput =
        select(hit, from_eye ? Float(1) : load<Float>(work.throughput + first), Float(0));
    const Onwards onwards = onwards_from(pass, packet, at, first, earlier);
    if (materials.detailed) {
      store(work.sample, first,
            load(work.sample, first) + at.look.emission * (throughput * onwards.coverage));
    }
    const Float passed_on = throughput * onwards.share;
    store(work.albedo, first, at.look.colour * (throughput - passed_on));
    store(work.throughput + first, passed_on);

    nearest = min(nearest, select(hit, at.extent, nearest));
    found.hits += std::popcount(bits(hit));
    found.going_on += std::popcount(bits(passed_on > Float(0)));
    ++packets;
  }
  found.nearest = smallest(nearest);
  if (pass.shot.observer) pass.shot.observer->shaded(kind, found.hits, packets);
  pass.lap(Step::surface);
  return found;
}

/// Sends on each ray that has throughput left, from a mirror or through glass, and idles the rest.
void aim_next_rays(const Pass& pass) {
  Workspace& work = pass.work;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    Mask going = pass.has_hit(first);
    if (any(going)) {
      going = going && load<Float>(work.throughput + first) > Float(0);
      // A tilted normal may send the ray into the surface; the true one never does.
      const Vector direction = load(work.path.direction, first),
                   face_normal = load(work.face_normal, first);
      const Vector tilted = mirrored(direction, load(work.normal, first));
      Vector next = direction_of(
          select(dot(tilted, face_normal) > Float(0), tilted, mirrored(direction, face_normal)));
      if (pass.shot.scene.materials.glassy || pass.shot.scene.materials.blended) {
        const Mask passes = load<Float>(work.passes + first) > Float(0);
        store(work.path.origin, first,
              select(passes, load(work.beyond, first), load(work.path.origin, first)));
        next = select(passes, direction, next);
      }
      store(work.path.direction, first, next);
    }
    store(work.path.t_max + first, select(going, Float(infinity), Float(idle)));
    if (pass.has_translucency())
      store(work.path.t_min + first, select(going, load<Float>(work.path.t_min + first), Float(0)));
  }
  pass.lap(Step::generate);
}

void journey(const Pass& pass) {
  const Shot& shot = pass.shot;
  RayKind kind = RayKind::primary;
  RaySpan rays = pass.work.path.from(shot.eye, block_rays);
  aim_camera_rays(pass, pass.sample, pass.work.path, 0);
  PassedSurfaceFilter filter(shot.scene, pass.work.passed, pass.begin, nullptr);

  for (int bounces = 0;; ++bounces) {
    const RaySpan run = rays.part(pass.begin, pass.count());
    if (pass.trace(kind, run, Query::nearest) == 0) return;
    add_backdrop(pass, kind, run.t_max);
    const Found found = can_give_way(shot.scene.materials)
                            ? find_surfaces<true>(pass, kind, run, bounces)
                            : find_surfaces<false>(pass, kind, run, bounces);
    if (shot.settings.aov != Aov::colour) return show_aov(pass);
    if (found.hits == 0) return;

    add_ambient(pass);
    for (std::size_t i = 0; i < shot.scene.lighting.lights.size(); ++i) {
      shine(pass, i, found.nearest);
    }
    if (found.going_on == 0) return;

    aim_next_rays(pass);
    kind = RayKind::secondary;
    rays = pass.work.path.scattered(block_rays);
    if (pass.has_translucency()) {
      rays.t_min = pass.work.path.t_min;
      rays.filter = &filter;
    }
  }
}

}  // namespace

int sample_block(const Shot& shot, PixelOffset corner, int done, Workspace& workspace) {
  const Settings& settings = shot.settings;
  const int samples = settings.paths ? min(window_rays / block_rays, settings.samples - done) : 1;
  const int run = shot.soft_shadows ? block_rays / 4 : block_rays;
  for (int begin = 0; begin < block_rays; begin += run) {
    const Pass pass{shot, workspace, corner, settings.first_sample + done, begin, begin + run};
    settings.paths ? follow_paths(pass, samples) : journey(pass);
    develop(pass);
  }
  return samples;
}

}  // namespace raylane::kernel::RAYLANE_ISA
