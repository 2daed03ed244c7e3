// The queries about points: the closest point of the surface, and whether they are inside it.
//
// `answer_points` sorts the points along a Hilbert curve, and deals them to threads in batches. A
// ClosestFinder or a WindingFinder then takes each batch through its kernel in trace/points/.
#include <numeric>

#include "geometry/points/no_area.hpp"
#include "query/batches.hpp"
#include "query/internals.hpp"
#include "query/point_order.hpp"
#include "query/work_counter.hpp"
#include "query/world.hpp"
#include "trace/points/float64.hpp"

namespace raylane::query {
namespace {

/// What the kernels need to answer a batch of points.
struct PointContext {
  const kernel::Kernels& kernels;
  const TopLevelBvh& top_level;
  int threads;
  std::size_t count;  ///< Of all the points that are about to be answered.
  WorkCounter* counter = nullptr;
};

/// The nearest point of a triangle under a matrix. The translation is subtracted from the point. If
/// it were added to the corners, a large one would round away the shape of a small triangle.
kernel::SurfacePoint nearest_on_placed(const Triangle& triangle, const Affine& to_world,
                                       const Vec3& point) {
  if (to_world.only_translates()) return kernel::nearest_on(triangle, point - to_world.shift);
  const Vector3<Vec3>& rows = to_world.rows;
  kernel::SurfacePoint found = kernel::nearest_on(
      {rows * triangle.a, rows * triangle.b, rows * triangle.c}, point - to_world.shift);
  if (to_world.determinant() < 0) found.normal = -found.normal;  // The outside stays outside.
  return found;
}

/// Finds closest points: the kernel chooses a face in float32, and the rest is float64.
class ClosestFinder {
 public:
  ClosestFinder(const PointContext& context, const Numbers& max_distance, const Closest& out)
      : kernels_(context.kernels),
        top_(context.top_level),
        counter_(context.counter),
        no_area_(top_.faces_of_no_area
                     .get([&] {
                       return with_threads(context.threads,
                                           [&] { return faces_of_no_area_in(top_); });
                     })
                     .get()),
        max_distance_(max_distance),
        out_(out) {}

  /// Returns how often points entered instances.
  template <class Poll>
  std::int64_t operator()(const PointBatch& batch, const Poll& poll) const {
    for (const std::size_t index : batch.unusable) write_miss(index);
    std::int64_t entries = 0;
    for (int first = 0; first < batch.size(); first += run_points) {
      entries += find(&batch.points[first], &batch.indices[first],
                      std::min(run_points, batch.size() - first));
      if (first % (4 * run_points) == 0) poll();
    }
    return entries;
  }

 private:
  /// This many points go through each step together, which is enough for their cache misses to
  /// overlap.
  static constexpr int run_points = 64;

  /// A bound on the difference of two float64 distances to the same place, relative to the point's
  /// coordinates. Each has up to 16 roundings, in the matrix and in `nearest_on`.
  static constexpr double float64_distance_error = 2 * 16 * 0x1p-53;

  struct Found {
    Face face;
    kernel::SurfacePoint at;
    double distance;
  };

  std::int64_t find(const Vec3* points, const std::size_t* indices, int count) const {
    // The kernel's distances are rounded, so its search radius is widened by their error. The
    // float64 distance is compared with the caller's limit at the end.
    double max_distances[run_points], limits[run_points];
    for (int i = 0; i < count; ++i) {
      max_distances[i] = kernel::number_at(max_distance_, indices[i]);
      limits[i] = max_distances[i] >= 0
                      ? max_distances[i] + kernel_error(points[i], max_distances[i] + size_)
                      : 0;
    }
    Found found[run_points];
    const std::int64_t entries = search(top_, points, indices, limits, count, found);

    if (no_area_) {
      // Search the faces of no area too. Most lie along an edge of a real face, which has a normal
      // and so is preferred. One wins only if it is nearer by more than the errors of both
      // distances.
      for (int i = 0; i < count; ++i) {
        if (found[i].face.face == no_hit) continue;
        limits[i] = std::max(0.0, found[i].distance * (1 - kernel::closest_distance_error));
      }
      Found other[run_points];
      search(*no_area_, points, indices, limits, count, other);
      for (int i = 0; i < count; ++i) {
        const double rounding = float64_distance_error * largest_component(points[i]);
        if (other[i].distance + rounding < limits[i]) found[i] = other[i];
      }
    }

    for (int i = 0; i < count; ++i) {
      if (found[i].distance <=
          std::min<double>(max_distances[i], std::numeric_limits<float>::max())) {
        write(indices[i], points[i], found[i]);
      } else {
        write_miss(indices[i]);
      }
    }
    return entries;
  }

