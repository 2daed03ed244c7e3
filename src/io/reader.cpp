/// From a file's lines to a scene, or to the reasons why not.
#include <algorithm>
#include <array>
#include <new>

#include <fmt/format.h>

#include "core/extent.hpp"
#include "core/shapes.hpp"
#include "io/elements.hpp"
#include "io/input_file.hpp"
#include "raylane/scene_file.hpp"

namespace raylane {

using namespace departure;

namespace {

LoadResult refusal(Code code, std::string message, std::string detail = {}) {
  return {std::nullopt,
          {{.code = code, .message = std::move(message), .detail = std::move(detail)}}};
}

/// So that the objects are allocated once, and too many are refused before that.
std::int64_t count_objects(std::string_view text) {
  std::int64_t count = 0;
  for (Lines lines(text); const auto line = lines.next();) {
    const Element* element = element_for(LineReader(*line, ReadMode::standard).keyword());
    count += element && element->group == Group::object;
  }
  return count;
}

/// Towards the middle of the objects or, if they are all planes, the first one's own point.
Vec3 towards_objects(const Scene& scene) {
  Vec3 aim = extent_of(scene).centre - scene.camera.position;
  const auto consider = [&]<class F>(const F& /*field*/, const auto& value) {
    if constexpr (role_of<F> == Role::position) {
      if (aim == Vec3{}) aim = value - scene.camera.position;
    }
  };
  for (const Object& object : scene.objects) {
    std::visit([&](const auto& shape) { for_each_field(shape, consider); }, object.shape);
  }
  return is_finite(unit(aim)) ? unit(aim) : Camera{}.direction;
}

/// One reading of a text in one mode.
class Reading {
 public:
  Reading(ReadMode mode, Assets& assets) : mode_(mode), assets_(assets) {}

  LoadResult read(std::string_view text, std::size_t objects) && {
    scene_.objects.reserve(objects);
    for (Lines lines(text); const auto line = lines.next();) {
      read_line(*line, lines.number());
      if (errors_.size() > limits::errors) {
        errors_.back() = {Severity::note, errors_.back().code, 0, "",
                          fmt::format("Stopped after {} errors", limits::errors)};
        return {std::nullopt, std::move(errors_)};
      }
    }

    std::vector<Diagnostic> warnings;
    for (auto& [kind, count, first] : tallies_) {
      first.message += fmt::format(" ({} line{})", count, count == 1 ? "" : "s");
      warnings.push_back(std::move(first));
    }
    require(Group::ambient, "Ambient", "A 0.2 255,255,255", warnings);
    require(Group::camera, "Camera", "C 0,0,-15 0,0,1 70", warnings);
    require(Group::light, "Light", "L 0,8,-8 0.7 255,255,255", warnings);
    require(Group::object, "Object", "sp 0,0,0 6 255,0,0", warnings);
    if (!errors_.empty()) {
      // What was skipped may be why the camera is missing.
      errors_.insert(errors_.end(), warnings.begin(), warnings.end());
      return {std::nullopt, std::move(errors_)};
    }
    if (scene_.camera.direction == Vec3{}) scene_.camera.direction = towards_objects(scene_);
    return {std::move(scene_), std::move(warnings)};
  }

 private:
  struct Tally {
    const Departure* kind;
    int lines;
    Diagnostic first;
  };

  void read_line(std::string_view text, int number) {
    LineReader line(text, mode_);
    const std::string_view keyword = line.keyword();
    const Element* element = element_for(keyword);
    if (element) {
      read_element(*element, line, number);
    } else if (!keyword.empty()) {
      line.note(unknown_element, keyword, known_elements(), hint_for_element);
    }
    for (const Finding& finding : line.findings()) record(finding, line, number, element);
  }

  void read_element(const Element& element, LineReader& line, int number) {
    if (!element.core) line.note(beyond_core, line.keyword(), "this extends the core format");
    if (line.keyword() != element.keyword) {
      line.note(beyond_core, line.keyword(),
                fmt::format("the core format writes '{}'", element.keyword));
    }
    int& first = first_line_[int(element.group)];
    if (first > 0 && element.group < Group::light) {
      line.note(duplicate, line.keyword(),
                fmt::format("the {} is already set on line {}", element.name, first));
    }
    if (!line.failed()) element.read(line, number, assets_, scene_);
    if (!line.failed() && element.group == Group::object) {
      const Mesh* mesh = std::get_if<Mesh>(&scene_.objects.back().shape);
      primitives_ += mesh ? std::ssize(mesh->data->faces) : 1;
      if (primitives_ > limits::primitives) {
        line.note(many_objects, line.keyword(),
                  fmt::format("a scene has at most {}, counting each triangle of a mesh",
                              limits::primitives));
      }
    }
    // An element with an error is not missing as well, but one that is skipped is.
    if (first == 0 && !(line.failed() && mode_ == ReadMode::lenient)) first = number;
  }

