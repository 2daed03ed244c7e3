#include "app/mpi/ranks.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>

#include "app/cli/status.hpp"

namespace raylane::mpi {

int rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return number;
}

int ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

std::uint64_t combine(std::uint64_t value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, MPI_COMM_WORLD);
  return value;
}

void broadcast(std::string& bytes) {
  const std::size_t size = combine(rank() == 0 ? bytes.size() : 0, MPI_MAX);
  together([&] { bytes.resize(size); });
  constexpr std::size_t piece = 1 << 30;  // MPI counts in an int.
  for (std::size_t at = 0; at < size; at += piece) {
    MPI_Bcast(&bytes[at], static_cast<int>(std::min(piece, size - at)), MPI_BYTE, 0,
              MPI_COMM_WORLD);
  }
}

void together(const std::function<void()>& step) {
  std::exception_ptr fault;
  try {
    step();
  } catch (...) {
    fault = std::current_exception();
  }
  const auto first = static_cast<int>(combine(fault ? rank() : ranks(), MPI_MIN));
  if (first == rank() && first > 0) std::fprintf(stderr, "On rank %d:\n", first);
  if (first == rank()) std::rethrow_exception(fault);
  if (first < ranks()) throw cli::Reported();
}

void or_abort(const std::function<void()>& step) {
  const int status = cli::reporting_errors([&] {
    step();
    return cli::success;
  });
  if (status != cli::success) MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace raylane::mpi
