#include "geometry/shape_list.hpp"

#include <algorithm>

namespace raylane {

ShapeList::ShapeList(std::size_t size, ShapeAt shape_at)
    : size_(size), shape_at_(std::move(shape_at)) {
  for (std::size_t index = 0; index < size; ++index) {
    const Mesh* mesh = std::get_if<Mesh>(&shape_at_(index));
    // Up to the first mesh, shapes and primitives are numbered alike.
    while (mesh && firsts_.size() <= index) firsts_.push_back(std::int32_t(firsts_.size()));
    if (firsts_.empty()) continue;
    firsts_.push_back(firsts_.back() + (mesh ? std::int32_t(mesh->data->faces.size()) : 1));
  }
}

std::size_t ShapeList::shape_of(std::int32_t primitive) const {
  if (firsts_.empty()) return primitive;
  return std::ranges::upper_bound(firsts_, primitive) - firsts_.begin() - 1;
}

std::vector<Shape> ShapeList::sample() const {
  std::vector<Shape> chosen;
  const std::int32_t count = primitive_count();
  for (std::int32_t primitive = 0; primitive < count; primitive += count / 1024 + 1) {
    const std::size_t index = shape_of(primitive);
    const Mesh* mesh = std::get_if<Mesh>(&shape_at_(index));
    chosen.push_back(
        mesh ? Piece{*mesh->data, placement_of(*mesh)}.triangle(primitive - first_primitive(index))
             : shape_at_(index));
  }
  return chosen;
}

}  // namespace raylane
