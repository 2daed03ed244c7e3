#include "query/work_counter.hpp"

#include <algorithm>
#include <bit>

namespace raylane::query {
namespace {

/// Calls `visit(first + i)` for each bit i of `live`.
template <class Visit>
void for_each_live(int first, unsigned live, const Visit& visit) {
  for (; live != 0; live &= live - 1) visit(first + std::countr_zero(live));
}

}  // namespace

WorkCounter::WorkCounter(int backend_lanes, std::span<Work> work, std::span<Route> routes,
                         LaneUseByStage& lane_use)
    : backend_lanes_(backend_lanes),
      work_(work),
      routes_(routes),
      lane_use_(lane_use),
      passages_(routes.size()) {
  std::ranges::fill(work, Work{});
  std::ranges::fill(routes, Route{});
}

void WorkCounter::finish() {
  for (std::size_t ray = 0; ray < passages_.size(); ++ray) end_passage(ray);
}

void WorkCounter::packet_test(Stage stage, int /*type*/, int first, unsigned live, int /*lanes*/) {
  add_vectors(stage, std::popcount(live), 1);
  for_each_live(first, live, [&](int ray) { add_tests(stage, ray, 1); });
}

void WorkCounter::ray_test(Stage stage, int /*type*/, int ray, int busy, int lanes) {
  add_vectors(stage, busy, (lanes + backend_lanes_ - 1) / backend_lanes_);
  add_tests(stage, ray, busy);
}

void WorkCounter::lanes(Stage stage, int busy, int lanes, int width) {
  add_vectors(stage, busy, lanes / width);
}

void WorkCounter::visit_node(int first, unsigned live) {
  for_each_live(first, live, [&](int ray) { ++work_[callers_index(ray)].nodes; });
}

void WorkCounter::take(Traversal traversal, Reason reason, int first, unsigned live) {
  for_each_live(first, live, [&](int ray) {
    const std::size_t index = callers_index(ray);
    end_passage(index);
    passages_[index].route = {
        .traversal = std::uint8_t(traversal), .reason = std::uint8_t(reason), .was_taken = true};
    passages_[index].tests_before = work_[index].primitive_tests;
  });
}

void WorkCounter::hand_over(int first, unsigned live) {
  for_each_live(first, live,
                [&](int ray) { passages_[callers_index(ray)].route.handed_over = true; });
}

std::size_t WorkCounter::callers_index(int ray) const {
  const int index = top_level_index(ray);
  return point_indices_ ? point_indices_[index] : window_start_ + index;
}

void WorkCounter::add_tests(Stage stage, int ray, int count) {
  Work& work = work_[callers_index(ray)];
  (stage == Stage::primitive ? work.primitive_tests : work.box_tests) += count;
}

void WorkCounter::add_vectors(Stage stage, int busy, int vectors) {
  LaneUse& use = lane_use_[std::size_t(stage)];
  use.busy += busy;
  use.offered += vectors * backend_lanes_;
}

void WorkCounter::end_passage(std::size_t ray) {
  Passage& passage = passages_[ray];
  const std::int64_t tests = work_[ray].primitive_tests - passage.tests_before;
  if (!passage.route.was_taken || tests <= passage.most_tests) return;
  passage.most_tests = tests;
  routes_[ray] = passage.route;
}

}  // namespace raylane::query
