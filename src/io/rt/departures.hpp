/// Every way in which a file can depart from the core format, and what each mode makes of it.
#pragma once

#include <optional>
#include <string_view>

#include "raylane/scene_file.hpp"

namespace raylane {

/// A kind of departure. Kinds are told apart by their address.
struct Departure {
  /// The least tolerant mode that accepts it; empty if none does.
  std::optional<ReadMode> accepted_from;
  Code code;
  std::string_view error;
  std::string_view warning{};  ///< What is said where it is accepted; empty for nothing.
  bool skips_line = false;

  [[nodiscard]] constexpr bool accepted(ReadMode mode) const {
    return accepted_from && mode >= *accepted_from;
  }
};

namespace departure {

using enum Code;
using enum ReadMode;
inline constexpr std::string_view invalid = "Invalid format", range = "Value out of range",
                                  unknown = "Unknown element type";
inline constexpr bool skip = true;

// clang-format off
inline constexpr Departure
    spelling        {standard, PARSE_ERR_FORMAT,    invalid},
    beyond_core     {standard, PARSE_ERR_UNKNOWN,   unknown},
    partial_model   {standard, PARSE_ERR_FILE,      "Cannot read mesh", "Parts of a model left out"},

    extra_fields    {lenient,  PARSE_ERR_FORMAT,    invalid, "Extra fields ignored"},
    no_texture      {lenient,  PARSE_ERR_FILE,      "Cannot read texture", "Missing or unreadable texture ignored"},
    material_name   {lenient,  PARSE_ERR_FORMAT,    invalid, "Material in the colour's place drawn grey"},
    long_direction  {lenient,  PARSE_ERR_RANGE,     range,   "Direction outside [-1, 1] normalised"},
    aimless_camera  {lenient,  PARSE_ERR_RANGE,     range,   "Camera without a direction aimed at the objects"},
    clamped         {lenient,  PARSE_ERR_RANGE,     range,   "Value out of range clamped"},
    unusable_option {lenient,  PARSE_ERR_RANGE,     range,   "Option with an unusable value ignored"},
    fraction        {lenient,  PARSE_ERR_FORMAT,    invalid, "Fractional colour rounded"},

    unknown_element {lenient,  PARSE_ERR_UNKNOWN,   unknown, "Unknown element skipped", skip},
    unreadable      {lenient,  PARSE_ERR_FORMAT,    invalid, "Unreadable line skipped", skip},
    unusable_value  {lenient,  PARSE_ERR_RANGE,     range,   "Line with an unusable value skipped", skip},
    degenerate      {lenient,  PARSE_ERR_RANGE,     range,   "Object without size or axis skipped", skip},
    duplicate       {lenient,  PARSE_ERR_DUPLICATE, "Duplicate element", "Duplicate element skipped", skip},
    no_mesh         {lenient,  PARSE_ERR_FILE,      "Cannot read mesh", "Missing or unreadable mesh skipped", skip},
    long_line       {lenient,  PARSE_ERR_OVERFLOW,  "Line too long", "Overlong line skipped", skip},

    large_texture   {{},       PARSE_ERR_OVERFLOW,  "Texture too large"},
    large_mesh      {{},       PARSE_ERR_OVERFLOW,  "Mesh too large"},
    many_lights     {{},       PARSE_ERR_OVERFLOW,  "Too many lights"},
    many_objects    {{},       PARSE_ERR_OVERFLOW,  "Too many objects"};
// clang-format on

}  // namespace departure
}  // namespace raylane
