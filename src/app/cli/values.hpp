/// The values of flags. CLI11's own conversions would read 010 as eight, and accept nan.
/// Each function throws a UsageError that says what was expected.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include <fmt/format.h>

#include "app/cli/status.hpp"
#include "raster/point.hpp"
#include "raylane/scene.hpp"

namespace raylane::cli {

template <class T>
T parse_number(std::string_view text, T least, T most) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{} && end == text.data() + text.size() && value >= least && value <= most) {
    return value;
  }
  throw UsageError(fmt::format("expected a {}number from {} to {}",
                               std::is_integral_v<T> ? "whole " : "", least, most));
}

/// WxH, within the limits of an image.
Size parse_size(std::string_view text);

/// X,Y
raster::Point parse_point(std::string_view text);

/// POSITION:TARGET or POSITION:TARGET:FOV, each point as x,y,z. Anything else is a name.
std::variant<std::string, Camera> parse_camera(std::string_view text);

/// The name of a back end that runs here, or "auto".
std::string parse_backend(std::string_view text);

}  // namespace raylane::cli
