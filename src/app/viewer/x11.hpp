/// What the window needs of X11 and SDL does not give.
#pragma once

#include <SDL.h>

namespace raylane::viewer {

/// Whether Shift is down, even while another program has the keyboard.
bool x11_shift_is_down(SDL_Window* window);

/// SDL wakes its event loop over a second connection, so a wake-up may reach the server after the
/// window has gone, and Xlib would exit with 1. Call this before SDL starts, which passes errors on
/// to the handler that it finds.
void x11_forgive_late_wake_ups();

}  // namespace raylane::viewer
