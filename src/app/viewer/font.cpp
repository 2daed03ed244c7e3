#include "app/viewer/font.hpp"

#include <stdexcept>

#include <fontconfig/fontconfig.h>

namespace raylane::viewer {
namespace {

/// Empty if the system has no font at all.
std::string monospaced_font_file() {
  const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> fonts(FcInitLoadConfigAndFonts(),
                                                                    FcConfigDestroy);
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans Mono,monospace")),
                       FcPatternDestroy);
  FcConfigSubstitute(fonts.get(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern found(FcFontMatch(fonts.get(), wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
  return reinterpret_cast<const char*>(file);
}

}  // namespace

Font::Font(int pixels) {
  TTF_Init();  // Counts its calls.
  // Finding it reads the system's whole list of fonts.
  static const std::string file = monospaced_font_file();
  font_.reset(TTF_OpenFont(file.c_str(), pixels));
  if (!font_) throw std::runtime_error("No font for the overlay: install DejaVu Sans Mono");
  TTF_GlyphMetrics(font_.get(), '0', nullptr, nullptr, nullptr, nullptr, &advance_);
}

void Font::close(TTF_Font* font) {
  TTF_CloseFont(font);
  TTF_Quit();
}

void Font::draw(Canvas& canvas, int x, int y, const std::string& text, Ink ink) const {
  // "Shaded" text has a byte for each pixel, which runs from background to foreground.
  SDL_Surface* shaded = TTF_RenderUTF8_Shaded(font_.get(), text.c_str(), {255, 255, 255, 255}, {});
  if (shaded == nullptr) return;  // The text is empty.
  canvas.stencil(static_cast<const std::uint8_t*>(shaded->pixels), shaded->pitch,
                 {x, y, shaded->w, shaded->h}, ink);
  SDL_FreeSurface(shaded);
}

}  // namespace raylane::viewer
