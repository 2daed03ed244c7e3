#include "app/cli/status.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <string_view>
#include <system_error>
#include <tuple>

#include <fmt/format.h>
#include <unistd.h>

#include "io/report.hpp"

namespace raylane::cli {
namespace {

int fail(Status status, std::string_view message) {
  std::fputs(fmt::format("Error: {}\n", printable(message)).c_str(), stderr);
  if (status == bad_usage) std::fputs("Run with --help for the commands and options.\n", stderr);
  return status;
}

void on_interrupt(int signal) {
  // On a terminal, start a new line after the progress bar and the echoed ^C.
  std::string_view message = "\nError: Interrupted; no file is left half written\n";
  if (!isatty(STDERR_FILENO)) message.remove_prefix(1);
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  // Dying of the signal, rather than exiting, tells a calling shell to stop its loop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int reporting_errors(const std::function<int()>& run) {
  std::signal(SIGXFSZ, SIG_IGN);  // Past `ulimit -f`, a write then fails with a message.
  try {
    const int status = run();
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
      throw std::system_error(errno, std::generic_category(), "Cannot write standard output");
    }
    return status;
  } catch (const Reported&) {
    return failure;
  } catch (const UsageError& error) {
    return fail(bad_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failure, "Out of memory");
  } catch (const std::exception& error) {
    return fail(failure, error.what());
  }
}

void end_on_interrupt() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

}  // namespace raylane::cli
