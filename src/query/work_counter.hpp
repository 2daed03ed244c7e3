/// Counts what the kernels do for each of the caller's rays or points. `raylane.study` in Python is
/// built on it. One counter serves one call, on one thread.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "trace/query.hpp"

namespace raylane::query {

/// The work of one ray or point, in the top level and in all the trees that it entered.
struct Work {
  std::int64_t nodes = 0, box_tests = 0, primitive_tests = 0;
};

/// How a ray went down a bottom-level tree. If it entered several, this is about the one in which
/// it was tested against the most primitives.
struct Route {
  std::uint8_t traversal = 0;  ///< A Traversal.
  std::uint8_t reason = 0;     ///< A Reason.
  bool handed_over = false;    ///< Whether its tile handed it to a stream for some subtree.
  bool was_taken = false;      ///< If not, it reached no bottom-level tree.
};

/// Each vector instruction offers all the lanes of the back end, even one that works on the 8
/// children of a node in a back end of 16 lanes.
struct LaneUse {
  std::int64_t busy = 0, offered = 0;
};
/// By Stage.
using LaneUseByStage = std::array<LaneUse, std::size_t(Stage::shade) + 1>;

class WorkCounter final : public kernel::RayProbe {
 public:
  /// `work` has a place for each ray or point, and `routes` for each ray; both are overwritten. It
  /// adds to `lane_use`.
  WorkCounter(int backend_lanes, std::span<Work> work, std::span<Route> routes,
              LaneUseByStage& lane_use);

  /// From now on, the kernel's point i is the caller's point `indices[i]`.
  void start_points(const std::size_t* indices) { point_indices_ = indices; }
  /// Completes the routes. Call it after the query.
  void finish();

  void start_window(std::size_t first_ray) override { window_start_ = first_ray; }
  void packet_test(Stage stage, int type, int first, unsigned live, int lanes) override;
  void ray_test(Stage stage, int type, int ray, int busy, int lanes) override;
  void lanes(Stage stage, int busy, int lanes, int width) override;
  void visit_node(int first, unsigned live) override;
  void take(Traversal traversal, Reason reason, int first, unsigned live) override;
  void hand_over(int first, unsigned live) override;

 private:
  /// A ray's passage through its latest bottom-level tree.
  struct Passage {
    Route route;
    std::int64_t tests_before = 0;  ///< The ray's primitive tests when it began.
    std::int64_t most_tests = -1;   ///< Those of the earlier passage that had the most.
  };

  [[nodiscard]] std::size_t callers_index(int ray) const;
  void add_tests(Stage stage, int ray, int count);
  void add_vectors(Stage stage, int busy, int vectors);
  void end_passage(std::size_t ray);

  int backend_lanes_;
  std::span<Work> work_;
  std::span<Route> routes_;
  LaneUseByStage& lane_use_;
  std::vector<Passage> passages_;

  // From the top level's numbers to the caller's: for rays, and for points.
  std::size_t window_start_ = 0;
  const std::size_t* point_indices_ = nullptr;
};

}  // namespace raylane::query
