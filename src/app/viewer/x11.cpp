// A file of its own, and the last in its library, since Xlib's macros take common words.
#include "app/viewer/x11.hpp"

#include <SDL_syswm.h>
#include <X11/XKBlib.h>
#include <X11/Xproto.h>

namespace raylane::viewer {

bool x11_shift_is_down(SDL_Window* window) {
  SDL_SysWMinfo system{};
  SDL_VERSION(&system.version);
  XkbStateRec state{};
  return SDL_GetWindowWMInfo(window, &system) &&
         XkbGetState(system.info.x11.display, XkbUseCoreKbd, &state) == Success &&
         (state.mods & ShiftMask) != 0;
}

void x11_forgive_late_wake_ups() {
  static const XErrorHandler usual = XSetErrorHandler([](::Display* display, XErrorEvent* error) {
    const bool late = error->error_code == BadWindow && error->request_code == X_SendEvent;
    return late ? 0 : usual(display, error);
  });
}

}  // namespace raylane::viewer
