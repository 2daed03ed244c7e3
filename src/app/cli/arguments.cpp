/// The only file that includes CLI11, which is slow to compile.
#include "app/cli/arguments.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <stdexcept>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/values.hpp"
#include "core/limits.hpp"
#include "core/tuning.hpp"

namespace raylane::cli {
namespace {

using Store = std::function<void(const std::string&)>;

/// A flag or a positional argument whose every value goes to `store`.
CLI::Option* option(CLI::App& app, const std::string& name, const std::string& form,
                    const std::string& help, const Store& store) {
  const auto store_all = [=](const CLI::results_t& values) {
    for (const std::string& text : values) {
      try {
        store(text);
      } catch (const UsageError& error) {
        throw UsageError(fmt::format("Invalid {} '{}': {}", name.substr(name.find(',') + 1), text,
                                     error.what()));
      }
    }
    return true;
  };
  return app.add_option(name, store_all, help)->type_name(form)->take_last();
}

CLI::Option* many(CLI::Option* option) {
  return option->expected(1, -1)->allow_extra_args()->take_all()->required();
}

Store path_to(std::filesystem::path& path) {
  return [&path](const std::string& text) {
    if (text.empty()) throw UsageError("expected the name of a file");
    path = text;
  };
}

template <class Target, class T>
Store number_to(Target& target, T least, T most) {
  return [=, &target](const std::string& text) { target = parse_number(text, least, most); };
}

template <class T>
Store choice_to(T& target, std::vector<std::pair<std::string_view, T>> choices) {
  return [&target, choices = std::move(choices)](const std::string& text) {
    std::string names;
    for (const auto& [name, value] : choices) {
      if (name == text) return void(target = value);
      names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
    }
    throw UsageError("expected one of " + names);
  };
}

CLI::App& command(CLI::App& parent, Arguments& a, Command which, const std::string& name,
                  const std::string& help) {
  return *parent.add_subcommand(name, help)->callback([&a, which] { a.command = which; });
}

void add_size(CLI::App& app, Arguments& a, const std::string& help) {
  option(app, "--size", "WxH", help, [&a](const std::string& text) { a.size = parse_size(text); });
}

void add_output(CLI::App& app, Arguments& a, const std::string& form) {
  option(app, "-o,--output", form, "The file to write", path_to(a.output))->required();
}

/// For every command that reads a scene.
void add_reading(CLI::App& app, Arguments& a) {
  const auto mode = [&](const std::string& name, ReadMode value, const std::string& help) {
    return app.add_flag_callback(
        name, [&a, value] { a.mode = value; }, help);
  };
  CLI::Option* strict = mode("--strict", ReadMode::strict, "Accept only the core format");
  mode("--lenient", ReadMode::lenient, "Draw what can be read, and warn of the rest")
      ->excludes(strict);
  app.add_flag("--mirror", a.render.mirror, "Flip the picture left to right");
  option(app, "--camera", "WHICH", "A camera's number or name, auto, or position:target:fov",
         [&a](const std::string& text) { a.load.camera = parse_camera(text); });
  option(app, "--up", "AXIS", "The axis of a model that points up: y or z [y]",
         choice_to(a.load.z_up, {{"y", false}, {"z", true}}));
  option(app, "--asset-root", "FOLDER", "Let models use files in this folder too",
         [&a](const std::string& text) {
           if (std::error_code ignored; !std::filesystem::is_directory(text, ignored))
             throw UsageError("expected a folder that exists");
           a.load.companions.asset_root = text;
         });
  option(app, "--cylinder-at", "POINT", "A cylinder's position is its centre or base [centre]",
         choice_to(a.load.cylinders, {{"centre", Anchor::centre}, {"base", Anchor::base}}));
  option(app, "--cone-at", "POINT", "A cone's position is its centre, base or apex [centre]",
         choice_to(a.load.cones,
                   {{"centre", Anchor::centre}, {"base", Anchor::base}, {"apex", Anchor::apex}}));
}

void add_shading(CLI::App& app, RenderOptions& r) {
  option(app, "--shading", "NAME", "phong, or path for a path tracer [phong]",
         choice_to(r.shading, {{"phong", Shading::phong}, {"path", Shading::path}}));
  option(app, "--bounces", "N", fmt::format("The most bounces that a path makes [{}]", r.bounces),
         number_to(r.bounces, 0, limits::bounces));
  option(app, "--exposure", "STOPS", "Each stop doubles a path-traced picture's light [0]",
         number_to<double, double>(r.exposure, -limits::exposure, limits::exposure));
  app.add_flag("--tone-curve", r.tone_curve, "Compress path-traced highlights instead of clipping");
  app.add_flag_callback(
      "--no-compaction", [&r] { r.compaction = false; },
      "Leave finished paths in their SIMD lanes");
  app.add_flag_callback(
      "--no-sorting", [&r] { r.sorting = false; }, "Do not sort paths between bounces");
}

/// Calls `change`, which sets a threshold, and turns its refusal into one of the command line.
void tuning(const std::function<void()>& change) try {
  change();
} catch (const std::invalid_argument& error) {
  throw UsageError(fmt::format("{}; `raylane info` lists the names and values", error.what()));
}

/// For every command that draws a scene.
void add_drawing(CLI::App& app, Arguments& a, int samples = RenderOptions{}.samples) {
  RenderOptions& r = a.render;
  app.preparse_callback([&r, samples](std::size_t /*words*/) { r.samples = samples; });
  option(app, "SCENE", "", "A .rt, .gltf, .glb, .obj, .ply or .stl file [the built-in showcase]",
         path_to(a.scene));
  add_reading(app, a);
  add_size(
      app, a,
      fmt::format("The image's size [the scene's R line, or {}x{}]", r.size.width, r.size.height));
  option(app, "--backend", "NAME", "reference, scalar, sse4.2, avx2, avx512, neon [auto]",
         [&r](const std::string& text) { r.backend = parse_backend(text); });
  option(app, "--traversal", "NAME", "tiles, packets, streams, single, brute [auto]",
         choice_to(r.traversal, {{"auto", Traversal::automatic},
                                 {"tiles", Traversal::tiles},
                                 {"packets", Traversal::packets},
                                 {"streams", Traversal::streams},
                                 {"single", Traversal::single},
                                 {"brute", Traversal::brute}}));
  option(app, "--threads", "N", "The number of threads [all]",
         number_to(r.threads, 1, limits::threads));
  option(app, "--samples", "N",
         fmt::format("Samples per pixel; 1 gives hard shadows [{}]", samples),
         number_to(r.samples, 1, limits::samples));
  option(app, "--light-radius", "R", "The lights' radius; 0 keeps shadows hard [from the scene]",
         number_to(r.light_radius, 0.0, 1e30));
  option(app, "--ao", "N", fmt::format("Ambient-occlusion rays per hit [{}]", r.ao_rays),
         number_to(r.ao_rays, 0, limits::ao_rays));
  option(app, "--mirror-depth", "N",
         fmt::format("The most reflections that a ray follows [{}]", r.mirror_depth),
         number_to(r.mirror_depth, 0, limits::mirror_depth));
  add_shading(app, r);
  option(app, "--tune", "NAME=VALUE", "Change a threshold that `raylane info` lists; repeatable",
         [&a](const std::string& text) { tuning([&] { tune(a.tuning, text); }); })
      ->take_all();
}

void add_view(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::view, "view", "Fly through a scene and edit it");
  add_drawing(app, a);
  option(app, "--frames", "N", "Show N frames, print the mean FPS and exit",
         number_to(a.frames, 1, std::numeric_limits<int>::max()));
  option(app, "--screenshot", "F.png", "Save the window, with its overlay, and exit",
         path_to(a.output));
}

void add_render(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::render, "render", "Render a scene to PNG or EXR");
  add_output(app, a, "F.png|F.exr");
  add_drawing(app, a);
  option(app, "--stats", "F.json", "Write ray counts and times", path_to(a.json_file));
  option(app, "--aov", "NAME", "Draw depth, normal or object in place of colour",
         choice_to(a.render.aov, {{"colour", Aov::colour},
                                  {"depth", Aov::depth},
                                  {"normal", Aov::normal},
                                  {"object", Aov::object}}));
}

