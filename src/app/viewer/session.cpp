#include "app/viewer/session.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/png.hpp"
#include "io/report.hpp"
#include "io/writer.hpp"
#include "render/query.hpp"

namespace raylane::viewer {

using namespace std::chrono_literals;

Session::Session(Document document, RenderOptions options, std::ostream& terminal)
    : document(std::move(document)), options(std::move(options)), terminal_(terminal) {
  this->options.camera = this->document.camera();
}

std::string Session::title() const {
  return fmt::format("{}{} - raylane", document.unsaved().empty() ? "" : "*",
                     printable(document.name()));
}

Projection Session::projection() const {
  return {frame.request.options.camera.value_or(*options.camera), options.size, options.mirror};
}

double Session::step() const {
  const double wanted = extent().radius / 25, decade = std::pow(10, std::floor(std::log10(wanted)));
  return decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
}

bool Session::tick(Clock::time_point now) {
  if (now < next_poll_) return false;
  next_poll_ = now + 50ms;

  const std::size_t items = document.draft()->size();
  const Document::News news = document.poll();
  if (news == Document::News::reloaded) {
    select(document.draft()->size() == items ? selection : std::nullopt);
    print(document.reading().diagnostics);
    announce("Reloaded " + document.name());
  } else if (news == Document::News::held) {
    print(document.held()->diagnostics);
    if (document.held()->scene) announce("Not reloaded: there are unsaved edits");
  }

  const bool expired = !notice.empty() && now >= notice_ends_;
  if (expired) notice.clear();
  return expired || news != Document::News::none;
}

void Session::note_frame() {
  times.add(frame, Clock::now());
  if (!frame.world || warned_of_.lock() == frame.request.draft->base) return;
  warned_of_ = frame.request.draft->base;
  print(frame.world->picture().warnings);
}

void Session::say(std::string text) {
  notice = std::move(text);
  notice_ends_ = Clock::now() + 4s;
}

void Session::announce(const std::string& text) {
  say(text);
  terminal_ << printable(text) << std::endl;
}

void Session::print(const std::vector<Diagnostic>& diagnostics) const {
  for (const Diagnostic& diagnostic : diagnostics) {
    terminal_ << report(diagnostic, document.file().string()) << std::flush;
  }
}

std::optional<Session::Picked> Session::pick(raster::Point pixel) const {
  const Draft& draft = *document.draft();
  // Just after a reload, the frame's objects are not yet the document's.
  if (!frame.world || frame.request.draft->base != draft.base) return std::nullopt;

  const Projection view = projection();
  for (ItemId id = draft.first_light(); shows_overlay && shows_lights && id < draft.size(); ++id) {
    const Vec3 position = pivot(draft.item(id));
    const auto marker = view.point(position);
    if (marker && std::hypot(marker->x - pixel.x, marker->y - pixel.y) <= 12 * scale) {
      return Picked{id, position};
    }
  }
  const Vec3 direction = unit(view.direction(pixel));
  const auto hit = raylane::pick(*frame.world, view.eye(), direction);
  if (!hit) return std::nullopt;
  return Picked{hit->object, view.eye() + direction * hit->distance};
}

void Session::select(std::optional<ItemId> id) {
  selection = id;
  selected_line = id ? document.line_of(*id) : "";
  last_edit_.reset();
}

void Session::select_next(bool backwards) {
  const std::size_t count = document.draft()->size();
  if (count == 0) return;
  select(backwards ? (selection.value_or(0) + count - 1) % count
                   : (selection.value_or(count - 1) + 1) % count);
}

void Session::edit(const std::function<Item(const Item&)>& change, bool merge) {
  if (!selection) return say("Select something first: click it, or press Tab");
  if (!merge) last_edit_.reset();
  const Item item = change(document.draft()->item(*selection));
  if (document.edit(*selection, item, last_edit_ == document.draft())) {
    select(selection);
    last_edit_ = document.draft();
  } else if (!merge) {
    say("That does not change the selection");
  }
}

void Session::undo(bool redo) {
  const auto before = document.draft();
  if (!(redo ? document.redo() : document.undo())) {
    return say(redo ? "Nothing to redo" : "Nothing to undo");
  }
  // Selecting what changed shows the user what was undone.
  for (const auto& [id, item] : (redo ? document.draft() : before)->edits) {
    if (!same(before->item(id), document.draft()->item(id))) select(id);
  }
}

bool Session::save(bool with_camera) {
  if (!with_camera && document.unsaved().empty() && !document.file().empty()) {
    say("Nothing to save. Ctrl+Shift+S saves the camera too");
    return true;
  }
  if (with_camera && to_line(camera()) != to_line(document.camera())) {
    camera() = tidied(camera(), extent().radius);
  }
  try {
    document.save(with_camera ? options.camera : std::nullopt);
    announce("Saved " + document.file().string());
    return true;
  } catch (const std::runtime_error& error) {
    announce(error.what());
    return false;
  }
}

void Session::save_picture() {
  if (!frame.result || frame.pixels.empty()) return say("There is no picture yet");
  try {
    const auto file = unused_name(std::filesystem::path(document.name()).stem().string(), "png");
    write_png(file, frame.pixels, frame.size);
    announce(fmt::format("Saved {} ({}x{}, {} of {} samples)", file.string(), frame.size.width,
                         frame.size.height, frame.pass.samples, options.samples));
  } catch (const std::runtime_error& error) {
    announce(error.what());
  }
}

void Session::ask_to_quit() {
  if (document.unsaved().empty()) return quit();
  state = State::asking_to_quit;
  terminal_ << "There are unsaved edits: the window asks what to do with them" << std::endl;
}

void Session::quit() {
  for (const ItemId id : document.unsaved()) {
    terminal_ << "Not saved: line " << printable(document.line_of(id)) << std::endl;
  }
  state = State::done;
}

}  // namespace raylane::viewer
