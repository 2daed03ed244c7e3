/// Faults and warnings, as values.
#pragma once

#include <string>

namespace raylane {

enum class Severity { error, warning, note };

/// Later versions may append codes.
enum class Code {
  PARSE_ERR_EXTENSION,
  PARSE_ERR_FILE,  ///< A scene, texture or mesh cannot be read or written.
  PARSE_ERR_FORMAT,
  PARSE_ERR_RANGE,
  PARSE_ERR_DUPLICATE,
  PARSE_ERR_UNKNOWN,
  PARSE_ERR_MISSING,
  PARSE_ERR_OVERFLOW,  ///< Past a limit, such as MAX_LIGHTS.
  SCENE_PRECISION,     ///< Geometry that float32 cannot hold.
  SCENE_INVALID,       ///< A scene built in code breaks a rule of the format.
  SCENE_DARK,          ///< Why a picture may be black.
};

struct Diagnostic {
  Severity severity = Severity::error;
  Code code = Code::PARSE_ERR_FORMAT;
  int line = 0;           ///< From 1; 0 if it is about the whole scene.
  std::string element{};  ///< Such as "sp"; may be empty.
  std::string message{};  ///< Such as "Value out of range".
  std::string detail{};   ///< What was expected, or what was done instead; may be empty.
  std::string hint{};     ///< What to try, one idea a line; may be empty.
  /// The line as the file has it; may be empty. Like the other strings, it may hold any bytes.
  std::string source{};
  int column = 0;  ///< The first byte of `source` that is at fault, from 1; 0 for none.
  int length = 0;  ///< How many bytes are at fault.
};

}  // namespace raylane