void add_study(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::study, "study",
                          "Report where the time goes and which lanes are idle");
  add_output(app, a, "F.html");
  add_drawing(app, a, study::Settings{}.frame.samples);
  option(app, "--json", "F.json", "Also write the figures as JSON", path_to(a.json_file));
  option(app, "--seconds", "S", fmt::format("Seconds to spend on the timed runs [{}]", a.seconds),
         number_to(a.seconds, 0.1, 3600.0));
  option(app, "--sweep", "NAME=a,b,c", "Chart time and counts over the values of one threshold",
         [&a](const std::string& text) { tuning([&] { a.sweep = Sweep::parse(text); }); });
}

void add_compare(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::compare, "compare", "Compare two studies");
  for (const char* name : {"A", "B"}) {
    option(app, name, "", "A file from `study --json`", [&a](const std::string& text) {
      path_to(a.scenes.emplace_back())(text);
    })->required();
  }
  option(app, "-o,--output", "F.html", "Also write a page", path_to(a.output));
}

void add_check(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::check, "check", "Find the faults in scene files");
  many(option(app, "SCENE", "", ".rt files or models",
              [&a](const std::string& text) { path_to(a.scenes.emplace_back())(text); }));
  add_reading(app, a);
  app.add_flag("--json", a.json, "Print the findings as JSON");
}

