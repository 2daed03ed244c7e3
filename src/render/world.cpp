#include "render/world.hpp"

#include <algorithm>
#include <cmath>

#include "core/validate.hpp"
#include "render/environment.hpp"

namespace raylane {
namespace {

/// Rounding grows with the distance from the geometry's anchor, and shows by the distance from the
/// camera. So the anchor may be only so many times as far away as the typical shape, or the
/// nearest.
constexpr double typical_ratio = 16, nearest_ratio = 512;
/// In local units. From farther, the squares of the camera's coordinates would near float32's
/// range.
constexpr double farthest_camera = 0x1p20;

std::shared_ptr<const Geometry> geometry_for_camera(const World& world) {
  const Vec3& camera = world.scene.camera.position;
  const LocalFrame& own = world.geometry->frame;
  const LocalFrame centred = LocalFrame::centred_on(camera, world.shapes);
  const double away = largest_component(camera - own.anchor);
  const auto is_near = [&, near = away / nearest_ratio](const Object& object) {
    const Box box = bounds(object.shape);
    return (box.empty() || box.gap_to(camera) < near) &&
           std::abs(distance(object.shape, camera)) < near;
  };
  const bool suits =
      away == 0 ||
      (world.geometry->misfits.empty() && away * own.scale < farthest_camera &&
       away * centred.scale < typical_ratio && std::ranges::none_of(world.scene.objects, is_near));
  return suits ? world.geometry : std::make_shared<Geometry>(world.shapes, centred);
}

std::vector<Diagnostic> repaired(Scene& scene) {
  const DefaultFloatMode mode;
  return repair(scene);
}

}  // namespace

PictureParts::PictureParts(const World& world)
    : geometry(geometry_for_camera(world)),
      scales(world.scene),
      materials(world.scene, *geometry),
      lighting(world.scene, scales, geometry->frame),
      warnings(world.repairs) {
  for (const auto& [shape, left_out] : geometry->misfits) {
    warn(warnings, Code::SCENE_PRECISION, world.scene.objects[shape],
         left_out ? "Too far away or too large for float32; only the reference back end draws it"
                  : "Too large for its distance from the camera; float32 may draw it roughly");
  }
}

World::World(Scene source, int threads)
    : scene(std::move(source)),
      repairs(repaired(scene)),
      shapes(scene.objects.size(),
             [this](std::size_t index) -> const Shape& { return scene.objects[index].shape; }),
      geometry(with_threads(
          threads,
          [&] { return std::make_shared<Geometry>(shapes, LocalFrame::fitted_to(shapes)); })),
      threads_(threads) {}

const PictureParts& World::picture() const {
  std::call_once(picture_built_, [&] { with_threads(threads_, [&] { picture_.emplace(*this); }); });
  return *picture_;
}

}  // namespace raylane
