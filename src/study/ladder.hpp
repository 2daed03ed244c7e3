/// The same frame as each idea is added, from the reference to every thread.
#pragma once

#include "study/experiment.hpp"

namespace raylane::study {

Pending<std::vector<Rung>> climb_ladder(Experiment& experiment);

}  // namespace raylane::study
