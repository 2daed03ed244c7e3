/// How many threads this process should use.
#pragma once

namespace raylane::system {

/// Holds oneTBB to the CPU quota, which it ignores before 2022.3, and to the threads that the
/// system lets this process start, past which it aborts. `spare` more are left for the program's
/// own.
void limit_threads(int spare);

/// The threads that tracing gets when it asks for all.
int usable_threads();

}  // namespace raylane::system
