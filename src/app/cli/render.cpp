#include "app/cli/render.hpp"

#include <functional>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "app/cli/files.hpp"
#include "app/cli/json.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/status.hpp"
#include "io/atomic_file.hpp"
#include "io/png.hpp"

namespace raylane::cli {

void finish_render(const Arguments& arguments, std::span<const Pixel> pixels, RenderStats stats) {
  const Stopwatch writing;
  write_png(arguments.output, pixels, stats.size);
  stats.write_seconds = writing.seconds();
  if (!arguments.json_file.empty()) replace_file(arguments.json_file, to_json(stats));

  const RenderResult& result = stats.result;
  announce_output(
      arguments, ".png",
      fmt::format("{}x{}, {}, {} on {}: {:.3f} s, {} rays, {:.1f} Mrays/s", stats.size.width,
                  stats.size.height, counted(stats.samples, "sample"), result.backend.name,
                  counted(result.threads, "thread"), result.seconds, result.rays.total(),
                  result.rays.total() / result.seconds / 1e6));
}

int render(const Arguments& arguments) {
  check_outputs(arguments);
  RenderStats stats;

  const Stopwatch parsing;
  Scene scene = read_scene(arguments);
  stats.parse_seconds = parsing.seconds();
  RenderOptions options = options_for(scene, arguments);
  stats.size = options.size;
  stats.samples = options.samples;

  const Stopwatch building;
  const Renderer renderer(std::move(scene), options.threads);
  stats.build_seconds = building.seconds();
  print_diagnostics(renderer.warnings(), scene_name(arguments));

  std::vector<Pixel> pixels(static_cast<std::size_t>(stats.size.width) * stats.size.height);
  ProgressBar bar;
  options.progress = std::ref(bar);
  stats.result = renderer.render(options, pixels);
  bar.wipe();
  if (!stats.result) throw std::runtime_error(stats.result.error);
  finish_render(arguments, pixels, std::move(stats));
  return success;
}

}  // namespace raylane::cli
