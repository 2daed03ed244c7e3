#include "app/viewer/window.hpp"

#include <algorithm>
#include <stdexcept>

namespace raylane::viewer {
namespace {

template <class T>
T* checked(T* made) {
  if (made != nullptr) return made;
  throw std::runtime_error(std::string("Cannot open the window: ") + SDL_GetError());
}

std::string_view driver() { return SDL_GetCurrentVideoDriver(); }

Key key_of(const SDL_KeyboardEvent& event) {
  const auto has = [&](int modifiers) { return (event.keysym.mod & modifiers) != 0; };
  return {SDL_GetKeyName(event.keysym.sym), has(KMOD_SHIFT), has(KMOD_CTRL | KMOD_GUI),
          has(KMOD_ALT), event.repeat != 0};
}

}  // namespace

Display::Display() {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 && SDL_VideoInit("offscreen") != 0)
    checked<int>(nullptr);
  // SDL would send the pixels through OpenGL, which without a GPU costs more than tracing them.
  // X11 takes them as they are, in shared memory.
  if (driver() == "x11" || !visible()) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_StopTextInput();
}

Display::~Display() { SDL_Quit(); }

bool Display::visible() const { return driver() != "offscreen" && driver() != "dummy"; }

Size Display::fitted(Size size) const {
  SDL_Rect screen{};
  if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return size;
  const double share = std::min(double(screen.w) / size.width, double(screen.h) / size.height);
  if (share >= 1) return size;
  const auto shrunk = [&](int side) { return std::max(1, int(side * share * 0.95)); };
  return {shrunk(size.width), shrunk(size.height)};
}

Window::Window(const Display& /*initialised*/, const std::string& title, Size size)
    : window_(checked(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED,
                                       SDL_WINDOWPOS_CENTERED, size.width, size.height,
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI)),
              SDL_DestroyWindow) {
  measure();
}

/// Some systems count a window in points and give it more pixels. X11 counts pixels, and only the
/// screen's dots per inch tell how small they are.
void Window::measure() {
  int width = 0;
  SDL_GetWindowSize(window_.get(), &width, nullptr);
  scale_ = density_ = double(canvas().size().width) / width;
  float dpi = 0;
  if (driver() == "x11" &&
      SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window_.get()), nullptr, &dpi, nullptr) == 0) {
    scale_ = std::clamp(std::round(dpi / 48) / 2.0, 1.0, 3.0);
  }
}

Canvas Window::canvas() {
  SDL_Surface* surface = checked(SDL_GetWindowSurface(window_.get()));
  const Uint32 format = surface->format->format;
  if (format != SDL_PIXELFORMAT_RGB888 && format != SDL_PIXELFORMAT_ARGB8888) {
    if (!stand_in_ || stand_in_->w != surface->w || stand_in_->h != surface->h) {
      stand_in_.reset(checked(
          SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_RGB888)));
    }
    surface = stand_in_.get();
  }
  return {static_cast<std::uint32_t*>(surface->pixels),
          {surface->w, surface->h},
          surface->pitch / sizeof(std::uint32_t)};
}

void Window::present(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
  if (stand_in_)
    SDL_BlitSurface(stand_in_.get(), nullptr, SDL_GetWindowSurface(window_.get()), nullptr);
  SDL_UpdateWindowSurface(window_.get());
}

void Window::hide() { SDL_HideWindow(window_.get()); }

void Window::wake() {
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

bool Window::handle_events(Session& session, Controls& controls, int milliseconds) {
  bool draw = false;
  SDL_Event event;
  for (int any = SDL_WaitEventTimeout(&event, milliseconds); any != 0;
       any = SDL_PollEvent(&event)) {
    draw |= handle(event, session, controls);
  }
  return draw;
}

bool Window::handle(const SDL_Event& event, Session& session, Controls& controls) {
  const auto pixel = [&](int x, int y) { return Point{int(x * density_), int(y * density_)}; };
  switch (event.type) {
    case SDL_QUIT:  // The close button, Ctrl+C or SIGTERM. The second time it insists.
      session.state == Session::State::running ? session.ask_to_quit() : session.quit();
      return true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) controls.release_all();
      measure();
      return true;
    case SDL_KEYDOWN:
      controls.press(key_of(event.key));
      return true;
    case SDL_KEYUP:
      controls.release(key_of(event.key));
      return false;
    case SDL_MOUSEBUTTONDOWN:
      if (event.button.button > SDL_BUTTON_RIGHT) return false;
      controls.button_down(Button(event.button.button - SDL_BUTTON_LEFT),
                           pixel(event.button.x, event.button.y),
                           (SDL_GetModState() & KMOD_CTRL) != 0);
      return true;
    case SDL_MOUSEBUTTONUP:
      controls.button_up();
      return true;
    case SDL_MOUSEMOTION:
      controls.pointer_moved(pixel(event.motion.x, event.motion.y));
      return false;
    case SDL_MOUSEWHEEL:
      controls.wheel(event.wheel.preciseY);
      return false;
    default:
      return false;
  }
}

}  // namespace raylane::viewer
