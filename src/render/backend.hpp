/// Choosing a back end by name.
#pragma once

#include <string>
#include <string_view>

#include "shade/kernels.hpp"

namespace raylane {

struct BackendChoice {
  Backend backend;
  const kernel::Kernels* kernels = nullptr;  ///< Null for the reference.
  std::string error;                         ///< Empty if the back end can run here.
};

/// `name` may be "auto".
BackendChoice choose_backend(std::string_view name);

}  // namespace raylane
