/// Ambient light, dimmed by ambient occlusion: the share of random rays that escape from a hit.
#pragma once

#include <numbers>
#include <utility>

#include "shade/lights.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Sine and cosine of an angle in turns. xsimd's have a helper for huge angles that is tied to no
/// instruction set, so the linker could give a wide copy of it to a narrow back end.
inline std::pair<Float, Float> on_circle(const Float& turns) {
  // Half the angle from the opposite direction is within pi/2, where seven Taylor terms do.
  const Float half = (turns - floor(turns) - 0.5F) * std::numbers::pi_v<float>;
  Float sine(1), cosine(1);
  for (int n = 12; n > 0; n -= 2) {
    sine = Float(1) - sine * (half * half * (1 / float(n * (n + 1))));
    cosine = Float(1) - cosine * (half * half * (1 / float(n * (n - 1))));
  }
  sine *= half;
  return {sine * cosine * -2.0F, sine * sine - cosine * cosine};
}

/// A unit sphere that rests on the surface, seen from where it touches, is spread as the cosine.
inline Vector cosine_direction(const Vector& normal, const Float& u, const Float& v) {
  const Float height = Float(1) - (u - floor(u)) * 2.0F;
  const Float ring = sqrt(max(Float(1) - height * height, Float(0)));
  const auto [sine, cosine] = on_circle(v);
  // The slight excess keeps the sum from vanishing.
  return direction_of(normal * Float(1.001F) + Vector{ring * cosine, height, ring * sine});
}

/// Lays out a ray from each hit, at `to` in the occlusion buffer.
inline void spawn_occlusion_rays(const Pass& pass, Sample2 step, int to) {
  Workspace& work = pass.work;
  for (int first = pass.begin; first < pass.end; first += lanes, to += lanes) {
    const Mask hit = pass.has_hit(first);
    const Float reach(pass.shot.scene.lighting.ao_reach);
    store(work.occlusion.reach + to, select(hit, reach, Float(idle)));
    if (!any(hit)) continue;
    store(work.occlusion.origin, to, load(work.path.origin, first));
    store(work.occlusion.direction, to,
          cosine_direction(load(work.face_normal, first),
                           load<Float>(work.shift_u + first) + float(step.u),
                           load<Float>(work.shift_v + first) + float(step.v)));
  }
}

inline void add_ambient(const Pass& pass, int hits) {
  Workspace& work = pass.work;
  const Vec3f ambient = pass.shot.scene.lighting.ambient;
  const int rays_a_hit = pass.shot.settings.ao_rays;
  if (rays_a_hit == 0) return add_light(pass, ambient, [](int /*first*/) { return Float(1); });

  for (int ray = pass.begin; ray < pass.end; ++ray) {
    const Sample2 shift =
        pixel_shift(pass.corner.x + int(pass.order.x[ray]), pass.corner.y + int(pass.order.y[ray]));
    work.shift_u[ray] = float(shift.u);
    work.shift_v[ray] = float(shift.v);
  }
  // Streams gain from their length, so as many rounds as fit are traced together.
  for (int done = 0; done < rays_a_hit;) {
    int rounds = 0;
    for (; done < rays_a_hit && rounds < window_rays / pass.count(); ++done, ++rounds) {
      const Sample2 step = spread(std::int64_t{pass.sample} * rays_a_hit + done);
      spawn_occlusion_rays(pass, step, rounds * pass.count());
    }
    pass.tally.lap(Step::light);
    const RaySpan rays = work.occlusion.scattered(rounds * pass.count());
    pass.trace(RayKind::secondary, rays, Query::any, rounds * hits);

    add_light(pass, ambient * (1 / float(rays_a_hit)), [&](int first) {
      Float escaped(0);
      for (int at = first - pass.begin; at < rays.count; at += pass.count()) {
        const Mask open = float_mask(load<Int>(rays.primitive + at) == Int(no_hit));
        escaped += select(open, Float(1), Float(0));
      }
      return escaped;
    });
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
