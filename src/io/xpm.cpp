/// An XPM file as heights. libXpm parses it, and leaves its colours as strings.
#include <algorithm>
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

/// #RGB, with one to four digits for each part.
std::optional<std::uint8_t> hex_luminance(std::string_view digits) {
  const std::size_t width = digits.size() / 3;
  if (width < 1 || width > 4 || digits.size() % 3 != 0) return std::nullopt;
  unsigned parts[3]{};
  for (const char* at = digits.data(); unsigned& part : parts) {
    if (std::from_chars(at, at + width, part, 16).ptr != at + width) return std::nullopt;
    part = part * 255 / ((1U << 4 * width) - 1);
    at += width;
  }
  return luminance(parts[0], parts[1], parts[2]);
}

std::uint8_t luminance_of(const XpmColor& entry) {
  for (const char* colour : {entry.c_color, entry.g_color, entry.g4_color, entry.m_color}) {
    if (!colour) continue;
    if (const auto hex = colour[0] == '#' ? hex_luminance(colour + 1) : std::nullopt) return *hex;
    const auto named = named_colours().find(key_of(colour));
    if (named != named_colours().end()) return named->second;
    throw std::runtime_error(fmt::format("'{}' is neither #RRGGBB nor an X11 colour", colour));
  }
  throw std::runtime_error("one of its colours has no value");
}

/// libXpm allocates what the header claims, so that is checked first. It is the first string
/// outside a comment, and reads "width height colours characters-a-pixel".
void check_header(std::string_view text) {
  const auto bytes = double(text.size());
  if (text.starts_with(byte_order_mark))
    throw std::runtime_error("it starts with a byte-order mark: save it without one");
  const std::size_t mark = std::min(text.find("*/"), text.size());
  if (key_of(std::string(text.substr(0, std::min<std::size_t>(mark, 64)))) != "/*xpm") {
    throw std::runtime_error("it does not start with /* XPM */");
  }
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
  // A link may lead to another name, and for some of those libXpm would run a decompressor.
  if (!has_extension(file.native(), ".xpm") && file.has_extension()) {
    throw std::runtime_error("it is a link to a file of another type");
  }
  check_header(read_file(file, limits::texture_bytes));
  XpmImage image{};
  const int status = XpmReadFileToXpmImage(file.c_str(), &image, nullptr);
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
