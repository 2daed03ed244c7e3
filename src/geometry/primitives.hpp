/// Primitives as structures of arrays: one array of leaves for each type.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "bvh/node.hpp"
#include "core/large_array.hpp"
#include "core/limits.hpp"
#include "core/shapes.hpp"

namespace raylane {

using bvh::fan, bvh::Ref;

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
  static constexpr int most_fields = std::max({field_count<S>...});
  static constexpr std::array<std::string_view, size> names{Description<S>::name...};

  template <template <class> class Element>
  using Arrays = std::tuple<LargeArray<Element<S>>...>;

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

/// What leaves hold. A mesh is taken apart into triangles.
using Types = TypeList<Sphere, HugeSphere, Plane, Cylinder, Cone, Triangle>;
static_assert(Types::size < Ref::node_type - 1 && limits::primitives <= 1 << Ref::index_bits);

/// Whether the type has a box. Those that have none stay outside the tree.
template <class S>
concept Bounded = !std::is_same_v<S, Plane> && !std::is_same_v<S, HugeSphere>;

}  // namespace raylane
