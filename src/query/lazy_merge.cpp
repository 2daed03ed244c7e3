#include "query/lazy_merge.hpp"

#include "query/environment.hpp"

namespace raylane::query {
namespace {

/// The number of entries into instances below which no merge is even planned. It is the cost of
/// planning, or that of copying the largest mesh if that is more, as most merges include that mesh.
/// Both costs are expressed in entries.
std::int64_t first_review(const std::vector<Placement>& placements) {
  constexpr std::int64_t entries_per_plan = 4096, entries_per_planned_placement = 4;
  std::int64_t largest = 0;
  for (const Placement& each : placements)
    largest = std::max<std::int64_t>(largest, each.shapes->size());
  return std::max(entries_per_plan + entries_per_planned_placement * std::ssize(placements),
                  thresholds.entries_per_merged_primitive * largest);
}

/// The number of members of the largest group, or 1 if there is no group.
std::size_t largest_of(std::span<const MergedGroup> groups) {
  std::size_t most = 1;
  for (const MergedGroup& group : groups) most = std::max(most, group.placements.size());
  return most;
}

std::vector<MergedGroup> groups_that_serve(const TopLevelBvh& earlier,
                                           const std::vector<Placement>& placements) {
  return surviving_groups(earlier.groups, placements, [&](std::int32_t index) {
    return (*earlier.placements)[index].shapes == placements[index].shapes ? index : no_hit;
  });
}

std::shared_ptr<const TopLevelBvh> top_level_of(TopLevelBvh::Placements placements,
                                                std::vector<MergedGroup> groups) {
  return std::make_shared<const TopLevelBvh>(std::move(placements), std::move(groups), std::nullopt,
                                             Precision::of_each_mesh);
}

}  // namespace

LazyMerge::LazyMerge(std::vector<Placement> placements, When when)
    : family_(std::make_shared<Family>()) {
  family_->has_moved.resize(placements.size());
  family_->account.next_review = own_account_.next_review = first_review(placements);
  std::vector<MergedGroup> groups;
  if (when == When::now) {
    const MergePlan plan =
        plan_merge(placements, ungrouped(placements.size(), {}), Precision::of_each_mesh);
    if (plan.placements.size() > 1) groups.push_back(merge(placements, plan));
  }
  adopt(top_level_of(std::make_shared<const std::vector<Placement>>(std::move(placements)),
                     std::move(groups)));
}

LazyMerge::LazyMerge(const LazyMerge& earlier, std::vector<Placement> placements)
    : family_(earlier.family_) {
  own_account_.next_review = first_review(placements);
  const TopLevelBvh& before = earlier.top_level();
  std::shared_ptr<const TopLevelBvh> latest_merged;
  {
    const std::scoped_lock lock(family_->mutex);
    for (std::size_t i = 0; i < placements.size(); ++i) {
      const Placement& was = (*before.placements)[i];
      if (was.shapes != placements[i].shapes || was.to_world != placements[i].to_world)
        family_->has_moved[i] = true;
    }
    latest_merged = family_->latest_merged;
  }
  std::vector<MergedGroup> groups = groups_that_serve(before, placements);
  if (latest_merged && latest_merged.get() != &before) {
    std::vector<MergedGroup> shared = groups_that_serve(*latest_merged, placements);
    if (largest_of(shared) > largest_of(groups)) groups = std::move(shared);
  }
  adopt(top_level_of(std::make_shared<const std::vector<Placement>>(std::move(placements)),
                     std::move(groups)));
}

void LazyMerge::adopt(std::shared_ptr<const TopLevelBvh> version) const {
  current_.store(versions_.emplace_back(std::move(version)).get(), std::memory_order_release);
}

void LazyMerge::count_entries(std::int64_t entries) const {
  if (entries == 0) return;
  own_account_.entries.fetch_add(entries, std::memory_order_relaxed);
  family_->account.entries.fetch_add(entries, std::memory_order_relaxed);
}

bool LazyMerge::could_pay(std::int64_t expected_entries) const {
  return top_level().instances.size() > 1 &&
         (own_account_.is_due(expected_entries) || family_->account.is_due(expected_entries));
}

void LazyMerge::merge_if_it_pays(std::int64_t expected_entries, int threads) const {
  if (!could_pay(expected_entries)) return;
  // While one thread merges, the others go on with what there is.
  const std::unique_lock merging(mutex_, std::try_to_lock);
  if (!merging) return;

  const std::vector<std::int32_t> all = ungrouped(top_level().placements->size(), {});
  std::vector<std::int32_t> unmoved;
  {
    const std::scoped_lock lock(family_->mutex);
    std::ranges::copy_if(all, std::back_inserter(unmoved),
                         [&](std::int32_t index) { return !family_->has_moved[index]; });
  }
  // First try to merge everything, for this world alone. If that does not pay, or nothing has
  // moved, turn to the placements that have never moved, whose tree the whole family can use.
  if (review(own_account_, expected_entries, all, threads) && unmoved.size() < all.size()) return;
  review(family_->account, expected_entries, unmoved, threads);
  if (largest_of(top_level().groups) == 1) return;
  const std::scoped_lock lock(family_->mutex);
  family_->latest_merged = versions_.back();
}

/// Merges the candidates if the account has paid for it, and says whether it did.
bool LazyMerge::review(Account& account, std::int64_t expected,
                       std::span<const std::int32_t> candidates, int threads) const {
  if (!account.is_due(expected)) return false;
  const TopLevelBvh& now = top_level();
  const std::vector<Placement>& placements = *now.placements;
  const std::int64_t paid = account.to_come(expected);

  const DefaultFloatMode mode;
  const MergePlan plan = plan_merge(placements, candidates, Precision::of_each_mesh);
  if (plan.placements.size() <= largest_of(now.groups)) {
    account.next_review = 8 * paid;  // There is nothing to gain, and asking again takes time.
    return false;
  }
  std::int64_t price = 0;
  for (const std::int32_t index : plan.placements)
    price +=
        std::int64_t{placements[index].shapes->size()} * thresholds.entries_per_merged_primitive;
  account.next_review = price;
  if (paid < price) return false;

  account.entries = 0;
  auto merged = with_threads(
      threads, [&] { return top_level_of(now.placements, {merge(placements, plan)}); });
  // The new frame may not hold an instance that the old one did.
  if (!merged->left_out.empty()) {
    account.next_review = std::numeric_limits<std::int64_t>::max();
    return false;
  }
  adopt(std::move(merged));
  return true;
}

}  // namespace raylane::query
