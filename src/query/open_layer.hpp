/// Where a query::World sums the winding number of its open meshes. That is usually its own top
/// level. If some of them must be joined, it is a second world of the open meshes alone: see
/// geometry/points/open_meshes.hpp.
#pragma once

#include "geometry/points/open_meshes.hpp"
#include "query/lazy_merge.hpp"

namespace raylane::query {

class OpenLayer {
 public:
  /// A world that came from another by `moved` reuses what that family has joined last.
  explicit OpenLayer(const OpenLayer* earlier = nullptr)
      : family_(earlier ? earlier->family_ : std::make_shared<Family>()) {}

  /// The second world for these placements, which are the same in each call; or null if none is
  /// needed. It is made on first use.
  [[nodiscard]] const LazyMerge* world(std::span<const Placement> placements, int threads) const;

 private:
  struct Contents {
    Contents(std::vector<Placement> open, const Contents* earlier);

    std::vector<Placement> given;
    JoinedMeshes joined;
    std::optional<LazyMerge> world;
  };
  struct Family {
    std::mutex mutex;
    std::shared_ptr<const Contents> latest;
  };

  [[nodiscard]] std::shared_ptr<const Contents> make(std::span<const Placement> placements) const;

  std::shared_ptr<Family> family_;
  BuiltOnce<std::shared_ptr<const Contents>> contents_;
};

}  // namespace raylane::query
