#include "app/viewer/document.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "app/viewer/rebase.hpp"
#include "io/atomic_file.hpp"

namespace raylane::viewer {

Document::Document(Source source, Reading reading)
    : source_(std::move(source)), seen_(reading.stamp) {
  start_from(std::move(reading));
}

void Document::start_from(Reading reading) {
  reading_ = std::move(reading);
  saved_ = std::make_shared<const Draft>(Draft{reading_.scene});
  saved_text_ = reading_.text;
  camera_ = reading_.scene->camera;
  history_ = {saved_};
  now_ = 0;
  unused_id_ = saved_->end();
  held_.reset();
  clashing_.reset();
}

bool Document::edit(ItemId id, const std::optional<Item>& item, bool merge) {
  if (same(item, draft()->find(id))) return false;
  auto next = std::make_shared<Draft>(*draft());
  next->edits.insert_or_assign(id, item);
  unused_id_ = std::max(unused_id_, id + 1);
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

std::optional<ItemId> Document::selection() const {
  return selection_ && draft()->find(*selection_) ? selection_ : std::nullopt;
}

bool Document::take_held(bool insist) {
  std::set<ItemId> ids;
  if (selection()) ids.insert(*selection_);
  for (const auto& version : history_) {
    for (const auto& [id, item] : version->edits) ids.insert(id);
  }
  for (const auto& [id, item] : saved_->edits) ids.insert(id);
  Rebase rebase(*saved_, held_->scene, {ids.begin(), ids.end()});
  for (const ItemId id : unsaved()) {
    if (!rebase.clashes(id)) continue;
    if (!insist) return false;
    rebase.insist(id);
  }

  std::vector<std::shared_ptr<const Draft>> history;
  std::size_t now = 0;
  for (std::size_t i = 0; i < history_.size(); ++i) {
    auto version = std::make_shared<const Draft>(rebase(*history_[i]));
    // A step that only changed what the editor has since replaced is no step any more.
    if (history.empty() || !differences(*history.back(), *version).empty())
      history.push_back(std::move(version));
    if (i == now_) now = history.size() - 1;
  }
  // What the editor has moved is still the selection, if nothing was added or removed.
  const bool same_ids = saved_->end() == saved_->first_added() &&
                        saved_->first_added() == Draft{held_->scene}.first_added();
  if (const auto id = selection(); !id || !rebase.clashes(*id) || !same_ids)
    selection_ = id ? rebase.new_id(*id) : std::nullopt;

  start_from(std::move(*held_));
  history_ = std::move(history);
  now_ = now;
  for (const auto& version : history_) unused_id_ = std::max(unused_id_, version->end());
  return true;
}

void Document::save(const std::optional<Camera>& camera) {
  if (source_.is_scene_file()) {
    const bool unseen = text_of(source_.file) != (held_ ? held_->text : saved_text_);
    if (unseen) held_.emplace(source_, reading_.meshes);
    const bool taken = held_ && held_->scene && take_held(!unseen);
    if (unseen && !taken) throw std::runtime_error("Not saved: the file has just changed on disk");
  }

  const Camera saved_camera = camera.value_or(camera_);
  std::string text = edited_text(reading_.text, *draft(), saved_camera, source_.load);
  const auto target = source_.is_scene_file() ? source_.file : unused_name(source_.name(), "rt");
  replace_file(target, text);

  // --strict is for people's own files: it would refuse the showcase's mirrors, and any model.
  if (!source_.is_scene_file()) {
    source_.file = target;
    source_.mode = std::max(source_.mode, ReadMode::standard);
    source_.load.camera = {};
  }
  saved_ = draft();
  saved_text_ = std::move(text);
  camera_ = saved_camera;
  held_.reset();
  loading_.reset();
  seen_.fill(-1);
}

void Document::revert() {
  reverting_ = !source_.file.empty();
  loading_.reset();
  seen_.fill(-1);
}

Document::News Document::poll() {
  if (source_.file.empty()) return News::none;
  News news = News::none;
  const Stamp stamp = stamp_of(source_.file);
  if (!loading_ && stamp != seen_) {
    seen_ = stamp;
    if (reverting_ || !source_.is_scene_file() || text_of(source_.file) != saved_text_) {
      loading_.emplace(source_, reverting_ ? Meshes{} : reading_.meshes);
    } else if (held_) {  // It is back to what is shown.
      held_.reset();
      news = News::reloaded;
    }
  } else if (loading_ && loading_->ready()) {
    Reading reading = std::exchange(loading_, std::nullopt)->take();
    if (reading.stamp != stamp) {  // It has changed again meanwhile.
      seen_.fill(-1);
      return News::none;
    }
    if (std::exchange(reverting_, false) && reading.scene) {
      start_from(std::move(reading));
      return News::reloaded;
    }
    held_ = std::move(reading);
    clashing_.reset();
    news = News::held;
  }

  if (held_ && held_->scene && clashing_ != draft()) {
    if (take_held(false)) return News::reloaded;
    clashing_ = draft();
  }
  return news;
}

std::filesystem::path unused_name(const std::filesystem::path& like, std::string_view extension) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = fmt::format("{}-{}.{}", like.stem().string(), number, extension);
    if (!std::filesystem::exists(name)) return name;
  }
}

}  // namespace raylane::viewer
