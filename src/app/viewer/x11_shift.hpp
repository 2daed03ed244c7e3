/// Whether Shift is down, even while another program has the keyboard. SDL cannot tell.
#pragma once

#include <SDL.h>

namespace raylane::viewer {

bool x11_shift_is_down(SDL_Window* window);

}  // namespace raylane::viewer