  /// A bound on the kernel's error at a point, where distances and faces are at most `extent`.
  [[nodiscard]] double kernel_error(const Vec3& point, double extent) const {
    return kernel::closest_distance_error * (extent + largest_component(point - top_.frame.anchor));
  }

  std::int64_t search(const TopLevelBvh& top, const Vec3* points, const std::size_t* indices,
                      const double* limits, int count, Found* found) const {
    kernel::Nearest nearest[run_points];
    if (counter_) counter_->start_points(indices);
    const std::int64_t entries = kernels_.find_closest(
        {top, metrics_of(top).data(), count, points, limits, nearest, counter_});

    // Measure each chosen face in float64. Its indices, and then its corners, are seldom in the
    // cache. So each is fetched in a short loop of its own, in which the misses of many points
    // overlap.
    const std::vector<Placement>& placements = *top.placements;
    const IndexedTriangles* meshes[run_points];
    for (int i = 0; i < count; ++i) {
      const bool is_miss = nearest[i].instance == no_hit;
      const Face face = found[i].face =
          is_miss ? Face{} : top.face_of(nearest[i].instance, nearest[i].primitive);
      meshes[i] = is_miss ? nullptr : placements[face.instance].shapes->triangles();
      if (meshes[i]) __builtin_prefetch(&(*meshes[i]->faces)[face.face]);
    }
    Triangle triangles[run_points];
    for (int i = 0; i < count; ++i) {
      if (!meshes[i]) continue;
      const auto& [a, b, c] = (*meshes[i]->faces)[found[i].face.face];
      triangles[i] = {meshes[i]->vertex(a), meshes[i]->vertex(b), meshes[i]->vertex(c)};
    }
    for (int i = 0; i < count; ++i) {
      found[i].distance = Box::far;
      if (found[i].face.face == no_hit) continue;
      prefetch_results(indices[i]);
      const auto& [shapes, to_world] = placements[found[i].face.instance];
      if (meshes[i]) {
        found[i].at = nearest_on_placed(triangles[i], to_world, points[i]);
      } else {
        found[i].at =
            kernel::nearest_on_solid(shapes->shape(found[i].face.face), to_world, points[i]);
      }
      found[i].distance = length(found[i].at.offset);
    }
    return entries;
  }

  /// The points have been sorted, so their results are scattered over the caller's arrays.
  [[gnu::always_inline]] void prefetch_results(std::size_t index) const {
    if (!out_.distance.empty()) __builtin_prefetch(&out_.distance[index]);
    if (!out_.point.empty()) __builtin_prefetch(&out_.point[index]);
    if (!out_.instance.empty()) __builtin_prefetch(&out_.instance[index]);
    if (!out_.face.empty()) __builtin_prefetch(&out_.face[index]);
    if (!out_.normal.empty()) __builtin_prefetch(&out_.normal[index]);
    if (!out_.barycentric.empty()) __builtin_prefetch(&out_.barycentric[index]);
  }

