/// Drawing on the window's pixels, with raster's lines and fills.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "raster/point.hpp"
#include "raylane/renderer.hpp"

namespace raylane::viewer {

using raster::Point;

struct Ink {
  std::uint32_t rgb = 0;  ///< 0xRRGGBB.
  std::uint32_t alpha = 255;

  static constexpr Ink of(std::uint32_t r, std::uint32_t g, std::uint32_t b) {
    return {r << 16 | g << 8 | b};
  }
  [[nodiscard]] constexpr Ink faded(std::uint32_t by) const { return {rgb, alpha * by / 255}; }
};

/// Borrowed pixels of the form 0xAARRGGBB, counted from the top left. All drawing is clipped.
class Canvas {
 public:
  Canvas(std::uint32_t* pixels, Size size, std::size_t stride)
      : pixels_(pixels), size_(size), stride_(stride) {}

  [[nodiscard]] Size size() const { return size_; }

  /// Stretches a picture over the whole canvas.
  void picture(std::span<const Pixel> pixels, Size size);
  void line(Point from, Point to, Ink ink, int width = 1);
  void polygon(std::span<const Point> corners, Ink ink);
  void rectangle(Region area, Ink ink);
  /// Paints through a byte of coverage for each pixel of `area`, as for text.
  void stencil(const std::uint8_t* coverage, std::size_t stride, Region area, Ink ink);

  [[nodiscard]] std::vector<Pixel> copy() const;

 private:
  [[nodiscard]] std::uint32_t* row(int y) const { return pixels_ + y * stride_; }

  std::uint32_t* pixels_;
  Size size_;
  std::size_t stride_;
};

}  // namespace raylane::viewer
