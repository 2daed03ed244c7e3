#include "study/measure/measurement.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "study/measure/counting_probe.hpp"

namespace raylane {
namespace {

/// Processor time takes a system call to read, and only a lap this long can hide a wait.
constexpr double long_lap = 250e-6;

int blocks_along(int pixels) { return (pixels + block_side - 1) / block_side; }

/// What the threads of a frame share.
struct Sheet {
  Measurement& measurement;
  Size size;
  std::vector<bool> wanted{};  ///< For each block.
  std::mutex mutex{};          ///< Guards the measurement's `bounces`.
};

class Recorder final : public Observer {
 public:
  explicit Recorder(Sheet& sheet)
      : sheet_(sheet), counts_(sheet.measurement.mode == Measurement::Mode::count) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  ~Recorder() override {
    const std::scoped_lock lock(sheet_.mutex);
    for (std::size_t i = 0; i < bounces_.size(); ++i) {
      Bounce& all = sheet_.measurement.bounces[i];
      all.rays += bounces_[i].rays;
      all.shadow_rays += bounces_[i].shadow_rays;
      all.shading += bounces_[i].shading;
      all.trace_seconds += bounces_[i].trace_seconds;
      all.shade_seconds += bounces_[i].shade_seconds;
    }
  }

  bool begin_block(PixelOffset corner, const RayOrder& order, int lanes) override {
    block_ = corner.y / block_side * blocks_along(sheet_.size.width) + corner.x / block_side;
    if (!sheet_.wanted[block_]) return false;
    corner_ = corner;
    order_ = &order;
    lanes_ = lanes;
    probe_.set_vector_lanes(lanes);
    seed_ = block_;
    block_start_ = start_lap();
    return true;
  }

  void end_block() override {
    lap(Step::store);
    if (counts_) copy_costs();
    if (!counts_) work_.seconds = start_lap() - block_start_;
    sheet_.measurement.blocks[block_] = std::exchange(work_, {});
  }

  void follow(int bounces, const std::int32_t* owners) override {
    bounce_ = &bounces_[bounces];
    owners_ = owners;
  }

  Probe* begin_trace(RayKind kind, const kernel::RaySpan& rays, int first, int period) override {
    if (!counts_ && !bounce_) return nullptr;
    const auto is_live = [](float reach) { return reach > 0; };
    const auto live = int(std::count_if(rays.t_max, rays.t_max + rays.count, is_live));
    if (bounce_) (kind == RayKind::shadow ? bounce_->shadow_rays : bounce_->rays) += live;
    if (!counts_ || (bounce_ && bounce_ - bounces_.data() > sheet_.measurement.greatest_depth))
      return nullptr;

    int packets = 0;
    for (int i = 0; i < rays.count; i += lanes_)
      packets += int(std::any_of(rays.t_max + i, rays.t_max + i + lanes_, is_live));
    probe_.aim(work_.counters[int(kind)], &costs_[int(kind) * block_rays + first], period, owners_);
    probe_.lanes(Stage::generate, live, packets * lanes_, lanes_);
    return &probe_;
  }

  void end_trace(RayKind kind, const kernel::RaySpan& rays, kernel::Query query) override {
    if (counts_) {
      for (int i = 0; i < rays.count; ++i)
        work_.counters[int(kind)].hits += rays.t_max[i] > 0 && rays.primitive[i] != no_hit;
      keep(kind, rays, query);
    }
    lap(std::array{Step::primary, Step::shadow, Step::secondary}[int(kind)]);
  }

  void shaded(RayKind kind, int hits, int packets) override {
    const LaneCount use{std::uint64_t(packets), std::uint64_t(hits),
                        std::uint64_t(packets) * lanes_};
    if (counts_) work_.counters[int(kind)].by_stage[int(Stage::shade)] += use;
    if (bounce_) bounce_->shading += use;
  }

  void lap(Step step) override {
    if (counts_) return;
    const double start = std::exchange(lap_start_, seconds_on(CLOCK_MONOTONIC));
    double seconds = lap_start_ - start;
    if (seconds > long_lap) {
      const double before = waited_;
      start_lap();
      seconds = std::clamp(lap_start_ - start - (waited_ - before), 0.0, seconds);
    }
    work_.step_seconds[std::size_t(step)] += seconds;
    if (!bounce_ || step == Step::generate || step == Step::store) return;
    (step == Step::surface || step == Step::light ? bounce_->shade_seconds
                                                  : bounce_->trace_seconds) += seconds;
  }

