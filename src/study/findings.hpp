/// From figures to a few plain sentences on what limits a scene.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// The most important first. They are printable.
std::vector<std::string> findings(const Figures& figures);

/// Such as "upper left".
std::string place_name(const Region& place, Size picture);

/// What the counts say of why a step is slow, and what in the scene would shorten it.
std::string reason_for(const Figures& figures, Step step);

}  // namespace raylane::study
