/// An XPM file as heights. libXpm parses it, and leaves its colours as strings.
#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <memory>
#include <sstream>

#include <X11/xpm.h>
#include <fmt/format.h>

#include "io/assets.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"
#include "io/x11_colours.hpp"

namespace raylane {
namespace {

/// Rec. 601's weights, which sum to 1000, so a grey keeps its value.
std::uint8_t luminance(unsigned r, unsigned g, unsigned b) {
  return (299 * r + 587 * g + 114 * b + 500) / 1000;
}

/// X11 ignores case and spaces in names.
std::string key_of(std::string name) {
  std::erase_if(name, is_blank);
  std::ranges::transform(name, name.begin(), lower);
  return name;
}

const std::map<std::string, std::uint8_t>& named_colours() {
  static const auto table = [] {
    std::map<std::string, std::uint8_t> all{{"none", 0}};
    // The web's names, which X11 took in after Debian's table was made.
    all.insert({{"aqua", luminance(0, 255, 255)},
                {"crimson", luminance(220, 20, 60)},
                {"fuchsia", luminance(255, 0, 255)},
                {"indigo", luminance(75, 0, 130)},
                {"lime", luminance(0, 255, 0)},
                {"olive", luminance(128, 128, 0)},
                {"rebeccapurple", luminance(102, 51, 153)},
                {"silver", luminance(192, 192, 192)},
                {"teal", luminance(0, 128, 128)},
                {"transparent", 0}});
    for (Lines lines(x11_colours); const auto line = lines.next();) {
      std::istringstream stream{std::string(*line)};
      std::string name;
      if (unsigned r = 0, g = 0, b = 0; std::getline(stream >> r >> g >> b, name)) {
        all[key_of(name)] = luminance(r, g, b);
      }
    }
    return all;
  }();
  return table;
}

/// #RGB or rgb:R/G/B, with one to four digits for each part.
std::optional<std::uint8_t> hex_luminance(std::string_view colour) {
  std::vector<std::string_view> parts;
  if (colour.starts_with("rgb:")) parts = split(colour.substr(4), '/');
  if (const std::size_t n = colour.size() / 3; colour.starts_with('#') && colour.size() % 3 == 1)
    parts = {colour.substr(1, n), colour.substr(1 + n, n), colour.substr(1 + 2 * n)};
  if (parts.size() != 3) return std::nullopt;
  std::array<unsigned, 3> values{};
  for (int i = 0; i < 3; ++i) {
    const char *first = parts[i].data(), *last = first + parts[i].size();
    if (first == last || last - first > 4 ||
        std::from_chars(first, last, values[i], 16).ptr != last)
      return std::nullopt;
    values[i] = values[i] * 255 / ((1U << 4 * parts[i].size()) - 1);
  }
  return luminance(values[0], values[1], values[2]);
}

std::uint8_t luminance_of(const XpmColor& entry) {
  for (const char* colour :
       {entry.c_color, entry.g_color, entry.g4_color, entry.m_color, entry.symbolic}) {
    if (!colour) continue;
    const std::string key = key_of(colour);
    if (const auto hex = hex_luminance(key)) return *hex;
    if (const auto named = named_colours().find(key); named != named_colours().end())
      return named->second;
    if (colour == entry.symbolic) break;
    throw std::runtime_error(fmt::format("'{}' is neither #RRGGBB nor an X11 colour", colour));
  }
  throw std::runtime_error("one of its colours has no value");
}

/// libXpm knows the first comment in one spelling only, and with nothing before it.
void respell_start(std::string& text) {
  refuse_utf16(text);
  const std::string start(content_of(std::string_view(text).substr(0, 64)));
  std::string key = key_of(start.substr(0, start.find("*/")));
  std::erase_if(key, [](char c) { return c == '\r' || c == '\n'; });
  if (key != "/*xpm" || start.find("*/") == start.npos)
    throw std::runtime_error("it does not start with /* XPM */");
  text.replace(0, text.find("*/") + 2, "/* XPM */\n");
}

/// libXpm allocates what the header claims, so that is checked first. It is the first string
/// outside a comment, and reads "width height colours characters-a-pixel".
void check_header(std::string_view text) {
  const auto bytes = double(text.size());
  while (!text.empty() && text[0] != '"') {
    const std::size_t skipped = text.starts_with("/*") ? text.find("*/", 2) : 0;
    text.remove_prefix(skipped == text.npos ? text.size() : skipped + (skipped > 0 ? 2 : 1));
  }
  Fields fields(text.substr(!text.empty(), text.find('"', 1) - 1));
  const auto count = [&] {
    const Number number = number_of(fields.next());
    if (number.form == Number::Form::integer && number.value >= 1) return number.value;
    throw std::runtime_error("its header is not \"width height colours characters\"");
  };
  const double width = count(), height = count(), colours = count(), characters = count();
  if (width * height > limits::texture_pixels || colours > limits::texture_colours) {
    throw TooLarge(fmt::format("it has {} x {} pixels in {} colours, and the limits are {} and {}",
                               width, height, colours, limits::texture_pixels,
                               limits::texture_colours));
  }
  if ((width * height + colours) * characters > bytes) {
    throw std::runtime_error("it is shorter than its header says");
  }
}

}  // namespace

HeightMap read_xpm(const std::filesystem::path& file) {
  std::string text = read_file(file, limits::texture_bytes);
  respell_start(text);
  check_header(text);
  XpmImage image{};
  const int status = XpmCreateXpmImageFromBuffer(text.data(), &image, nullptr);
  if (status == XpmNoMemory) throw std::bad_alloc();
  if (status != XpmSuccess) {
    throw std::runtime_error(
        "it is damaged: a colour or a row is missing, or a pixel is undefined");
  }
  const std::unique_ptr<XpmImage, void (*)(XpmImage*)> owner(&image, XpmFreeXpmImage);

  std::vector<std::uint8_t> palette(image.ncolors);
  std::transform(image.colorTable, image.colorTable + image.ncolors, palette.begin(), luminance_of);
  HeightMap map{"", int(image.width), int(image.height), {}};
  map.luminance.resize(std::size_t{image.width} * image.height);
  std::transform(image.data, image.data + map.luminance.size(), map.luminance.begin(),
                 [&](unsigned index) { return palette[index]; });
  return map;
}

}  // namespace raylane
