/// What all the ranks do at once. MPI's own faults need no checks: by default they end the job.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <mpi.h>

namespace raylane::mpi {

int rank();
int ranks();

/// Combines every rank's value with `operation`, such as MPI_MAX, and gives all the result.
std::uint64_t combine(std::uint64_t value, MPI_Op operation);

/// Gives every rank the bytes of rank 0.
void broadcast(std::string& bytes);

/// Runs `step`, which must not communicate, on every rank. If it throws anywhere, this throws
/// everywhere: the fault itself on the first rank that has one, and cli::Reported on the rest. So
/// the job prints one error, and no rank is left waiting.
void together(const std::function<void()>& step);

/// Runs a `step` that communicates. If it throws, others may be waiting, so this aborts the job.
void or_abort(const std::function<void()>& step);

}  // namespace raylane::mpi