  void write(std::size_t index, const Vec3& from, const Found& found) const {
    const auto& [offset, normal, weight_b, weight_c] = found.at;
    if (!out_.distance.empty()) out_.distance[index] = float(found.distance);
    if (!out_.point.empty())
      out_.point[index] = {from.x + offset.x, from.y + offset.y, from.z + offset.z};
    if (!out_.instance.empty()) out_.instance[index] = found.face.instance;
    if (!out_.face.empty()) out_.face[index] = found.face.face;
    if (!out_.barycentric.empty()) out_.barycentric[index] = {float(weight_b), float(weight_c)};
    if (out_.normal.empty()) return;
    const double size = length(normal);
    const Vec3f direction = vector_of<float>(size > 0 ? normal * (1 / size) : Vec3{});
    out_.normal[index] = {direction.x, direction.y, direction.z};
  }

  void write_miss(std::size_t index) const { write(index, {}, {{}, {}, Box::far}); }

  const kernel::Kernels& kernels_;
  const TopLevelBvh& top_;
  WorkCounter* counter_;
  const TopLevelBvh* no_area_;
  double size_ =
      top_.bounds.empty() ? 0 : largest_component(top_.bounds.diagonal()) / top_.frame.scale;
  const Numbers& max_distance_;
  const Closest& out_;
};

/// Sums winding numbers, one Layer at a time, and no more precisely than the question needs. A
/// rough sum settles most points. Only those that it leaves in doubt are summed again, more
/// precisely.
class WindingFinder {
 public:
  WindingFinder(const PointContext& context, const OpenLayer& open_layer)
      : kernels_(context.kernels),
        counter_(context.counter),
        open_world_(open_layer.world(*context.top_level.placements, context.threads)),
        own_(context.top_level, context.threads),
        open_(own_) {
    if (!open_world_) return;
    // Each point is expected to enter one instance.
    open_world_->merge_if_it_pays(std::int64_t(context.count), context.threads);
    open_ = Tables(open_world_->top_level(), context.threads);
  }

  /// These two return how often points entered instances.
  std::int64_t winding_numbers(const PointBatch& batch, std::span<float> out) const {
    for (const std::size_t index : batch.unusable) out[index] = 0;
    for (const std::size_t index : batch.indices) out[index] = 0;
    Sums sums(batch);
    for (const Layer layer : all_layers) {
      if ((tables_for(layer).multipoles->present & bit_of(layer)) == 0) continue;
      const bool is_open = layer == Layer::open;
      is_open ? sum(layer, precise, sums.points, sums) : sum_to_decide(layer, sums);
      for (int i = 0; i < batch.size(); ++i)
        out[batch.indices[i]] += is_open ? sums.numbers[i] : std::round(sums.numbers[i]);
    }
    return sums.entries;
  }

  /// Calls `mark(index)` once for each point that is inside.
  template <class Mark>
  std::int64_t find_inside(const PointBatch& batch, const Mark& mark) const {
    Sums sums(batch);
    for (const Layer layer : all_layers) {
      if ((tables_for(layer).multipoles->present & bit_of(layer)) == 0) continue;
      sum_to_decide(layer, sums);
      std::erase_if(sums.points, [&](std::int32_t i) {
        const bool is_inside = std::abs(sums.numbers[i]) > 0.5F;
        if (is_inside) mark(batch.indices[i]);
        return is_inside;
      });
    }
    return sums.entries;
  }

 private:
  /// Three accuracies, as values of WindingQuery::clearances. The error falls with about the fourth
  /// power of the distance at which an expansion is used, and the time grows with its square.
  static constexpr float rough = 0.25F, middling = 1.25F, precise = 2.5F;
  /// A number this close to ½ is in doubt after the rough sum, or after the middling one. They are
  /// measured, and not derived: each is twice the largest error that was seen in real scenes.
  static constexpr float rough_doubt = 0.16F, middling_doubt = 0.012F;

  /// The true number of closed meshes is whole. A sum this close to a whole number is rounded to
  /// it, which is right unless its error is over ¾.
  static constexpr float whole_number_tolerance = 0.25F;

  /// A top level with its multipoles, which are built on first use.
  struct Tables {
    Tables(const TopLevelBvh& top_level, int threads)
        : top(&top_level), multipoles(&top_level.multipoles.get([&] {
            return with_threads(threads, [&] { return multipoles_of(top_level); });
          })) {}
    const TopLevelBvh* top;
    const TopLevelMultipoles* multipoles;
  };
  [[nodiscard]] const Tables& tables_for(Layer layer) const {
    return layer == Layer::open ? open_ : own_;
  }

