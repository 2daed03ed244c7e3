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

std::string fault_in(const RenderOptions& options, const Target& target) {
  const auto [width, height] = options.size;
  const Region& region = target.region;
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

/// The blocks that a region touches, as a grid. They are the image's own, whatever the region, so
/// that the same rays always travel together and round alike.
Region blocks_of(const Region& region) {
  const int x = region.x / block_side, y = region.y / block_side;
  return {x, y, (region.x + region.width - 1) / block_side + 1 - x,
          (region.y + region.height - 1) / block_side + 1 - y};
}

void reset(Measurement& measurement, Size size) {
  measurement = {measurement.mode, std::move(measurement.only_blocks), measurement.kept_share};
  const Region blocks = blocks_of({0, 0, size.width, size.height});
  measurement.blocks.resize(std::size_t(blocks.width) * blocks.height);
  if (measurement.mode == Measurement::Mode::count) {
    measurement.pixels.resize(std::size_t(size.width) * size.height);
  }
}

void add_up(Measurement& measurement) {
  for (const BlockWork& block : measurement.blocks) {
    for (std::size_t k = 0; k < ray_kinds; ++k) measurement.counters[k] += block.counters[k];
  }
}

RenderResult render_to(Target target, const World& world, const RenderOptions& options) {
  const DefaultFloatMode mode;
  const Region region = target.region =
      options.region.value_or(Region{0, 0, options.size.width, options.size.height});
  if (target.stride == 0) target.stride = region.width;
  Measurement* measurement = target.measurement;
  const BackendChoice choice = choose_backend(options.backend);

  RenderResult result;
  result.error = choice.error.empty() ? fault_in(options, target) : choice.error;
  if (!result.error.empty()) return result;
  const PictureParts& parts = world.picture();
  const auto start = std::chrono::steady_clock::now();
  result.backend = choice.backend;
  result.threads = thread_count(options.threads);
  if (measurement) reset(*measurement, options.size);

  const Region blocks = blocks_of(region);
  const auto only = measurement ? std::span<const int>(measurement->only_blocks) : std::span<int>();
  const int count = only.empty() ? blocks.width * blocks.height : int(only.size());
  std::atomic<int> next = 0;
  std::mutex mutex;  // Guards what follows, the result and `progress`.
  int done = 0;

  const auto paint_blocks = [&](int /*thread*/) {
    Painter painter(world, parts, options, kernel::sampler_of(choice.backend.name), target);
    for (int turn = next++; turn < count; turn = next++) {
      const int block = only.empty() ? turn : only[turn];
      if (!painter.paint({(blocks.x + block % blocks.width) * block_side,
                          (blocks.y + block / blocks.width) * block_side})) {
        break;
      }
      const std::scoped_lock lock(mutex);
      ++done;
      if (options.progress) options.progress(double(done) / count);
    }
    const std::scoped_lock lock(mutex);
    painter.report(result.rays);
  };
  with_threads(result.threads,
               [&] { tbb::parallel_for(0, std::min(result.threads, count), paint_blocks); });

  if (measurement) add_up(*measurement);
  result.cancelled = done < count;
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace

RenderResult render_frame(const World& world, const RenderOptions& options, std::span<Pixel> pixels,
                          std::size_t stride, Measurement* measurement) {
  return render_to({{}, pixels, {}, stride, measurement}, world, options);
}

RenderResult render_frame(const World& world, const RenderOptions& options,
                          std::span<LinearPixel> pixels, std::size_t stride,
                          Measurement* measurement) {
  return render_to({{}, {}, pixels, stride, measurement}, world, options);
}

}  // namespace raylane
