#include "app/cli/files.hpp"

#include <cstdio>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>

#include "app/cli/progress_bar.hpp"
#include "app/cli/status.hpp"
#include "app/system/memory.hpp"
#include "io/atomic_file.hpp"
#include "io/report.hpp"
#include "io/text.hpp"

namespace raylane::cli {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::equivalent, this takes pipes, devices, and files that are yet to be made.
bool same_file(const fs::path& a, const fs::path& b) {
  if (a.empty() || b.empty()) return false;
  struct stat first {
  }, second{};
  if (stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0) {
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino &&
           !S_ISCHR(first.st_mode);  // A terminal or /dev/null loses nothing by being shared.
  }
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(a), error) ==
             fs::weakly_canonical(fs::absolute(b), error) &&
         !error;
}

LoadResult load_with(const fs::path& file, ReadMode mode, LoadOptions options) {
  ProgressBar bar;
  options.progress = std::ref(bar);
  return load_scene(file, mode, options);
}

/// Only reading a model shows which files it names, and a texture may well be called `chair.png`.
LoadResult load_sparing_inputs(const Arguments& arguments) {
  fs::path endangered;
  LoadOptions options = arguments.load;
  options.companions.on_found = [&](const fs::path& input) {
    for (const fs::path& output : {arguments.output, arguments.json_file}) {
      if (same_file(output, input)) endangered = output;
    }
  };
  LoadResult loaded = load_with(arguments.scene, arguments.mode, options);
  if (!endangered.empty()) {
    throw UsageError(
        fmt::format("The output {} would overwrite a file that a model uses", endangered.string()));
  }
  return loaded;
}

}  // namespace

std::string scene_name(const Arguments& arguments) {
  return arguments.scene.empty() ? "showcase" : arguments.scene.string();
}

LoadResult load(const fs::path& file, const Arguments& arguments) {
  return load_with(file, arguments.mode, arguments.load);
}

Scene read_scene(const Arguments& arguments) {
  // The modes are for people's files: --strict would refuse the showcase's mirrors.
  LoadResult loaded = arguments.scene.empty() ? adjusted(parse_scene(showcase), arguments.load)
                                              : load_sparing_inputs(arguments);
  print_diagnostics(loaded.diagnostics, scene_name(arguments));
  if (!loaded.scene) throw Reported();
  system::check_memory(*loaded.scene);
  return std::move(*loaded.scene);
}

RenderOptions options_for(const Scene& scene, const Arguments& arguments) {
  RenderOptions options = arguments.render;
  options.size = arguments.size.value_or(scene.resolution.value_or(options.size));
  return options;
}

void print_diagnostics(std::span<const Diagnostic> diagnostics, std::string_view file) {
  for (const Diagnostic& diagnostic : diagnostics) {
    std::fputs(report(diagnostic, file).c_str(), stderr);
  }
}

void check_outputs(const Arguments& arguments) {
  for (const fs::path& output : {arguments.output, arguments.json_file}) {
    if (output.empty()) continue;
    check_writable(output);
    if (same_file(output, arguments.scene)) {
      throw UsageError(fmt::format("The output {} would overwrite the scene", output.string()));
    }
    for (const fs::path& study : arguments.scenes) {
      if (!same_file(output, study)) continue;
      throw UsageError(fmt::format("The output {} would overwrite a study", output.string()));
    }
    // Mostly this is `render -o scene.rt`, typed for `render scene.rt`.
    if (arguments.command != Command::generate && has_extension(output.native(), ".rt")) {
      throw UsageError(fmt::format("The output {} has the extension of a scene", output.string()));
    }
    if (has_extension(output.native(), ".xpm") || has_extension(output.native(), ".mtl") ||
        is_model(output)) {
      throw UsageError(
          fmt::format("The output {} has the extension of a texture or a model", output.string()));
    }
  }
  if (same_file(arguments.output, arguments.json_file)) {
    throw UsageError(fmt::format("Both outputs would go to {}", arguments.output.string()));
  }
}

void say(const Arguments& arguments, std::string_view line) {
  const bool taken =
      same_file(arguments.output, "/dev/stdout") || same_file(arguments.json_file, "/dev/stdout");
  std::fputs((printable(line) + '\n').c_str(), taken ? stderr : stdout);
}

void announce_output(const Arguments& arguments, const char* extension, std::string_view summary) {
  const std::string name = printable(arguments.output.string());
  if (arguments.output.has_extension() && !has_extension(arguments.output.native(), extension)) {
    fmt::print(stderr, "Warning: {} was written as a {} file, despite its extension\n", name,
               extension);
  }
  say(arguments, fmt::format("{}: {}", name, summary));
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace raylane::cli
