/// A program that uses all of the public API, and nothing else. Later versions must keep it
/// compiling and passing: add to it, but do not edit what is here.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <filesystem>
#include <future>
#include <random>

#include <raylane/diagnostic.hpp>
#include <raylane/renderer.hpp>
#include <raylane/scene.hpp>
#include <raylane/scene_file.hpp>

#include "support/catch.hpp"

using namespace raylane;

namespace {

constexpr Size frame{150, 90};

/// One of each shape in a row along x, 4 apart, before a wall at z = 5.
Scene built_in_code() {
  const auto mesh = std::make_shared<const MeshData>(
      MeshData{.path = "square.obj",
               .vertices = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
               .normals = {},
               .faces = {{0, 1, 2}, {0, 2, 3}}});
  const auto bump = std::make_shared<const HeightMap>(
      HeightMap{.path = "dents.xpm", .width = 2, .height = 2, .luminance = {0, 255, 255, 0}});
  const Material fancy{.colour = {255, 0, 0}, .checker = Colour{}, .bump = bump, .reflect = 0.5};
  return {
      .ambient = {.ratio = 0.2, .colour = {}},
      .camera = {.position = {0, 0, -20}, .direction = {0, 0, 1}, .fov = 60},
      .lights = {{.position = {0, 9, -9}, .brightness = 0.8, .colour = {255, 240, 220}}},
      .objects = {{.shape = Sphere{.centre = {-8, 0, 0}, .diameter = 2}, .material = fancy},
                  {Cylinder{.centre = {-4, 0, 0}, .axis = {0, 1, 0}, .diameter = 4, .height = 2}},
                  {Cone{.centre = {0, 0, 0}, .axis = {0, 1, 0}, .diameter = 2, .height = 2}},
                  {Mesh{.data = mesh, .position = {3.5, 0, 0}, .scale = 1}},
                  {Triangle{.a = {7, -1, 1}, .b = {9, -1, 1}, .c = {8, 1, 1}}},
                  {Plane{.point = {0, 0, 5}, .normal = {0, 0, -1}}}},
      .resolution = frame};
}

RenderOptions quick() { return {.size = frame, .samples = 2}; }

std::vector<Pixel> picture(const Renderer& renderer, const RenderOptions& options) {
  std::vector<Pixel> pixels(frame.width * frame.height);
  REQUIRE(renderer.render(options, pixels));
  return pixels;
}

}  // namespace

TEST_CASE("a scene is parsed, saved and loaded, with faults as values") {
  const std::string text = "A 0.2 255,255,255\nC 0,0,-15 0,0,1 70\nL 0,8,-8 0.7 255,255,255\n";
  const LoadResult bad = parse_scene(text + "sp 0,0,0 -6 255,0,0\n", ReadMode::strict);
  REQUIRE_FALSE(bad.scene);
  const Diagnostic& fault = bad.diagnostics.at(0);
  CHECK((fault.severity == Severity::error && fault.code == Code::PARSE_ERR_RANGE));
  CHECK((fault.line == 4 && fault.element == "sp" && fault.message == "Value out of range"));
  CHECK(fault.source.substr(fault.column - 1, fault.length) == "-6");
  CHECK_FALSE((fault.detail + fault.hint).empty());

  std::string crowded = text + "sp 0,0,0 6 255,0,0\n";
  for (int i = 0; i < MAX_LIGHTS; ++i) crowded += "L 0,9,0 0.1\n";
  CHECK(parse_scene(crowded).diagnostics.at(0).code == Code::PARSE_ERR_OVERFLOW);

  const LoadResult good =
      parse_scene(text + "sp 1,2,3 6 255,0,0\nteapot\n", ReadMode::lenient, ".");
  REQUIRE(good.scene);
  CHECK(good.diagnostics.at(0).severity == Severity::warning);

  const auto file = std::filesystem::temp_directory_path() /
                    ("raylane-api-" + std::to_string(std::random_device{}()) + ".rt");
  CHECK_FALSE(save_scene(*good.scene, file));
  const LoadResult again = load_scene(file, ReadMode::standard);
  std::filesystem::remove(file);
  REQUIRE(again.scene);
  CHECK(std::get<Sphere>(again.scene->objects.at(0).shape).centre == Vec3{1, 2, 3});
  CHECK(save_scene(*good.scene, file / "none.rt").value().code == Code::PARSE_ERR_FILE);
  CHECK(load_scene(file).diagnostics.at(0).code == Code::PARSE_ERR_FILE);
}