  struct Sums {
    explicit Sums(const PointBatch& of) : batch(of), points(of.size()), numbers(of.size()) {
      std::iota(points.begin(), points.end(), 0);
    }
    const PointBatch& batch;
    std::vector<std::int32_t> points;  ///< Those of the batch that are still of interest.
    std::vector<float> numbers;
    std::int64_t entries = 0;
  };

  void sum(Layer layer, float clearances, std::span<const std::int32_t> chosen, Sums& sums) const {
    if (chosen.empty()) return;
    thread_local const auto scratch = std::make_unique_for_overwrite<kernel::WindingScratch>();
    for (const std::int32_t i : chosen) sums.numbers[i] = 0;
    if (counter_) counter_->start_points(sums.batch.indices.data());
    const auto [top, multipoles] = tables_for(layer);
    const std::int64_t entries = kernels_.add_winding_numbers(
        {*top, metrics_of(*top).data(), *multipoles, layer, clearances, sums.batch.points.data(),
         int(chosen.size()), chosen.data(), sums.numbers.data(), counter_},
        *scratch);
    if (layer == Layer::open && open_world_) {
      open_world_->count_entries(entries);
    } else {
      sums.entries += entries;
    }
  }

  /// Sums precisely enough to tell whether the magnitude is over ½, or for closed meshes, to round
  /// it to the right whole number.
  void sum_to_decide(Layer layer, Sums& sums) const {
    sum(layer, rough, sums.points, sums);
    std::vector<std::int32_t> doubtful = sums.points;
    const auto refine = [&](float doubt, float clearances) {
      std::erase_if(doubtful, [&](std::int32_t i) {
        const float size = std::abs(sums.numbers[i]);
        return layer == Layer::open ? std::abs(size - 0.5F) > doubt
                                    : std::abs(size - std::round(size)) < whole_number_tolerance;
      });
      sum(layer, clearances, doubtful, sums);
    };
    refine(rough_doubt, middling);
    refine(middling_doubt, precise);
  }

