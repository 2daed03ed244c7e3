/// The SDL window: its pixels and its events.
#pragma once

#include <memory>

#include <SDL.h>

#include "app/viewer/canvas.hpp"
#include "app/viewer/controls.hpp"

namespace raylane::viewer {

/// SDL's video, for as long as this lives. Everything here throws std::runtime_error.
struct Display {
  Display();
  Display(const Display&) = delete;
  ~Display();

  /// With no display SDL picks a driver that shows nothing, and does not say so.
  [[nodiscard]] bool visible() const;
  /// Shrunk, if need be, to fit on the screen.
  [[nodiscard]] Size fitted(Size size) const;
};

class Window {
 public:
  Window(const Display& display, const std::string& title, Size size);

  /// The window's own pixels: valid until the next events are handled.
  [[nodiscard]] Canvas canvas();
  /// Pixels in a point: about 1, or 2 on a high-density screen.
  [[nodiscard]] double scale() const { return scale_; }
  void present(const std::string& title);
  void resize(Size size);
  /// Closes the window and exits without waiting for other threads: neither reading a model nor
  /// building its trees can be cancelled.
  [[noreturn]] void end_process(int status);

  /// Waits at most so long for events, and handles all that there are. Returns whether to draw.
  bool handle_events(Session& session, Controls& controls, int milliseconds);
  /// Ends that wait, from any thread.
  static void wake();

 private:
  bool handle(const SDL_Event& event, Session& session, Controls& controls);
  void measure();

  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_;
  /// Drawn on in place of the window's surface if that has another format than Canvas.
  std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)> stand_in_{nullptr, SDL_FreeSurface};
  double density_ = 1;  ///< Pixels in a unit of SDL's window coordinates.
  double scale_ = 1;
};

}  // namespace raylane::viewer
