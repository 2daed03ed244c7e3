/// Writing a file so that it is either whole and new, or whole and old.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string_view>

namespace raylane {

/// Replaces `file` with what `write` puts in the stream, whose errors it need not check. A symbolic
/// link is followed and who may use the file is kept. A device, a pipe or /dev/stdout is written in
/// place. Throws a std::runtime_error that reads "Cannot write FILE: REASON".
void replace_file(const std::filesystem::path& file, const std::function<void(std::FILE*)>& write);
void replace_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws what replace_file would, as far as that can be known beforehand. Changes nothing.
void check_writable(const std::filesystem::path& file);

}  // namespace raylane
