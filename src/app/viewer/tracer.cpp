#include "app/viewer/tracer.hpp"

#include <tuple>

#include "core/extent.hpp"
#include "render/frame.hpp"
#include "render/world.hpp"

namespace raylane::viewer {
namespace {

using namespace std::chrono_literals;
using enum Pass::Kind;

constexpr double preview_seconds = 0.05;
constexpr int coarsest = 64;
/// A request's first frame may run so long in spite of newer ones, or none would ever be finished.
constexpr auto patience = 250ms;
/// So long without a new request means that the user has stopped moving.
constexpr auto rest = 100ms;

/// What changes the cost of a pixel by a large factor.
auto method(const Request& request) {
  return std::tuple(request.draft ? request.draft->base.get() : nullptr, request.options.backend,
                    request.options.traversal, request.heat);
}

auto everything(const Request& request) {
  const Camera camera = request.options.camera.value_or(Camera{});
  return std::tuple(method(request), request.draft, request.continuous, request.options.size,
                    request.options.threads, camera.position, camera.direction, camera.fov);
}

}  // namespace

int preview_divisor(Size size, double seconds_a_pixel) {
  const double excess = seconds_a_pixel * size.width * size.height / preview_seconds;
  return int(std::clamp<double>(std::ceil(std::sqrt(excess)), 1, coarsest));
}

Tracer::Tracer(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& quit) { run(quit); }) {}

void Tracer::request(const Request& request) {
  const std::scoped_lock lock(mutex_);
  const bool differs = everything(request) != everything(wanted_);
  if (method(request) != method(wanted_)) spared_until_ = {};
  if (differs) {
    wanted_ = request;
    is_wanted_ = true;
    changed_.notify_all();
  }
  if (is_wanted_ && Clock::now() >= spared_until_) cancel_.request_stop();
}

bool Tracer::take(Frame& shown) {
  const std::scoped_lock lock(mutex_);
  if (!is_ready_) return false;
  std::swap(shown, ready_);
  is_ready_ = false;
  changed_.notify_all();
  return true;
}

void Tracer::run(const std::stop_token& quit) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, quit, [&] { return is_wanted_; });
      if (quit.stop_requested()) return;
      if (method(wanted_) != method(current_)) {
        seconds_a_pixel_.reset();
        counters_.reset();
      }
      current_ = wanted_;
      is_wanted_ = false;
    }
    is_first_ = true;
    answer(quit);
  }
}

/// The passes for one request, until they are done or a newer request comes.
void Tracer::answer(const std::stop_token& quit) {
  const auto rested = Clock::now() + rest;
  const bool refines = !current_.continuous && current_.heat == nullptr;

  if (!seconds_a_pixel_ && !show({probe, coarsest}, quit)) return;
  for (int divisor = preview_divisor(current_.options.size, *seconds_a_pixel_); divisor > 0;
       divisor = divisor == 1 ? 0 : std::max(1, divisor / 4)) {
    if (!show({live, divisor}, quit, divisor == 1 && !refines && !current_.continuous)) return;
  }
  while (current_.continuous && Clock::now() < rested) {
    if (!show({live}, quit)) return;
  }
  if (std::unique_lock lock(mutex_);
      changed_.wait_until(lock, quit, rested, [&] { return is_wanted_; })) {
    return;
  }

  // Float32 is most precise around the camera that the world was built with. Moving that point
  // costs a build, so a large scene does it only once the camera has gone far.
  const Scene& built = world_->scene;
  const double gone = length(current_.options.camera->position - built.camera.position);
  if (gone > 0 && (build_time_ < rest / 2 || gone > 4 * extent_of(built).radius)) built_from_ = {};

  const bool counts = current_.heat == nullptr && current_.options.backend != "reference";
  if (counts && !show({count}, quit)) return;
  while (current_.continuous && show({live}, quit)) {
  }
  // Four times the samples at each step, so the steps before the last add a third to its time.
  const int most = current_.options.samples;
  for (int samples = 4; refines; samples *= 4) {
    const bool last = samples * 2 > most;
    if (!show({refine, 1, last ? most : samples}, quit, last) || last) return;
  }
}

/// Traces one pass and hands it over. Returns false if the request is stale or cannot be met.
bool Tracer::show(Pass pass, const std::stop_token& quit, bool finished) {
  std::stop_source cancel;
  {
    const std::scoped_lock lock(mutex_);
    if (is_wanted_ && !is_first_) return false;
    cancel_ = cancel;
    spared_until_ = Clock::now() + (is_first_ ? patience + build_time_ : 0s);
  }
  const std::stop_callback cancel_on_quit(quit, [&] { cancel.request_stop(); });
  try {
    trace(pass, cancel.get_token());
  } catch (const std::exception& error) {
    work_.result.error = error.what();
  }
  if (work_.result.cancelled) return false;
  const bool good = work_.result.error.empty();
  if (good && pass.kind == probe) return true;
  work_.finished = finished;

  {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, quit, [&] { return !is_ready_; })) return false;
    std::swap(work_, ready_);
    is_ready_ = true;
  }
  wake_();
  work_.world.reset();  // Freeing a large world is slow, so it happens on this thread.
  is_first_ = false;
  return good;
}

void Tracer::build_world() {
  const auto began = Clock::now();
  Scene scene = current_.draft->scene();
  scene.camera = *current_.options.camera;
  world_ = std::make_shared<const World>(std::move(scene), current_.options.threads);
  std::ignore = world_->picture();  // Now, so that it counts as building.
  built_from_ = current_.draft;
  build_time_ = Clock::now() - began;
}

void Tracer::trace(Pass pass, const std::stop_token& stop) {
  work_.began = Clock::now();
  work_.request = current_;
  work_.pass = pass;
  work_.result = {};
  if (built_from_ != current_.draft) build_world();
  work_.world = world_;

  const auto began = Clock::now();
  RenderOptions options = current_.options;
  const auto divided = [&](int side) { return (side + pass.divisor - 1) / pass.divisor; };
  options.size = work_.size = {divided(options.size.width), divided(options.size.height)};
  options.samples = pass.samples;
  options.stop = stop;
  work_.pixels.resize(std::size_t(work_.size.width) * work_.size.height);

  const study::Heat* heat = current_.heat;
  const bool measures = heat != nullptr || pass.kind == count;
  Measurement measurement;
  if (heat != nullptr) measurement.mode = heat->mode();
  work_.result = render_frame(*world_, options, work_.pixels, 0, measures ? &measurement : nullptr);

  if (work_.result && heat != nullptr) {
    study::HeatMap map = study::heat_map(measurement, work_.size, *heat);
    work_.pixels = std::move(map.pixels);
    work_.heat_top = map.top;
  }
  if (work_.result && measures && measurement.mode == Measurement::Mode::count) {
    counters_ = measurement.counters;
  }
  work_.counters = counters_;

  if (pass.kind == probe || pass.kind == live) {
    // A cancelled pass tells only that a pixel costs at least so much.
    const double cost =
        std::chrono::duration<double>(Clock::now() - began).count() / double(work_.pixels.size());
    seconds_a_pixel_ = work_.result ? cost : std::max(cost, seconds_a_pixel_.value_or(0));
  }
}

}  // namespace raylane::viewer
