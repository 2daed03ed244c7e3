#include "study/html.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/png.hpp"
#include "study/built_in.hpp"

namespace raylane::study {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) bits |= std::uint8_t(group[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

/// Averages squares of pixels until the picture is no larger than the page shows it.
Picture thumbnail(std::span<const Pixel> pixels, Size size) {
  const int side = (std::max(size.width, size.height) + 959) / 960;
  Picture small{{(size.width + side - 1) / side, (size.height + side - 1) / side}, {}};
  for (int top = 0; top < size.height; top += side) {
    for (int left = 0; left < size.width; left += side) {
      int r = 0, g = 0, b = 0, n = 0;
      for (int y = top; y < std::min(top + side, size.height); ++y) {
        for (int x = left; x < std::min(left + side, size.width); ++x, ++n) {
          const Pixel pixel = pixels[std::size_t(y) * size.width + x];
          r += pixel.r, g += pixel.g, b += pixel.b;
        }
      }
      small.pixels.push_back({std::uint8_t(r / n), std::uint8_t(g / n), std::uint8_t(b / n), 255});
    }
  }
  return small;
}

/// A member of a JSON object.
std::string image(std::string_view key, std::span<const Pixel> pixels, Size size) {
  const Picture small = thumbnail(pixels, size);
  return fmt::format(R"("{}": "data:image/png;base64,{}")", key,
                     base64(encode_png(small.pixels, small.size)));
}

}  // namespace

std::string to_html(const Figures& figures, std::string_view json) {
  std::array<Pixel, 256> scale;
  for (int i = 0; i < 256; ++i) scale[i] = heat_colour(i / 255.0);
  std::string images = image("scale", scale, {256, 1}) + ",\n" +
                       image("picture", figures.picture.pixels, figures.picture.size);
  for (const Map& m : figures.maps) images += ",\n" + image(m.heat.key, m.map.pixels, m.size);

  // Only a '<' could end the script element that holds the data.
  std::string inert;
  for (const char c : json) inert += c == '<' ? "\\u003c" : std::string(1, c);
  const std::string data = fmt::format(R"({{"study": {}, "images": {{{}}}}})", inert, images);

  return fmt::format(
      fmt::runtime(built_in::page_html), fmt::arg("data", data),
      fmt::arg("style", built_in::page_css), fmt::arg("chart_js", built_in::chart_js),
      fmt::arg("helpers", built_in::page_js), fmt::arg("script", built_in::report_js));
}

}  // namespace raylane::study
