/// Choosing a back end by name.
#pragma once

#include "trace/query.hpp"

namespace raylane {

struct BackendChoice {
  Backend backend;
  const kernel::Kernels* kernels = nullptr;  ///< Null for the reference.
  std::string error;                         ///< Empty if the back end can run here.
};

/// `name` may be "auto".
BackendChoice choose_backend(std::string_view name);

/// Each thread gets its own with its first query, and keeps it.
kernel::QueryScratch& query_scratch();

}  // namespace raylane
