/// What can be selected, and how it is moved, turned and resized. Shapes are known only by the
/// roles of their fields. Results are rounded so that they are pleasant to read in a file.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "core/box.hpp"

namespace raylane::viewer {

using Item = std::variant<Object, Light>;

/// Counts a scene's objects, and then its lights.
using ItemId = std::size_t;

/// A scene with edits laid over it, so that an edit costs the same in a scene of any size.
struct Draft {
  std::shared_ptr<const Scene> base;
  std::map<ItemId, Item> edits{};

  [[nodiscard]] std::size_t size() const { return base->objects.size() + base->lights.size(); }
  [[nodiscard]] ItemId first_light() const { return base->objects.size(); }
  [[nodiscard]] Item original(ItemId id) const;
  [[nodiscard]] Item item(ItemId id) const;
  [[nodiscard]] Scene scene() const;
};

/// Whether the two would be written alike.
bool same(const Item& a, const Item& b);

/// What it turns and grows about: the mean of its positions.
Vec3 pivot(Item item);

/// Its first direction, if it has one.
std::optional<Vec3> own_axis(Item item);

/// Its bounds with the pivot at the origin and its own axis along Y. Empty if it has none.
Box own_bounds(Item item);

Item moved(Item item, const Vec3& offset);

/// About a unit `axis` through its pivot, by the right-hand rule.
Item turned(Item item, const Vec3& axis, double degrees);

/// Grows size number `which` by a tenth for each step. With no sizes, number 0 spreads its
/// positions instead, and for a light it adds 0.05 to the brightness.
Item resized(Item item, std::size_t which, double steps);

/// Without the digits that make no visible difference in a scene of this radius.
Camera tidied(Camera camera, double radius);

}  // namespace raylane::viewer
