#include "study/ladder.hpp"

#include <fmt/format.h>

#include "study/brute_force.hpp"

namespace raylane::study {
namespace {

class Ladder {
 public:
  explicit Ladder(Experiment& experiment)
      : experiment_(experiment),
        frame_(experiment.frame),
        options_(frame_.options),
        brute_(experiment.lab.world, frame_.sample, experiment.run_seconds / 2) {
    options_.threads = 1;
    options_.backend = "reference";
    options_.traversal = Traversal::brute;
    add_brute("aos", "The reference",
              "Textbook formulas in float64; every ray meets every primitive");
    options_.backend = "scalar";
    add_brute("maths", "The kernels' maths",
              "The kernels' formulas, on primitives prepared for them");
    add_brute("float32", "Float32", "Float32 in place of float64");
    add_brute("soa", "Structure of arrays", "Arrays of eight numbers in place of a struct each");

    options_.traversal = Traversal::packets;
    add("bvh", "BVH", "A tree of boxes skips the tests that cannot matter");
    for (const Backend& backend : backends()) {
      if (!backend.available || backend.lanes == 1 || backend.lanes > frame_.lanes) continue;
      options_.backend = backend.name;
      add(fmt::format("lanes_{}", backend.lanes), fmt::format("{} lanes", backend.lanes),
          fmt::format("The same source, compiled for {}", backend.name));
    }
    options_.traversal = Traversal::tiles;
    add("tiles", "Tile culling", "Rays that share a point walk the tree together");
    options_.traversal = Traversal::automatic;
    add("automatic", "Choice of traversal", "Rays that scatter go as streams");
    if (frame_.options.traversal != Traversal::automatic) {
      options_.traversal = frame_.options.traversal;
      add("forced", "Forced traversal", "The traversal that was asked for, on all rays");
    }
    options_.threads = frame_.options.threads;
    if (options_.threads > 1) {
      add("threads", fmt::format("{} threads", options_.threads), "Threads share out the blocks");
    }
  }

  std::vector<Rung> rungs() {
    std::vector<double> before;
    for (std::size_t i = 0; i < rungs_.size(); ++i) {
      Rung& rung = rungs_[i];
      const std::vector<double> seconds =
          rung.by_rays ? read_brute(rung, int(i)) : read(rung, *trials_[i - BruteForce::ways]);
      rung.runs = int(seconds.size());
      rung.rays_per_second = spread_of(seconds).rate_of(frame_.rays.total());
      if (i > 0) rung.gain = gain_of(before, seconds);
      before = seconds;
    }
    return rungs_;
  }

 private:
  void add(std::string key, std::string name, std::string change) {
    rungs_.push_back({std::move(key), std::move(name), std::move(change), options_});
    trials_.push_back(&experiment_.same_picture(options_));
  }

  void add_brute(std::string key, std::string name, std::string change) {
    experiment_.add([this, way = int(rungs_.size())](int round) {
      seconds_a_ray_[way].push_back(brute_.run(way, round));
    });
    rungs_.push_back({std::move(key), std::move(name), std::move(change), options_});
    rungs_.back().by_rays = true;
  }

  std::vector<double> read(Rung& rung, const Trial& trial) const {
    rung.agreement = trial.agreement;
    rung.picture_share = double(trial.pixels) / options_.size.width / options_.size.height;
    return trial.seconds;
  }

  /// These rungs only find hits. The rest of the frame is as on the first rung that paints, so that
  /// shading does not change on the way up to it.
  std::vector<double> read_brute(Rung& rung, int way) const {
    rung.agreement = brute_.agreement(way);
    rung.picture_share = double(rung.agreement.compared) / frame_.rays.total();
    rung.primitive_share = brute_.primitive_share();
    std::vector<double> seconds = seconds_a_ray_[way];
    for (std::size_t round = 0; round < seconds.size(); ++round) {
      seconds[round] *= frame_.rays.total();
      for (std::size_t i = 0; i < steps; ++i) {
        if (!kind_traced_in(Step(i))) seconds[round] += trials_[0]->step_seconds[i][round];
      }
    }
    return seconds;
  }

  Experiment& experiment_;
  const Frame& frame_;
  RenderOptions options_;
  BruteForce brute_;
  std::vector<Rung> rungs_;
  std::array<std::vector<double>, BruteForce::ways> seconds_a_ray_;
  std::vector<const Trial*> trials_;  ///< For the rungs above those.
};

}  // namespace

Pending<std::vector<Rung>> climb_ladder(Experiment& experiment) {
  return [ladder = std::make_shared<Ladder>(experiment)] { return ladder->rungs(); };
}

}  // namespace raylane::study
