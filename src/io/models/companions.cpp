#include "io/models/companions.hpp"

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "io/text.hpp"

namespace raylane {
namespace {

namespace fs = std::filesystem;

/// Absolute and without links; empty if it is not there.
fs::path real_folder(const fs::path& folder) {
  std::error_code ignored;
  return fs::canonical(folder.empty() ? "." : folder, ignored);
}

bool is_below(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

/// `folder / name`, unless only an entry in another letter case is there.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(folder / name, error))) return folder / name;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (same_letters(entry.path().filename().native(), name.native())) return entry.path();
  }
  return folder / name;
}

/// Where `path` leads from the real folder `place`, with every link resolved. Unlike
/// fs::weakly_canonical it also follows a link to a file that is not there, so that a link cannot
/// be used to ask whether a file exists.
fs::path destination(fs::path place, const fs::path& path, int& links_left) {
  for (const fs::path& step : path) {
    if (step.has_root_directory()) {
      place = step;
    } else if (step == "..") {
      place = place.parent_path();
    } else if (step != "." && !step.empty()) {
      const fs::path entry = entry_in_any_case(place, step);
      std::error_code not_a_link;
      const fs::path target = fs::read_symlink(entry, not_a_link);
      if (!not_a_link && --links_left < 0) throw std::runtime_error("its links form a cycle");
      place = not_a_link ? entry : destination(place, target, links_left);
    }
  }
  return place;
}

}  // namespace

Companions::Companions(const fs::path& model, const CompanionOptions& options)
    : model_folder_(real_folder(model.parent_path())),
      asset_root_(options.asset_root.empty() ? fs::path() : real_folder(options.asset_root)),
      on_found_(options.on_found) {}

bool Companions::allows(const fs::path& file) const {
  if (is_below(file, model_folder_) || is_below(file, asset_root_)) return true;
  const fs::path parent = model_folder_.parent_path();
  if (!is_below(file, parent)) return false;
  const fs::path rest = file.lexically_relative(parent);
  return rest.has_parent_path() && same_letters(rest.begin()->native(), "textures");
}

fs::path Companions::find(const fs::path& folder, std::string name) const {
  constexpr std::string_view file_scheme = "file://";
  if (same_letters(std::string_view(name).substr(0, file_scheme.size()), file_scheme))
    name.erase(0, file_scheme.size());
  if (name.find("://") != name.npos)
    throw std::runtime_error("it is a URL, and only files are read");
  // The system would end the name at a zero byte, and open some other file.
  if (name.find('\0') != name.npos || name.size() > PATH_MAX)
    throw std::runtime_error("no file can have that name");
  std::ranges::replace(name, '\\', '/');
  std::erase(name, '"');
  name = fs::path(name).lexically_normal();

  const fs::path start = real_folder(folder);
  bool leads_outside = false;
  // Each try drops one more folder from the start of the path.
  for (std::string_view rest = name; !rest.empty() && !start.empty();) {
    int links_left = 40;  // As many as Linux follows.
    fs::path file = destination(start, rest, links_left);
    if (!allows(file)) {
      leads_outside = true;
    } else if (std::error_code ignored; fs::exists(file, ignored)) {
      if (on_found_) on_found_(file);
      return file;
    }
    rest.remove_prefix(std::min(rest.find('/'), rest.size() - 1) + 1);
  }
  throw std::runtime_error(
      leads_outside ? "it is outside the model's folder; allow its folder with --asset-root FOLDER"
                    : "it is missing");
}

}  // namespace raylane
