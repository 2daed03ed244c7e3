#include "app/viewer/document.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>

#include "io/atomic_file.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"
#include "io/writer.hpp"

namespace raylane::viewer {
namespace {

/// By name rather than by an open file, since editors save by renaming a new file over the old.
Reading::Stamp stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  std::error_code ignored;
  return {std::int64_t(status.st_ino), status.st_size,
          std::filesystem::last_write_time(file, ignored).time_since_epoch().count()};
}

/// Empty if it cannot be read; load_scene says why.
std::string text_of(const std::filesystem::path& file) {
  try {
    return read_file(file);
  } catch (const std::runtime_error&) {
    return {};
  }
}

/// What `rewrite` compares. It holds only the edited elements, so its size is that of the edits.
struct Excerpt {
  Scene before, after;

  void add(const Item& original, const Item& edited) {
    for (const auto& [scene, item] : {std::pair(&before, &original), {&after, &edited}}) {
      if (const auto* light = std::get_if<Light>(item)) scene->lights.push_back(*light);
      if (const auto* object = std::get_if<Object>(item)) scene->objects.push_back(*object);
    }
  }
};

}  // namespace

Reading::Reading(const std::filesystem::path& file, ReadMode mode, std::string_view built_in_text)
    : stamp(stamp_of(file)), text(file.empty() ? std::string(built_in_text) : text_of(file)) {
  LoadResult result = file.empty() ? parse_scene(text, mode) : load_scene(file, mode);
  diagnostics = std::move(result.diagnostics);
  if (!result.scene) return;
  extent = extent_of(*result.scene);
  scene = std::make_shared<const Scene>(std::move(*result.scene));
}

Document::Document(std::filesystem::path file, ReadMode mode, Reading reading)
    : file_(std::move(file)), mode_(mode), reading_(std::move(reading)), seen_(reading_.stamp) {
  start_afresh();
}

void Document::start_afresh() {
  saved_ = std::make_shared<const Draft>(Draft{reading_.scene});
  saved_text_ = reading_.text;
  camera_ = reading_.scene->camera;
  history_ = {saved_};
  now_ = 0;
}

std::string Document::name() const {
  return file_.empty() ? "showcase" : file_.filename().string();
}

std::string Document::line_of(ItemId id) const {
  Item original = draft()->original(id);
  // The line is rewritten by itself, where it is line 1.
  const int number = std::visit([](auto& item) { return std::exchange(item.line, 1); }, original);
  Lines lines(reading_.text);
  std::string_view line;
  for (int i = 0; i < number; ++i) line = content_of(lines.next().value_or(""));
  Excerpt excerpt;
  excerpt.add(original, draft()->item(id));
  return fmt::format("{}: {}", number, rewrite(line, excerpt.before, excerpt.after));
}

std::vector<ItemId> Document::unsaved() const {
  std::set<ItemId> ids;
  for (const auto& version : {draft(), saved_}) {
    for (const auto& [id, item] : version->edits) {
      if (!same(draft()->item(id), saved_->item(id))) ids.insert(id);
    }
  }
  return {ids.begin(), ids.end()};
}

bool Document::edit(ItemId id, const Item& item, bool merge) {
  if (same(item, draft()->item(id))) return false;
  auto next = std::make_shared<Draft>(*draft());
  next->edits.insert_or_assign(id, item);
  if (!merge || now_ == 0) ++now_;
  history_.resize(now_);
  history_.push_back(std::move(next));
  return true;
}

bool Document::undo() {
  if (now_ == 0) return false;
  --now_;
  return true;
}

bool Document::redo() {
  if (now_ + 1 == history_.size()) return false;
  ++now_;
  return true;
}

void Document::save(const std::optional<Camera>& camera) {
  const std::string& known = held_ ? held_->text : saved_text_;
  if (!file_.empty() && text_of(file_) != known) {
    held_.emplace(file_, mode_);
    throw std::runtime_error("Not saved: the file has just changed on disk");
  }

  Excerpt excerpt{{.camera = reading_.scene->camera}, {.camera = camera.value_or(camera_)}};
  for (const auto& [id, item] : draft()->edits) excerpt.add(draft()->original(id), item);
  std::string text = rewrite(reading_.text, excerpt.before, excerpt.after);
  const auto target = file_.empty() ? unused_name(name(), "rt") : file_;
  replace_file(target, text);

  file_ = target;
  saved_ = draft();
  saved_text_ = std::move(text);
  camera_ = excerpt.after.camera;
  held_.reset();
}

void Document::revert() {
  reverting_ = !file_.empty();
  seen_.fill(-1);
}

Document::News Document::poll() {
  if (file_.empty()) return News::none;
  News news = News::none;
  bool reverting = false;
  const Reading::Stamp stamp = stamp_of(file_);
  if (!loading_.valid() && stamp != seen_) {
    seen_ = stamp;
    loading_ = std::async(std::launch::async,
                          [file = file_, mode = mode_] { return Reading(file, mode); });
  } else if (loading_.valid() &&
             loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    Reading reading = loading_.get();
    if (reading.stamp != stamp) {  // It has changed again meanwhile.
      seen_.fill(-1);
      return News::none;
    }
    reverting = std::exchange(reverting_, false);
    if (reading.text != saved_text_ || reverting) {
      held_ = std::move(reading);
      news = News::held;
    } else if (held_) {  // It is back to what is shown.
      held_.reset();
      news = News::reloaded;
    }
  }

  if (held_ && held_->scene && (reverting || unsaved().empty())) {
    reading_ = *std::exchange(held_, std::nullopt);
    start_afresh();
    news = News::reloaded;
  }
  return news;
}

std::filesystem::path unused_name(const std::string& stem, std::string_view extension) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = fmt::format("{}-{}.{}", stem, number, extension);
    if (!std::filesystem::exists(name)) return name;
  }
}

}  // namespace raylane::viewer
