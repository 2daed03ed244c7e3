/// Primitives as structures of arrays: one array of leaves for each type.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/limits.hpp"
#include "core/shapes.hpp"

namespace raylane::flat {

/// Children in a node, and primitives in a leaf: one AVX2 vector.
inline constexpr int fan = 8;

template <class S, class F>
using Packed = typename Description<S>::template Packed<F>;

template <class S>
inline constexpr int field_count = sizeof(Packed<S, float>) / sizeof(float);

/// Up to 8 primitives of one type: `fields[f][i]` is the f-th number of the i-th one's Packed.
/// Spare places repeat the first primitive, so a kernel may test all 8 without a mask.
template <class S>
struct alignas(32) Leaf {
  float fields[field_count<S>][fan];
  std::int32_t primitive[fan];  ///< Numbered in the file's order.
};

template <class... S>
struct TypeList {
  static constexpr int size = sizeof...(S);
  static constexpr std::array<std::string_view, size> names{Description<S>::name...};

  template <template <class> class Element>
  using Vectors = std::tuple<std::vector<Element<S>>...>;

  template <class One>
  static constexpr int index = [] {
    int i = 0;
    (void)((std::is_same_v<One, S> || (++i, false)) || ...);
    return i;
  }();

  /// Calls `action.operator()<S>()` for each type.
  template <class Action>
  static void for_each(Action&& action) {
    (action.template operator()<S>(), ...);
  }

  /// Calls it for the type with this index alone.
  template <class Action>
  static void with(int type, Action&& action) {
    (void)((type == index<S> && (action.template operator()<S>(), true)) || ...);
  }
};

/// The scene's shapes, with meshes taken apart and huge spheres set apart.
template <class... Others>
TypeList<Sphere, HugeSphere, Others...> primitives_of(std::variant<Sphere, Mesh, Others...>);
using Types = decltype(primitives_of(Shape{}));

/// A node, a leaf or one primitive of a leaf, in 32 bits.
class Ref {
 public:
  static constexpr int index_bits = 25, node_type = 15;
  static_assert(Types::size <= node_type && limits::primitives <= 1 << index_bits);

  Ref() = default;
  constexpr explicit Ref(std::uint32_t bits) : bits_(bits) {}
  /// `place` is the last place in use for a leaf, and its own place for a primitive.
  constexpr Ref(int type, std::size_t index, int place)
      : bits_(std::uint32_t(type) << 28 | std::uint32_t(index) << 3 | std::uint32_t(place)) {}

  [[nodiscard]] int type() const { return int(bits_ >> 28); }
  [[nodiscard]] bool is_node() const { return type() == node_type; }
  [[nodiscard]] std::size_t index() const { return bits_ >> 3 & ((1U << index_bits) - 1); }
  [[nodiscard]] int place() const { return int(bits_ & 7); }
  [[nodiscard]] int count() const { return place() + 1; }

 private:
  std::uint32_t bits_;
};

}  // namespace raylane::flat
