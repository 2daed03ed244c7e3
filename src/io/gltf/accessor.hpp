/// An array of a glTF file, read where it lies.
#pragma once

#include <map>

#include "core/vec.hpp"
#include "io/gltf/file.hpp"

namespace raylane::gltf {

/// Throws unless the view lies within its buffer.
std::string_view bytes_of_view(const File& file, int view);

class Accessor {
 public:
  Accessor() = default;
  /// Throws unless all of it lies within the file.
  Accessor(const File& file, int index);
  /// Over tightly packed elements, which must outlive it.
  Accessor(std::string_view bytes, int component_type, int width, bool normalised);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int width() const { return width_; }

  /// Throws if there is no such element. A part that the elements lack is `otherwise`.
  [[nodiscard]] double at(std::size_t element, int part = 0, double otherwise = 0) const;
  [[nodiscard]] Vec3 vector(std::size_t i) const { return {at(i, 0), at(i, 1), at(i, 2)}; }

 private:
  [[nodiscard]] std::size_t element_bytes() const;

  const char* first_ = nullptr;  ///< Null where all are zero.
  std::size_t size_ = 0, stride_ = 0;
  int component_type_ = 0, width_ = 0;
  bool normalised_ = false;
  std::map<std::size_t, const char*> sparse_;
};

}  // namespace raylane::gltf
