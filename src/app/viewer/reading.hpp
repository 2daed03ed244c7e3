/// Reading a scene or a model, on a thread that nobody has to wait for.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <future>
#include <map>

#include "core/extent.hpp"
#include "io/load.hpp"

namespace raylane::viewer {

/// Changes whenever a file is written, replaced or removed.
using Stamp = std::array<std::int64_t, 3>;
Stamp stamp_of(const std::filesystem::path& file);

/// Empty if it cannot be read.
std::string text_of(const std::filesystem::path& file);

struct Source {
  std::filesystem::path file{};  ///< Empty: `built_in_text`.
  ReadMode mode = ReadMode::standard;
  std::string_view built_in_text{};  ///< A scene in the `.rt` format.
  LoadOptions load{};
  /// For a model: the folder of the scene file that is to name it.
  std::filesystem::path named_from = ".";

  /// Whether saving writes to `file`. It never overwrites a model.
  [[nodiscard]] bool is_scene_file() const;
  [[nodiscard]] std::string name() const;
  /// Where saving writes.
  [[nodiscard]] std::filesystem::path folder() const;
};

/// The meshes of a scene, by the file that each came from and whether it has that file's materials.
using Meshes =
    std::map<std::pair<std::string, bool>, std::pair<Stamp, std::shared_ptr<const MeshData>>>;

struct Reading {
  Stamp stamp{};
  std::string text;                    ///< For a model, that of a scene which refers to it.
  std::shared_ptr<const Scene> scene;  ///< Null if the file is broken.
  std::vector<Diagnostic> diagnostics;
  Camera view;  ///< The scene's camera, unless the options ask for another.
  Extent extent;
  Meshes meshes;

  /// An empty scene.
  Reading() : scene(std::make_shared<Scene>()) {}
  /// Those of `known` whose files are unchanged take the place of their copies, so that their trees
  /// are not built again.
  explicit Reading(const Source& source, const Meshes& known = {},
                   const std::function<void(double)>& progress = {});
};

/// A Reading under way. Dropping it never waits: the thread stops at its next report of progress.
class Loading {
 public:
  explicit Loading(const Source& source, const Meshes& known = {});

  [[nodiscard]] bool ready(std::chrono::milliseconds patience = {}) const {
    return result_.wait_for(patience) == std::future_status::ready;
  }
  /// Waits, if it is not ready.
  [[nodiscard]] Reading take() { return result_.get(); }
  /// From 0 to 1.
  [[nodiscard]] double progress() const { return *progress_; }

 private:
  std::shared_ptr<std::atomic<double>> progress_ = std::make_shared<std::atomic<double>>();
  std::future<Reading> result_;
};

}  // namespace raylane::viewer
