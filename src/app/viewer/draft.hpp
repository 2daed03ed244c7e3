/// A scene with edits laid over it, so that an edit costs the same in a scene of any size.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "app/viewer/item.hpp"
#include "io/load.hpp"

namespace raylane::viewer {

/// Counts the file's objects, then its lights, and then whatever was added.
using ItemId = std::size_t;

struct Draft {
  std::shared_ptr<const Scene> base;
  std::map<ItemId, std::optional<Item>> edits{};  ///< Empty for what was deleted.

  [[nodiscard]] ItemId first_added() const { return base->objects.size() + base->lights.size(); }
  /// Past every id in use.
  [[nodiscard]] ItemId end() const;

  /// As the file has it; empty for what was added.
  [[nodiscard]] std::optional<Item> original(ItemId id) const;
  [[nodiscard]] std::optional<Item> find(ItemId id) const;
  /// One that is known to be there.
  [[nodiscard]] Item item(ItemId id) const { return find(id).value(); }

  [[nodiscard]] std::vector<ItemId> lights() const;
  [[nodiscard]] std::size_t object_count() const;
  /// Of `scene().objects[index]`.
  [[nodiscard]] ItemId id_of_object(std::size_t index) const;
  [[nodiscard]] Scene scene() const;
};

/// The items that the two, which have one base, would not write alike.
std::vector<ItemId> differences(const Draft& a, const Draft& b);

/// The text that the base was read from, with the edits. What was added goes at the end, and a
/// deleted line leaves its comment behind. `load` is how it was read. Throws std::runtime_error.
std::string edited_text(std::string_view text, const Draft& draft, const Camera& camera,
                        const LoadOptions& load);

/// The item's own line of that text, after its number.
std::string edited_line(std::string_view text, const Draft& draft, ItemId id,
                        const LoadOptions& load);

}  // namespace raylane::viewer
