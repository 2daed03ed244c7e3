#include "app/system/memory.hpp"

#include <fstream>
#include <map>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "app/system/cgroup.hpp"
#include "core/mesh_instances.hpp"

namespace raylane::system {
namespace {

/// A little under the least that a build was seen to take at its peak, so that nothing which fits
/// is refused. tests/system/limits_test.py holds the builder to them from both sides.
constexpr double bytes_a_face = 105, bytes_a_shape = 90;
/// What stays of a face once its tree is built.
constexpr double bytes_a_built_face = 50;

double bytes_to_build(const Scene& scene) {
  std::map<const MeshData*, int> uses;
  for (const Object& object : scene.objects) {
    if (const Mesh* mesh = std::get_if<Mesh>(&object.shape))
      for_each_mesh_instance(*mesh, [&](const MeshInstance& instance) { ++uses[&instance.data]; });
  }
  // A mesh that is placed several times is built once, by itself, before all the rest.
  double all = bytes_a_shape * double(scene.objects.size()), largest = 0;
  for (const auto& [mesh, count] : uses) {
    const auto faces = double(primitives_in(*mesh));
    all += faces * (count > 1 ? bytes_a_built_face : bytes_a_face);
    largest = std::max(largest, faces * bytes_a_face);
  }
  return std::max(all, largest);
}

}  // namespace

void check_memory(const Scene& scene) {
  const double more = bytes_to_build(scene);
  double mapped = 0, resident = 0, shared = 0;  // In pages.
  std::ifstream("/proc/self/statm") >> mapped >> resident >> shared;
  const auto check = [&](double pages_held, double limit, std::string_view what) {
    const double need = pages_held * double(sysconf(_SC_PAGESIZE)) + more;
    if (need <= limit) return;
    throw std::runtime_error(
        fmt::format("Out of memory: this needs at least {:.0f} MiB, and {} is {:.0f} MiB",
                    need / 0x1p20, what, limit / 0x1p20));
  };

  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    check(mapped, double(limit.rlim_cur), "the limit on address space (ulimit -v)");
  if (rlimit limit{}; getrlimit(RLIMIT_DATA, &limit) == 0)
    check(resident - shared, double(limit.rlim_cur), "the limit on data (ulimit -d)");
  struct sysinfo machine {};
  if (sysinfo(&machine) != 0) return;
  const double swap = double(machine.totalswap) * machine.mem_unit;
  check(resident - shared, double(machine.totalram) * machine.mem_unit + swap,
        "the machine's memory, with swap,");
  if (const auto quota = memory_quota())
    check(resident - shared, *quota + swap, "the container's or the job's limit");
}

}  // namespace raylane::system
