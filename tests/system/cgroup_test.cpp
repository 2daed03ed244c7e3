// Quotas, read from made-up copies of /proc and /sys.
#include "app/system/cgroup.hpp"

#include <cstdio>
#include <fstream>
#include <map>
#include <string>

#include <unistd.h>

namespace fs = std::filesystem;

struct Case {
  const char* name;
  const char* groups;
  std::map<std::string, std::string> files;
  std::optional<double> processors{}, bytes{};
};

int main() {
  const Case cases[]{
      {"no control groups", "", {}},
      {"v2 without limits", "0::/\n", {{"cpu.max", "max 100000\n"}, {"memory.max", "max\n"}}},
      {"v2 in a container",
       "0::/\n",
       {{"cpu.max", "150000 100000\n"}, {"memory.max", "4096\n"}},
       1.5,
       4096},
      {"v2 under a tighter parent",
       "0::/a/b:c\n",
       {{"a/cpu.max", "20000 10000\n"},
        {"a/b:c/cpu.max", "800000 100000\n"},
        {"a/b:c/memory.max", "99\n"},
        {"other/cpu.max", "1 100\n"}},
       2,
       99},
      {"v1 without limits",
       "4:memory:/\n1:cpu,cpuacct:/\n",
       {{"cpu/cpu.cfs_quota_us", "-1\n"},
        {"cpu/cpu.cfs_period_us", "100000\n"},
        {"memory/memory.limit_in_bytes", "9223372036854771712\n"}}},
      {"v1 in a container, which sees only its own group",
       "4:memory:/docker/1\n3:cpuset:/x\n1:cpu,cpuacct:/docker/1\n0::/\n",
       {{"cpu/cpu.cfs_quota_us", "300000\n"},
        {"cpu/cpu.cfs_period_us", "100000\n"},
        {"memory/memory.limit_in_bytes", "8192\n"}},
       3,
       8192},
  };
  const fs::path root = fs::temp_directory_path() / ("raylane-cgroup-" + std::to_string(getpid()));
  const auto write = [](const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    std::ofstream(file) << text;
  };
  int failures = 0;
  for (const Case& each : cases) {
    write(root / "proc/self/cgroup", each.groups);
    for (const auto& [name, text] : each.files) write(root / "sys/fs/cgroup" / name, text);
    if (raylane::system::cpu_quota(root) != each.processors ||
        raylane::system::memory_quota(root) != each.bytes) {
      std::printf("Misread: %s\n", each.name);
      ++failures;
    }
    fs::remove_all(root);
  }
  return failures;
}
