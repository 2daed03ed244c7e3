#include "render/frame.hpp"

#include <atomic>
#include <chrono>
#include <cmath>
#include <mutex>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "core/limits.hpp"
#include "core/validate.hpp"
#include "query/backend.hpp"
#include "query/environment.hpp"
#include "render/painter.hpp"

namespace raylane {
namespace {

std::string fault_in(const RenderOptions& options, const Target& target, const Region& region) {
  const auto [width, height] = options.size;
  const auto outside = [](int value, int least, int most) { return value < least || value > most; };
  if (outside(width, 1, limits::image_side) || outside(height, 1, limits::image_side) ||
      std::int64_t{width} * height > limits::image_pixels) {
    return fmt::format("The image must be 1 to {} pixels a side, and at most {} in all",
                       limits::image_side, limits::image_pixels);
  }
  if (outside(region.x, 0, width) || outside(region.width, 1, width - region.x) ||
      outside(region.y, 0, height) || outside(region.height, 1, height - region.y)) {
    return "The region is empty or reaches outside the image";
  }
  const std::size_t room = target.pixels.size() + target.linear.size();
  if (target.stride < std::size_t(region.width) || room < std::size_t(region.width) ||
      (room - region.width) / target.stride < std::size_t(region.height - 1)) {
    return "The pixels or their stride are too few for the image";
  }
  for (const auto& [name, value, least, most] :
       {std::tuple{"samples", options.samples, 1, limits::samples},
        {"ambient-occlusion rays", options.ao_rays, 0, limits::ao_rays},
        {"first sample", options.first_sample, 0, 1 << 30},
        {"bounces", options.bounces, 0, limits::bounces},
        {"mirror depth", options.mirror_depth, 0, limits::mirror_depth},
        {"threads", options.threads, 0, limits::threads}}) {
    if (outside(value, least, most))
      return fmt::format("The {} must be {} to {}", name, least, most);
  }
  if (const double radius = options.light_radius.value_or(0);
      !std::isfinite(radius) || radius < 0) {
    return "The light radius must be finite and not negative";
  }
  if (!(std::abs(options.exposure) <= limits::exposure))
    return fmt::format("The exposure must be -{0} to {0}", limits::exposure);
  if (options.camera && !is_valid(*options.camera)) return "The camera is invalid";
  return {};
}

}  // namespace

RenderResult render_frame(const World& world, const RenderOptions& options, Target target) {
  const DefaultFloatMode mode;
  const Region region =
      options.region.value_or(Region{0, 0, options.size.width, options.size.height});
  if (target.stride == 0) target.stride = region.width;
  const BackendChoice choice = choose_backend(options.backend);
  RenderResult result;
  result.error = choice.error.empty() ? fault_in(options, target, region) : choice.error;
  if (!result.error.empty()) return result;
  std::ignore = world.picture();  // Building is no part of the frame's time.
  const auto start = std::chrono::steady_clock::now();
  result.backend = choice.backend;
  result.threads = thread_count(options.threads);

  // Blocks are the image's own, whatever the region, so that the same rays always travel together
  // and round alike.
  const int left = region.x / block_side, top = region.y / block_side;
  const int columns = (region.x + region.width - 1) / block_side + 1 - left;
  const int count = columns * ((region.y + region.height - 1) / block_side + 1 - top);
  std::atomic<int> next = 0;
  std::mutex mutex;  // Guards what follows, the result and `progress`.
  int done = 0;
  const auto paint_blocks = [&](int /*thread*/) {
    Painter painter(world, options, choice.backend, target, region);
    for (int block = next++; block < count; block = next++) {
      if (!painter.paint(
              {(left + block % columns) * block_side, (top + block / columns) * block_side}))
        break;
      const std::scoped_lock lock(mutex);
      ++done;
      if (options.progress) options.progress(double(done) / count);
    }
    const std::scoped_lock lock(mutex);
    result.rays.primary += painter.rays().primary;
    result.rays.shadow += painter.rays().shadow;
    result.rays.secondary += painter.rays().secondary;
  };
  with_threads(result.threads,
               [&] { tbb::parallel_for(0, std::min(result.threads, count), paint_blocks); });

  result.cancelled = done < count;
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace raylane
