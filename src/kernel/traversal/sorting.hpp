/// Regroups rays that share an origin by their direction. Neighbouring pixels that see things at
/// many depths send their shadow rays far apart; sorted, they make narrow tiles again.
#pragma once

#include <utility>

#include "kernel/traversal/footprint.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline constexpr int grid_side = 64;

/// Each cell's place along a Hilbert curve, every stretch of which is compact.
inline constexpr auto hilbert = [] {
  struct {
    std::uint16_t place[grid_side * grid_side];
  } table{};
  for (int place = 0; place < grid_side * grid_side; ++place) {
    int x = 0, y = 0;
    for (int side = 1, rest = place; side < grid_side; side *= 2, rest /= 4) {
      // Four copies of the curve so far make a U. The first and last are turned to join up.
      const int leg = rest % 4, old_x = x, old_y = y;
      x = leg == 0 ? old_y : leg == 1 ? old_x : leg == 2 ? old_x + side : 2 * side - 1 - old_y;
      y = leg == 0 ? old_x : leg == 3 ? side - 1 - old_x : old_y + side;
    }
    table.place[y * grid_side + x] = place;
  }
  return table;
}();

/// Collects up to a block of rays, and lays them out in `scratch.sorted`.
template <class Job>
class Sorter {
 public:
  explicit Sorter(const Job& job) : job_(job), scratch_(job.scratch) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }

  RAYLANE_HOT void add(int begin, int end) {
    for (int first = begin; first < end; first += lanes) {
      const unsigned live = job_.live(first);
      if (live == 0) continue;
      if (empty()) view_ = View({}, job_.direction_of_ray(first + first_lane(live)));
      // The stereographic map has room for all directions but the one straight back.
      const Vector direction = load(view_.turned(job_.rays.direction), first);
      const Float scale = Float(1) / max(direction.z * view_.sign + 1.0F, Float(0.5F));
      const Float x = direction.x * scale, y = direction.y * scale;
      const Mask counts = load<Float>(job_.rays.distance + first) > Float(0);
      area_ = merged(area_, {select(counts, x, area_.u_low), select(counts, x, area_.u_high),
                             select(counts, y, area_.v_low), select(counts, y, area_.v_high), x});
      compress(scratch_.map_x + count_, std::bit_cast<Int>(x), live);
      compress(scratch_.map_y + count_, std::bit_cast<Int>(y), live);
      count_ += compress(scratch_.unsorted + count_, lane_numbers() + first, live);
    }
  }

  /// A counting sort by cell. Returns the sorted rays, filled up with idle ones.
  RaySpan sort() {
    find_cells();
    std::uint16_t* start = scratch_.cell_start;
    __builtin_memset(start, 0, sizeof(scratch_.cell_start));
    const int shift = count_ > 1024 ? 0 : count_ > 256 ? 2 : 4;  // Fewer rays need fewer cells.
    for (int i = 0; i < count_; ++i) {
      scratch_.cell[i] = hilbert.place[scratch_.cell[i]] >> shift;
      ++start[scratch_.cell[i]];
    }
    for (int cell = 0, before = 0; cell < grid_side * grid_side >> shift; ++cell) {
      before += std::exchange(start[cell], before);
    }

    const RaySpan& from = job_.rays;
    RayBuffer<block_rays>& to = scratch_.sorted;
    for (int i = 0; i < count_; ++i) {
      const int place = start[scratch_.cell[i]]++, ray = scratch_.unsorted[i];
      scratch_.sorted_from[place] = ray;
      to.direction.x[place] = from.direction.x[ray];
      to.direction.y[place] = from.direction.y[ray];
      to.direction.z[place] = from.direction.z[ray];
      to.distance[place] = from.distance[ray];
      to.primitive[place] = from.primitive[ray];
    }
    store(to.direction, count_, vector_of<Float>(Vec3f{0, 0, 1}));
    store(to.distance + count_, Float(idle));
    store(to.primitive + count_, Int(no_hit));
    return to.from(from.source, (count_ + lanes - 1) / lanes * lanes);
  }

  void give_back() const {
    for (int place = 0; place < count_; ++place) {
      job_.rays.distance[scratch_.sorted_from[place]] = scratch_.sorted.distance[place];
      job_.rays.primitive[scratch_.sorted_from[place]] = scratch_.sorted.primitive[place];
    }
  }

 private:
  /// Lays a square grid over the part of the map that is in use.
  void find_cells() {
    const float left = smallest(area_.u_low), top = smallest(area_.v_low);
    const float side = largest(max(area_.u_high - left, area_.v_high - top));
    const float scale = (grid_side - 0.5F) / (side + tiny);
    for (int first = 0; first < count_; first += lanes) {
      const auto cell = [&](const std::int32_t* map, float from) {
        return to_int((std::bit_cast<Float>(load<Int>(map + first)) - from) * scale);
      };
      store(scratch_.cell + first, (cell(scratch_.map_y, top) << 6) | cell(scratch_.map_x, left));
    }
  }

  const Job& job_;
  Scratch& scratch_;
  View view_{{}, {}};
  Footprint<Float> area_{Float(infinity), Float(-infinity), Float(infinity), Float(-infinity),
                         Float(0)};
  int count_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
