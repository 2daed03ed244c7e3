/// From figures to a few plain sentences on what limits a scene.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// The most important first. They hold none of the user's text.
std::vector<std::string> findings(const Figures& figures);

}  // namespace raylane::study
