#include "io/rt/reader.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "core/extent.hpp"
#include "core/shapes.hpp"
#include "io/limits.hpp"
#include "io/rt/elements.hpp"

namespace raylane {

using namespace departure;

namespace {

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
    if constexpr (F::role == Role::position) {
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

  LoadResult read(std::string_view text, std::size_t objects,
                  const std::function<void(double)>& progress) && {
    scene_.objects.reserve(objects);
    for (Lines lines(text); const auto line = lines.next();) {
      read_line(*line, lines.number());
      if (progress && lines.number() % 65'536 == 0)
        progress(double(line->data() - text.data()) / double(text.size()));
      if (errors_.size() > limits::errors) {
        errors_.back() = {Severity::note, errors_.back().code, 0, "",
                          fmt::format("Stopped after {} errors", limits::errors)};
        return {std::nullopt, std::move(errors_)};
      }
    }

    std::vector<Diagnostic> warnings;
    for (auto& [kind, subject, count, first] : tallies_) {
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
    std::string_view subject;  ///< The keyword that was skipped, or the model that lacks parts.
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
    if (!element.core)
      line.note(beyond_core, line.keyword(), "this element is an extension of the core format");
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
    if (!line.failed() && element.group == Group::object) count(scene_.objects.back().shape, line);
    // An element with an error is not missing as well, but one that is skipped is.
    if (first == 0 && !(line.failed() && mode_ == ReadMode::lenient)) first = number;
  }

  void count(const Shape& shape, LineReader& line) {
    const auto add = [&](const MeshData& data) {
      if (meshes_.insert(&data).second) stored_ += std::int64_t(primitives_in(data));
    };
    if (const Mesh* mesh = std::get_if<Mesh>(&shape)) {
      add(*mesh->data);
      parts_ += std::ssize(mesh->data->parts);
      for (std::size_t i = 0; parts_ <= limits::parts && i < mesh->data->parts.size(); ++i)
        add(*mesh->data->parts[i].data);
    } else {
      ++stored_;
    }
    const auto check = [&](std::int64_t count, std::int64_t most, std::string_view what) {
      if (count > most)
        line.note(many_objects, line.keyword(),
                  fmt::format("a scene has at most {}{}", most, what));
    };
    check(stored_, limits::primitives, " primitives, counting each triangle of a mesh once");
    check(parts_, limits::parts, " instances of glTF meshes");
  }

  void record(const Finding& finding, const LineReader& line, int number, const Element* element) {
    const Departure& kind = *finding.kind;
    std::string_view subject = kind.skips_line ? line.keyword() : "";
    if (&kind == &partial_model) subject = finding.at;
    // Past so many warnings, those of one kind are counted together.
    const bool apart = tallies_.size() < 2 * limits::errors;
    for (auto tally = tallies_.rbegin(); tally != tallies_.rend(); ++tally) {
      if (tally->kind != &kind || (apart && !same_letters(tally->subject, subject))) continue;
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
      if (&kind == &unknown_element)
        d.detail = fmt::format("'{}': {}", subject.substr(0, 40), d.detail);
      tallies_.push_back({&kind, subject, 1, std::move(d)});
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
  std::set<const MeshData*> meshes_;
  std::int64_t stored_ = 0, parts_ = 0;
  std::vector<Diagnostic> errors_;
  std::vector<Tally> tallies_;
};

}  // namespace

LoadResult read_rt(std::string_view text, ReadMode mode, const std::filesystem::path& folder,
                   const CompanionOptions& companions,
                   const std::function<void(double)>& progress) {
  if (std::ssize(text) > limits::scene_bytes) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Scene too large",
                   fmt::format("the limit is {} MiB", limits::scene_bytes >> 20));
  }
  if (is_utf16(text)) {
    return refusal(Code::PARSE_ERR_FORMAT, "The file is UTF-16 or UTF-32", "save it as UTF-8");
  }
  const std::int64_t objects = count_objects(text);
  if (objects > limits::objects) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Too many objects",
                   fmt::format("there are {}, and the limit is {}", objects, limits::objects));
  }

  Assets assets(folder, companions, progress);
  const auto read = [&](ReadMode how) {
    return Reading(how, assets).read(text, objects, progress);
  };
  LoadResult result = read(mode);
  if (result.scene) return result;
  const auto suggest = [&](ReadMode other, std::string_view advice) {
    if (other <= mode) return false;
    // A reading that skips every object is no help.
    const std::optional<Scene> scene = read(other).scene;
    if (!scene || (scene->objects.empty() && objects > 0)) return false;
    std::string& hint = result.diagnostics.front().hint;
    hint += fmt::format("{}{}", hint.empty() ? "" : "\n", advice);
    return true;
  };
  if (!suggest(ReadMode::standard, "this file loads without --strict")) {
    suggest(ReadMode::lenient, "try --lenient, which loads this file with warnings");
  }
  return result;
}

}  // namespace raylane
