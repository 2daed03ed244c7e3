// Whole studies of a small frame. Nothing here depends on how fast a run was.
#include <algorithm>

#include "raylane/scene_file.hpp"
#include "study/experiments.hpp"
#include "study/study.hpp"
#include "support/catch.hpp"

using namespace raylane;
using namespace raylane::study;

namespace {

Scene scene() {
  return *load_scene(RAYLANE_SOURCE_DIR "/scenes/valid/valid_smoke_simple.rt").scene;
}

Settings quick() { return {"smoke", {.size = {48, 30}, .threads = 2, .samples = 1}, 0.2}; }

Frame frame_on(const Backend& backend, int threads) {
  RenderOptions options = quick().frame;
  options.backend = backend.name;
  options.threads = threads;
  return {options, backend.lanes, {}};
}

}  // namespace

TEST_CASE("the ladder climbs to the studied back end, with the same picture on every rung") {
  const World world(scene(), 1);
  Lab lab(world, {});
  std::vector<std::string> expected{"aos", "soa", "bvh", "tiles", "threads"};
  for (const Backend& backend : backends()) {
    if (!backend.available || backend.name == "reference") continue;
    if (backend.lanes > 1) {
      expected.insert(expected.end() - 2, "lanes_" + std::to_string(backend.lanes));
    }
    std::vector<std::string> keys;
    for (const Rung& rung : climb_ladder(lab, frame_on(backend, 2), 1e6)) {
      keys.push_back(rung.key);
      CHECK(rung.options.size == Size{48, 30});
      CHECK(rung.runs == 15);
      CHECK(rung.agrees());
    }
    CHECK(keys == expected);
  }
}

TEST_CASE("with no time to spare, rungs shrink and still run three times") {
  const World world(scene(), 1);
  Lab lab(world, {});
  for (const Rung& rung : climb_ladder(lab, frame_on({"scalar"}, 1), 1e-12)) {
    CHECK(rung.key != "threads");
    CHECK(rung.options.size == Size{1, 1});
    CHECK(rung.runs == 3);
  }
}

TEST_CASE("thread scaling doubles up to the frame's own count") {
  const World world(scene(), 1);
  Lab lab(world, {});
  std::vector<int> counts;
  for (const Scaling& run : scale_threads(lab, frame_on({"scalar"}, 6), {8, 8}, 1e-12)) {
    counts.push_back(run.threads);
  }
  CHECK(counts == std::vector{1, 2, 4, 6});
}

TEST_CASE("progress rises to 1") {
  std::vector<double> seen;
  Settings settings = quick();
  settings.frame.progress = [&](double done) { seen.push_back(done); };
  CHECK(run(scene(), settings).error.empty());
  REQUIRE(seen.size() > 20);
  CHECK(std::ranges::is_sorted(seen));
  CHECK(seen.back() == Approx(1));
}

TEST_CASE("a study that is cancelled or refused gives no report") {
  Settings settings = quick();
  std::stop_source stop;
  settings.frame.stop = stop.get_token();
  settings.frame.progress = [&](double done) {
    if (done > 0.3) stop.request_stop();
  };
  const Report cancelled = run(scene(), settings);
  CHECK(cancelled.cancelled);
  CHECK(cancelled.html.empty());

  for (const RenderOptions& bad : {RenderOptions{.backend = "reference"},
                                   {.backend = "mmx"},
                                   {.size = {-1, 5}},
                                   {.size = {2'000'000'000, 2'000'000'000}}}) {
    const Report refused = run(scene(), {"smoke", bad});
    CHECK(!refused.error.empty());
    CHECK(refused.json.empty());
  }
}
