/// The files that a model names: its buffers, textures and MTL libraries.
///
/// A model may come from anyone, and whatever it names can end up in a picture. So it may name only
/// files in its own folder, in a folder called `textures` beside that, and in the folder that the
/// user allows, each with all that is below it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace raylane {

struct CompanionOptions {
  std::filesystem::path asset_root{};  ///< The folder that the user allows, or empty for none.
  std::function<void(const std::filesystem::path&)> on_found{};  ///< Is told of each file.
};

class Companions {
 public:
  Companions(const std::filesystem::path& model, const CompanionOptions& options);

  /// The file that `name` leads to from `folder`, even if it is a path of the machine that the
  /// model was made on: with backslashes, in another letter case, or through folders that are gone.
  /// Throws a std::runtime_error with the reason if there is none that may be read. The reason is
  /// the same for a forbidden file that exists as for one that does not.
  [[nodiscard]] std::filesystem::path find(const std::filesystem::path& folder,
                                           std::string name) const;

 private:
  /// `file` is absolute, and has no links in it.
  [[nodiscard]] bool allows(const std::filesystem::path& file) const;

  std::filesystem::path model_folder_, asset_root_;
  std::function<void(const std::filesystem::path&)> on_found_;
};

}  // namespace raylane