TEST_CASE("every back end renders or says why not") {
  CHECK(version().starts_with("1."));
  const Renderer renderer(built_in_code(), 1);
  CHECK(renderer.warnings().empty());
  CHECK(renderer.scene().resolution == frame);
  std::vector<Pixel> pixels(frame.width * frame.height);
  for (const Backend& backend : backends()) {
    const RenderResult result = renderer.render({.size = frame,
                                                 .backend = std::string(backend.name),
                                                 .traversal = Traversal::automatic,
                                                 .threads = 1,
                                                 .samples = 1},
                                                pixels);
    REQUIRE(result.error.empty() == backend.available);
    if (!result) continue;
    CHECK((result.backend.name == backend.name && result.backend.lanes == backend.lanes));
    CHECK((result.threads == 1 && result.seconds > 0 && pixels[0].a == 255));
    CHECK(result.rays.primary == pixels.size());
    CHECK((result.rays.shadow > 0 && result.rays.secondary > 0));
    CHECK(result.rays.total() > result.rays.primary + result.rays.shadow);
  }
}

TEST_CASE("each option changes the picture") {
  const Renderer renderer(built_in_code());
  std::vector<RenderOptions> all(9, quick());
  all[1].camera = Camera{.position = {0, 1, -10}};
  all[2].light_radius = 3;
  all[3].ao_rays = 1;
  all[4].mirror_depth = 0;
  all[5].mirror = true;
  all[6].aov = Aov::depth;
  all[7].aov = Aov::normal;
  all[8].aov = Aov::object;
  std::vector<std::vector<Pixel>> seen;
  for (const RenderOptions& options : all) {
    seen.push_back(picture(renderer, options));
    CHECK(std::ranges::count(seen, seen.back()) == 1);
  }
}

TEST_CASE("what is invalid is refused or left out, and never thrown") {
  Scene scene = built_in_code();
  scene.objects.push_back({.shape = Sphere{{NAN, 0, 0}, 1}, .line = 40});
  const Renderer renderer(scene);
  CHECK(renderer.warnings().at(0).code == Code::SCENE_INVALID);
  CHECK(renderer.warnings().at(0).line == 40);

  std::vector<Pixel> pixels(100);
  CHECK_FALSE(renderer.render({.size = {10, 11}}, pixels).error.empty());
  CHECK_FALSE(renderer.render({.size = {10, 10}}, pixels, 11).error.empty());
  CHECK_FALSE(renderer.render({.size = {10, 10}, .region = Region{8, 0, 3, 3}}, pixels));
  CHECK_FALSE(renderer.render({.size = {10, 10}, .samples = 0}, pixels));
  CHECK(std::ranges::count(pixels, Pixel{}) == 100);
}

TEST_CASE("threads that share a renderer and an image, a region each, make the whole picture") {
  const Renderer renderer(built_in_code());
  std::vector<Pixel> pixels(frame.width * frame.height);
  std::vector<std::future<RenderResult>> results;
  for (const Region region : {Region{0, 0, 67, 13}, {67, 0, 83, 13}, {0, 13, 150, 77}}) {
    results.push_back(std::async(std::launch::async, [copy = renderer, region, &pixels] {
      RenderOptions options = quick();
      options.region = region;
      const auto corner = std::span(pixels).subspan(region.y * frame.width + region.x);
      return copy.render(options, corner, frame.width);
    }));
  }
  for (auto& result : results) CHECK(result.get());
  CHECK((pixels == picture(renderer, quick())));
}

