// What the kernels call and must not each have a wide copy of: it uses the standard library.
#include <numeric>
#include <utility>

#include "trace/query.hpp"

namespace raylane::kernel {

Vec3f unit_or_zero(const Vec3& direction) {
  return is_finite(unit(direction)) ? vector_of<float>(unit(direction)) : Vec3f{};
}

void append(std::vector<query::Crossing>& crossings, const query::Crossing& crossing) {
  crossings.push_back(crossing);
}

Entry* radix_sort(Entry* entries, Entry* spare, int count, int bits) {
  for (int shift = 0; shift < bits && count > 1; shift += 8, std::swap(entries, spare)) {
    std::array<int, 256> starts{};
    for (int i = 0; i < count; ++i) ++starts[entries[i].key >> shift & 255];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    for (int i = 0; i < count; ++i) spare[starts[entries[i].key >> shift & 255]++] = entries[i];
  }
  return entries;
}

}  // namespace raylane::kernel
