#include "app/viewer/adding.hpp"

#include "app/viewer/navigation.hpp"

namespace raylane::viewer {
namespace {

/// On the ray, so that it stays under the pointer, and so far above the surface.
Vec3 above(const Spot& spot, double height) {
  const Vec3 back = spot.eye - spot.point;
  return spot.point + back * std::min(height / dot(back, spot.normal), 0.5);
}

}  // namespace

Item new_item(NewItem kind, const Spot& spot) {
  const double size = spot.size;
  const auto tidy = [&](const Vec3& point) { return tidied(point, size, 3); };
  const Vec3 centre = tidy(above(spot, size / 2)), up = nearest_axis(spot.normal);
  const Material orange{.colour = {235, 140, 60}};
  const Vec3 facing = nearest_axis(spot.eye - spot.point);
  const Vec3 top = nearest_axis(spot.normal + Vec3{1e-3, 2e-3, 0}, facing) * (size / 2);
  const Vec3 side = cross(top, facing);
  switch (kind) {
    case NewItem::sphere:
      return Object{Sphere{centre, size}, orange};
    case NewItem::cylinder:
      return Object{Cylinder{centre, up, size, size}, orange};
    case NewItem::cone:
      return Object{Cone{centre, up, size, size}, orange};
    case NewItem::plane:
      return Object{Plane{centre, up}, orange};
    case NewItem::triangle:
      return Object{
          Triangle{tidy(centre - top - side), tidy(centre - top + side), tidy(centre + top)},
          orange};
    case NewItem::light:
      break;
  }
  return Light{tidy(above(spot, 2 * size)), 0.5};
}

Item placed_model(Object model, const Spot& spot) {
  Mesh& mesh = std::get<Mesh>(model.shape);
  const double widths = largest_component(own_bounds(model).diagonal()) / spot.size;
  if (std::isnormal(widths) && (widths < 0.5 || widths > 5))
    mesh.scale = round_number(mesh.scale * 3 / widths);

  const Box own = own_bounds(model);
  const auto [x, y, z] = own_axes(model);
  const Vec3 half = own.diagonal() * 0.5, centre = own.centre();
  const double height = std::abs(dot(x, spot.normal)) * half.x +
                        std::abs(dot(y, spot.normal)) * half.y +
                        std::abs(dot(z, spot.normal)) * half.z;
  const Vec3 middle = pivot(model) + x * centre.x + y * centre.y + z * centre.z;
  mesh.position = tidied(mesh.position + (above(spot, height) - middle), spot.size, 3);
  model.line = 0;
  return model;
}

}  // namespace raylane::viewer
