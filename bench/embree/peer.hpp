/// Embree's side of the comparison. Defined only if RAYLANE_EMBREE, its major version, is.
#pragma once

#include <map>
#include <string>

#include "workloads.hpp"

namespace raylane::bench {

struct PeerOptions {
  bool every_form = false;                     ///< Registers each form under its own name too.
  std::map<std::string, std::string> winners;  ///< By benchmark: forms that need no race.
};

/// Registers Embree's benchmarks for one scene. Returns its answers to each of `workloads`, or
/// nothing if there is no AVX2 on this processor.
std::vector<Lazy<Answers>> add_peer(const Subject& subject, std::span<const Workload> workloads,
                                    const PeerOptions& options);

}  // namespace raylane::bench
