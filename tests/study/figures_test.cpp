// Figures and sentences from made-up measurements, whose results can be worked out on paper.
#include <nlohmann/json.hpp>

#include "study/findings.hpp"
#include "study/hotspots.hpp"
#include "study/json.hpp"
#include "support/catch.hpp"

using namespace raylane;
using namespace raylane::study;

namespace {

Spread about(double value) { return {value, value * 0.99, value * 1.01}; }

Gain gain(double factor) { return {factor, factor * 0.9, factor * 1.1}; }

LaneCount& lanes(Figures& figures, RayKind kind, Stage stage) {
  return figures.frame.counters[std::size_t(kind)].by_stage[std::size_t(stage)];
}

/// Three blocks in a row. The last is the slowest, and shows a lamp beside a wall.
Figures example() {
  Figures f;
  const Size size{3 * block_side, block_side};
  f.frame.options = {.size = size, .backend = "avx2"};
  f.frame.rays = {.primary = 80, .shadow = 20};
  lanes(f, RayKind::primary, Stage::generate) = {10, 80, 80};
  lanes(f, RayKind::primary, Stage::box) = {40, 280, 320};
  lanes(f, RayKind::shadow, Stage::primitive) = {25, 40, 200};
  f.frame.counters[1].by_type[Types::index<Cone>] = {25, 40, 200};

  f.ladder = {{"aos", "Structs", "", {}, 5, about(1)},
              {"soa", "Arrays", "", {}, 5, about(1.05), gain(1.05)},
              {"bvh", "BVH", "", {}, 5, about(21), gain(20)},
              {"tiles", "Tiles", "", {}, 5, about(42), gain(2)}};
  f.coherence = {{RayKind::primary, Traversal::tiles, {8, 8}, about(450), 1, gain(2)},
                 {RayKind::primary, Traversal::packets, {8, 8}, about(900), 1},
                 {RayKind::primary, Traversal::tiles, size, about(100), 1},
                 {RayKind::primary, Traversal::packets, size, about(50), 1, gain(2)},
                 {RayKind::primary, Traversal::automatic, size, about(101), 1, gain(0.99)},
                 {RayKind::secondary, Traversal::streams, size, about(24), 1, gain(1.04)},
                 {RayKind::secondary, Traversal::single, size, about(25), 1}};
  f.time.seconds = about(0.010);
  f.time.step_seconds = {about(0.0005), about(0.003), about(0.002), about(0.004),
                         about(0.0003), about(0),     about(0.0002)};
  for (const double share : {0.1, 0.1, 0.8}) {
    BlockWork& block = f.time.blocks.blocks.emplace_back();
    for (std::size_t i = 0; i < steps; ++i)
      block.step_seconds[i] = share * f.time.step_seconds[i].median;
  }
  f.scaling = {{1, about(10)}, {4, about(30), gain(3)}};
  f.floor = {50, 1000, 0.001, 0.004};

  Grid cells(size, block_side / 2);
  f.sight = {{{"the background", 4.0 / 6}, {"the wall", 1.0 / 6}, {"the lamp", 1.0 / 6}},
             {0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 1, 2},
             cells};
  cells.values[5] = cells.values[11] = 2;
  f.maps = {{heats[0], {{std::nullopt, 0, 0, 1, cells}, {RayKind::shadow, 0, 0, 1, cells}}}};

  f.changes = {{"--size 96x32", Change::Effect::size, gain(3), {Step::primary, Step::shadow}},
               {"--traversal single", Change::Effect::none, gain(1.05), {Step::primary}},
               {"--traversal tiles", Change::Effect::none, gain(1.2), {Step::shadow}}};
  f.hotspots = find_hotspots(f);
  return f;
}

}  // namespace

TEST_CASE("a pixel differs when a channel is more than 2 away") {
  Agreement agreement;
  for (const Pixel other : {Pixel{11, 7, 11}, {12, 9, 9}, {9, 6, 9}, {9, 9, 0}}) {
    agreement.add({9, 9, 9}, other);
  }
  CHECK(agreement.share() == 0.75);
}

