/// What lies behind a query::World.
#pragma once

#include "query/lazy_merge.hpp"
#include "query/mesh.hpp"
#include "query/open_layer.hpp"

namespace raylane::query {

struct World::State : LazyMerge {
  State(std::vector<Placement> placements, When when) : LazyMerge(std::move(placements), when) {}
  State(const State& earlier, std::vector<Placement> placements)
      : LazyMerge(earlier, std::move(placements)), open_layer(&earlier.open_layer) {}

  OpenLayer open_layer;

  static const State& of(const World& world) {
    require(world.state_ != nullptr, "The world has been moved from");
    return *world.state_;
  }

  /// Builds a world on so many threads, from the arguments of a constructor.
  template <class... Arguments>
  static World make(int threads, Arguments&&... arguments) {
    require(threads >= 0, "The number of threads is negative");
    auto state = with_threads(
        threads, [&] { return std::make_shared<State>(std::forward<Arguments>(arguments)...); });
    state->require_in_range();
    return World(std::move(state), nullptr);
  }

  /// The top level in which to trace so many rays. It merges first, if these rays pay for that.
  [[nodiscard]] const TopLevelBvh& ready_for(const Rays& rays, std::size_t count,
                                             const Options& options) const;

 private:
  void require_in_range() const;
};

/// The number of rays. `outputs` are the sizes of the spans for their results. If there are several
/// of those, some may be empty.
std::size_t count_of(const Rays& rays, std::initializer_list<std::size_t> outputs);

}  // namespace raylane::query
