/// The limits that a container or a batch system sets through Linux's control groups, v1 or v2.
#pragma once

#include <filesystem>
#include <optional>

namespace raylane::system {

/// In processors; empty if there is none. `root` holds proc/ and sys/.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// In bytes, without swap; empty if there is none.
std::optional<double> memory_quota(const std::filesystem::path& root = "/");

}  // namespace raylane::system
