/// A scene file that is being edited: undo, saving, and following the file on disk.
#pragma once

#include "app/viewer/draft.hpp"
#include "app/viewer/reading.hpp"

namespace raylane::viewer {

class Document {
 public:
  /// `reading` must hold a scene. Unless `source` is a scene file, saving makes up a name.
  Document(Source source, Reading reading);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  /// A new object after each change, so that other threads may keep the old one.
  [[nodiscard]] const std::shared_ptr<const Draft>& draft() const { return history_[now_]; }
  /// The camera that the file has.
  [[nodiscard]] const Camera& camera() const { return camera_; }
  /// The item's line as saving would write it, after its number.
  [[nodiscard]] std::string line_of(ItemId id) const {
    return edited_line(reading_.text, *draft(), id, source_.load);
  }
  [[nodiscard]] std::vector<ItemId> unsaved() const { return differences(*draft(), *saved_); }
  /// A newer file that has not been taken, because it is broken or clashes with an unsaved edit.
  [[nodiscard]] const std::optional<Reading>& held() const { return held_; }

  /// Each returns whether anything changed. With `merge`, one undo also takes back the edit before.
  /// An empty `item` deletes.
  bool edit(ItemId id, const std::optional<Item>& item, bool merge = false);
  bool undo();
  bool redo();
  /// One that no item has had, so that editing it adds an item.
  [[nodiscard]] ItemId unused_id() const { return unused_id_; }

  /// It follows its item when the file is read again, and is always one that the draft has.
  [[nodiscard]] std::optional<ItemId> selection() const;
  void select(std::optional<ItemId> id) { selection_ = id; }

  /// Rewrites the edited lines, and the camera's if one is given, and keeps what an editor has
  /// changed. It overwrites such a change only once that is `held`. Throws std::runtime_error, and
  /// then the file is as it was.
  void save(const std::optional<Camera>& camera = {});

  enum class News { none, reloaded, held };
  /// Looks whether the file has changed. It never waits: a later call gives the result.
  News poll();
  /// Lets `poll` read the file again even if it is unchanged, and drop the unsaved edits for it.
  void revert();

 private:
  /// Moves the edits and their history on to the held file, unless they clash with it.
  bool take_held(bool insist);
  void start_from(Reading reading);

  Source source_;
  Reading reading_;  ///< Edits stay relative to this across saves, so undo restores its spelling.
  std::vector<std::shared_ptr<const Draft>> history_;
  std::size_t now_ = 0;
  ItemId unused_id_ = 0;
  std::optional<ItemId> selection_;

  std::shared_ptr<const Draft> saved_;
  std::string saved_text_;
  Camera camera_;

  Stamp seen_{};
  std::optional<Loading> loading_;
  std::optional<Reading> held_;
  std::shared_ptr<const Draft> clashing_;  ///< The draft that was last found to clash with `held_`.
  bool reverting_ = false;
};

/// The stem of `like`, -1 and the extension, in the working directory, or the next number that is
/// free.
std::filesystem::path unused_name(const std::filesystem::path& like, std::string_view extension);

}  // namespace raylane::viewer
