#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace raylane {
namespace {

bool starts_comment(std::string_view text, std::size_t at) {
  return text[at] == '#' || (text[at] == '/' && text.substr(at).starts_with("//"));
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  while (at < text.size() && is_blank(text[at])) ++at;
  return at;
}

/// The quote that closes the one at `at`; npos if none does.
std::size_t closing_quote(std::string_view text, std::size_t at) {
  while ((at = text.find('"', at + 1)) != text.npos && text.substr(at).starts_with("\"\"")) ++at;
  return at;
}

/// Where the word ends that goes on at `at`.
std::size_t end_of_word(std::string_view text, std::size_t at) {
  for (; at < text.size() && !is_blank(text[at]); ++at) {
    if (text[at] == '"' && (at == 0 || text[at - 1] == ':')) {
      if (const std::size_t end = closing_quote(text, at); end != text.npos) at = end;
    }
    if (!starts_comment(text, at)) continue;
    if (text.substr(0, at).find(',') != text.npos) break;
    // In maps//no#1.xpm the marks are part of the name: go on from its extension.
    const std::size_t mark = at;
    const auto after_name = [&] {
      const std::string_view word = text.substr(0, at + 1);
      return std::ranges::any_of(
          std::array{".xpm", ".obj", ".gltf", ".glb", ".ply", ".stl"},
          [&](const char* extension) { return has_extension(word, extension); });
    };
    while (!after_name()) {
      if (++at == text.size() || is_blank(text[at])) return mark;
    }
  }
  return at;
}

/// Takes the text up to and with the first `mark` off `text`, or else all of it.
std::string_view take_through(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, std::min(text.find(mark), text.size()) + 1);
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         same_letters(path.substr(path.size() - extension.size()), extension);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(skip_blanks(text, 0));
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char mark) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + 1)
    parts.push_back(text.substr(at, text.find(mark, at) - at));
  return parts;
}

bool is_utf16(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
         (text.size() >= 2 && (text[0] == 0) != (text[1] == 0));
}

void refuse_utf16(std::string_view text) {
  if (is_utf16(text)) throw std::runtime_error("it is UTF-16 or UTF-32: save it as UTF-8");
}

std::string_view Words::next() {
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(skip_blanks(rest_, word.size()));
  return word;
}

std::string unquoted(std::string_view field) {
  if (!field.starts_with('"') || closing_quote(field, 0) != field.size() - 1)
    return std::string(field);
  std::string name;
  for (std::size_t i = 1; i + 1 < field.size(); i += field[i] == '"' ? 2 : 1) name += field[i];
  return name;
}

std::optional<std::string_view> Lines::next() {
  if (to_line_feed_.empty()) to_line_feed_ = take_through(rest_, '\n');
  if (to_line_feed_.empty()) return std::nullopt;
  std::string_view line = take_through(to_line_feed_, '\r');
  // CRLF is one ending, and so is CRCRLF, which comes of converting a file twice.
  if (to_line_feed_ == "\n" || to_line_feed_ == "\r\n") to_line_feed_ = {};
  if (line.ends_with('\n')) line.remove_suffix(1);
  ++number_;
  return line;
}

std::string_view content_of(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string_view Fields::next() {
  const std::string_view text = rest_.substr(skip_blanks(rest_, 0));
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size() && !starts_comment(text, at);) {
    if (at > 0 && text[end - 1] != ',' && text[at] != ',') break;
    end = end_of_word(text, at);
    at = skip_blanks(text, end);
  }
  if (end == 0) return rest_.substr(0, 0);
  rest_ = text.substr(end);
  return text.substr(0, end);
}

std::string_view take_part(std::string_view& field) {
  const std::size_t length = std::ranges::find(field, ',') - field.begin();
  const std::string_view part = trimmed(field.substr(0, length));
  field.remove_prefix(std::min(length + 1, field.size()));
  return part;
}

Number number_of(std::string_view text) {
  using enum Number::Form;
  // from_chars refuses a plus sign, and accepts nan and inf.
  const bool plus = text.starts_with('+');
  const std::string_view digits = text.substr(plus || text.starts_with('-'));
  if (digits.empty() || !(is_digit(digits[0]) || digits[0] == '.')) return {};
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + plus, end, value);
  if (stop != end) return {};
  if (error != std::errc{}) return {too_large};

  const auto others = std::ranges::count_if(digits, [](char c) { return !is_digit(c); });
  if (!plus && others == 0) return {integer, value};
  const bool plain = !plus && others == 1 && digits.substr(1).find('.') < digits.size() - 2;
  return {plain ? decimal : loose, value};
}

bool is_not_finite(std::string_view text) {
  if (number_of(text).form == Number::Form::too_large) return true;
  const std::string_view start = text.substr(text.starts_with('-') || text.starts_with('+'), 3);
  return same_letters(start, "nan") || same_letters(start, "inf") || start == "1.#";
}

}  // namespace raylane
