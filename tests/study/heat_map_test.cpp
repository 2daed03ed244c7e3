#include "study/heat_map.hpp"

#include "support/catch.hpp"

using namespace raylane;
using namespace raylane::study;

TEST_CASE("the heat scale grows steadily lighter") {
  double before = -1;
  for (int i = 0; i <= 32; ++i) {
    const Pixel p = heat_colour(i / 32.0);
    const double luma = 0.299 * p.r + 0.587 * p.g + 0.114 * p.b;
    CHECK(luma > before);
    before = luma;
  }
  CHECK(heat_colour(-1) == heat_colour(0));
  CHECK(heat_colour(7) == heat_colour(1));
}

TEST_CASE("each heat map shows its own cost, on a round scale") {
  Measurement counted;
  counted.pixels = {
      {Cost{0, 5, 0}}, {Cost{7, 0, 0}, {3, 0, 0}}, {Cost{4, 0, 0}}, {Cost{2, 0, 0.7F}}};

  const HeatMap nodes = heat_map(counted, {2, 2}, heats[0]);
  CHECK(nodes.top == 10);
  CHECK(nodes.pixels ==
        std::vector{heat_colour(0), heat_colour(1), heat_colour(0.4), heat_colour(0.2)});
  CHECK(heat_grid(counted, {2, 2}, heats[0]).mean() == 4);
  CHECK(heat_grid(counted, {2, 2}, heats[0], RayKind::shadow).mean() == 0.75);
  CHECK(heat_map(counted, {2, 2}, heats[1]).top == 6);
  CHECK(heat_map(counted, {2, 2}, heats[2]).top == Approx(0.8));
}

TEST_CASE("an outlier does not set the scale, unless it is all there is") {
  Measurement counted;
  counted.pixels.assign(400, {Cost{3, 0, 0}});
  counted.pixels[7] = {Cost{1000, 20, 0}};
  const HeatMap nodes = heat_map(counted, {20, 20}, heats[0]);
  CHECK(nodes.top == 3);
  CHECK(nodes.pixels[7] == heat_colour(1));
  CHECK(heat_map(counted, {20, 20}, heats[1]).top == 20);
}

TEST_CASE("a block's time covers its pixels, and a part of a block counts as a whole one") {
  const Size size{block_side + block_side / 4, block_side + block_side / 2};
  Measurement timed;
  // Whole, 1/4, 1/2 and 1/8 of a block.
  for (const double seconds : {20e-6, 10e-6, 0.0, 12.5e-6})
    timed.blocks.push_back({.seconds = seconds});
  const HeatMap map = heat_map(timed, size, heats[3]);
  const auto at = [&](int x, int y) { return map.pixels.at(y * size.width + x); };
  CHECK(map.top == 100);
  CHECK(at(block_side - 1, block_side - 1) == heat_colour(0.2));
  CHECK(at(block_side, 0) == heat_colour(0.4));
  CHECK(at(0, block_side) == heat_colour(0));
  CHECK(at(size.width - 1, size.height - 1) == heat_colour(1));
  CHECK(heat_grid(timed, size, heats[3]).mean() * size.width * size.height / block_rays ==
        Approx(42.5));
}

TEST_CASE("a sliver of a block does not set the scale") {
  Measurement timed;
  for (const double seconds : {20e-6, 20e-6, 20e-6}) timed.blocks.push_back({.seconds = seconds});
  CHECK(heat_map(timed, {2 * block_side + 1, block_side}, heats[3]).top == 20);
}

TEST_CASE("what was not measured is drawn as zero") {
  for (const Heat& heat : heats) {
    CHECK(heat_map({}, {3, 2}, heat).pixels == std::vector(6, heat_colour(0)));
  }
}
