/// What the commands share in reading scenes and writing results.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/cli/arguments.hpp"

namespace raylane::cli {

/// The text of the scene that is built into the program.
extern const std::string_view showcase;

/// The scene's file, or "showcase".
std::string scene_name(const Arguments& arguments);

/// As the command line says, and with a progress bar.
LoadResult load(const std::filesystem::path& file, const Arguments& arguments);

/// Prints the scene's diagnostics, and throws Reported if it cannot be used.
Scene read_scene(const Arguments& arguments);

/// The command line's options, with the size settled.
RenderOptions options_for(const Scene& scene, const Arguments& arguments);

/// To standard error.
void print_diagnostics(std::span<const Diagnostic> diagnostics, std::string_view file);

/// Throws unless the outputs can be written without harm to the scene or to each other.
void check_outputs(const Arguments& arguments);

/// Prints a line to standard output or, if an output file goes there, to standard error.
void say(const Arguments& arguments, std::string_view line);

/// The last line: "OUTPUT: summary". Warns first if the name suggests another format.
void announce_output(const Arguments& arguments, const char* extension, std::string_view summary);

/// To standard output. `reporting_errors` notices if that fails.
void print(std::string_view text);

/// Such as "1 light" and "2 lights".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace raylane::cli
