#include "shade/tally.hpp"

#include <utility>

namespace raylane::kernel {

double Tally::lap(Step step) {
  if (!timing) return 0;
  const auto start = std::exchange(lap_start, std::chrono::steady_clock::now());
  const double seconds = std::chrono::duration<double>(lap_start - start).count();
  block.step_seconds[std::size_t(step)] += seconds;
  return seconds;
}

void Tally::keep(RayKind kind, const RaySpan& traced, Query query) {
  for (int i = 0; kept_share > 0 && i < traced.count; ++i) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;  // Knuth's linear congruence.
    if (!(traced.reach[i] > 0) || double(seed) * 0x1p-64 > kept_share) continue;
    const auto at = [i](const Vector3<const float*>& v) { return Vec3f{v.x[i], v.y[i], v.z[i]}; };
    block.rays.push_back({kind, query == Query::any,
                          traced.shares_origin() ? traced.source.position : at(traced.origin),
                          at(traced.direction), traced.source.near, traced.reach[i],
                          traced.distance[i], traced.primitive[i]});
  }
}

}  // namespace raylane::kernel
