#include "geometry/merging.hpp"

#include <unordered_map>

#include "geometry/chunks.hpp"
#include "geometry/distortion.hpp"

namespace raylane {
namespace {

/// A stretched sphere is no sphere, so it can be hit only in its own coordinates.
bool can_be_copied(const Placement& placement) {
  const auto& [shapes, to_world] = placement;
  return shapes->size() > 0 && to_world.finite() &&
         distortion_of(to_world) != Distortion::vanished &&
         (shapes->triangles() || keeps_angles(to_world));
}

/// Drops the placements that merging would make too coarse. In a shared tree, a corner is rounded
/// to 2⁻²⁴ of its distance from the anchor. A mesh is merged if that distance is at most 256 times
/// its own size, which keeps 16 bits for its shape. A mesh that lies among such meshes, as a door's
/// handle does in a house, may be 4,096 sizes away and keep 12 bits. As instances, such meshes
/// would send every ray through the top level. A mesh also stays out if its far end lies beyond
/// what the most demanding of its components `tolerates`.
void keep_precise(std::span<const Placement> placements, MergePlan& plan) {
  constexpr double sizes_if_alone = 256, sizes_if_surrounded = 4096;
  const auto box_of = [&](std::int32_t index) {
    return placements[index].to_world(placements[index].shapes->bounds());
  };
  const auto sizes_away = [&](const Box& box) {
    return box.reach_from(plan.frame->anchor) / largest_component(box.diagonal());
  };
  Box surroundings;
  for (const std::int32_t index : plan.placements) {
    if (const Box box = box_of(index); sizes_away(box) <= sizes_if_alone) surroundings.grow(box);
  }
  std::erase_if(plan.placements, [&](std::int32_t index) {
    const Box box = box_of(index);
    const bool in_range =
        box.reach_from(plan.frame->anchor) * plan.frame->scale < LocalFrame::range;
    const bool surrounded = surroundings.gap_to(box.centre()) <= largest_component(box.diagonal());
    if (!(in_range && surrounded && sizes_away(box) <= sizes_if_surrounded)) return true;
    const ShapeSet& shapes = *placements[index].shapes;
    const double own_size = largest_component(shapes.bounds().diagonal());
    return !tolerates(shapes, own_size * sizes_away(box));
  });
}

/// The transform that takes a member from its matrix `then` to its matrix `now`. There is none if
/// it would not keep angles.
std::optional<Affine> motion_between(const Affine& then, const Affine& now) {
  if (then.rows == now.rows) return Affine{.shift = now.shift - then.shift};
  if (distortion_of(then) != Distortion::mild) return {};
  const Affine motion = now * then.inverse();
  if (!motion.finite() || !keeps_angles(motion)) return {};
  return motion;
}

/// Whether two matrices put a mesh in one place, but for the float64 rounding of a few products.
bool is_same_place(const Affine& a, const Affine& b, const ShapeSet& shapes) {
  if (a == b) return true;
  constexpr double tolerance = 0x1p-44;
  const Vector3<Vec3> difference{a.rows.x - b.rows.x, a.rows.y - b.rows.y, a.rows.z - b.rows.z};
  const double scale = largest_element(a.rows), extent = scale * shapes.bounds().reach_from({});
  return a.finite() && b.finite() && largest_element(difference) <= tolerance * scale &&
         largest_component(a.shift - b.shift) <= tolerance * (largest_component(a.shift) + extent);
}

std::optional<MergedGroup> carried_over(
    const MergedGroup& group, std::span<const Placement> placements,
    const std::function<std::int32_t(std::int32_t)>& index_now) {
  MergedGroup now{group.bvh, {}, group.copied_under};
  for (std::size_t member = 0; member < group.placements.size(); ++member) {
    const std::int32_t index = index_now(group.placements[member]);
    if (index == no_hit) return {};
    const Affine &then = (*group.copied_under)[member], &matrix = placements[index].to_world;
    if (member == 0) {
      const std::optional<Affine> motion = motion_between(then, matrix);
      if (!motion) return {};
      now.motion = *motion;
    }
    if (!is_same_place(now.motion * then, matrix, *placements[index].shapes)) return {};
    now.placements.push_back(index);
  }
  return now;
}

}  // namespace

void keep_within_budget(std::span<const Placement> placements, std::vector<std::int32_t>& chosen,
                        const Thresholds& tuning) {
  std::unordered_map<const ShapeSet*, std::int64_t> uses;
  for (const std::int32_t index : chosen) ++uses[placements[index].shapes.get()];
  const auto cost_of = [&](const ShapeSet* shapes) { return (uses[shapes] - 1) * shapes->size(); };

  // Meshes of equal cost are taken or left together, as their addresses have no repeatable order.
  std::map<std::int64_t, std::int64_t> total_by_cost;
  std::int64_t stored = 0;
  for (const auto& [shapes, count] : uses) {
    stored += shapes->size();
    if (count < tuning.placements_never_copied) total_by_cost[cost_of(shapes)] += cost_of(shapes);
  }
  std::int64_t budget = std::min<std::int64_t>(
      std::max<std::int64_t>(tuning.copies_per_stored_primitive * stored, tuning.least_copy_budget),
      tuning.most_copy_budget);
  std::int64_t highest_cost = 0;
  for (const auto& [cost, total] : total_by_cost) {
    budget -= total;
    if (budget < 0) break;
    highest_cost = cost;
  }

  std::int64_t room = limits::primitives + tuning.most_copy_budget;
  std::erase_if(chosen, [&](std::int32_t index) {
    const ShapeSet* shapes = placements[index].shapes.get();
    return uses[shapes] >= tuning.placements_never_copied || cost_of(shapes) > highest_cost ||
           (room -= shapes->size()) < 0;
  });
}

MergePlan plan_merge(std::span<const Placement> placements,
                     std::span<const std::int32_t> candidates, Precision precision,
                     const Thresholds& tuning) {
  MergePlan plan;
  if (precision == Precision::of_the_whole) plan.huge = HugeSpheres::unbounded;
  std::ranges::copy_if(candidates, std::back_inserter(plan.placements), [&](std::int32_t index) {
    const bool is_wanted = tuning.merge_meshes || !placements[index].shapes->triangles();
    return is_wanted && can_be_copied(placements[index]);
  });
  keep_within_budget(placements, plan.placements, tuning);
  if (precision == Precision::of_each_mesh && plan.placements.size() > 1) {
    // The anchor goes among the shapes, unless the world's own origin already is.
    constexpr double near_spans = 2;
    plan.frame = LocalFrame::fitted_to(sample_of(picked(placements, plan.placements)), near_spans);
    keep_precise(placements, plan);
  }
  return plan;
}

MergedGroup merge(std::span<const Placement> placements, const MergePlan& plan) {
  const std::vector<Placement> members = picked(placements, plan.placements);
  const LocalFrame frame = plan.frame ? *plan.frame : LocalFrame::fitted_to(sample_of(members));
  const auto matrices = std::make_shared<std::vector<Affine>>();
  for (const Placement& member : members) matrices->push_back(member.to_world);
  return {std::make_shared<BottomLevelBvh>(members, frame, plan.huge), plan.placements, matrices};
}

std::vector<MergedGroup> copy_chunks(std::span<const Placement> placements, std::int32_t index) {
  const auto matrix = std::make_shared<std::vector<Affine>>(1, placements[index].to_world);
  std::vector<MergedGroup> groups;
  for (const auto& tree : build_chunks(placements[index]))
    groups.push_back({tree, {index}, matrix});
  return groups;
}

std::vector<MergedGroup> surviving_groups(
    std::span<const MergedGroup> earlier, std::span<const Placement> placements,
    const std::function<std::int32_t(std::int32_t)>& index_now) {
  std::vector<MergedGroup> groups;
  for (const MergedGroup& group : earlier) {
    if (auto now = carried_over(group, placements, index_now)) groups.push_back(std::move(*now));
  }
  return groups;
}

std::vector<std::int32_t> ungrouped(std::size_t placement_count,
                                    std::span<const MergedGroup> groups) {
  std::vector<bool> grouped(placement_count);
  for (const MergedGroup& group : groups) {
    for (const std::int32_t index : group.placements) grouped[index] = true;
  }
  std::vector<std::int32_t> rest;
  for (std::size_t index = 0; index < placement_count; ++index) {
    if (!grouped[index]) rest.push_back(std::int32_t(index));
  }
  return rest;
}

}  // namespace raylane