  void record(const Finding& finding, const LineReader& line, int number, const Element* element) {
    const Departure& kind = *finding.kind;
    if (const auto tally = std::ranges::find(tallies_, &kind, &Tally::kind);
        tally != tallies_.end()) {
      ++tally->lines;
      return;
    }
    const bool accepted = kind.accepted(mode_);
    Diagnostic d{.severity = accepted ? Severity::warning : Severity::error,
                 .code = kind.code,
                 .line = number,
                 .message = std::string(accepted ? kind.warning : kind.error),
                 .detail = finding.detail,
                 .hint = finding.hint ? finding.hint(finding.at) : "",
                 .source = std::string(line.content().substr(0, 4 * limits::line_length))};
    if (element && kind.code != Code::PARSE_ERR_UNKNOWN) d.element = element->keyword;
    if (element && &kind == &unreadable && d.hint.empty()) d.hint = "write " + element->syntax;
    if (finding.at.data()) {
      d.column = int(finding.at.data() - line.content().data()) + 1;
      d.length = int(finding.at.size());
    }
    if (accepted) {
      tallies_.push_back({&kind, 1, std::move(d)});
    } else {
      errors_.push_back(std::move(d));
    }
  }

  void require(Group group, std::string_view name, std::string_view example,
               std::vector<Diagnostic>& warnings) {
    if (first_line_[int(group)] > 0) return;
    const bool accepted = mode_ == ReadMode::lenient && group != Group::camera;
    (accepted ? warnings : errors_)
        .push_back({.severity = accepted ? Severity::warning : Severity::error,
                    .code = Code::PARSE_ERR_MISSING,
                    .message = fmt::format("Missing required element: {}", name),
                    .detail = fmt::format("expected a line such as: {}", example)});
  }

  ReadMode mode_;
  Assets& assets_;
  Scene scene_;
  std::array<int, int(Group::object) + 1> first_line_{};
  std::int64_t primitives_ = 0;
  std::vector<Diagnostic> errors_;
  std::vector<Tally> tallies_;
};

LoadResult parse(std::string_view text, ReadMode mode, const std::filesystem::path& folder) {
  if (std::ssize(text) > limits::scene_bytes) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Scene too large",
                   fmt::format("the limit is {} MiB", limits::scene_bytes >> 20));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
      (text.size() >= 2 && (text[0] == 0) != (text[1] == 0))) {
    return refusal(Code::PARSE_ERR_FORMAT, "The file is UTF-16 or UTF-32", "save it as UTF-8");
  }
  const std::int64_t objects = count_objects(text);
  if (objects > limits::objects) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Too many objects",
                   fmt::format("there are {}, and the limit is {}", objects, limits::objects));
  }

  Assets assets{folder};
  const auto read = [&](ReadMode how) { return Reading(how, assets).read(text, objects); };
  LoadResult result = read(mode);
  if (result.scene) return result;
  const auto suggest = [&](ReadMode other, std::string_view advice) {
    if (other <= mode || !read(other).scene) return false;
    std::string& hint = result.diagnostics.front().hint;
    hint += fmt::format("{}{}", hint.empty() ? "" : "\n", advice);
    return true;
  };
  if (!suggest(ReadMode::standard, "this file loads without --strict")) {
    suggest(ReadMode::lenient, "try --lenient, which loads this file with warnings");
  }
  return result;
}

LoadResult out_of_memory() {
  return refusal(Code::PARSE_ERR_OVERFLOW, "Not enough memory to read the scene");
}

}  // namespace

LoadResult parse_scene(std::string_view text, ReadMode mode, const std::filesystem::path& folder) {
  try {
    return parse(text, mode, folder);
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

LoadResult load_scene(const std::filesystem::path& file, ReadMode mode) {
  const std::string& name = file.native();
  if (!(spelling.accepted(mode) ? has_extension(name, ".rt") : name.ends_with(".rt"))) {
    return refusal(Code::PARSE_ERR_EXTENSION, "Invalid file extension (expected .rt)");
  }
  try {
    return parse(read_file(file), mode, file.parent_path());
  } catch (const TooLarge& fault) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Scene too large", fault.what());
  } catch (const std::runtime_error& fault) {
    return refusal(Code::PARSE_ERR_FILE, fmt::format("Cannot read {}: {}", name, fault.what()));
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace raylane
