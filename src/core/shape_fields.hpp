/// The vocabulary in which shapes.hpp describes a shape.
#pragma once

#include <concepts>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "core/box.hpp"

namespace raylane {

/// What a field means, and so how it is checked, moved, turned and scaled.
enum class Role { position, direction, size };

template <Role R, class S, class Value>
struct Field {
  static constexpr Role role = R;
  std::string_view name;
  Value S::*member;
};

template <class S>
constexpr Field<Role::position, S, Vec3> position(std::string_view name, Vec3 S::*member) {
  return {name, member};
}
template <class S>
constexpr Field<Role::direction, S, Vec3> direction(std::string_view name, Vec3 S::*member) {
  return {name, member};
}
template <class S>
constexpr Field<Role::size, S, double> size(std::string_view name, double S::*member) {
  return {name, member};
}

/// Specialised for each shape. Its functions expect directions of unit length.
template <class S>
struct Description;

template <class S>
concept Described = requires(const S& shape, const Vec3& point) {
  { Description<S>::keyword } -> std::convertible_to<std::string_view>;
  { Description<S>::name } -> std::convertible_to<std::string_view>;
  Description<S>::fields;  // In the order of the file.
  { Description<S>::bounds(shape) } -> std::same_as<Box>;
  { Description<S>::distance(shape, point) } -> std::same_as<double>;
};

/// Calls `visit(field, value)` for each field of `shape`, in the order of the file.
template <class S, class Visit>
  requires Described<std::remove_const_t<S>>
void for_each_field(S& shape, Visit&& visit) {
  std::apply([&](auto... field) { (visit(field, shape.*field.member), ...); },
             Description<std::remove_const_t<S>>::fields);
}

}  // namespace raylane
