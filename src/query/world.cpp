// Making worlds, and the queries for a ray's nearest hit and for any.
#include "query/world.hpp"

#include "geometry/tight_bounds.hpp"
#include "query/batches.hpp"
#include "query/internals.hpp"
#include "query/work_counter.hpp"

namespace raylane::query {
namespace {

/// Estimates how often the rays would enter instances, by tracing a few hundred of them.
std::int64_t estimate_entries(const kernel::Kernels& kernels, const TopLevelBvh& top_level,
                              const Rays& rays, std::size_t count) {
  const std::size_t step = LazyMerge::sample_step(count), samples = count / step;
  Rays sample{rays.origin, rays.direction, rays.near, rays.far};
  for (Numbers* numbers :
       {&sample.origin.x, &sample.origin.y, &sample.origin.z, &sample.direction.x,
        &sample.direction.y, &sample.direction.z, &sample.near, &sample.far}) {
    if (numbers->size == 1) continue;
    numbers->size = samples;
    numbers->stride *= std::ptrdiff_t(step);
  }
  const Hits unwanted;
  const DefaultFloatMode mode;
  return std::int64_t(step) *
         answer(kernels, top_level, {.rays = sample, .end = samples, .hits = &unwanted});
}

}  // namespace

std::size_t count_of(const Rays& rays, std::initializer_list<std::size_t> outputs) {
  const std::size_t given =
      common_size({size_of(rays.origin), size_of(rays.direction), rays.near.size, rays.far.size});
  const std::size_t count = given != 1 ? given : std::max({std::max(outputs), rays.ignore.size()});
  const auto fits = [&](std::size_t size) {
    return size == count || (size == 0 && outputs.size() > 1);
  };
  require(
      std::ranges::all_of(outputs, fits) && (rays.ignore.empty() || rays.ignore.size() == count),
      "The rays and their results differ in length");
  return count;
}

void World::State::require_in_range() const {
  const TopLevelBvh& top = top_level();
  if (!top.left_out.empty()) {
    throw std::invalid_argument("The matrix of instance " +
                                std::to_string(std::ranges::min(top.left_out)) +
                                " is not finite, or is too unlike the rest for float32");
  }
  require(has_usable_size(top.frame),
          "The world's size is not within 1e-30 to 1e30, so float32 cannot hold its distances");
}

const TopLevelBvh& World::State::ready_for(const Rays& rays, std::size_t count,
                                           const Options& options) const {
  const std::vector<Placement>& placements = *top_level().placements;
  for (const auto [instance, face] : rays.ignore) {
    require(instance < 0 ||
                (instance < std::ssize(placements) && face < placements[instance].shapes->size()),
            "A face to ignore is out of range");
  }
  for (const std::int32_t instance : rays.ignore_instances) {
    require(instance >= 0 && instance < std::ssize(placements),
            "An instance to ignore is out of range");
  }
  merge_if_it_pays(
      wants_sample(count) ? estimate_entries(kernels_for(options), top_level(), rays, count) : 0,
      options.threads);
  return top_level();
}

World::World(std::vector<Instance> instances, int threads) {
  require(std::ssize(instances) <= limits::parts, "A world has at most 10,000,000 instances");
  std::vector<Placement> placements;
  placements.reserve(instances.size());
  for (Instance& instance : instances) {
    require(instance.mesh.state_ != nullptr, "A mesh has been moved from");
    placements.push_back({std::move(instance.mesh.state_), Affine::of(instance.matrix)});
  }
  *this = State::make(threads, std::move(placements), State::When::once_it_pays);
}

std::size_t World::size() const { return State::of(*this).top_level().placements->size(); }

Matrix World::matrix(std::size_t instance) const {
  require(instance < size(), "The instance is out of range");
  return (*State::of(*this).top_level().placements)[instance].to_world.matrix();
}

std::array<Vec3, 2> World::bounds() const {
  const DefaultFloatMode mode;
  const Box box = tight_bounds(*State::of(*this).top_level().placements);
  return {box.low, box.high};
}

World World::moved(std::span<const std::pair<std::size_t, Matrix>> matrices, int threads) const {
  return moved(matrices, {}, threads);
}

World World::moved(std::span<const std::pair<std::size_t, Matrix>> matrices,
                   std::span<const std::pair<std::size_t, Mesh>> meshes, int threads) const {
  const State& earlier = State::of(*this);
  std::vector<Placement> placements = *earlier.top_level().placements;
  for (const auto& [index, matrix] : matrices) {
    require(index < placements.size(), "An instance to move is out of range");
    placements[index].to_world = Affine::of(matrix);
  }
  for (const auto& [index, mesh] : meshes) {
    require(index < placements.size(), "An instance to move is out of range");
    require(mesh.state_ != nullptr, "A mesh has been moved from");
    placements[index].shapes = mesh.state_;
  }
  return State::make(threads, earlier, std::move(placements));
}

void World::intersect(const Rays& rays, const Hits& hits, const Options& options) const {
  const State& state = State::of(*this);
  const kernel::Kernels& kernels = kernels_for(options);
  const std::size_t count =
      count_of(rays, {hits.distance.size(), hits.instance.size(), hits.face.size(),
                      hits.normal.size(), hits.barycentric.size()});
  const TopLevelBvh& top_level = state.ready_for(rays, count, options);
  in_batches(count, ray_batch(options), options,
             [&](std::size_t begin, std::size_t end, const auto& /*poll*/) {
               state.count_entries(
                   answer(kernels, top_level, {rays, begin, end, options.trace.traversal, &hits}));
             });
}

void World::occluded(const Rays& rays, std::span<std::uint8_t> blocked,
                     const Options& options) const {
  const State& state = State::of(*this);
  const kernel::Kernels& kernels = kernels_for(options);
  const std::size_t count = count_of(rays, {blocked.size()});
  const TopLevelBvh& top_level = state.ready_for(rays, count, options);
  in_batches(count, ray_batch(options), options,
             [&](std::size_t begin, std::size_t end, const auto& /*poll*/) {
               state.count_entries(
                   answer(kernels, top_level,
                          {rays, begin, end, options.trace.traversal, nullptr, blocked.data()}));
             });
}

void Internals::count_rays(const World& world, const Rays& rays, std::size_t count, bool any_hit,
                           const Options& options, WorkCounter& counter) {
  const kernel::Kernels& kernels = kernels_for(options);
  const TopLevelBvh& top_level =
      World::State::of(world).ready_for(rays, count_of(rays, {count}), options);
  const Hits unwanted;
  std::vector<std::uint8_t> blocked(any_hit ? count : 0);
  in_batches(count, ray_batch(options), options,
             [&](std::size_t begin, std::size_t end, const auto& /*poll*/) {
               answer(kernels, top_level,
                      {.rays = rays,
                       .begin = begin,
                       .end = end,
                       .traversal = options.trace.traversal,
                       .hits = any_hit ? nullptr : &unwanted,
                       .blocked = any_hit ? blocked.data() : nullptr,
                       .probe = &counter});
             });
}

}  // namespace raylane::query