TEST_CASE("a scene that is large enough to be built in parallel gives one picture") {
  Scene scene = built_in_code();
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(-4, 4);
  for (int i = 0; i < 100'000; ++i) {
    scene.objects.push_back({Sphere{{place(random), place(random), place(random)}, 0.05}});
  }
  RenderOptions alone = quick();
  alone.threads = 1;
  CHECK((picture(Renderer(scene), quick()) == picture(Renderer(scene, 1), alone)));
}

TEST_CASE("progress rises to 1, and a stop request cancels") {
  const Renderer renderer(built_in_code());
  std::vector<double> shares;
  RenderOptions options = quick();
  options.progress = [&](double share) { shares.push_back(share); };
  picture(renderer, options);
  REQUIRE(shares.size() > 1);
  CHECK((std::ranges::is_sorted(shares) && shares.back() == 1));

  std::stop_source source;
  std::vector<Pixel> pixels(1000 * 1000);
  const RenderResult result = renderer.render({.size = {1000, 1000},
                                               .threads = 2,
                                               .samples = 1,
                                               .progress = [&](double) { source.request_stop(); },
                                               .stop = source.get_token()},
                                              pixels);
  CHECK((result.cancelled && result.error.empty() && !result));
  CHECK(result.rays.primary < pixels.size() / 2);
}

TEST_CASE("the caller's own rays find each shape, by every traversal") {
  const Renderer renderer(built_in_code());
  const std::vector<float> x{-8, -4, 0, 4, 8, 12, 0}, zero(7, 0), start(7, -10), reach(7, 9.75);
  const std::vector<float> dz{1, 1, 1, 2, 1, 1, -1}, expected{9, 8, 9.5, 10, 11, 15};
  const Rays rays{.origin = {x, zero, start}, .direction = {zero, zero, dz}};
  std::vector<float> distance(7);
  std::vector<std::int32_t> primitive(7);
  std::vector<std::uint8_t> blocked(7);

  for (const Traversal traversal : {Traversal::automatic, Traversal::tiles, Traversal::packets,
                                    Traversal::streams, Traversal::single, Traversal::brute}) {
    const TraceOptions options{.backend = "auto", .traversal = traversal};
    REQUIRE_FALSE(
        renderer.intersect(rays, {.distance = distance, .primitive = primitive}, options));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CHECK(distance[i] == Approx(expected[i]));
      CHECK(renderer.object_of(primitive[i]) == i);
    }
    CHECK((primitive[6] == no_hit && std::isinf(distance[6]) && !renderer.object_of(no_hit)));

    REQUIRE_FALSE(renderer.occluded({rays.origin, rays.direction, reach}, blocked, options));
    CHECK(blocked == std::vector<std::uint8_t>{1, 1, 1, 0, 0, 0, 0});
  }
  CHECK(renderer.intersect(rays, Hits{std::span(distance).first(3), primitive}));
  CHECK(renderer.occluded(rays, blocked, {.backend = "abacus"}));
}

TEST_CASE("the caller's floating-point mode is left as it was") {
  const std::vector<float> zero{0}, one{1};
  std::vector<std::uint8_t> blocked(1);
  // Flushing to zero is the mode that a tracer is tempted to leave on.
  const auto keeps_subnormals = [] {
    const volatile float least = 1e-45F;
    return least * 2 > 0;
  };
  for (const int rounding : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(rounding);
    const Renderer renderer(built_in_code());
    picture(renderer, quick());
    CHECK_FALSE(renderer.occluded({{zero, zero, zero}, {zero, zero, one}}, blocked));
    const volatile float tiny = 1e-20F;
    CHECK((1 + tiny > 1) == (rounding == FE_UPWARD));
    CHECK(keeps_subnormals());
  }
}
