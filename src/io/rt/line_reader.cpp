#include "io/rt/line_reader.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/vec.hpp"
#include "io/limits.hpp"
#include "io/rt/hints.hpp"

namespace raylane {

using namespace departure;

namespace {

constexpr std::string_view one_number = "a number";

bool too_long(std::string_view text) {
  constexpr std::size_t most = limits::line_length;
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  return text.size() > most &&
         (text.size() > 4 * most || std::ranges::count_if(text, starts_character) > int(most));
}

/// Normalises, but leaves alone what is normalised already, so that saving changes nothing.
Vec3 unit_direction(const Vec3& d) {
  return std::abs(dot(d, d) - 1) < 1e-15 && largest_component(d) <= 1 ? d : unit(d);
}

}  // namespace

LineReader::LineReader(std::string_view line, ReadMode mode)
    : mode_(mode),
      content_(content_of(line)),
      fields_(content_.substr(0, 4 * limits::line_length)),
      keyword_(fields_.next()) {
  if (too_long(content_)) {
    note(long_line, {}, fmt::format("a line holds at most {} characters", limits::line_length));
  }
  if (!spelling.accepted(mode)) check_layout(line);
}

void LineReader::check_layout(std::string_view line) {
  if (line.starts_with(byte_order_mark)) {
    note(spelling, {}, "the core format has no byte-order mark");
  }
  if (line.ends_with('\r')) {
    note(spelling, content_.substr(content_.size()),
         "the core format ends lines with LF alone, not with CR or CRLF");
  }
  if (const auto wide = std::ranges::find_if(content_, [](char c) { return (c & 0x80) != 0; });
      wide != content_.end()) {
    note(spelling, {&*wide, 1}, "the core format is ASCII");
  }
  if (!keyword_.empty() && is_blank(content_[0])) {
    note(spelling, content_.substr(0, 1), "the core format has no indentation");
  }
  Fields fields = fields_;
  while (!failed_ && !fields.next().empty()) continue;
  if (const auto comment = trimmed(fields.rest()); !comment.empty() && content_[0] != '#') {
    note(spelling, comment, "in the core format, a comment is a line that starts with #");
  }
}

void LineReader::note(const Departure& kind, std::string_view at, std::string_view detail,
                      Hint hint) {
  if (failed_) return;
  failed_ = !kind.accepted(mode_) || kind.skips_line;
  if (failed_) findings_.clear();
  const bool again = std::ranges::find(findings_, &kind, &Finding::kind) != findings_.end();
  if (failed_ || !(kind.warning.empty() || again)) {
    findings_.push_back({&kind, at, std::string(detail), hint});
  }
}

std::string_view LineReader::peek(int skipped) const {
  Fields fields = fields_;
  while (skipped-- > 0) fields.next();
  return fields.next();
}

void LineReader::finish() {
  if (const auto field = next(); !field.empty()) {
    note(extra_fields, field, "expected the end of the line");
  }
}

std::array<LineReader::Part, 3> LineReader::numbers(std::string_view field, std::string_view name,
                                                    std::string_view layout,
                                                    const Departure& if_unreadable) {
  std::array<Part, 3> parts{};
  if (failed_) return parts;
  const auto refuse = [&](std::string_view at, Hint hint) {
    note(if_unreadable, at, fmt::format("expected {} for the {}", layout, name), hint);
    return std::array<Part, 3>{};
  };
  const auto commas = std::ranges::count(field, ','), wanted = std::ranges::count(layout, ',');
  // Decimal commas at most double the parts. More than that is some other field, out of place.
  if (commas > 2 * wanted + 1 && !std::ranges::any_of(field, is_blank)) return refuse(field, {});
  if (commas != wanted) return refuse(field, commas > wanted ? hint_for_commas : hint_for_number);

  std::string_view rest = field;
  for (int i = 0; i <= commas; ++i) {
    const std::string_view text = take_part(rest);
    parts[i] = {number_of(text), text};
    if (parts[i].form == Number::Form::too_large) {
      note(unusable_value, text, "a number must be 0, or from 5e-324 to 1.8e308 in magnitude");
    }
    if (!parts[i].valid()) return refuse(text, hint_for_number);
    if (parts[i].form == Number::Form::loose) {
      note(spelling, text, "the core format writes numbers as 5, -5 or 0.5");
    }
  }
  if (!spelling.accepted(mode_) && std::ranges::any_of(field, is_blank)) {
    note(spelling, field, "the core format has no spaces around commas");
  }
  return parts;
}

double LineReader::clamp(const Part& part, std::string_view name, int low, int high) {
  if (part.valid() && (part.value < low || part.value > high)) {
    note(clamped, part.text, fmt::format("the {} must be from {} to {}", name, low, high));
  }
  return std::clamp<double>(part.value, low, high);
}

void LineReader::expect_integer(const Part& part) {
  if (part.form == Number::Form::decimal) {
    note(spelling, part.text, "the core format has an integer here");
  }
}

Vec3 LineReader::position(std::string_view field, std::string_view name,
                          const Departure& if_unreadable) {
  const auto [x, y, z] = numbers(field, name, "x,y,z", if_unreadable);
  return {x.value, y.value, z.value};
}

Vec3 LineReader::direction(std::string_view field, std::string_view name, const Departure& if_zero,
                           const Departure& if_unreadable) {
  const Vec3 value = position(field, name, if_unreadable);
  if (value == Vec3{}) {
    note(if_zero, field, fmt::format("the {} cannot be 0,0,0", name));
    return value;
  }
  if (largest_component(value) > 1) {
    note(long_direction, field, fmt::format("each component of the {} must be from -1 to 1", name));
  }
  return unit_direction(value);
}

double LineReader::size(std::string_view field, std::string_view name) {
  const double value = numbers(field, name, one_number, unreadable)[0].value;
  if (value <= 0) note(degenerate, field, fmt::format("the {} must be above 0", name));
  return value;
}

double LineReader::share(std::string_view field, std::string_view name) {
  return clamp(numbers(field, name, one_number, unreadable)[0], name, 0, 1);
}

double LineReader::within(std::string_view field, std::string_view name, int low, int high) {
  const Part part = numbers(field, name, one_number, extra_fields)[0];
  return part.valid() ? clamp(part, name, low, high) : 0;
}

std::optional<double> LineReader::number(std::string_view field, std::string_view name) {
  const Part part = numbers(field, name, one_number, extra_fields)[0];
  return part.valid() ? std::optional(part.value) : std::nullopt;
}

std::optional<std::array<double, 2>> LineReader::pair(std::string_view field, std::string_view name,
                                                      std::string_view layout) {
  const std::array<Part, 3> parts = numbers(field, name, layout, extra_fields);
  if (!parts[0].valid()) return std::nullopt;
  return std::array{parts[0].value, parts[1].value};
}

double LineReader::fov(std::string_view field) {
  const Part part = numbers(field, "field of view", one_number, unreadable)[0];
  expect_integer(part);
  return clamp(part, "field of view", 1, 179);
}

int LineReader::pixels(std::string_view field, std::string_view name) {
  const double value = numbers(field, name, one_number, unreadable)[0].value;
  if (value != std::round(value)) note(unreadable, field, "expected a whole number of pixels");
  if (value < 1 || value > limits::image_side) {
    note(unusable_value, field,
         fmt::format("the {} must be from 1 to {}", name, limits::image_side));
  }
  return failed_ ? 0 : int(value);
}

std::optional<Colour> LineReader::colour(std::string_view field, const Departure& if_unreadable) {
  const auto channel = [&](const Part& part) {
    const double value = clamp(part, "colour's components", 0, 255);
    if (value != std::round(value)) note(fraction, part.text, "colours are integers from 0 to 255");
    expect_integer(part);
    return static_cast<std::uint8_t>(std::round(value));
  };
  const auto [r, g, b] = numbers(field, "colour", "R,G,B", if_unreadable);
  if (!r.valid()) return std::nullopt;
  return Colour{channel(r), channel(g), channel(b)};
}

}  // namespace raylane
