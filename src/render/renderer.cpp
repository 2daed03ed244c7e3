// The public face of a World.
#include "raylane/renderer.hpp"

#include "query/backend.hpp"
#include "query/environment.hpp"
#include "reference/tracer.hpp"
#include "render/frame.hpp"

namespace raylane {
namespace {

constexpr const char* moved_from = "The renderer has been moved from";

RenderResult refusal() { return {moved_from, false, {}, 0, {}}; }

bool lengths_agree(const Rays& rays, const Hits* hits, std::span<std::uint8_t> blocked) {
  const auto& [from, along, reach] = rays;
  const std::size_t count = along[0].size(), origins = from[0].size();
  const bool results_fit = hits ? hits->distance.size() == count && hits->primitive.size() == count
                                : blocked.size() == count;
  return results_fit && along[1].size() == count && along[2].size() == count &&
         (origins == 1 || origins == count) && from[1].size() == origins &&
         from[2].size() == origins && (reach.empty() || reach.size() == count);
}

query::Rays part_of(const Rays& rays, std::size_t first, std::size_t size) {
  const auto part = [&](std::span<const float> all) {
    return query::Numbers(all.size() == 1 ? all : all.subspan(first, size));
  };
  const auto& [from, along, reach] = rays;
  return {{part(from[0]), part(from[1]), part(from[2])},
          {part(along[0]), part(along[1]), part(along[2])},
          0.0,
          reach.empty() ? query::Numbers(Box::far) : part(reach)};
}

/// Traces a window at a time, so that the placements that were hit fit the thread's scratch.
void intersect_and_number(const World& world, const kernel::Kernels& kernels, const Rays& rays,
                          const Hits& hits, Traversal traversal) {
  const bool one_placement = world.top_level->placements->size() <= 1;
  const std::size_t count = hits.distance.size(),
                    step = one_placement ? count : kernel::window_rays;
  kernel::QueryScratch& scratch = query_scratch();
  for (std::size_t first = 0; first < count; first += step) {
    const std::size_t size = std::min(step, count - first);
    const query::Hits found{hits.distance.subspan(first, size),
                            {scratch.placements.values, one_placement ? 0 : size},
                            hits.primitive.subspan(first, size)};
    kernels.answer(*world.top_level, {part_of(rays, first, size), 0, size, traversal, &found},
                   scratch);
    for (std::size_t i = 0; i < found.instance.size(); ++i) {
      if (found.face[i] != no_hit)
        found.face[i] += std::int32_t(world.shapes.first_of_placement(found.instance[i]));
    }
  }
}

/// The same as either kind of query, for a call of one ray. It is 1.06 times as fast as describing
/// that ray's arrays to the general query. Returns false if only that query will do.
bool answer_lone_ray(const World& world, const kernel::Kernels& kernels, const Rays& rays,
                     const Hits* hits, std::span<std::uint8_t> blocked) {
  const TopLevelBvh& top_level = *world.top_level;
  if (!top_level.is_one_tree()) return false;
  const auto& [from, along, reach] = rays;
  const kernel::LoneHit hit = kernels.trace_lone_ray(
      top_level,
      {{from[0][0], from[1][0], from[2][0]},
       {along[0][0], along[1][0], along[2][0]},
       0,
       reach.empty() ? Box::far : reach[0]},
      hits ? kernel::Query::nearest : kernel::Query::any, query_scratch().traversal, nullptr);
  if (hit.starts_too_far) return false;
  if (!hits) {
    blocked[0] = hit.primitive == no_hit ? 0 : 1;
    return true;
  }
  hits->distance[0] = hit.distance;
  hits->primitive[0] = no_hit;
  if (hit.primitive != no_hit) {
    const auto [placement, face] = top_level.face_of(0, hit.primitive);
    hits->primitive[0] = std::int32_t(world.shapes.first_of_placement(placement) + face);
  }
  return true;
}

/// As `intersect` or, if `hits` is null, as `occluded`.
std::optional<std::string> answer(const World& world, const Rays& rays, const Hits* hits,
                                  std::span<std::uint8_t> blocked, const TraceOptions& options) {
  const BackendChoice choice = choose_backend(options.backend);
  if (!choice.error.empty()) return choice.error;
  if (!lengths_agree(rays, hits, blocked)) return "The spans of rays and results differ in length";
  if (hits && world.shapes.primitive_count() - 1 > std::numeric_limits<std::int32_t>::max()) {
    return "The scene places too many primitives to number them in 32 bits; use raylane::query";
  }

  const DefaultFloatMode mode;
  if (!choice.kernels) {
    const auto number_of = [&](const reference::Hit& hit) {
      return world.shapes.first_primitive(hit.object) + hit.crossing.face;
    };
    return reference::answer(world.scene, rays, hits, blocked, number_of), std::nullopt;
  }
  const bool is_lone = rays.direction[0].size() == 1 && options.traversal == Traversal::automatic &&
                       thresholds.most_rays_traced_singly > 0;
  if (is_lone && answer_lone_ray(world, *choice.kernels, rays, hits, blocked)) return std::nullopt;
  if (hits) {
    intersect_and_number(world, *choice.kernels, rays, *hits, options.traversal);
  } else {
    const std::size_t count = blocked.size();
    choice.kernels->answer(
        *world.top_level,
        {part_of(rays, 0, count), 0, count, options.traversal, nullptr, blocked.data()},
        query_scratch());
  }
  return std::nullopt;
}

}  // namespace

struct Renderer::State : World {
  using World::World;

  /// One that has been moved from has an empty scene.
  static const World& of(const Renderer& renderer) {
    if (renderer.state_) return *renderer.state_;
    static const World empty(Scene{}, 1);
    return empty;
  }
};

std::string_view version() { return RAYLANE_VERSION; }

Renderer::Renderer(Scene scene, int threads)
    : state_(std::make_shared<State>(std::move(scene), threads)) {}

const Scene& Renderer::scene() const { return State::of(*this).scene; }

const std::vector<Diagnostic>& Renderer::warnings() const {
  return State::of(*this).picture().warnings;
}

RenderResult Renderer::render(const RenderOptions& options, std::span<Pixel> pixels,
                              std::size_t stride) const {
  return state_ ? render_frame(*state_, options, {pixels, {}, stride}) : refusal();
}

RenderResult Renderer::render_linear(const RenderOptions& options, std::span<LinearPixel> pixels,
                                     std::size_t stride) const {
  return state_ ? render_frame(*state_, options, {{}, pixels, stride}) : refusal();
}

std::optional<std::string> Renderer::intersect(const Rays& rays, const Hits& hits,
                                               const TraceOptions& options) const {
  return state_ ? answer(*state_, rays, &hits, {}, options) : moved_from;
}

std::optional<std::string> Renderer::occluded(const Rays& rays, std::span<std::uint8_t> blocked,
                                              const TraceOptions& options) const {
  return state_ ? answer(*state_, rays, nullptr, blocked, options) : moved_from;
}

std::optional<std::size_t> Renderer::object_of(std::int32_t primitive) const {
  if (primitive < 0 || primitive >= State::of(*this).shapes.primitive_count()) return std::nullopt;
  return State::of(*this).shapes.shape_of(primitive);
}

}  // namespace raylane
