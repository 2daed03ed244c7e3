#include "trace/query.hpp"

namespace raylane::kernel {

Vec3f unit_or_zero(const Vec3& direction) {
  return is_finite(unit(direction)) ? vector_of<float>(unit(direction)) : Vec3f{};
}

void append(std::vector<query::Crossing>& crossings, const query::Crossing& crossing) {
  crossings.push_back(crossing);
}

}  // namespace raylane::kernel
