#include "app/viewer/canvas.hpp"

#include <algorithm>
#include <bit>

#include "raster/fill.hpp"
#include "raster/line.hpp"

namespace raylane::viewer {
namespace {

constexpr std::uint32_t opaque = 0xff000000, red_and_blue = 0xff00ff, green = 0xff00;

/// Red and blue lie far enough apart to share one multiplication.
void blend(std::uint32_t& pixel, Ink ink) {
  const std::uint32_t share = ink.alpha + (ink.alpha >> 7);  // Out of 256.
  const auto mixed = [&](std::uint32_t channels) {
    return ((ink.rgb & channels) * share + (pixel & channels) * (256 - share)) >> 8 & channels;
  };
  pixel = opaque | mixed(red_and_blue) | mixed(green);
}

/// On whole words, which the compiler vectorises: this is most of what the viewer adds to a frame.
std::uint32_t packed(Pixel pixel) {
  static_assert(std::endian::native == std::endian::little);
  const auto abgr = std::bit_cast<std::uint32_t>(pixel);
  return opaque | (abgr & green) | std::rotl(abgr & red_and_blue, 16);
}

}  // namespace

void Canvas::picture(std::span<const Pixel> pixels, Size size) {
  if (pixels.empty()) return rectangle({0, 0, size_.width, size_.height}, {});
  std::vector<int> columns(size.width == size_.width ? 0 : size_.width);
  for (int x = 0; x < std::ssize(columns); ++x) columns[x] = x * size.width / size_.width;

  for (int y = 0; y < size_.height; ++y) {
    const int source_y = y * size.height / size_.height;
    const auto source = pixels.subspan(std::size_t(source_y) * size.width, size.width);
    if (y > 0 && source_y == (y - 1) * size.height / size_.height) {
      std::copy_n(row(y - 1), size_.width, row(y));
    } else if (columns.empty()) {
      std::ranges::transform(source, row(y), [](Pixel pixel) { return packed(pixel); });
    } else {
      std::ranges::transform(columns, row(y), [&](int x) { return packed(source[x]); });
    }
  }
}

void Canvas::line(Point from, Point to, Ink ink, int width) {
  const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  for (int offset = -(width - 1) / 2; offset <= width / 2; ++offset) {
    const int dx = steep ? offset : 0, dy = steep ? 0 : offset;
    raster::line({from.x + dx, from.y + dy}, {to.x + dx, to.y + dy}, size_,
                 [&](int x, int y) { blend(row(y)[x], ink); });
  }
}

void Canvas::polygon(std::span<const Point> corners, Ink ink) {
  raster::fill(corners, size_, [&](int y, int begin, int end) {
    std::for_each(row(y) + begin, row(y) + end, [ink](std::uint32_t& pixel) { blend(pixel, ink); });
  });
}

void Canvas::rectangle(Region area, Ink ink) {
  const int right = area.x + area.width, bottom = area.y + area.height;
  const Point corners[] = {{area.x, area.y}, {right, area.y}, {right, bottom}, {area.x, bottom}};
  polygon(corners, ink);
}

void Canvas::stencil(const std::uint8_t* coverage, std::size_t stride, Region area, Ink ink) {
  const int end = std::min(area.width, size_.width - area.x);
  for (int y = std::max(0, -area.y); y < std::min(area.height, size_.height - area.y); ++y) {
    std::uint32_t* target = row(area.y + y);
    for (int x = std::max(0, -area.x); x < end; ++x) {
      blend(target[area.x + x], ink.faded(coverage[y * stride + x]));
    }
  }
}

std::vector<Pixel> Canvas::copy() const {
  std::vector<Pixel> pixels;
  for (int y = 0; y < size_.height; ++y) {
    for (const std::uint32_t pixel : std::span(row(y), size_.width)) {
      pixels.push_back(
          {std::uint8_t(pixel >> 16), std::uint8_t(pixel >> 8), std::uint8_t(pixel), 255});
    }
  }
  return pixels;
}

}  // namespace raylane::viewer
