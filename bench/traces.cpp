// Benchmarks of finding hits, with no shading.
#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "families.hpp"
#include "generate/random.hpp"
#include "tracer.hpp"

namespace raylane::bench {
namespace {

constexpr std::array<std::pair<std::string_view, Traversal>, 4> traversals{
    {{"tiles", Traversal::tiles},
     {"packets", Traversal::packets},
     {"streams", Traversal::streams},
     {"single", Traversal::single}}};

/// The same rays, as a caller of the library has them: in the scene's own coordinates.
Task api_task(const Workload& work, const std::string& backend) {
  const World& world = *work.subject.world;
  const flat::LocalFrame& frame = world.flat.geometry.frame;
  const auto rays = std::make_shared<RaySet>(work.rays->moved(1 / frame.scale, frame.anchor));
  const auto out = std::make_shared<Answers>(*rays);
  const auto run = [rays, out, renderer = Renderer(world.scene), options = TraceOptions{backend}] {
    const Rays spans{{rays->origin.x, rays->origin.y, rays->origin.z},
                     {rays->direction.x, rays->direction.y, rays->direction.z},
                     rays->reach};
    const auto fault = rays->occlusion
                           ? renderer.occluded(spans, out->blocked, options)
                           : renderer.intersect(spans, {out->distance, out->primitive}, options);
    if (fault) throw std::runtime_error(*fault);
  };
  run();
  // Moving the origins rounded them, so the internal path is asked about the rounded ones.
  for (float& distance : out->distance) distance *= frame.scale;
  const RaySet local = rays->moved(frame.scale, frame.to_local(Vec3{}));
  require_agreement(local, *out, answers_of(world.flat.geometry, local, {backend}));
  return {run, "rays", static_cast<double>(rays->traced())};
}

/// A leaf's worth of one type of primitive, scattered before the camera.
template <class S>
Scene specimens() {
  Scene scene{.camera = {.fov = 40}};
  Random random(1);
  const auto scatter = [&] {
    return Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
  };
  for (int i = 0; i < flat::fan; ++i) {
    S shape;
    for_each_field(shape, [&](const auto& field, auto& value) {
      constexpr Role role = role_of<decltype(field)>;
      if constexpr (role == Role::position) value = scatter() + Vec3{0, 0, 4};
      if constexpr (role == Role::direction) value = unit(scatter());
      if constexpr (role == Role::size) value = random.between(0.5, 1.5);
    });
    if constexpr (std::is_same_v<S, HugeSphere>) {
      shape.centre = shape.centre + unit(scatter()) * 1e5;
      shape.diameter = 2e5;
    }
    scene.objects.push_back({shape});
  }
  return scene;
}

template <class S>
Task kernel_task(const std::string& backend) {
  struct Fixture {
    World world{specimens<S>(), 1};
    RaySet rays = primary_rays(world.scene.camera, 128);
    Answers answers{rays};
  };
  const auto fixture = std::make_shared<Fixture>();
  auto& [world, rays, answers] = *fixture;
  if (std::get<flat::Types::index<S>>(world.flat.geometry.leaves).empty()) {
    throw std::runtime_error("the specimens were flattened to another type");
  }
  const auto run = tracer(world.flat.geometry, rays, answers, {backend, Traversal::brute});
  run();
  require_agreement(rays, answers,
                    answers_of(world.flat.geometry, rays, {"scalar", Traversal::single}));
  return {[fixture, run] { run(); }, "tests", static_cast<double>(rays.slots() * flat::fan)};
}

}  // namespace

void add_traces(const Workload& work, const Lazy<Answers>& expected, const std::string& featured) {
  const Lazy<Answers> out([=] { return Answers(*work.rays); });
  const auto add_trace = [&](const std::string& title, const TraceOptions& options) {
    add(title, [=] {
      const flat::Geometry& geometry = work.subject.world->flat.geometry;
      require_agreement(*work.rays, answers_of(geometry, *work.rays, options), *expected);
      return Task{tracer(geometry, *work.rays, *out, options), "rays",
                  static_cast<double>(work.rays->traced())};
    });
  };
  for (const std::string& backend : float_backends())
    add_trace(work.title("trace", backend), {backend});
  for (const auto& [name, traversal] : traversals) {
    if (traversal == Traversal::tiles && !work.primary && !work.shadow) continue;
    add_trace(work.title("traversal", fmt::format("{}/{}", name, featured)), {featured, traversal});
  }
  add(work.title("api", featured), [=] { return api_task(work, featured); });
}

void add_kernels() {
  flat::Types::for_each([]<class S> {
    std::string shape(Description<S>::name);
    std::ranges::replace(shape, ' ', '-');
    for (const std::string& backend : float_backends()) {
      add(fmt::format("kernel/{}/{}", shape, backend), [=] { return kernel_task<S>(backend); });
    }
  });
}

}  // namespace raylane::bench
