#include "app/system/cgroup.hpp"

#include <fstream>
#include <string>
#include <vector>

namespace raylane::system {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's groups and of all those above them, whose limits bind it too. In
/// a container only the topmost may exist.
std::vector<fs::path> groups_of(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(list, number, ':') &&
                                               std::getline(list, controllers, ':') &&
                                               std::getline(list, group);) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / (is_v2 ? "" : controller));
    for (const fs::path& part : fs::path(group).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

/// Those that the file starts with. "max", for no limit, is none.
std::vector<double> numbers_in(const fs::path& file) {
  std::vector<double> numbers;
  std::ifstream stream(file);
  for (double number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

void tighten(std::optional<double>& limit, double value) {
  if (value > 0 && value < limit.value_or(0x1p62)) limit = value;  // v1 has −1 or 2⁶³ for none.
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> quota;
  for (const fs::path& folder : groups_of(root, "cpu")) {
    std::vector<double> times;  // The quota, and then the period.
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      for (const double time : numbers_in(folder / name)) times.push_back(time);
    }
    if (times.size() == 2) tighten(quota, times[0] / times[1]);
  }
  return quota;
}

std::optional<double> memory_quota(const fs::path& root) {
  std::optional<double> quota;
  for (const fs::path& folder : groups_of(root, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const double bytes : numbers_in(folder / name)) tighten(quota, bytes);
    }
  }
  return quota;
}

}  // namespace raylane::system
