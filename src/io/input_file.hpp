/// Reading a whole file, with the checks that every input gets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "io/limits.hpp"

namespace raylane {

/// Input that is past one of the limits.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws a std::runtime_error with the reason, such as "it is a folder". Only regular files are
/// read: a pipe or a device may never end.
[[nodiscard]] std::string read_file(const std::filesystem::path& file,
                                    std::int64_t most_bytes = limits::scene_bytes);

}  // namespace raylane