void add_generate(CLI::App& parent, Arguments& a) {
  CLI::App& app = command(parent, a, Command::generate, "generate", "Write a benchmark scene");
  std::vector<std::pair<std::string_view, const Generator*>> kinds;
  std::string help;
  for (const Generator& kind : generators()) {
    kinds.emplace_back(kind.name, &kind);
    help += fmt::format("{}: {} [{}]\n", kind.name, kind.summary, kind.default_count);
  }
  help.pop_back();
  option(app, "KIND", "", help, choice_to(a.generator, std::move(kinds)))->required();
  add_output(app, a, "F.rt");
  option(app, "--count", "N", "The number of objects [as shown for each kind]",
         number_to(a.count, std::int64_t{1}, limits::objects));
  option(app, "--seed", "S", fmt::format("The same seed gives the same file [{}]", a.seed),
         number_to(a.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max()));
}

void add_raster(CLI::App& parent, Arguments& a) {
  CLI::App& app = *parent.add_subcommand("raster", "Print a line or a polygon as a grid");
  app.require_subcommand(1);
  for (CLI::App* shape :
       {&command(app, a, Command::raster_line, "line", "Bresenham's line between two points"),
        &command(app, a, Command::raster_fill, "fill", "Scanline fill of three or more points")}) {
    many(option(*shape, "POINT", "X,Y", "",
                [&a](const std::string& text) { a.points.push_back(parse_point(text)); }));
    add_size(*shape, a, "The grid's size [100x100]");
  }
}

void add_info(CLI::App& parent, Arguments& a) {
  command(parent, a, Command::info, "info",
          "Show the processor, the back ends and the names for --tune")
      .add_flag("--json", a.json, "Print it as JSON");
}

/// Makes `raylane [SCENE]` into `raylane view [SCENE]`.
void imply_view(const CLI::App& app, std::vector<std::string>& words) {
  const std::string first = words.empty() ? "" : words[0];
  const auto named = [&](const CLI::App* command) { return command->check_name(first); };
  if (!app.get_subcommands(named).empty()) return;
  if (first == "-h" || first == "--help" || first == "--version") return;
  // A bare word that names no file is more likely a mistyped command than a scene.
  if (std::error_code ignored; !first.empty() && !first.starts_with('-') &&
                               first.find_first_of("./") == first.npos &&
                               !std::filesystem::exists(first, ignored)) {
    throw UsageError(fmt::format("Unknown command '{}'", first));
  }
  words.insert(words.begin(), "view");
}

}  // namespace

Request parse_arguments(Program program, std::vector<std::string> words) {
  Arguments a;
  CLI::App app("A SIMD ray packet tracer for studying performance.",
               program == Program::raylane ? "raylane" : "raylane-mpi");
  app.set_version_flag("--version", fmt::format("{} {}", app.get_name(), version()));
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("REQUIRED", "(required)");
  app.group("Commands");
  if (program == Program::raylane) {
    for (const auto add : {add_view, add_render, add_study, add_compare, add_check, add_generate,
                           add_raster, add_info}) {
      add(app, a);
    }
    imply_view(app, words);
  } else {
    add_render(app, a);
  }

  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    app.parse(words);
    a.load.size = a.size;
    if (a.load.z_up && a.command != Command::check && !is_model(a.scene)) {
      throw UsageError("--up is only for a model; in a .rt file, add turn:-90,0,0 to its obj line");
    }
    return a;
  } catch (const CLI::CallForVersion&) {
    return app.version() + '\n';
  } catch (const CLI::CallForHelp&) {
    if (program == Program::raylane && app.get_subcommands().empty()) {
      app.footer(
          "`raylane [SCENE]` is short for `raylane view [SCENE]`.\n"
          "`raylane COMMAND --help` lists the options of a command.");
    }
    return app.help();
  } catch (const CLI::ExtrasError&) {
    // CLI11's own message lists them backwards.
    const std::vector<std::string> extras = app.remaining(true);
    const bool wants_file = a.command == Command::view && std::ranges::count(extras, "-o") > 0;
    throw UsageError(fmt::format("Unexpected argument: {}{}", fmt::join(extras, " "),
                                 wants_file ? "; to write a file, use `raylane render`" : ""));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
}

}  // namespace raylane::cli
