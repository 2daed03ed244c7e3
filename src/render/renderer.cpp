// The public face of a World.
#include "raylane/renderer.hpp"

#include <algorithm>
#include <limits>

#include "reference/tracer.hpp"
#include "render/backend.hpp"
#include "render/environment.hpp"
#include "render/frame.hpp"

namespace raylane {
namespace {

bool lengths_agree(const Rays& rays, std::initializer_list<std::size_t> outputs) {
  const std::size_t count = rays.direction[0].size(), origins = rays.origin[0].size();
  const auto has = [](std::size_t size) {
    return [size](std::span<const float> values) { return values.size() == size; };
  };
  return (origins == 1 || origins == count) && std::ranges::all_of(rays.origin, has(origins)) &&
         std::ranges::all_of(rays.direction, has(count)) &&
         (rays.reach.empty() || rays.reach.size() == count) &&
         std::ranges::all_of(outputs, [&](std::size_t size) { return size == count; });
}

void answer_with_reference(const World& world, const kernel::Request& request) {
  const Rays& rays = request.rays;
  const std::vector<std::int32_t>& firsts = world.flat.geometry.first_primitive;
  for (std::size_t i = 0; i < rays.direction[0].size(); ++i) {
    const auto at = [&](const std::array<std::span<const float>, 3>& values) {
      const std::size_t index = values[0].size() == 1 ? 0 : i;
      return Vec3{values[0][index], values[1][index], values[2][index]};
    };
    auto hit = reference::nearest_hit(world.scene, {at(rays.origin), unit(at(rays.direction))});
    if (hit && !rays.reach.empty() && !(hit->crossing.distance < rays.reach[i])) hit.reset();

    if (request.blocked) {
      request.blocked[i] = hit ? 1 : 0;
    } else if (hit) {
      request.hits->distance[i] = float(hit->crossing.distance);
      request.hits->primitive[i] =
          std::int32_t((firsts.empty() ? hit->object : firsts[hit->object]) + hit->crossing.face);
    } else {
      request.hits->distance[i] = std::numeric_limits<float>::infinity();
      request.hits->primitive[i] = no_hit;
    }
  }
}

std::optional<std::string> answer(const World& world, const kernel::Request& request,
                                  std::initializer_list<std::size_t> outputs,
                                  std::string_view backend) {
  const BackendChoice choice = choose_backend(backend);
  if (!choice.error.empty()) return choice.error;
  if (!lengths_agree(request.rays, outputs))
    return "The spans of rays and results differ in length";
  if (request.rays.direction[0].empty()) return std::nullopt;

  const DefaultFloatMode mode;
  if (choice.kernels) {
    choice.kernels->answer(world.flat, request,
                           *std::make_unique<kernel::Workspace>(world.flat.geometry));
  } else {
    answer_with_reference(world, request);
  }
  return std::nullopt;
}

}  // namespace

struct Renderer::State : World {
  using World::World;
};

std::string_view version() { return RAYLANE_VERSION; }

Renderer::Renderer(Scene scene, int threads)
    : state_(std::make_shared<State>(std::move(scene), threads)) {}

const Scene& Renderer::scene() const { return state_->scene; }

const std::vector<Diagnostic>& Renderer::warnings() const { return state_->warnings; }

RenderResult Renderer::render(const RenderOptions& options, std::span<Pixel> pixels,
                              std::size_t stride) const {
  return render_frame(*state_, options, pixels, stride);
}

std::optional<std::string> Renderer::intersect(const Rays& rays, const Hits& hits,
                                               const TraceOptions& options) const {
  return answer(*state_, {rays, &hits, nullptr, options.traversal},
                {hits.distance.size(), hits.primitive.size()}, options.backend);
}

std::optional<std::string> Renderer::occluded(const Rays& rays, std::span<std::uint8_t> blocked,
                                              const TraceOptions& options) const {
  return answer(*state_, {rays, nullptr, blocked.data(), options.traversal}, {blocked.size()},
                options.backend);
}

std::optional<std::size_t> Renderer::object_of(std::int32_t primitive) const {
  const flat::Geometry& geometry = state_->flat.geometry;
  if (primitive < 0 || primitive >= geometry.primitive_count) return std::nullopt;
  return geometry.object_of(primitive);
}

}  // namespace raylane
