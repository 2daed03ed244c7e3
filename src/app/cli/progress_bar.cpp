#include "app/cli/progress_bar.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

namespace raylane::cli {
namespace {

constexpr int cells = 30;
constexpr int line_width = cells + 28;  // Spaces wipe the line, which works on any terminal.

void overwrite(const std::string& line) {
  std::fputs(fmt::format("\r{:{}}\r", line, line_width).c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar() : wanted_(isatty(STDERR_FILENO)) {}

void ProgressBar::wipe() {
  if (std::exchange(drawn_, false)) overwrite("");
}

void ProgressBar::operator()(double share) {
  const double seconds = watch_.seconds();
  if (!wanted_ || seconds < next_draw_ || !(share > 0)) return;
  next_draw_ = seconds + 0.1;
  drawn_ = true;
  share = std::min(share, 1.0);
  const auto left = std::lround(seconds * (1 - share) / share);
  overwrite(fmt::format("[{:.<{}}] {:3}%  {}:{:02} left",
                        std::string(static_cast<std::size_t>(share * cells), '#'), cells,
                        static_cast<int>(share * 100), left / 60, left % 60));
}

}  // namespace raylane::cli