 private:
  /// Returns the thread's processor time.
  double start_lap() {
    const double busy = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    lap_start_ = seconds_on(CLOCK_MONOTONIC);
    waited_ = lap_start_ - busy;
    return busy;
  }

  /// Keeps a random share of rays that have just been traced.
  void keep(RayKind kind, const kernel::RaySpan& traced, kernel::Query query) {
    const double share = sheet_.measurement.kept_share;
    for (int i = 0; share > 0 && i < traced.count; ++i) {
      seed_ = seed_ * 6364136223846793005U + 1442695040888963407U;  // Knuth's linear congruence.
      if (!(traced.t_max[i] > 0) || double(seed_) * 0x1p-64 > share) continue;
      const auto at = [i](const Vector3<const float*>& v) { return Vec3f{v.x[i], v.y[i], v.z[i]}; };
      work_.rays.push_back({kind, query == kernel::Query::any,
                            traced.shares_origin() ? traced.source.position : at(traced.origin),
                            at(traced.direction), traced.source.t_min, traced.t_max[i],
                            traced.distance[i], traced.primitive[i]});
    }
  }

  void copy_costs() {
    const auto [width, height] = sheet_.size;
    for (int ray = 0; ray < block_rays; ++ray) {
      const int x = corner_.x + int(order_->x[ray]), y = corner_.y + int(order_->y[ray]);
      for (std::size_t kind = 0; kind < ray_kinds; ++kind) {
        const Cost cost = std::exchange(costs_[kind * block_rays + ray], {});
        if (x < width && y < height)
          sheet_.measurement.pixels[std::size_t(y) * width + x][kind] = cost;
      }
    }
  }

  Sheet& sheet_;
  bool counts_;  ///< Or else it times.
  CountingProbe probe_;
  std::vector<Cost> costs_ = std::vector<Cost>(ray_kinds * block_rays);
  Bounces bounces_{};
  Bounce* bounce_ = nullptr;  ///< Null for Phong shading.
  const std::int32_t* owners_ = nullptr;

  // The block in hand.
  int block_ = 0, lanes_ = 1;
  PixelOffset corner_{};
  const RayOrder* order_ = nullptr;
  BlockWork work_;
  std::uint64_t seed_ = 0;
  double block_start_ = 0;
  double lap_start_ = 0;  ///< By the wall clock.
  double waited_ = 0;     ///< The wall clock less the thread's processor time, when last read.
};

RenderResult measure_frame(const World& world, const RenderOptions& options, Target target,
                           Measurement* measurement) {
  if (!measurement) return render_frame(world, options, std::move(target));
  const auto [width, height] = options.size;
  *measurement = {measurement->mode, std::move(measurement->only_blocks), measurement->kept_share,
                  measurement->greatest_depth};
  measurement->blocks.resize(std::size_t(blocks_along(width)) * blocks_along(height));
  if (measurement->mode == Measurement::Mode::count)
    measurement->pixels.resize(std::size_t(width) * height);

  Sheet sheet{*measurement, options.size};
  sheet.wanted.assign(measurement->blocks.size(), measurement->only_blocks.empty());
  for (const int block : measurement->only_blocks) sheet.wanted[block] = true;
  target.make_observer = [&] { return std::make_unique<Recorder>(sheet); };
  RenderResult result = render_frame(world, options, std::move(target));
  for (const BlockWork& block : measurement->blocks) {
    for (std::size_t k = 0; k < ray_kinds; ++k) measurement->counters[k] += block.counters[k];
  }
  return result;
}

}  // namespace

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

RenderResult render_frame(const World& world, const RenderOptions& options, std::span<Pixel> pixels,
                          std::size_t stride, Measurement* measurement) {
  return measure_frame(world, options, {pixels, {}, stride}, measurement);
}

RenderResult render_frame(const World& world, const RenderOptions& options,
                          std::span<LinearPixel> pixels, std::size_t stride,
                          Measurement* measurement) {
  return measure_frame(world, options, {{}, pixels, stride}, measurement);
}

}  // namespace raylane
