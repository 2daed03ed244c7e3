/// Carries the viewer's edits over to a file that an editor has changed meanwhile.
#pragma once

#include "app/viewer/draft.hpp"

namespace raylane::viewer {

/// The viewer changes only where things are and how large, so those tell which item is which.
/// An editor may thus move a line, or give it another colour, while the viewer drags its object.
class Rebase {
 public:
  /// `saved` is what the file held before it became `newer`. `ids` has every item of which any
  /// draft differs from `saved`.
  Rebase(const Draft& saved, std::shared_ptr<const Scene> newer, const std::vector<ItemId>& ids);

  /// Whether the editor too has moved, resized or deleted it.
  [[nodiscard]] bool clashes(ItemId id) const { return !new_ids_.contains(id); }
  /// Lets the viewer's item replace the editor's or, if that cannot be found, stand beside it.
  void insist(ItemId id);
  [[nodiscard]] std::optional<ItemId> new_id(ItemId id) const;

  /// The same edits over the newer scene, but for those that clash.
  [[nodiscard]] Draft operator()(const Draft& draft) const;

 private:
  Draft saved_, newer_;
  std::map<ItemId, ItemId> new_ids_;
  ItemId next_added_;
};

}  // namespace raylane::viewer
