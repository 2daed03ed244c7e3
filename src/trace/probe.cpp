#include "trace/probe.hpp"

#include <bit>

namespace raylane::kernel {

void Probe::aim(KindCounters& counters, Cost* costs, int period) {
  counters_ = &counters;
  costs_ = costs;
  period_ = period;
}

void Probe::packet_test(Stage stage, int type, int first, unsigned live, int lanes) {
  const int busy = std::popcount(live);
  test(stage, type, {1, std::uint64_t(busy), std::uint64_t(lanes)});
  for (; live != 0; live &= live - 1) {
    Cost& cost = cost_of(first + std::countr_zero(live));
    if (stage == Stage::primitive) ++cost.primitives;
    cost.idle_lanes += float(lanes - busy) / float(busy);
  }
}

void Probe::ray_test(Stage stage, int type, int ray, int busy, int lanes) {
  test(stage, type, {1, std::uint64_t(busy), std::uint64_t(lanes)});
  Cost& cost = cost_of(ray);
  if (stage == Stage::primitive) cost.primitives += float(busy);
  cost.idle_lanes += float(lanes - busy);
}

void Probe::lanes(Stage stage, int busy, int lanes, int width) {
  test(stage, 0, {std::uint64_t(lanes / width), std::uint64_t(busy), std::uint64_t(lanes)});
}

void Probe::visit_node(int first, unsigned live) {
  for (; live != 0; live &= live - 1) ++cost_of(first + std::countr_zero(live)).nodes;
}

void Probe::take(Traversal traversal, int rays) {
  counters_->by_traversal[std::size_t(traversal)] += rays;
}

void Probe::renumber(int first, const std::int32_t* from, int run) {
  run_ = run;
  first_ = first;
  from_ = from;
}

void Probe::redirect(const Entry* entries, int first) {
  renumber(0);
  entries_ = entries;
  entries_first_ = first;
}

Cost& Probe::cost_of(int ray) {
  ray = first_ + (from_ ? (from_[ray / run_] & -run_) + ray % run_ : ray);
  ray = entries_first_ + (entries_ ? entries_[ray].ray : ray);
  return costs_[(owners ? owners[ray] : ray) % period_];
}

void Probe::test(Stage stage, int type, LaneCount count) {
  counters_->by_stage[std::size_t(stage)] += count;
  if (stage == Stage::primitive) counters_->by_type[type] += count;
}

}  // namespace raylane::kernel