TEST_CASE("a costly step has its place, its objects and the change that helps it") {
  const Figures f = example();
  REQUIRE(f.hotspots.size() == 3);
  const Hotspot &shadows = f.hotspots[0], &primary = f.hotspots[1];
  CHECK(shadows.step == Step::shadow);
  CHECK(std::array{shadows.place.x, shadows.place.width} == std::array{128, 64});
  CHECK(shadows.place_share == Approx(0.4));
  // The lamp's cells have three times the wall's work.
  REQUIRE(shadows.blamed.size() == 3);
  CHECK(shadows.blamed[0].thing == 2);
  CHECK(shadows.blamed[0].share == Approx(0.6));
  CHECK(shadows.change == 2U);  // It keeps the picture, and its gain is beyond noise.

  CHECK(primary.step == Step::primary);
  CHECK(primary.blamed[0].share == Approx(0.4));
  CHECK(primary.change == 0U);  // Tiles do not shorten this step.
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
  CHECK(json["frame_time"]["steps"][3]["share"].get<double>() == Approx(0.4));
}

TEST_CASE("hardware counts are shown as far as there are any") {
  Figures f = example();
  f.hardware = {{200, 500, std::nullopt, 3}, "refused"};
  const auto hardware = nlohmann::json::parse(to_json(f))["hardware"];
  CHECK(hardware["instructions_per_cycle"] == 2.5);
  CHECK(hardware["cache_misses_per_ray"].is_null());
  CHECK(hardware["branch_misses_per_ray"] == 3);
}

TEST_CASE("the sentences follow from the figures, and name their conditions") {
  Figures f = example();
  CHECK(findings(f) ==
        std::vector<std::string>{
            // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long sentences span lines.
            "At 192x64 on one avx2 thread, tracing limits this scene: the frame takes 10 ms, of "
            "which finding hits is 70% and the work around it 30%.",
            "At 192x64 on one avx2 thread, the longest step is tracing shadow rays, at 40%. 60% of "
            "that is for the lamp, which fills 17% of the picture. Try --traversal tiles: the "
            "frame is then 1.2 times (1.08 to 1.32) as fast.",
            "At 192x64 on one avx2 thread, the frame takes 2.5 times as long as its floor of 4 ms. "
            "It makes 20 tests for each that finds a ray's hit.",
            "At 192x64, the ladder's top is 42 times as fast as its foot. The largest gain is "
            "\"BVH\", 20 times (18 to 22). Too small to tell from noise: \"Arrays\".",
            "At 192x64 on avx2, 67% of all lanes do needed work. Of the idle ones, 80% are in "
            "primitive tests for shadow rays, where utilisation is 20%.",
            "At 192x64 on one avx2 thread, primary rays go fastest as tiles, and random bounces as "
            "single rays (within noise: streams). At 8x8, primary rays go fastest as packets.",
            "At 192x64, 4 threads are 3 times (2.7 to 3.3) as fast as one, which is 75% of the "
            "ideal."});

  SECTION("a frame that is mostly lighting") {
    f.time.step_seconds[std::size_t(Step::light)] = about(0.0103);
    f.time.seconds = about(0.02);
    CHECK_THAT(findings(f)[0],
               ContainsSubstring("shading limits") && ContainsSubstring("hits is 35%"));
  }
  SECTION("a slower rung is named, but not for noise") {
    f.ladder[3].gain = gain(0.75);
    CHECK_THAT(findings(f)[3], ContainsSubstring("\"Tiles\" loses 25%."));
    f.ladder[3].gain->high = 1.01;
    CHECK(findings(f)[3].ends_with("noise: \"Arrays\", \"Tiles\"."));
  }
  SECTION("a busy machine is named") {
    f.time.waiting = 0.5;
    CHECK(findings(f).back().starts_with("The machine was busy"));
  }
  SECTION("a rung with another picture is named") {
    f.ladder[1].agreement = {1000, 20};
    CHECK(findings(f).back().starts_with("\"Arrays\" differs in 2.00% of the pixels"));
  }
  SECTION("one lane, one thread and nothing to bounce off") {
    f.frame.counters = {};
    lanes(f, RayKind::primary, Stage::generate) = {80, 80, 80};
    f.coherence.resize(5);
    f.scaling.resize(1);
    CHECK(findings(f)[4].ends_with("no lane is ever idle."));
    CHECK_THAT(findings(f).back(), ContainsSubstring("go fastest as tiles. At 8x8"));
  }
}
