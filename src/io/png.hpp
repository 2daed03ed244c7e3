/// Pixels to PNG: 8-bit RGB, without alpha. Both functions throw std::runtime_error.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "raylane/renderer.hpp"

namespace raylane {

/// The bytes of a PNG file. `pixels` holds the whole image, row by row from the top.
[[nodiscard]] std::string encode_png(std::span<const Pixel> pixels, Size size);

/// Replaces `file` atomically.
void write_png(const std::filesystem::path& file, std::span<const Pixel> pixels, Size size);

}  // namespace raylane
