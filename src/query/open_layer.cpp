#include "query/open_layer.hpp"

#include "query/environment.hpp"

namespace raylane::query {

OpenLayer::Contents::Contents(std::vector<Placement> open, const Contents* earlier)
    : given(std::move(open)), joined(given, earlier ? &earlier->joined : nullptr) {
  if (joined.placements().empty()) return;
  if (earlier && earlier->world && earlier->given.size() == given.size()) {
    world.emplace(*earlier->world, joined.placements());  // It keeps the merged tree.
  } else {
    world.emplace(joined.placements(), LazyMerge::When::once_it_pays);
  }
}

const LazyMerge* OpenLayer::world(std::span<const Placement> placements, int threads) const {
  if (placements.size() < 2) return nullptr;
  const std::optional<LazyMerge>& second =
      contents_.get([&] { return with_threads(threads, [&] { return make(placements); }); })->world;
  return second ? &*second : nullptr;
}

std::shared_ptr<const OpenLayer::Contents> OpenLayer::make(
    std::span<const Placement> placements) const {
  std::shared_ptr<const Contents> earlier;
  {
    const std::scoped_lock lock(family_->mutex);
    earlier = family_->latest;
  }
  std::vector<Placement> open = open_placements(placements);
  if (earlier && earlier->given == open) return earlier;

  auto contents = std::make_shared<const Contents>(std::move(open), earlier.get());
  const std::scoped_lock lock(family_->mutex);
  family_->latest = contents;
  return contents;
}

}  // namespace raylane::query
