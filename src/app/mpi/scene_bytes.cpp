#include "app/mpi/scene_bytes.hpp"

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <unordered_map>

#include "core/shapes.hpp"

namespace raylane::mpi {
namespace {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

/// The parts of whatever holds a pointer. One list serves both directions. The structured bindings
/// make a forgotten member a compile error.
template <class Visit, class T>
void for_each_part(T& whole, Visit& visit) {
  const auto each = [&](auto&... parts) { (visit(parts), ...); };
  if constexpr (Is<T, Scene>) {
    auto& [ambient, camera, lights, objects, resolution] = whole;
    each(ambient, camera, lights, objects, resolution);
  } else if constexpr (Is<T, Object>) {
    auto& [shape, material, line] = whole;
    each(shape, material, line);
  } else if constexpr (Is<T, Material>) {
    auto& [colour, checker, bump, reflect, rough, glass, emit, from_file] = whole;
    each(colour, checker, bump, reflect, rough, glass, emit, from_file);
  } else if constexpr (Is<T, HeightMap>) {
    auto& [path, width, height, luminance, origin] = whole;
    each(path, width, height, luminance, origin);
  } else if constexpr (Is<T, Mesh>) {
    auto& [data, position, scale, turn] = whole;
    each(data, position, scale, turn);
  } else {
    static_assert(Is<T, MeshData>);
    auto& [path, vertices, normals, faces, origin, point_radius, parts, appearance] = whole;
    each(path, vertices, normals, faces, origin);
  }
}

struct Packer {
  std::string bytes;
  std::unordered_map<const void*, std::uint32_t> numbers{{nullptr, 0}};

  template <class T>
  void operator()(const T& value) {
    if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      (*this)(value.size());
      for (const auto& item : value) (*this)(item);
    } else {
      for_each_part(value, *this);
    }
  }

  void operator()(const Shape& shape) {
    (*this)(static_cast<std::uint8_t>(shape.index()));
    std::visit(*this, shape);
  }

  /// Its number, and at its first use its content.
  template <class T>
  void operator()(const std::shared_ptr<const T>& shared) {
    const auto [entry, is_new] = numbers.emplace(shared.get(), numbers.size());
    (*this)(entry->second);
    if (is_new) (*this)(*shared);
  }
};

struct Unpacker {
  std::string_view bytes;
  std::vector<std::shared_ptr<const void>> numbered{nullptr};

  static void require(bool holds) {
    if (!holds) throw std::runtime_error("The ranks do not all run the same build of raylane-mpi");
  }

  template <class T>
  T next() {
    T value{};
    (*this)(value);
    return value;
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (Plain<T>) {
      require(bytes.size() >= sizeof value);
      std::memcpy(&value, bytes.data(), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else if constexpr (requires { value.size(); }) {
      const auto count = next<std::size_t>();
      require(count <= bytes.size());
      value.resize(count);
      for (auto& item : value) (*this)(item);
    } else {
      for_each_part(value, *this);
    }
  }

  void operator()(Shape& shape) {
    int index = next<std::uint8_t>();
    for_each_shape_type([&]<class S>(const S& /*type*/) {
      if (index-- == 0) shape = next<S>();
    });
    require(index < 0);
  }

  template <class T>
  void operator()(std::shared_ptr<const T>& shared) {
    const auto number = next<std::uint32_t>();
    require(number <= numbered.size());
    if (number == numbered.size()) numbered.push_back(std::make_shared<const T>(next<T>()));
    shared = std::static_pointer_cast<const T>(numbered[number]);
  }
};

}  // namespace

std::string pack(const Scene& scene) {
  Packer packer;
  packer(scene);
  return std::move(packer.bytes);
}

Scene unpack(std::string_view bytes) {
  Unpacker unpacker{bytes};
  auto scene = unpacker.next<Scene>();
  Unpacker::require(unpacker.bytes.empty());
  return scene;
}

}  // namespace raylane::mpi
