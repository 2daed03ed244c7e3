/// What the fuzz targets share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "io/text.hpp"

inline void expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

/// Some file systems wait for the disk when a file is overwritten.
inline void write_anew(const char* file, std::string_view bytes) {
  std::filesystem::remove(file);
  if (!bytes.empty()) std::ofstream(file, std::ios::binary) << bytes;
}

/// What "%%\n" separates.
inline std::array<std::string_view, 3> three_parts(const std::uint8_t* data, std::size_t size) {
  expect(std::filesystem::exists(".fuzz-scratch"), "the target is run through tools/fuzz");
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    part = rest.substr(0, rest.find("%%\n"));
    rest.remove_prefix(std::min(part.size() + 3, rest.size()));
  }
  return parts;
}

/// An input is a scene, and then perhaps "%%\n" and a.xpm, and "%%\n" and a.obj. Those two are
/// written to the working directory, which tools/fuzz makes for the purpose. Returns the scene,
/// with no slash on any line that may name a file, so that nothing outside is ever opened.
inline std::string unpack(const std::uint8_t* data, std::size_t size) {
  const auto [text, xpm, obj] = three_parts(data, size);
  std::string scene(text);
  write_anew("a.xpm", xpm);
  // Materials may name other files, and have a target of their own.
  write_anew("a.obj", obj.find("mtllib") == obj.npos ? obj : "");

  for (raylane::Lines lines(scene); const auto line = lines.next();) {
    const auto mentions = [&](std::string_view extension) {
      return !std::ranges::search(*line, extension, {}, raylane::lower).empty();
    };
    const auto start = scene.begin() + (line->data() - scene.data());
    if (std::ranges::any_of(std::array{".xpm", ".obj", ".gl", ".ply", ".stl"}, mentions))
      std::replace(start, start + std::ssize(*line), '/', '_');
  }
  return scene;
}
