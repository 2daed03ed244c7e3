/// Whatever the reader accepts renders, on every back end.
#include <array>
#include <utility>

#include "input.hpp"
#include "raylane/renderer.hpp"
#include "raylane/scene_file.hpp"

using namespace raylane;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  LoadResult loaded = parse_scene(unpack(data, size), ReadMode::lenient);
  if (!loaded.scene) return 0;
  const Renderer renderer(std::move(*loaded.scene), 1);

  // The input's length chooses the options, so that every scene file is a seed.
  const auto choose = [&](std::size_t choices) {
    return int(std::exchange(size, size / choices) % choices);
  };
  RenderOptions options{.size = {9, 5}, .threads = 1};
  options.traversal = Traversal(choose(int(Traversal::brute) + 1));
  options.samples = 1 + choose(2);
  options.ao_rays = choose(2);
  options.aov = Aov(std::max(0, choose(7) - 3));
  options.shading = choose(3) == 0 ? Shading::path : Shading::phong;
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    options.backend = backend.name;
    std::array<Pixel, 9 * 5> pixels{};
    expect(bool(renderer.render(options, pixels)), "an accepted scene renders");
    expect(std::ranges::all_of(pixels, [](Pixel p) { return p.a == 255; }),
           "every pixel is written");
  }
  return 0;
}
