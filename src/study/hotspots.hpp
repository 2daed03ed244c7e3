/// The few steps that cost a frame most: where in the picture, on what, and what helps.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// Reads the figures' times, maps, sight and changes.
std::vector<Hotspot> find_hotspots(const Figures& figures);

}  // namespace raylane::study
