#include "render/world.hpp"

#include "core/validate.hpp"
#include "reference/tracer.hpp"
#include "render/environment.hpp"

namespace raylane {

World::World(Scene scene, int threads)
    : World(with_threads(threads, [&] { return World(scene, std::nullopt); })) {}

World::World(Scene& source, std::nullopt_t /*on the current threads*/)
    : scene(std::move(source)), warnings(repair(scene)), scales(scene), flat(scene, scales) {
  warnings.insert(warnings.end(), flat.geometry.warnings.begin(), flat.geometry.warnings.end());
}

std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction) {
  const auto hit = reference::nearest_hit(world.scene, {origin, unit(direction)});
  if (!hit) return std::nullopt;
  return Pick{hit->object, hit->crossing.distance};
}

}  // namespace raylane
