/// The ladder's lowest rungs, on which every ray meets every primitive. A single block could take
/// minutes so, and they trace a sample of the frame's rays.
#pragma once

#include "study/lab.hpp"
#include "study/plain_loops.hpp"

namespace raylane::study {

class BruteForce {
 public:
  /// The reference, and then the three plain loops.
  static constexpr int ways = 4;
  /// Each test costs the same, so past this many an even sample stands for all primitives.
  static constexpr std::int64_t most_primitives = 1 << 18;

  /// `rays` are in a random order. A run of the slowest way lasts about `seconds` at most.
  BruteForce(const World& world, std::span<const KeptRay> rays, double seconds);

  /// Traces the round's rays. Returns the seconds that a ray would take among all primitives.
  double run(int way, int round);

  /// The way's hits against the reference's, for each ray that has been traced.
  [[nodiscard]] Agreement agreement(int way) const;
  [[nodiscard]] double primitive_share() const { return primitive_share_; }

 private:
  BruteForce(const World& world, std::span<const KeptRay> rays, const std::vector<Shape>& shapes);
  [[nodiscard]] double trace(int way, const KeptRay& ray) const;

  std::span<const KeptRay> rays_;
  LocalFrame frame_;
  double primitive_share_;
  Scene scene_;
  PlainLoops loops_;
  std::size_t rays_a_run_ = 1;
  std::array<std::vector<double>, ways> distances_;
};

}  // namespace raylane::study
