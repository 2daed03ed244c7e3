/// Everything that the viewer knows, and what the user can do to it. There is no window here.
#pragma once

#include <ostream>

#include "app/viewer/document.hpp"
#include "app/viewer/frame_times.hpp"
#include "app/viewer/projection.hpp"
#include "app/viewer/tracer.hpp"

namespace raylane::viewer {

struct Session {
  /// Saves, reloads and faults are told to `terminal` as well as in the window.
  Session(Document document, RenderOptions options, std::ostream& terminal);

  Document document;
  RenderOptions options;  ///< With the camera, and the window's size.
  const study::Heat* heat = nullptr;
  bool continuous = false;
  Frame frame;  ///< The one that is shown.
  FrameTimes times;

  std::optional<ItemId> selection;
  std::string selected_line;

  bool shows_overlay = true, shows_keys = false, shows_lights = true;
  std::optional<int> bvh_depth;
  double scale = 1;  ///< Pixels in a point of the overlay.
  std::string notice;

  enum class State { running, asking_to_quit, done };
  State state = State::running;

  [[nodiscard]] Camera& camera() { return *options.camera; }
  [[nodiscard]] const Extent& extent() const { return document.reading().extent; }
  [[nodiscard]] Request request() const { return {document.draft(), options, heat, continuous}; }
  [[nodiscard]] std::string title() const;
  /// Of the frame that is shown, which may lag behind the camera.
  [[nodiscard]] Projection projection() const;
  /// How far a key moves the selection: 1, 2 or 5 times a power of ten that suits the scene.
  [[nodiscard]] double step() const;

  /// Follows the file and retires an old notice. Returns whether there is anything new to draw.
  bool tick(Clock::time_point now);
  /// Times a `frame` that has just arrived, and prints the warnings of a newly read scene.
  void note_frame();
  /// Shows a notice for a few seconds.
  void say(std::string text);
  /// Also on the terminal.
  void announce(const std::string& text);
  void print(const std::vector<Diagnostic>& diagnostics) const;

  struct Picked {
    ItemId id;
    Vec3 point;
  };
  /// A light's marker, or else the object, that is seen at a pixel.
  [[nodiscard]] std::optional<Picked> pick(raster::Point pixel) const;
  void select(std::optional<ItemId> id);
  void select_next(bool backwards);
  /// Replaces the selection with what `change` makes of it. With `merge`, it joins the last change
  /// for undo, as when a key is held.
  void edit(const std::function<Item(const Item&)>& change, bool merge);
  void undo(bool redo);

  bool save(bool with_camera);
  void save_picture();
  /// Asks first if there are unsaved edits.
  void ask_to_quit();
  /// Lists any unsaved edits on the terminal.
  void quit();

 private:
  std::ostream& terminal_;
  Clock::time_point notice_ends_, next_poll_;
  std::shared_ptr<const Draft> last_edit_;  ///< What the next edit may be merged with.
  std::weak_ptr<const Scene> warned_of_;
};

}  // namespace raylane::viewer
