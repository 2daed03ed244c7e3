/// A scene file in a folder of its own, and a viewer without a window.
#pragma once

#include <fstream>
#include <sstream>
#include <thread>

#include <unistd.h>

#include "app/viewer/controls.hpp"
#include "io/input_file.hpp"
#include "support/catch.hpp"

namespace raylane::viewer {

/// The camera looks along +Z, so +X is on the left. The scene's step is 0.2.
inline const std::string small_scene =
    "# A comment\n"
    "A 0.2 255,255,255\n"
    "C 0,0,-15 0,0,1 70\n"
    "L 0,5,0 0.70 255,255,255\n"
    "\n"
    "  sp   0,0.0,0   6   255,0,0  # the ball\n"
    "cy 6,0,0 0,1,0 2 4 0,255,0\n"
    "pl 0,-3,0 0,1,0 200,200,200\n";

/// An OBJ of a square from −1 to 1 in x and y, as 2 × `cells`² triangles.
inline std::string square_of(int cells) {
  std::ostringstream text;
  for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
    const int row = i / (cells + 1), column = i % (cells + 1);
    text << "v " << 2.0 * column / cells - 1 << ' ' << 2.0 * row / cells - 1 << " 0\n";
    if (row > 0 && column > 0)
      text << "f " << i - cells - 1 << ' ' << i - cells << ' ' << i + 1 << ' ' << i << '\n';
  }
  return text.str();
}

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

/// The limit only ends a test that has failed.
template <class Condition>
void wait_for(Condition condition) {
  const auto limit = Clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (Clock::now() > limit) FAIL("Timed out");
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

struct SceneFile {
  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("raylane-viewer-" + std::to_string(getpid()));
  std::filesystem::path file = folder / "scene.rt";

  std::filesystem::path was_in = std::filesystem::current_path();

  explicit SceneFile(const std::string& text) {
    std::filesystem::create_directory(folder);
    std::filesystem::current_path(folder);
    write(text);
  }
  SceneFile(const SceneFile&) = delete;
  ~SceneFile() {
    std::filesystem::current_path(was_in);
    std::filesystem::remove_all(folder);
  }

  /// By renaming, as editors do.
  void write(const std::string& text) const {
    std::ofstream(folder / "new") << text;
    std::filesystem::rename(folder / "new", file);
  }
  [[nodiscard]] std::string text() const { return read_file(file); }
};

struct Viewer : SceneFile {
  std::ostringstream terminal;
  Session session;
  Controls controls{session};

  explicit Viewer(const std::string& text = small_scene, const LoadOptions& load = {})
      : SceneFile(text),
        session({{.file = file, .load = load}, Reading({.file = file, .load = load})},
                {.size = {160, 100}, .threads = 1}, terminal) {}

  void tap(const Key& key) {
    controls.press(key);
    controls.release(key);
  }
  void drag(Button button, raster::Point from, raster::Point to, bool ctrl = false) {
    controls.button_down(button, from, ctrl);
    controls.pointer_moved({(from.x + to.x) / 2, (from.y + to.y) / 2});
    controls.pointer_moved(to);
    controls.button_up();
  }
  void click(raster::Point pixel) { drag(Button::left, pixel, pixel); }

  /// Traces the view until it is finished.
  void trace() {
    Tracer tracer([] {});
    tracer.request(session.request());
    wait_for([&] { return tracer.take(session.frame) && session.frame.finished; });
  }
  /// Drops a file on the window, and waits until it is read.
  void drop(const std::filesystem::path& dropped, bool shift = false) {
    session.drop(dropped, shift);
    if (session.opening) session.finish_opening();
  }
  /// Follows the file until the terminal says `words`.
  void hear(std::string_view words) {
    wait_for([&] {
      session.tick(Clock::now());
      return terminal.str().find(words) != std::string::npos;
    });
    terminal.str("");
  }
};

inline const Key save_key{.name = "S", .ctrl = true}, undo_key{.name = "Z", .ctrl = true};

}  // namespace raylane::viewer
