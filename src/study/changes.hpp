/// The options that might make the studied frame faster, each tried on its own.
#pragma once

#include "study/experiment.hpp"

namespace raylane::study {

Pending<std::vector<Change>> try_changes(Experiment& experiment);

}  // namespace raylane::study
