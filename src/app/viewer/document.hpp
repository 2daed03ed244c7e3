/// A scene file that is being edited: undo, saving, and following the file on disk.
#pragma once

#include <array>
#include <future>
#include <string>
#include <vector>

#include "app/viewer/item.hpp"
#include "core/extent.hpp"
#include "raylane/scene_file.hpp"

namespace raylane::viewer {

/// One reading of a scene file.
struct Reading {
  /// Changes whenever the file is written, replaced or removed.
  using Stamp = std::array<std::int64_t, 3>;

  Stamp stamp{};
  std::string text;
  std::shared_ptr<const Scene> scene;  ///< Null if the file is broken.
  std::vector<Diagnostic> diagnostics;
  Extent extent;

  /// With an empty `file`, reads `built_in_text`.
  Reading(const std::filesystem::path& file, ReadMode mode, std::string_view built_in_text = {});
};

class Document {
 public:
  /// `reading` must hold a scene. With an empty `file`, saving makes up a name.
  Document(std::filesystem::path file, ReadMode mode, Reading reading);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const Reading& reading() const { return reading_; }
  /// A new object after each change, so that other threads may keep the old one.
  [[nodiscard]] const std::shared_ptr<const Draft>& draft() const { return history_[now_]; }
  /// The camera that the file has.
  [[nodiscard]] const Camera& camera() const { return camera_; }
  /// The item's line as saving would write it, after its number.
  [[nodiscard]] std::string line_of(ItemId id) const;
  [[nodiscard]] std::vector<ItemId> unsaved() const;
  /// A newer file that has not been taken, because it is broken or because there are unsaved edits.
  [[nodiscard]] const std::optional<Reading>& held() const { return held_; }

  /// Each returns whether anything changed. With `merge`, one undo also takes back the edit before.
  bool edit(ItemId id, const Item& item, bool merge = false);
  bool undo();
  bool redo();

  /// Rewrites the edited lines, and the camera's if one is given. It overwrites somebody else's
  /// change only once that is `held`. Throws std::runtime_error, and then the file is as it was.
  void save(const std::optional<Camera>& camera = {});

  enum class News { none, reloaded, held };
  /// Looks whether the file has changed. It never waits: a later call gives the result.
  News poll();
  /// Lets `poll` read the file again even if it is unchanged, and drop the unsaved edits for it.
  void revert();

 private:
  void start_afresh();

  std::filesystem::path file_;
  ReadMode mode_;
  Reading reading_;  ///< Edits stay relative to this across saves, so undo restores its spelling.
  std::vector<std::shared_ptr<const Draft>> history_;
  std::size_t now_ = 0;

  std::shared_ptr<const Draft> saved_;
  std::string saved_text_;
  Camera camera_;

  Reading::Stamp seen_{};
  std::future<Reading> loading_;
  std::optional<Reading> held_;
  bool reverting_ = false;
};

/// STEM-1.EXTENSION in the working directory, or the next number that is free.
std::filesystem::path unused_name(const std::string& stem, std::string_view extension);

}  // namespace raylane::viewer
