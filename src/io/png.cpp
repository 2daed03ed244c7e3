#include "io/png.hpp"

#include <csetjmp>
#include <new>
#include <stdexcept>

#include <png.h>

#include "io/atomic_file.hpp"

namespace raylane {
namespace {

/// An exception must not pass through libpng, which reports its errors by longjmp.
void append(png_structp png, png_bytep data, std::size_t count) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), count);
    return;
  } catch (const std::bad_alloc&) {
  }
  png_error(png, "out of memory");
}

bool encode(png_structp png, png_infop info, const Pixel* pixels, Size size, std::string& bytes) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  // Several times faster than libpng's defaults, which take longer than most renders.
  png_set_compression_level(png, 1);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_IHDR(png, info, size.width, size.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  png_set_filler(png, 0, PNG_FILLER_AFTER);  // Drops alpha.
  for (int y = 0; y < size.height; ++y) {
    png_write_row(png, reinterpret_cast<png_const_bytep>(pixels + std::size_t(y) * size.width));
  }
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

std::string encode_png(std::span<const Pixel> pixels, Size size) {
  if (size.width < 1 || size.height < 1 || pixels.size() < std::size_t(size.width) * size.height) {
    throw std::runtime_error("Cannot make a PNG: the pixels do not fill the image");
  }
  const auto on_error = [](png_structp png, png_const_charp) { png_longjmp(png, 1); };
  const auto on_warning = [](png_structp, png_const_charp) {};
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  std::string bytes;
  const bool done = info && encode(png, info, pixels.data(), size, bytes);
  png_destroy_write_struct(&png, &info);
  if (!done) throw std::runtime_error("Cannot make a PNG: not enough memory");
  return bytes;
}

void write_png(const std::filesystem::path& file, std::span<const Pixel> pixels, Size size) {
  replace_file(file, encode_png(pixels, size));
}

}  // namespace raylane
