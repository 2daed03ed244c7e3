/// The overlay's type: the system's monospaced font, hinted at the size at which it is drawn.
#pragma once

#include <memory>
#include <string>

#include <SDL_ttf.h>

#include "app/viewer/canvas.hpp"

namespace raylane::viewer {

class Font {
 public:
  /// Throws std::runtime_error if there is no font.
  explicit Font(int pixels);

  [[nodiscard]] int advance() const { return advance_; }
  [[nodiscard]] int height() const { return TTF_FontHeight(font_.get()); }

  /// One line of UTF-8, from its top left.
  void draw(Canvas& canvas, int x, int y, const std::string& text, Ink ink) const;

 private:
  static void close(TTF_Font* font);
  std::unique_ptr<TTF_Font, decltype(&close)> font_{nullptr, close};
  int advance_ = 0;
};

}  // namespace raylane::viewer
