// The public face of a World.
#include "raylane/renderer.hpp"

#include "render/frame.hpp"
#include "render/query.hpp"

namespace raylane {

struct Renderer::State : World {
  using World::World;

  /// One that has been moved from has an empty scene.
  static const World& of(const Renderer& renderer) {
    if (renderer.state_) return *renderer.state_;
    static const World empty(Scene{}, 1);
    return empty;
  }
};

constexpr const char* moved_from = "The renderer has been moved from";

static RenderResult refusal() {
  RenderResult result;
  result.error = moved_from;
  return result;
}

std::string_view version() { return RAYLANE_VERSION; }

Renderer::Renderer(Scene scene, int threads)
    : state_(std::make_shared<State>(std::move(scene), threads)) {}

const Scene& Renderer::scene() const { return State::of(*this).scene; }

const std::vector<Diagnostic>& Renderer::warnings() const {
  return State::of(*this).picture().warnings;
}

RenderResult Renderer::render(const RenderOptions& options, std::span<Pixel> pixels,
                              std::size_t stride) const {
  return state_ ? render_frame(*state_, options, pixels, stride) : refusal();
}

RenderResult Renderer::render_linear(const RenderOptions& options, std::span<LinearPixel> pixels,
                                     std::size_t stride) const {
  return state_ ? render_frame(*state_, options, pixels, stride) : refusal();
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
