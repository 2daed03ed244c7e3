/// Adds up what the traversals report, by stage and by ray.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "study/measure/measurement.hpp"

namespace raylane {

class CountingProbe final : public Probe {
 public:
  /// The back end's lanes. A step of fewer is counted as a whole vector, with the rest idle.
  void set_vector_lanes(int lanes) { vector_lanes_ = lanes; }

  /// What follows is about rays of one kind. Ray i is charged to `costs`[i mod `period`], or as ray
  /// `owners[i]` is.
  void aim(KindCounters& counters, Cost* costs, int period, const std::int32_t* owners) {
    counters_ = &counters;
    costs_ = costs;
    period_ = period;
    owners_ = owners;
    routes_.clear();
  }

  void packet_test(Stage stage, int type, int first, unsigned live, int lanes) override {
    const int busy = std::popcount(live);
    test(stage, type, {1, std::uint64_t(busy), std::uint64_t(lanes)});
    for (; live != 0; live &= live - 1) {
      Cost& cost = cost_of(first + std::countr_zero(live));
      ++(stage == Stage::primitive ? cost.primitives : cost.boxes);
      cost.idle_lanes += float(lanes - busy) / float(busy);
    }
  }

  void ray_test(Stage stage, int type, int ray, int busy, int lanes) override {
    lanes = std::max(lanes, vector_lanes_);
    test(stage, type, {1, std::uint64_t(busy), std::uint64_t(lanes)});
    Cost& cost = cost_of(ray);
    (stage == Stage::primitive ? cost.primitives : cost.boxes) += float(busy);
    cost.idle_lanes += float(lanes - busy);
  }

  void lanes(Stage stage, int busy, int lanes, int width) override {
    const std::uint64_t vectors = lanes / width;
    test(stage, 0, {vectors, std::uint64_t(busy), vectors * std::max(width, vector_lanes_)});
  }

  void visit_node(int first, unsigned live) override {
    for (; live != 0; live &= live - 1) ++cost_of(first + std::countr_zero(live)).nodes;
  }

  void take(Traversal traversal, Reason /*reason*/, int first, unsigned live) override {
    for (; live != 0; live &= live - 1) {
      Route& route = route_of(first + std::countr_zero(live));
      if (route == Route::none) {
        ++counters_->by_traversal[std::size_t(traversal)];
        route = traversal == Traversal::tiles ? Route::tile : Route::other;
      } else if (traversal == Traversal::streams) {
        leave_tile(route);
      }
    }
  }

  void hand_over(int first, unsigned live) override {
    for (; live != 0; live &= live - 1) leave_tile(route_of(first + std::countr_zero(live)));
  }

 private:
  /// How a ray has been counted so far. It is taken again in each instance, but counts once.
  enum class Route : std::uint8_t { none, tile, other };

  Cost& cost_of(int ray) {
    const std::size_t at = top_level_index(ray);
    return costs_[(owners_ ? owners_[at] : int(at)) % period_];
  }

  Route& route_of(int ray) {
    const std::size_t at = top_level_index(ray);
    if (at >= routes_.size()) routes_.resize(2 * at + 1);
    return routes_[at];
  }

  void leave_tile(Route& route) {
    if (route != Route::tile) return;
    ++counters_->handed_over;
    route = Route::other;
  }

  void test(Stage stage, int type, LaneCount count) {
    counters_->by_stage[std::size_t(stage)] += count;
    if (stage == Stage::primitive) counters_->by_type[type] += count;
  }

  KindCounters* counters_ = nullptr;
  Cost* costs_ = nullptr;
  int period_ = 1, vector_lanes_ = 1;
  std::vector<Route> routes_;
  const std::int32_t* owners_ = nullptr;
};

}  // namespace raylane
