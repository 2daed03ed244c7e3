// Scene files on every back end, against the reference.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "raylane/scene_file.hpp"
#include "support/catch.hpp"
#include "tracer/fixtures.hpp"

namespace raylane::test {
namespace {

namespace fs = std::filesystem;

Renderer renderer_for(const fs::path& file) {
  LoadResult loaded = load_scene(file);
  REQUIRE(loaded.scene);
  return Renderer(std::move(*loaded.scene));
}

std::set<fs::path> scenes_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(RAYLANE_SOURCE_DIR / folder)) {
    if (entry.path().extension() == ".rt") files.insert(entry.path());
  }
  return files;
}

/// The worst of the SIMD back ends.
double worst_disagreement(const Renderer& renderer, Size size) {
  const Picture expected = picture_of(renderer, options_for("reference", size));
  double worst = 0;
  for (const std::string& backend : simd_backends()) {
    worst =
        std::max(worst, disagreement(picture_of(renderer, options_for(backend, size)), expected));
  }
  return worst;
}

/// Odd, so that a ray runs exactly along the view direction.
constexpr Size size{161, 101};

Picture hard_picture(const std::string& name, const std::string& backend) {
  const fs::path folder = RAYLANE_SOURCE_DIR "/tests/tracer/hard-scenes";
  return picture_of(renderer_for(folder / (name + ".rt")), options_for(backend, size));
}

}  // namespace

TEST_CASE("Every shipped scene and every hard scene agrees with the reference") {
  const auto [folder, least] =
      GENERATE(std::pair{"scenes/valid", 35U}, std::pair{"tests/tracer/hard-scenes", 15U});
  REQUIRE(scenes_in(folder).size() >= least);
  for (const fs::path& file : scenes_in(folder)) {
    CAPTURE(file);
    const Renderer renderer = renderer_for(file);
    CHECK(renderer.warnings().empty());
    CHECK(worst_disagreement(renderer, size) <= allowed_disagreement);
  }
}

TEST_CASE("The hard scenes show what their comments say") {
  for (const std::string backend : {"reference", "auto"}) {
    CAPTURE(backend);
    const auto middle = [&](const char* name) {
      return hard_picture(name, backend)[161 * 50 + 80];
    };
    const auto colours = [&](const char* name) {
      std::set<std::array<int, 3>> found;
      for (const Pixel p : hard_picture(name, backend)) found.insert({p.r, p.g, p.b});
      return found;
    };
    using Colours = std::set<std::array<int, 3>>;
    CHECK(colours("camera_inside_sphere") == Colours{{0, 255, 0}});
    CHECK(colours("light_behind_plane").size() == 2);
    CHECK(std::ranges::all_of(colours("same_centroids"), [](auto rgb) { return rgb[1] == 0; }));
    CHECK(middle("camera_straight_down") == Pixel{255, 0, 0, 255});
    CHECK(middle("cylinder_along_axis") == Pixel{0, 0, 255, 255});
    CHECK(middle("cone_apex").r > 100);
    CHECK(middle("slab_zero_times_inf").b == 255);
    CHECK(hard_picture("light_on_plane", backend)[80] == Pixel{20, 20, 20, 255});
    CHECK(hard_picture("occluder_beyond_light", backend)[80].r > 50);
  }
}

// The folder has an index.tsv whose rows start with a path and end with "-" for the core format.
TEST_CASE("Other people's scenes in RAYLANE_REAL_SCENES agree with the reference", "[.real]") {
  const char* folder = std::getenv("RAYLANE_REAL_SCENES");
  REQUIRE(folder);
  std::ifstream index(fs::path(folder) / "index.tsv");
  int scenes = 0, agreeing = 0;
  for (std::string row; std::getline(index, row);) {
    if (!row.ends_with("\t-")) continue;
    const std::string path = row.substr(0, row.find('\t'));
    CAPTURE(path);
    const double worst = worst_disagreement(renderer_for(fs::path(folder) / path), {240, 150});
    ++scenes;
    CHECK(worst <= 0.02);  // Where surfaces coincide, rounding may decide a few pixels more.
    if (worst <= allowed_disagreement) {
      ++agreeing;
    } else {
      std::cout << path << ": " << 100 * worst << "% of pixels differ\n";
    }
  }
  std::cout << agreeing << " of " << scenes << " scenes agree\n";
  REQUIRE(scenes > 0);
  CHECK(agreeing >= 0.97 * scenes);
}

}  // namespace raylane::test
