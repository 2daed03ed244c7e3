#include "io/input_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

namespace raylane {

std::string read_file(const std::filesystem::path& file, std::int64_t most_bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::is_directory(status)) throw std::runtime_error("it is a folder");
  if (fs::is_other(status))
    throw std::runtime_error("it is a device or a pipe, not a regular file");
  const auto size = static_cast<std::int64_t>(fs::file_size(file, error));
  if (error) throw std::runtime_error(error.message());
  if (size > most_bytes) {
    throw TooLarge(fmt::format("it has {} bytes, and the limit is {} MiB", size, most_bytes >> 20));
  }

  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error(std::generic_category().message(errno));
  std::string bytes(size, '\0');
  if (stream.read(bytes.data(), size).bad()) throw std::runtime_error("reading it failed");
  bytes.resize(stream.gcount());
  return bytes;
}

}  // namespace raylane
