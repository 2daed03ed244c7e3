#include "app/viewer/window.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stdexcept>

#include "app/viewer/x11.hpp"

namespace raylane::viewer {
namespace {

template <class T>
T* checked(T* made) {
  if (made != nullptr) return made;
  throw std::runtime_error(std::string("Cannot open the window: ") + SDL_GetError());
}

/// SDL_PushEvent uses the video driver, so the two must not meet while that shuts down.
std::mutex waking;

std::string_view driver() { return SDL_GetCurrentVideoDriver(); }

/// What the key that was just pressed types, if that is one ASCII sign other than a letter. On many
/// keyboards a sign needs Shift or AltGr, and only the text that follows the press tells of it.
std::optional<char> sign_typed() {
  SDL_Event next;
  if (SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) != 1 ||
      next.type != SDL_TEXTINPUT) {
    return std::nullopt;
  }
  const char sign = next.text.text[0];
  if (sign <= ' ' || sign > '~' || next.text.text[1] != 0 || SDL_isalpha(sign)) return std::nullopt;
  return sign;
}

Key key_of(const SDL_KeyboardEvent& event) {
  const auto has = [&](int modifiers) { return (event.keysym.mod & modifiers) != 0; };
  Key key{SDL_GetKeyName(event.keysym.sym), has(KMOD_SHIFT), has(KMOD_CTRL | KMOD_GUI),
          has(KMOD_ALT), event.repeat != 0};
  // A letter of another alphabet stands for the key in its place on a US keyboard.
  if (event.keysym.sym > 127 && (event.keysym.sym & SDLK_SCANCODE_MASK) == 0)
    key.name = SDL_GetScancodeName(event.keysym.scancode);
  if (const auto sign = event.state == SDL_PRESSED ? sign_typed() : std::nullopt) {
    key.name = *sign;
    key.alt = has(KMOD_LALT);  // The right one may be AltGr, which only chose the sign.
  }
  return key;
}

/// Left to itself, SDL would also take the console or the desktop of a machine that the user has
/// reached over SSH. $SDL_VIDEODRIVER still has the last word.
std::string session_drivers() {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != 0;
  };
  return std::string(is_set("DISPLAY") ? "x11," : "") +
         (is_set("WAYLAND_DISPLAY") ? "wayland," : "") + "offscreen";
}

}  // namespace

Display::Display() {
  x11_forgive_late_wake_ups();
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_VIDEODRIVER, session_drivers().c_str());
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 && SDL_VideoInit("offscreen") != 0)
    checked<int>(nullptr);
  // SDL would send the pixels through OpenGL, which without a GPU costs more than tracing them.
  // X11 takes them as they are, in shared memory.
  if (driver() == "x11" || !visible()) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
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

void Window::resize(Size size) { SDL_SetWindowSize(window_.get(), size.width, size.height); }

void Window::end_process(int status) {
  const std::scoped_lock until_exit(waking);
  SDL_VideoQuit();
  std::fflush(nullptr);
  std::_Exit(status);
}

void Window::wake() {
  const std::scoped_lock lock(waking);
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
      session.state == Session::State::asking && !session.next_source ? session.leave()
                                                                      : session.ask_to_quit();
      return true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) controls.release_all();
      if (event.window.event == SDL_WINDOWEVENT_LEAVE) session.pointer.reset();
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
      return session.heat != nullptr;
    case SDL_DROPFILE: {
      // While another program drags, neither the mouse's events nor the keyboard's come here.
      SDL_Point at, corner;
      SDL_GetGlobalMouseState(&at.x, &at.y);
      SDL_GetWindowPosition(window_.get(), &corner.x, &corner.y);
      if (driver() == "x11") session.pointer = pixel(at.x - corner.x, at.y - corner.y);
      const std::unique_ptr<char, decltype(&SDL_free)> file(event.drop.file, SDL_free);
      session.drop(file.get(), driver() == "x11" ? x11_shift_is_down(window_.get())
                                                 : (SDL_GetModState() & KMOD_SHIFT) != 0);
      return true;
    }
    case SDL_MOUSEWHEEL:
      controls.wheel(event.wheel.preciseY);
      return false;
    default:
      return false;
  }
}

}  // namespace raylane::viewer
