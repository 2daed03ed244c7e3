/// The kinds of ray in which any scene is raced against Embree.
#pragma once

#include "workloads.hpp"

namespace raylane::bench {

struct Event {
  std::string name;
  Lazy<RaySet> rays;  ///< With no idle slot. Empty if the scene gives too few of this kind.
  std::size_t rays_a_call = all_rays;
};

/// For an image of `side` × `side`. Each has a whole `multiple` of rays.
std::vector<Event> events(const Subject& subject, int side, std::size_t multiple);

}  // namespace raylane::bench
