/// The timed experiments. Each varies one thing about `frame`, and takes about `seconds`.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// The same frame as each idea is added, from the reference to every thread.
std::vector<Rung> climb_ladder(Lab& lab, const Frame& frame, double seconds);

/// Each traversal on each kind of ray, at four sizes.
std::vector<Coherence> compare_traversals(Lab& lab, const Frame& frame, double seconds);

/// The frame's steps and blocks, on one thread.
FrameTime time_steps(Lab& lab, const Frame& frame, double seconds);

/// 1, 2, 4, ... and all of the frame's threads.
std::vector<Scaling> scale_threads(Lab& lab, const Frame& frame, Size size, double seconds);

}  // namespace raylane::study
