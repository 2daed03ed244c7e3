#include "app/cli/values.hpp"

#include <array>
#include <cstdint>

#include "core/limits.hpp"
#include "raylane/renderer.hpp"

namespace raylane::cli {
namespace {

template <class T>
std::array<T, 2> parse_pair(std::string_view text, std::string_view separators, T least, T most,
                            std::string_view form) {
  try {
    const std::size_t at = text.find_first_of(separators);
    return {parse_number(text.substr(0, at), least, most),
            parse_number(at == text.npos ? "" : text.substr(at + 1), least, most)};
  } catch (const UsageError&) {
    throw UsageError(
        fmt::format("expected {}: two whole numbers from {} to {}", form, least, most));
  }
}

}  // namespace

Size parse_size(std::string_view text) {
  const auto [width, height] = parse_pair(text, "xX", 1, limits::image_side, "WxH");
  if (std::int64_t{width} * height > limits::image_pixels) {
    throw UsageError(fmt::format("expected at most {} pixels", limits::image_pixels));
  }
  return {width, height};
}

raster::Point parse_point(std::string_view text) {
  const auto [x, y] = parse_pair(text, ",", -raster::max_coordinate, raster::max_coordinate, "X,Y");
  return {x, y};
}

std::string parse_backend(std::string_view text) {
  std::string choices = "auto";
  bool known = false;
  if (text == choices) return choices;
  for (const Backend& backend : backends()) {
    if (backend.name == text && backend.available) return std::string(text);
    known |= backend.name == text;
    if (backend.available) choices += fmt::format(", {}", backend.name);
  }
  throw UsageError(fmt::format("{}expected one of {}",
                               known ? "this back end cannot run on this processor; " : "",
                               choices));
}

}  // namespace raylane::cli
