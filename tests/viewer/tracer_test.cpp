// The hand-over of frames between threads. This file is also run under ThreadSanitizer.
#include <atomic>

#include "viewer/fixture.hpp"

using namespace raylane;
using namespace raylane::viewer;

namespace {

/// What the library gives for the frame's own request, size and samples.
std::vector<Pixel> rendered(const Frame& frame) {
  Scene scene = frame.request.draft->scene();
  RenderOptions options = frame.request.options;
  scene.camera = *std::exchange(options.camera, std::nullopt);
  options.size = frame.size;
  options.samples = frame.pass.samples;
  std::vector<Pixel> pixels(frame.pixels.size());
  REQUIRE(Renderer(scene, 1).render(options, pixels));
  return pixels;
}

}  // namespace

TEST_CASE("a still view is refined to exactly what render gives, and then the tracer idles") {
  Viewer v(replaced(small_scene, "255,0,0", "255,0,0 reflect:0.5") +
           "tr 0,0,5 -9,0,5 -9,9,5 9,9,99\n");
  v.session.options.size = {70, 40};
  v.session.options.ao_rays = 2;
  v.session.options.samples = GENERATE(1, 20);
  std::atomic<int> woken = 0;
  Tracer tracer([&] { ++woken; });
  Frame frame;
  int taken = 0;
  for (const char* name : {"R", "W", "Tab", "=", "B"}) {
    v.tap({name});
    tracer.request(v.session.request());
    if (std::string_view(name) == "Tab") continue;  // Selecting needs no frame.
    int samples = 1;
    wait_for([&] {
      if (!tracer.take(frame)) return false;
      ++taken;
      REQUIRE(frame.pass.samples >= std::exchange(samples, frame.pass.samples));
      return frame.finished;
    });
    CHECK(frame.size == Size{70, 40});
    CHECK(frame.pass.samples == v.session.options.samples);
    CHECK((frame.pixels == rendered(frame)));
    CHECK(frame.counters.has_value() == (frame.result.backend.name != "reference"));
  }
  CHECK(frame.result.backend.name == "reference");
  tracer.request(v.session.request());
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  CHECK(woken <= taken);
}

TEST_CASE("under a flood of requests each frame is whole and belongs to its request") {
  Viewer v;
  v.session.continuous = true;
  v.tap({"Tab"});
  Tracer tracer([] {});
  Frame frame;
  for (int shown = 0; shown < 40; ++shown) {
    v.session.options.size = {64 + shown, 40};
    wait_for([&] {
      v.tap({shown % 2 == 0 ? "Left" : "Right"});
      tracer.request(v.session.request());
      return tracer.take(frame);
    });
    if (frame.pass.kind == Pass::Kind::live) REQUIRE((frame.pixels == rendered(frame)));
  }
}

TEST_CASE("work that would take hours is cancelled by a new request and by quitting") {
  Viewer v;
  v.session.options.backend = "reference";
  v.session.options.size = {2000, 2000};
  v.session.options.ao_rays = 1024;
  Tracer tracer([] {});
  Frame frame;
  for (int i = 0; i < 2; ++i) {
    v.tap({"W"});
    wait_for([&] {
      tracer.request(v.session.request());
      return tracer.take(frame) &&
             frame.request.options.camera->position == v.session.camera().position;
    });
    CHECK(frame.size.width < 500);
  }
}

TEST_CASE("previews shrink until they take a twentieth of a second") {
  CHECK(preview_divisor({1000, 1000}, 0) == 1);
  CHECK(preview_divisor({1000, 1000}, 0.049e-6) == 1);
  CHECK(preview_divisor({1000, 1000}, 0.79e-6) == 4);
  CHECK(preview_divisor({1000, 1000}, 1e9) == 64);
}

TEST_CASE("each heat map takes the picture's place") {
  Viewer v;
  v.session.options.samples = 1;
  v.trace();
  const std::vector<Pixel> picture = v.session.frame.pixels;
  for (const study::Heat& heat : study::heats) {
    v.tap({"V"});
    v.trace();
    CHECK(v.session.frame.request.heat == &heat);
    CHECK(v.session.frame.heat_top > 0);
    CHECK((v.session.frame.pixels != picture));
  }
  v.tap({"V"});
  CHECK(v.session.heat == nullptr);
}

TEST_CASE("a fault comes as a frame") {
  Viewer v;
  v.session.options.backend = "abacus";
  Tracer tracer([] {});
  tracer.request(v.session.request());
  wait_for([&] { return tracer.take(v.session.frame); });
  CHECK(v.session.frame.result.error.find("abacus") != std::string::npos);
}

TEST_CASE("FPS counts live frames, and neither idling nor refinement") {
  FrameTimes times;
  Frame frame;
  const auto show = [&](Pass::Kind kind, int began, int shown) {
    frame.pass.kind = kind;
    frame.began = Clock::time_point(std::chrono::milliseconds(began));
    times.add(frame, Clock::time_point(std::chrono::milliseconds(shown)));
  };
  show(Pass::Kind::live, 0, 10);
  show(Pass::Kind::live, 8, 20);
  show(Pass::Kind::refine, 20, 500);
  show(Pass::Kind::live, 9000, 9010);
  CHECK(times.recent().fps() == Approx(100));
  frame.result.threads = 7;
  show(Pass::Kind::live, 9010, 9050);
  CHECK(times.recent().fps() == Approx(25));
  CHECK(times.full_size().fps() == Approx(4 / 0.07));
}
