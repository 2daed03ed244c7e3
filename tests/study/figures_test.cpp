// Figures and sentences from made-up measurements, whose results can be worked out on paper.
#include <nlohmann/json.hpp>

#include "study/findings.hpp"
#include "study/json.hpp"
#include "support/catch.hpp"

using namespace raylane;
using namespace raylane::study;

namespace {

Spread about(double value) { return {value, value * 0.99, value * 1.01}; }

LaneCount& lanes(Figures& figures, RayKind kind, Stage stage) {
  return figures.frame.counters[std::size_t(kind)].by_stage[std::size_t(stage)];
}

Figures example() {
  Figures f;
  f.frame.rays = {.primary = 80, .shadow = 20};
  lanes(f, RayKind::primary, Stage::generate) = {10, 80, 80};
  lanes(f, RayKind::primary, Stage::box) = {40, 280, 320};
  lanes(f, RayKind::shadow, Stage::primitive) = {25, 40, 200};
  f.frame.counters[1].by_type[Types::index<Cone>] = {25, 40, 200};

  f.ladder = {{"aos", "Structs", {}, 3, about(1)},
              {"soa", "Arrays", {}, 3, about(2)},
              {"bvh", "BVH", {}, 3, about(24)},
              {"tiles", "Tiles", {}, 3, about(36)}};
  f.coherence = {{RayKind::primary, Traversal::packets, {8, 8}, about(900), 1},
                 {RayKind::primary, Traversal::tiles, {64, 64}, about(100), 1},
                 {RayKind::primary, Traversal::packets, {64, 64}, about(50), 1},
                 {RayKind::primary, Traversal::automatic, {64, 64}, about(101), 1},
                 {RayKind::secondary, Traversal::streams, {64, 64}, about(20), 1},
                 {RayKind::secondary, Traversal::single, {64, 64}, about(25), 1}};
  f.time.step_seconds = {about(1), about(2), about(1), about(4), about(1), about(0), about(1)};
  f.scaling = {{1, about(10)}, {4, about(30)}};
  return f;
}

}  // namespace

TEST_CASE("a spread is the median and the extremes") {
  const Spread odd = spread_of({9, 1, 4});
  CHECK(std::array{odd.median, odd.low, odd.high} == std::array{4.0, 1.0, 9.0});
  CHECK(spread_of({9, 1, 4, 2}).median == 3);

  const Spread rates = Trial{{}, {60, 30, 10}, {}, {2, 1, 4}}.rays_per_second();
  CHECK(std::array{rates.median, rates.low, rates.high} == std::array{50.0, 25.0, 100.0});
}

TEST_CASE("a pixel differs when a channel is more than 2 away") {
  const Picture grey{{2, 2}, std::vector(4, Pixel{9, 9, 9, 255})};
  const Picture other{{2, 2}, {{11, 7, 11, 255}, {12, 9, 9, 255}, {9, 6, 9, 255}, {9, 9, 0, 255}}};
  CHECK(differing_share(grey, grey) == 0);
  CHECK(differing_share(grey, other) == 0.75);
}

TEST_CASE("the JSON's figures follow from the counters") {
  const auto json = nlohmann::json::parse(to_json(example()));
  CHECK(json["lane_utilisation"]["primary"] == 0.9);
  CHECK(json["lane_utilisation"]["shadow"] == 0.2);
  CHECK(json["lane_utilisation"]["secondary"].is_null());
  CHECK(json["frame"]["utilisation"] == 400.0 / 600);

  const auto& counters = json["counters"];
  CHECK(counters["primary"]["box_tests_per_ray"] == 3.5);
  CHECK(counters["primary"]["by_stage"]["box"]["utilisation"] == 0.875);
  CHECK(counters["shadow"]["primitive_tests_per_ray"] == 2);
  CHECK(counters["shadow"]["by_type"]["cone"]["calls"] == 25);
  CHECK(counters["shadow"]["by_type"]["sphere"]["utilisation"].is_null());
  CHECK(counters["secondary"]["box_tests_per_ray"].is_null());
  CHECK(json["frame_time"]["steps"][3]["key"] == "shadow");
  CHECK(json["frame_time"]["steps"][3]["share"] == 0.4);
}

TEST_CASE("the sentences follow from the figures") {
  Figures f = example();
  CHECK(findings(f) ==
        std::vector<std::string>{
            // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long sentences span lines.
            "Tracing limits this scene: finding hits takes 60% of the frame's time, and the work "
            "around it 40%. The longest step is tracing shadow rays, at 40%.",
            "The ladder's top is 36 times as fast as its foot. The largest gain is \"BVH\", 12 "
            "times.",
            "67% of all lanes do needed work. Of the idle ones, 80% are in primitive tests for "
            "shadow rays, where utilisation is 20%.",
            "Primary rays go fastest as tiles, and random bounces one at a time, where one costs "
            "4.0 times as much as a primary ray.",
            "4 threads are 3.0 times as fast as one, which is 75% of the ideal."});

  SECTION("a frame that is mostly lighting") {
    f.time.step_seconds[std::size_t(Step::light)] = about(11);
    CHECK(findings(f)[0].starts_with("Shading limits this scene: finding hits takes 30%"));
    CHECK(findings(f)[0].ends_with("lighting, at 55%."));
  }
  SECTION("a slower rung is named, but not for noise") {
    f.ladder[3].rays_per_second = about(18);
    CHECK(findings(f)[1].ends_with("\"Tiles\" loses 25% here."));
    f.ladder[3].rays_per_second.high = 25;
    CHECK(findings(f)[1].ends_with("12 times."));
  }
  SECTION("a rung with another picture is named") {
    f.ladder[1].differing_pixels = 0.02;
    CHECK(findings(f).back().starts_with("The picture of \"Arrays\" differs in 2.00%"));
  }
  SECTION("one lane, one thread and nothing to bounce off") {
    f.frame.counters = {};
    lanes(f, RayKind::primary, Stage::generate) = {80, 80, 80};
    f.coherence.resize(4);
    f.scaling.resize(1);
    CHECK(findings(f)[2] == "No lane is ever idle.");
    CHECK(findings(f).back() == "Primary rays go fastest as tiles.");
  }
}
