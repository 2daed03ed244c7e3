#include "render/painter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ctime>
#include <utility>

#include "reference/tracer.hpp"

namespace raylane {
namespace {

static_assert(std::endian::native == std::endian::little, "The kernels pack pixels in words");

std::vector<kernel::Lamp> lamps_for(const PictureParts& parts, const RenderOptions& options) {
  std::vector<kernel::Lamp> lamps = parts.lighting.lamps;
  if (options.light_radius) {
    const double radius = *options.light_radius * parts.assembly->flat->frame.scale;
    for (kernel::Lamp& lamp : lamps) lamp.radius = float(std::min(radius, LocalFrame::range));
  }
  return lamps;
}

kernel::Source eye_for(const Scene& scene, const PictureParts& parts,
                       const RenderOptions& options) {
  if (!options.camera || options.camera->position == scene.camera.position)
    return parts.lighting.camera;
  return {vector_of<float>(parts.assembly->flat->frame.within_range(options.camera->position))};
}

bool follows_paths(const RenderOptions& options) {
  return options.shading == Shading::path && options.aov == Aov::colour;
}

kernel::Settings settings_for(const RenderOptions& o, const Target& target) {
  // The mean of a near and a far depth would be that of no surface.
  const bool as_floats = !target.linear.empty(),
             one_sample = as_floats && (o.aov == Aov::depth || o.aov == Aov::normal);
  return {o.size,       o.first_sample, one_sample ? 1 : o.samples,
          o.ao_rays,    o.mirror_depth, o.bounces,
          o.aov,        o.traversal,    follows_paths(o),
          o.compaction, o.sorting,      as_floats || follows_paths(o)};
}

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

}  // namespace

Painter::Painter(const World& world, const PictureParts& parts, const RenderOptions& options,
                 kernel::SampleBlock* sampler, const Target& target)
    : scene_(world.scene),
      scales_(parts.scales),
      options_(options),
      sampler_(sampler),
      gain_(follows_paths(options) ? std::exp2(options.exposure) : 1),
      target_(target),
      lamps_(lamps_for(parts, options)),
      shot_{{world.shapes, *parts.assembly, parts.materials, parts.lighting},
            settings_for(options, target),
            Lens(options.camera.value_or(world.scene.camera), options.size, options.mirror),
            eye_for(world.scene, parts, options),
            lamps_.data(),
            options.samples > 1 && options.aov == Aov::colour && !follows_paths(options) &&
                std::ranges::any_of(lamps_, [](const auto& lamp) { return lamp.radius > 0; })} {
  if (!sampler) return;
  workspace_ = std::make_unique_for_overwrite<kernel::Workspace>();
  if (!target.measurement) return;
  tally_.counting = target.measurement->mode == Measurement::Mode::count;
  tally_.timing = !tally_.counting;
  tally_.kept_share = target.measurement->kept_share;
  costs_.resize(ray_kinds * block_rays);
  tally_.costs = costs_.data();
}

bool Painter::paint(PixelOffset corner) {
  if (!sampler_) {
    paint_with_reference(corner);
    return !options_.stop.stop_requested();
  }
  const int columns = (options_.size.width + block_side - 1) / block_side;
  const int block = corner.y / block_side * columns + corner.x / block_side;
  const double start = tally_.timing ? thread_seconds() : 0;
  tally_.seed = block;
  tally_.lap_start = std::chrono::steady_clock::now();
  for (int done = 0; done < shot_.settings.samples;) {
    if (options_.stop.stop_requested()) return false;
    done += sampler_(shot_, corner, done, *workspace_, tally_);
  }
  copy_pixels(corner);
  tally_.lap(Step::store);

  if (tally_.counting) copy_costs(corner);
  if (tally_.timing) tally_.block.seconds = thread_seconds() - start;
  if (target_.measurement) target_.measurement->blocks[block] = std::exchange(tally_.block, {});
  return true;
}

void Painter::paint_with_reference(PixelOffset corner) {
  reference::Tracer tracer(scene_, scales_, options_, tally_.rays);
  for (int y = corner.y; y < corner.y + block_side; ++y) {
    for (int x = corner.x; x < corner.x + block_side; ++x) {
      if (is_wanted(x, y))
        put(x, y, tracer.mean(x, y, shot_.settings.samples, !target_.linear.empty()));
    }
  }
}

void Painter::copy_pixels(PixelOffset corner) {
  const std::int32_t* pixels = workspace_->pixels;
  const bool whole = is_wanted(corner.x, corner.y) &&
                     is_wanted(corner.x + block_side - 1, corner.y + block_side - 1);
  if (whole && !shot_.soft_shadows && !shot_.settings.sums) {
    // In the dense order, 16 rays are four rows of four pixels.
    for (int ray = 0; ray < block_rays; ray += 16) {
      Pixel* cell =
          pixel_at(corner.x + int(dense_order.x[ray]), corner.y + int(dense_order.y[ray]));
      for (int row = 0; row < 4; ++row) {
        std::memcpy(static_cast<void*>(cell + row * target_.stride), pixels + ray + 4 * row, 16);
      }
    }
    return;
  }
  const RayOrder& order = shot_.order();
  for (int ray = 0; ray < block_rays; ++ray) {
    const int x = corner.x + int(order.x[ray]), y = corner.y + int(order.y[ray]);
    if (!is_wanted(x, y)) continue;
    const auto& [red, green, blue] = workspace_->sum;
    shot_.settings.sums
        ? put(x, y, Vec3{red[ray], green[ray], blue[ray]} * (1.0 / shot_.settings.samples))
        : void(*pixel_at(x, y) = std::bit_cast<Pixel>(pixels[ray]));
  }
}

void Painter::put(int x, int y, const Vec3& mean) const {
  const LinearPixel light{float(mean.x * gain_), float(mean.y * gain_), float(mean.z * gain_)};
  const auto byte = [](double value) { return std::uint8_t(std::lround(value * 255)); };
  if (!target_.linear.empty()) {
    target_.linear[(y - target_.region.y) * target_.stride + (x - target_.region.x)] = light;
  } else if (follows_paths(options_)) {
    const auto [r, g, b] = encoded(light, options_.tone_curve);
    *pixel_at(x, y) = {r, g, b, 255};
  } else {
    *pixel_at(x, y) = {byte(mean.x), byte(mean.y), byte(mean.z), 255};
  }
}

void Painter::copy_costs(PixelOffset corner) {
  const RayOrder& order = shot_.order();
  for (int ray = 0; ray < block_rays; ++ray) {
    const int x = corner.x + int(order.x[ray]), y = corner.y + int(order.y[ray]);
    for (std::size_t kind = 0; kind < ray_kinds; ++kind) {
      const Cost cost = std::exchange(costs_[kind * block_rays + ray], {});
      if (is_wanted(x, y))
        target_.measurement->pixels[std::size_t(y) * options_.size.width + x][kind] = cost;
    }
  }
}

void Painter::report(RayCounts& rays) const {
  rays.primary += tally_.rays.primary;
  rays.shadow += tally_.rays.shadow;
  rays.secondary += tally_.rays.secondary;
  for (std::size_t i = 0; target_.measurement && i < tally_.bounces.size(); ++i) {
    Bounce& all = target_.measurement->bounces[i];
    const Bounce& own = tally_.bounces[i];
    all.rays += own.rays, all.shadow_rays += own.shadow_rays, all.shading += own.shading;
    all.trace_seconds += own.trace_seconds, all.shade_seconds += own.shade_seconds;
  }
}

Pixel* Painter::pixel_at(int x, int y) const {
  return &target_.pixels[(y - target_.region.y) * target_.stride + (x - target_.region.x)];
}

bool Painter::is_wanted(int x, int y) const {
  const Region& region = target_.region;
  return x >= region.x && x < region.x + region.width && y >= region.y &&
         y < region.y + region.height;
}

}  // namespace raylane
