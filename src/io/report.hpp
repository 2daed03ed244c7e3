/// Diagnostics as text. Whatever these functions return is safe to send to a terminal.
#pragma once

#include <string>
#include <string_view>

#include "raylane/diagnostic.hpp"

namespace raylane {

/// Valid UTF-8, with control characters, invisible characters and stray bytes spelt as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

/// The line that scripts match, such as "Error: line 3 (A): Invalid format". No newline.
[[nodiscard]] std::string headline(const Diagnostic& diagnostic);

/// The headline, and below it the place in `file`, the line with a caret, the detail and the hint.
/// Ends with a newline.
[[nodiscard]] std::string report(const Diagnostic& diagnostic, std::string_view file);

/// "error", "warning" or "note".
[[nodiscard]] std::string_view name_of(Severity severity);
/// As the enumerator is spelt, such as "PARSE_ERR_RANGE".
[[nodiscard]] std::string_view name_of(Code code);

}  // namespace raylane
