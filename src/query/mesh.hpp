/// What lies behind a query::Mesh, and the checks of the caller's arrays.
#pragma once

#include <stdexcept>

#include "geometry/chunks.hpp"
#include "geometry/refit_plan.hpp"
#include "query/environment.hpp"
#include "trace/query.hpp"

namespace raylane::query {

struct Mesh::State : ShapeSet {
  using ShapeSet::ShapeSet;

  /// The plan with which to deform this mesh. That of a mesh that was built is made on first use.
  /// A mesh that has chunks cannot make one, so it may be null.
  [[nodiscard]] std::shared_ptr<const RefitPlan> refit_plan() const {
    const std::scoped_lock lock(plan_mutex_);
    if (!plan_ && chunks_of(*this).empty()) plan_ = std::make_shared<RefitPlan>(*this);
    return plan_;
  }
  void set_refit_plan(std::shared_ptr<const RefitPlan> plan) const {
    const std::scoped_lock lock(plan_mutex_);
    plan_ = std::move(plan);
  }

 private:
  mutable std::mutex plan_mutex_;
  mutable std::shared_ptr<const RefitPlan> plan_;
};

inline void require(bool holds, const char* cause) {
  if (!holds) throw std::invalid_argument(cause);
}

/// Distances are float32, whose normal numbers run from 10⁻³⁸ to 10³⁸.
inline bool has_usable_size(const LocalFrame& frame) {
  return frame.scale > 1e-30 && frame.scale < 1e30;
}

/// The size of those that are not single values.
inline std::size_t common_size(std::initializer_list<std::size_t> sizes) {
  std::size_t common = 1;
  for (const std::size_t size : sizes) {
    require(size == 1 || common == 1 || size == common, "The arrays differ in length");
    if (size != 1) common = size;
  }
  return common;
}

inline std::size_t size_of(const Vectors& v) { return common_size({v.x.size, v.y.size, v.z.size}); }

}  // namespace raylane::query
