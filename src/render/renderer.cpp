// The public face of a World.
#include "raylane/renderer.hpp"

#include "render/frame.hpp"
#include "render/query.hpp"

namespace raylane {

struct Renderer::State : World {
  using World::World;
};

std::string_view version() { return RAYLANE_VERSION; }

Renderer::Renderer(Scene scene, int threads)
    : state_(std::make_shared<State>(std::move(scene), threads)) {}

const Scene& Renderer::scene() const { return state_->scene; }

const std::vector<Diagnostic>& Renderer::warnings() const { return state_->picture().warnings; }

RenderResult Renderer::render(const RenderOptions& options, std::span<Pixel> pixels,
                              std::size_t stride) const {
  return render_frame(*state_, options, pixels, stride);
}

RenderResult Renderer::render_linear(const RenderOptions& /*options*/, std::span<LinearPixel> /*pixels*/,
                                     std::size_t /*stride*/) const {
  RenderResult result;
  result.error = "Not written yet";
  return result;
}

std::optional<std::string> Renderer::intersect(const Rays& rays, const Hits& hits,
                                               const TraceOptions& options) const {
  return raylane::intersect(*state_, rays, hits, options);
}

std::optional<std::string> Renderer::occluded(const Rays& rays, std::span<std::uint8_t> blocked,
                                              const TraceOptions& options) const {
  return raylane::occluded(*state_, rays, blocked, options);
}

std::optional<std::size_t> Renderer::object_of(std::int32_t primitive) const {
  if (primitive < 0 || primitive >= state_->shapes.primitive_count()) return std::nullopt;
  return state_->shapes.shape_of(primitive);
}

}  // namespace raylane
