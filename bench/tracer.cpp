#include "tracer.hpp"

#include <algorithm>
#include <memory>

#include "render/backend.hpp"

namespace raylane::bench {
namespace {

/// The rays from `first` on, whose answers go to the start of `answers`.
kernel::RaySpan span_of(const RaySet& rays, std::size_t first, Answers& answers) {
  const auto pointers = [&](const VectorArray& v) {
    return Vector3<const float*>{&v.x[first], &v.y[first], &v.z[first]};
  };
  return {.count = static_cast<int>(answers.primitive.size()),
          .source = {vector_of<float>(rays.origin[0])},
          .origin = rays.one_origin() ? Vector3<const float*>{} : pointers(rays.origin),
          .direction = pointers(rays.direction),
          .reach = &rays.reach[first],
          .distance = answers.distance.data(),
          .primitive = answers.primitive.data()};
}

}  // namespace

std::vector<std::string> float_backends() {
  std::vector<std::string> names;
  for (const Backend& backend : backends()) {
    if (backend.available && backend.name != "reference") names.emplace_back(backend.name);
  }
  return names;
}

std::function<void()> tracer(const flat::Geometry& geometry, const RaySet& rays, Answers& answers,
                             const TraceOptions& options) {
  const auto trace = [&geometry, function = choose_backend(options.backend).kernels->trace,
                      traversal = options.traversal,
                      scratch = std::make_shared<kernel::Scratch>(geometry)](
                         const kernel::RaySpan& span, kernel::Query query) {
    function(geometry, span, query, traversal, *scratch, nullptr);
  };
  if (!rays.occlusion)
    return [trace, span = span_of(rays, 0, answers)] { trace(span, kernel::Query::nearest); };

  // The kernels name a blocking primitive, a block at a time as in a frame. Turning that into the
  // flag that Embree's side writes is timed too.
  const auto block = std::make_shared<Answers>(RaySet(block_rays, true, false));
  return [trace, block, &rays, &answers] {
    for (std::size_t first = 0; first < rays.slots(); first += block_rays) {
      trace(span_of(rays, first, *block), kernel::Query::any);
      std::ranges::transform(block->primitive, &answers.blocked[first],
                             [](std::int32_t primitive) { return primitive != no_hit; });
    }
  };
}

Answers answers_of(const flat::Geometry& geometry, const RaySet& rays,
                   const TraceOptions& options) {
  Answers answers(rays);
  tracer(geometry, rays, answers, options)();
  return answers;
}

}  // namespace raylane::bench
