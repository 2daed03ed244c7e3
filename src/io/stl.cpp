/// An STL file: what must hold before Assimp reads it.
#include <cstring>

#include <fmt/format.h>

#include "io/assimp.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

/// Assimp reads text in lower case alone, takes "1,5" for a number, and does not mind a lost end.
std::string checked_text(std::string_view file, const ModelReading& reading) {
  std::string text = "solid\n";
  std::size_t corners = 0;
  bool ended = false;
  for (Lines lines(file); const auto line = lines.next();) {
    Words words(content_of(*line));
    for (std::string_view word; !(word = words.next()).empty();) {
      ended = same_letters(word, "endsolid");
      if (ended || same_letters(word, "solid")) break;  // Its name follows.
      if (same_letters(word, "endfacet") && corners % 3 != 0)
        throw std::runtime_error(
            fmt::format("line {}: a facet has three vertices", lines.number()));
      if (!same_letters(word, "vertex")) continue;
      text += corners++ % 3 == 0 ? "facet normal 0 0 1\nvertex" : "vertex";
      for (int i = 0; i < 3; ++i) {
        word = words.next();
        if (!number_of(word).valid()) {
          throw std::runtime_error(fmt::format(
              "line {}: expected three finite numbers, with decimal points", lines.number()));
        }
        text.append(1, ' ').append(word);
      }
      text += '\n';
    }
    check_mesh_items(double(corners) / 3);
    if (lines.number() % 65'536 == 0)
      reading.report(0.5 * double(line->data() - file.data()) / double(file.size()));
  }
  if (!ended) throw std::runtime_error("it is cut short: it does not end with endsolid");
  return corners == 0 ? "" : text + "endsolid\n";
}

}  // namespace

Model read_stl(const std::filesystem::path& file, ModelReading& reading) {
  std::string bytes = read_file(file, limits::mesh_bytes);
  constexpr std::size_t title = 80, header = title + 4, facet = 50;
  std::uint32_t facets = 0;
  if (bytes.size() >= header) std::memcpy(&facets, &bytes[title], sizeof facets);
  const std::size_t size = header + facet * facets;
  if (bytes.size() != size) refuse_utf16(bytes);

  // A binary file may start with "solid" too, but its count of facets has a zero byte.
  if (bytes.substr(0, header).find('\0') == bytes.npos) {
    const std::size_t start = content_of(bytes).find_first_not_of(" \t\r\n");
    if (start == bytes.npos || !same_letters(content_of(bytes).substr(start, 5), "solid"))
      throw std::runtime_error("it is not STL");
    bytes = checked_text(bytes, reading);
  } else {
    check_mesh_items(facets);
    if (bytes.size() < size) throw std::runtime_error("it is shorter than its header says");
    if (bytes.size() >= size + facet) throw std::runtime_error("it is longer than its header says");
    bytes.resize(facets == 0 ? 0 : size);
  }
  if (bytes.empty()) return {};
  return {import_mesh(bytes, "stl", reading)};
}

}  // namespace raylane
