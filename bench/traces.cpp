// Benchmarks of finding hits, with no shading.
#include <algorithm>

#include <fmt/format.h>

#include "families.hpp"
#include "generate/random.hpp"
#include "geometry/primitives.hpp"
#include "ray_kinds.hpp"
#include "tracer.hpp"

namespace raylane::bench {
namespace {

constexpr std::array<std::pair<std::string_view, Traversal>, 4> traversals{
    {{"tiles", Traversal::tiles},
     {"packets", Traversal::packets},
     {"streams", Traversal::streams},
     {"single", Traversal::single}}};

constexpr int specimen_count = 8;

/// A leaf's worth of one type of primitive, scattered before the camera.
template <class S>
Scene specimens() {
  Scene scene{.camera = {.fov = 40}};
  Random random(1);
  const auto scatter = [&] {
    return Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
  };
  for (int i = 0; i < specimen_count; ++i) {
    S shape;
    for_each_field(shape, [&](auto field, auto& value) {
      constexpr Role role = field.role;
      if constexpr (role == Role::position) value = scatter() + Vec3{0, 0, 4};
      if constexpr (role == Role::direction) value = unit(scatter());
      if constexpr (role == Role::size) value = random.between(0.5, 1.5);
    });
    if constexpr (std::is_same_v<S, HugeSphere>) {
      shape.centre = shape.centre + unit(scatter()) * 1e5;
      shape.diameter = 2e5;
      // A sphere is huge only beside smaller things. These have no area, and are never tested.
      const Vec3 point = scatter();
      scene.objects.insert(scene.objects.end(), 2, {Triangle{point, point, point}});
    }
    scene.objects.push_back({shape});
  }
  return scene;
}

template <class S>
Task kernel_task(const std::string& backend) {
  struct Fixture {
    Renderer renderer{specimens<S>(), 1};
    RaySet rays = primary_rays(renderer.scene().camera, 128);
    Answers answers{rays};
  };
  const auto fixture = std::make_shared<Fixture>();
  auto& [renderer, rays, answers] = *fixture;
  rays.tolerance.distance = 1e-4;
  const auto run = tracer(renderer, rays, answers, {backend, Traversal::brute});
  run();
  require_agreement(rays, answers, answers_of(renderer, rays, {"scalar", Traversal::single}));
  return {[fixture, run] { run(); }, "tests", static_cast<double>(rays.slots() * specimen_count)};
}

}  // namespace

void add_traces(const Workload& work, const Lazy<Answers>& expected, const std::string& featured) {
  const Lazy<Answers> out([=] { return Answers(*work.rays); });
  const auto add_trace = [&](const std::string& title, const TraceOptions& options) {
    add(title, [=] {
      const Renderer& renderer = *work.subject.renderer;
      require_agreement(*work.rays, answers_of(renderer, *work.rays, options), *expected);
      return Task{tracer(renderer, *work.rays, *out, options), "rays",
                  static_cast<double>(work.rays->traced())};
    });
  };
  for (const std::string& backend : float_backends())
    add_trace(work.title("trace", backend), {backend});
  for (const auto& [name, traversal] : traversals) {
    if (traversal == Traversal::tiles && !work.primary && !work.shadow) continue;
    add_trace(work.title("traversal", fmt::format("{}/{}", name, featured)), {featured, traversal});
  }
}

void add_kernels() {
  Types::for_each([]<class S> {
    std::string shape(Description<S>::name);
    std::ranges::replace(shape, ' ', '-');
    for (const std::string& backend : float_backends()) {
      add(fmt::format("kernel/{}/{}", shape, backend), [=] { return kernel_task<S>(backend); });
    }
  });
}

}  // namespace raylane::bench
