/// `raylane info`.
#pragma once

#include <string>
#include <vector>

#include "app/cli/arguments.hpp"

namespace raylane::cli {

struct Info {
  std::string processor;
  int threads = 0;
  std::vector<Backend> backends;
  Backend automatic;
  bool viewer = false;
};

/// Returns the exit status.
int info(const Arguments& arguments);

}  // namespace raylane::cli
