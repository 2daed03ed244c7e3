/// `raylane check`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/cli/arguments.hpp"

namespace raylane::cli {

/// What was found in one file.
struct Findings {
  std::string file;
  bool valid = false;
  std::size_t objects = 0, lights = 0;
  std::size_t triangles = 0;  ///< Counting every instance.
  std::vector<Diagnostic> diagnostics;
};

/// Returns the exit status, which only errors change.
int check(const Arguments& arguments);

}  // namespace raylane::cli
