/// What can be selected, and how it is moved, turned and resized. Shapes are known only by the
/// roles of their fields. Results are rounded so that they are pleasant to read in a file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>

#include "core/box.hpp"

namespace raylane::viewer {

using Item = std::variant<Object, Light>;

std::string line_of(const Item& item);

/// Whether the two would be written alike.
bool same(const std::optional<Item>& a, const std::optional<Item>& b);
bool same_kind(const Item& a, const Item& b);

/// All that the viewer can change of it, as a text that saving and reading leave the same.
std::string placement(Item item);
/// With the placement of `model`, which is of the same kind.
Item placed_as(Item item, const Item& model);

Vec3 mean_position(Item item);

/// What it turns and grows about: its mean position, or the middle of a mesh that lies far from it.
Vec3 pivot(const Item& item);

/// The axes that turn with it. `y` is its first direction, if it has one.
Vector3<Vec3> own_axes(Item item);

/// Its bounds along those axes, with the pivot at the origin. Empty if it has none.
Box own_bounds(Item item);

Item moved(Item item, const Vec3& offset);

/// About a unit `axis` through its pivot, by the right-hand rule.
Item turned(Item item, const Vec3& axis, double degrees);

/// Grows size number `which` by a tenth for each step. With no sizes, number 0 spreads its
/// positions instead, and for a light it adds 0.05 to the brightness.
Item resized(Item item, std::size_t which, double steps);

/// 1, 2 or 5 times a power of ten: the largest that is not above `value`.
double round_number(double value);

/// Rounded at the decimal place where `size` has so many digits.
Vec3 tidied(Vec3 point, double size, int digits);

/// Without the digits that make no visible difference in a scene of this radius.
Camera tidied(Camera camera, double radius);

}  // namespace raylane::viewer
