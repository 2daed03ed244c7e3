/// New things for a scene, made to rest on a spot and to be of a size that suits the view.
#pragma once

#include "app/viewer/item.hpp"

namespace raylane::viewer {

/// Where a ray from the eye meets a surface.
struct Spot {
  Vec3 eye, point;
  Vec3 normal;  ///< Of unit length, and on the eye's side.
  double size;  ///< A round number: how wide a new thing should be.
};

enum class NewItem { sphere, cylinder, cone, plane, triangle, light };

Item new_item(NewItem kind, const Spot& spot);

/// A model keeps its own size, unless it would be a speck or fill the view.
Item placed_model(Object model, const Spot& spot);

}  // namespace raylane::viewer
