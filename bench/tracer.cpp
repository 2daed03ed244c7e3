#include "tracer.hpp"

#include <algorithm>
#include <stdexcept>

namespace raylane::bench {

std::vector<std::string> float_backends() {
  std::vector<std::string> names;
  for (const Backend& backend : backends()) {
    if (backend.available && backend.name != "reference") names.emplace_back(backend.name);
  }
  return names;
}

std::function<void()> tracer(const Renderer& renderer, const RaySet& rays, Answers& answers,
                             const TraceOptions& options, std::size_t rays_a_call) {
  return [renderer, &rays, &answers, options, rays_a_call] {
    for (std::size_t first = 0; first < rays.slots();) {
      const std::size_t count = std::min(rays_a_call, rays.slots() - first);
      const auto part = [&](auto& array) { return std::span(array).subspan(first, count); };
      const auto origins = [&](const Array<float>& array) {
        return rays.one_origin() ? std::span(array) : part(array);
      };
      const Rays spans{{origins(rays.origin.x), origins(rays.origin.y), origins(rays.origin.z)},
                       {part(rays.direction.x), part(rays.direction.y), part(rays.direction.z)},
                       part(rays.reach)};
      const auto fault =
          rays.occlusion ? renderer.occluded(spans, part(answers.blocked), options)
                         : renderer.intersect(
                               spans, {part(answers.distance), part(answers.primitive)}, options);
      if (fault) throw std::runtime_error(*fault);
      first += count;
    }
  };
}

Answers answers_of(const Renderer& renderer, const RaySet& rays, const TraceOptions& options) {
  Answers answers(rays);
  tracer(renderer, rays, answers, options)();
  return answers;
}

}  // namespace raylane::bench
