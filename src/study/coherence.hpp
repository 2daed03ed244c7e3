/// Each traversal on each kind of ray, at the studied size and at three smaller ones.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// Takes about `seconds`, in runs of about `run_seconds` at most.
std::vector<Coherence> compare_traversals(Lab& lab, const Frame& frame, double seconds,
                                          double run_seconds);

}  // namespace raylane::study
