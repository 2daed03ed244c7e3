/// How a run ends.
#pragma once

#include <functional>
#include <stdexcept>

namespace raylane::cli {

enum Status : int { success = 0, failure = 1, bad_usage = 2 };

/// A fault in the command line. Any other exception is a `failure`.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A failure whose message has been printed already.
struct Reported : std::exception {};

/// Returns what `run` does. If it throws, or standard output fails, says why and returns that.
int reporting_errors(const std::function<int()>& run);

/// From here on, Ctrl+C or a request to terminate prints a message and ends the process at once.
/// That is safe at any moment, since an output file takes its name only when it is whole.
void end_on_interrupt();

}  // namespace raylane::cli
