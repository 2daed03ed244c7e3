/// Which faces the camera does not see from behind, and the filter that leaves them out.
#pragma once

#include "shade/materials.hpp"
#include "trace/hit_filter.hpp"
#include "trace/ray_span.hpp"

namespace raylane::kernel {

/// Whether it is a triangle with a one-sided material. Solid glass is never culled, since a ray
/// must find its way out of it.
[[nodiscard]] bool has_culled_back(const Materials& materials, query::Face face);

class BackFaceFilter final : public HitFilter {
 public:
  /// `directions` are those of the rays. `next` is the filter for translucent surfaces that the
  /// rays would have without this one, and may be null.
  BackFaceFilter(const TopLevelBvh& top_level, const Materials& materials,
                 const Vector3<const float*>& directions, HitFilter* next);
  ~BackFaceFilter() override;

  bool accepts(const FoundHit& hit) override;

 private:
  [[nodiscard]] bool is_from_behind(const FoundHit& hit) const;
  [[nodiscard]] bool is_translucent(const FoundHit& hit) const;

  const TopLevelBvh& top_level_;
  const Materials& materials_;
  Vector3<const float*> directions_;
  HitFilter* next_;
};

}  // namespace raylane::kernel
