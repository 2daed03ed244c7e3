/// Python's buffers as the library's views. The buffer protocol, unlike numpy's own interface, is
/// the same for every version of numpy.
#pragma once

#include <algorithm>
#include <deque>
#include <stdexcept>

#include <pybind11/pybind11.h>

#include "raylane/query.hpp"

namespace raylane::python {

namespace py = pybind11;

/// Keeps every buffer that it gave a view of from being freed or resized.
class Borrowed {
 public:
  /// Of shape (n,).
  query::Numbers numbers(const py::buffer& array) { return column(reals(array, 1), 0); }

  /// Of shape (n, 3).
  query::Vectors vectors(const py::buffer& array) {
    const py::buffer_info& rows = reals(array, 2);
    require(rows.shape[1] == 3);
    return {column(rows, 0), column(rows, rows.strides[1]), column(rows, 2 * rows.strides[1])};
  }

  /// The bytes of a flat array.
  template <class T>
  std::span<T> span(const py::buffer& array) {
    const py::buffer_info& flat = held_.emplace_back(array.request(!std::is_const_v<T>));
    if (flat.size == 0) return {};
    const std::size_t bytes = flat.size * flat.itemsize;
    require(flat.ndim == 1 && (flat.size == 1 || flat.strides[0] == flat.itemsize) &&
            bytes % sizeof(T) == 0 && reinterpret_cast<std::uintptr_t>(flat.ptr) % alignof(T) == 0);
    return {static_cast<T*>(flat.ptr), bytes / sizeof(T)};
  }

 private:
  static void require(bool condition) {
    if (!condition) throw std::invalid_argument("An array has the wrong type or layout");
  }

  /// numpy gives these formats only to arrays that are aligned, and in the processor's byte order.
  const py::buffer_info& reals(const py::buffer& array, int dimensions) {
    const py::buffer_info& info = held_.emplace_back(array.request());
    require(info.ndim == dimensions && (info.format == "f" || info.format == "d"));
    return info;
  }

  static query::Numbers column(const py::buffer_info& info, std::ptrdiff_t offset) {
    const void* first = static_cast<const char*>(info.ptr) + offset;
    const std::size_t count = info.shape[0];
    if (info.format == "f") return {static_cast<const float*>(first), count, info.strides[0]};
    return {static_cast<const double*>(first), count, info.strides[0]};
  }

  std::deque<py::buffer_info> held_;
};

/// A copy, for `numpy.frombuffer`.
template <class T>
py::bytearray bytes_of(const std::vector<T>& values) {
  return py::bytearray(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

}  // namespace raylane::python