  const kernel::Kernels& kernels_;
  WorkCounter* counter_;
  const LazyMerge* open_world_;  ///< Null if the open layer is summed in the world's own top level.
  Tables own_, open_;
};

/// The number of points. `outputs` are the sizes of the spans for their results. If there are
/// several of those, some may be empty.
std::size_t count_of(const Vectors& points, const Numbers& max_distance,
                     std::initializer_list<std::size_t> outputs) {
  const std::size_t given = common_size({size_of(points), max_distance.size});
  const std::size_t count = given != 1 ? given : std::max(outputs);
  const auto fits = [&](std::size_t size) {
    return size == count || (size == 0 && outputs.size() > 1);
  };
  require(std::ranges::all_of(outputs, fits), "The points and their results differ in length");
  return count;
}

/// Sorts the points and deals them to threads. `prepare(context)` gives a function of a batch and a
/// poll, which answers that batch and returns how often its points entered instances.
template <class Prepare>
void answer_points(const LazyMerge& world, const Vectors& points, std::size_t count,
                   const Options& options, const Prepare& prepare, WorkCounter* counter = nullptr) {
  const kernel::Kernels& kernels = kernels_for(options);
  // This many points are sorted together. More would gain little, and take more memory.
  constexpr std::size_t slab_points = std::size_t{1} << 22;
  for (std::size_t first = 0; first < count; first += slab_points) {
    const DefaultFloatMode mode;
    const std::size_t size = std::min(slab_points, count - first);

    // A sample tells whether these points pay for a merge.
    std::int64_t expected_entries = 0;
    if (world.wants_sample(size)) {
      const std::size_t step = LazyMerge::sample_step(size);
      std::vector<std::uint32_t> sample;
      for (std::size_t i = 0; i < size; i += step) sample.push_back(std::uint32_t(i));
      const auto answer_sample =
          prepare(PointContext{kernels, world.top_level(), options.threads, sample.size()});
      expected_entries =
          std::int64_t(step) * answer_sample(PointBatch(points, first, sample), [] {});
    }
    world.merge_if_it_pays(expected_entries, options.threads);

    const auto answer_batch =
        prepare(PointContext{kernels, world.top_level(), options.threads, size, counter});
    const std::vector<std::uint32_t> order = coarse_order(points, first, size);
    in_batches(size, kernel::batch_points, options,
               [&](std::size_t begin, std::size_t end, const auto& poll) {
                 const PointBatch batch(points, first,
                                        std::span(order).subspan(begin, end - begin));
                 world.count_entries(answer_batch(batch, poll));
               });
  }
}

}  // namespace

void World::closest(const Vectors& points, const Closest& closest, const Numbers& max_distance,
                    const Options& options) const {
  const std::size_t count =
      count_of(points, max_distance,
               {closest.distance.size(), closest.point.size(), closest.instance.size(),
                closest.face.size(), closest.normal.size(), closest.barycentric.size()});
  answer_points(State::of(*this), points, count, options, [&](const PointContext& context) {
    return ClosestFinder(context, max_distance, closest);
  });
}

void World::signed_distance(const Vectors& points, std::span<float> distances,
                            const Options& options) const {
  const Numbers unlimited = Box::far;
  const Closest closest{.distance = distances};
  const auto prepare = [&](const PointContext& context) {
    return [&, nearest = ClosestFinder(context, unlimited, closest),
            winding = WindingFinder(context, State::of(*this).open_layer)](const PointBatch& batch,
                                                                           const auto& poll) {
      const std::int64_t entries = nearest(batch, poll);
      return entries +
             winding.find_inside(batch, [&](std::size_t i) { distances[i] = -distances[i]; });
    };
  };
  answer_points(State::of(*this), points, count_of(points, {}, {distances.size()}), options,
                prepare);
}

void World::winding_number(const Vectors& points, std::span<float> numbers,
                           const Options& options) const {
  const auto prepare = [&](const PointContext& context) {
    return [&, winding = WindingFinder(context, State::of(*this).open_layer)](
               const PointBatch& batch, const auto& /*poll*/) {
      return winding.winding_numbers(batch, numbers);
    };
  };
  answer_points(State::of(*this), points, count_of(points, {}, {numbers.size()}), options, prepare);
}

void World::contains(const Vectors& points, std::span<std::uint8_t> inside,
                     const Options& options) const {
  const std::size_t count = count_of(points, {}, {inside.size()});
  std::ranges::fill(inside, 0);
  const auto prepare = [&](const PointContext& context) {
    return [&, winding = WindingFinder(context, State::of(*this).open_layer)](
               const PointBatch& batch, const auto& /*poll*/) {
      return winding.find_inside(batch, [&](std::size_t index) { inside[index] = 1; });
    };
  };
  answer_points(State::of(*this), points, count, options, prepare);
}

void Internals::count_closest(const World& world, const Vectors& points,
                              const Numbers& max_distance, std::size_t count,
                              const Options& options, WorkCounter& counter) {
  const Closest unwanted;
  const auto prepare = [&](const PointContext& context) {
    return ClosestFinder(context, max_distance, unwanted);
  };
  answer_points(World::State::of(world), points, count_of(points, max_distance, {count}), options,
                prepare, &counter);
}

void Internals::count_contains(const World& world, const Vectors& points, std::size_t count,
                               const Options& options, WorkCounter& counter) {
  const auto prepare = [&](const PointContext& context) {
    return [winding = WindingFinder(context, World::State::of(world).open_layer)](
               const PointBatch& batch, const auto& /*poll*/) {
      return winding.find_inside(batch, [](std::size_t /*index*/) {});
    };
  };
  answer_points(World::State::of(world), points, count_of(points, {}, {count}), options, prepare,
                &counter);
}

}  // namespace raylane::query
