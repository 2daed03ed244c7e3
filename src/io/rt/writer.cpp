#include "io/rt/writer.hpp"

#include <charconv>
#include <map>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/shapes.hpp"
#include "io/atomic_file.hpp"
#include "io/load.hpp"
#include "io/quiet_floats.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

namespace fs = std::filesystem;

/// Never with an exponent, which the core format lacks.
std::string text(double value) {
  char digits[400];  // The longest double, -5e-324, takes 327.
  return {digits,
          std::to_chars(digits, std::end(digits), value + 0.0, std::chars_format::fixed).ptr};
}
std::string text(const Vec3& v) { return text(v.x) + ',' + text(v.y) + ',' + text(v.z); }
std::string text(const Colour& c) { return fmt::format("{},{},{}", c.r, c.g, c.b); }
/// The reader normalises, so a direction need only be brought within range.
std::string direction_text(const Vec3& v) { return text(largest_component(v) > 1 ? unit(v) : v); }

/// Gives the name under which an asset is written, from its path and its origin.
using Namer = std::function<std::string(const std::string& path, const std::string& origin)>;

std::string as_written(const std::string& path, const std::string& /*origin*/) { return path; }

std::string quoted_if_needed(const std::string& name) {
  if (name.find_first_of(" \t\",#") == name.npos && !name.starts_with("//")) return name;
  return fmt::format("\"{}\"", fmt::join(split(name, '"'), "\"\""));
}

std::string line_of(const Object& object, const Namer& name) {
  std::string line{keyword(object.shape)};
  const auto file_of = [&](const auto& asset) {
    return quoted_if_needed(asset ? name(asset->path, asset->origin) : name("", ""));
  };
  const Mesh* mesh = std::get_if<Mesh>(&object.shape);
  if (mesh) line += ' ' + file_of(mesh->data);
  const auto append = [&]<class F>(const F& /*field*/, const auto& value) {
    if constexpr (F::role == Role::direction) {
      line += ' ' + direction_text(value);
    } else {
      line += ' ' + text(value);
    }
  };
  std::visit([&](const auto& shape) { for_each_field(shape, append); }, object.shape);

  const Material& material = object.material;
  line += ' ' + (mesh && material.from_file ? "-" : text(material.colour));
  if (material.checker) line += " checker:" + text(*material.checker);
  if (material.bump) line += " bump:" + file_of(material.bump);
  if (material.reflect != 0) line += " reflect:" + text(material.reflect);
  if (material.rough != 0) line += " rough:" + text(material.rough);
  if (material.glass != 0) line += " glass:" + text(material.glass);
  if (material.emit != 0) line += " emit:" + text(material.emit);
  if (mesh && mesh->turn != Vec3{}) line += " turn:" + text(mesh->turn);
  return line;
}

std::string text_of(const Scene& scene, const Namer& name) {
  std::string all;
  if (const auto size = scene.resolution) all = fmt::format("R {} {}\n", size->width, size->height);
  all += to_line(scene.ambient) + '\n' + to_line(scene.camera) + '\n';
  for (const Light& light : scene.lights) all += to_line(light) + '\n';
  for (const Object& object : scene.objects) all += line_of(object, name) + '\n';
  return all;
}

/// A name that leads from `folder` to where an asset was read: its own, if that still does.
std::string name_from(const fs::path& folder, const std::string& path, const std::string& origin) {
  std::error_code error;
  const bool moved = !origin.empty() && !fs::equivalent(folder / path, origin, error);
  std::string name = moved ? fs::proximate(origin, folder, error).string() : path;
  if (name.empty()) throw std::runtime_error("Cannot save a mesh or a texture that has no file");
  if (name.find_first_of("\r\n") != name.npos) {
    throw std::runtime_error(
        fmt::format("Cannot save the path '{}', which has a line break", name));
  }
  return name;
}

}  // namespace

std::string to_line(const Object& object) { return line_of(object, as_written); }

std::string to_line(const Light& light) {
  std::string line =
      fmt::format("L {} {} {}", text(light.position), text(light.brightness), text(light.colour));
  if (const std::optional<Spot>& spot = light.spot) {
    line += fmt::format(" spot:{} cone:{},{}", direction_text(spot->direction),
                        text(spot->inner_angle), text(spot->outer_angle));
  }
  return line;
}

std::string to_line(const Camera& camera) {
  std::string line = fmt::format("C {} {} {}", text(camera.position),
                                 direction_text(camera.direction), text(camera.fov));
  if (camera.roll != 0) line += " roll:" + text(camera.roll);
  if (camera.near_clip != 0) line += " near:" + text(camera.near_clip);
  if (camera.far_clip != Camera{}.far_clip) line += " far:" + text(camera.far_clip);
  return line;
}

std::string to_line(const Ambient& ambient) {
  return fmt::format("A {} {}{}", text(ambient.ratio), text(ambient.colour),
                     ambient.sky == Sky::studio ? " sky:studio" : "");
}

std::string to_text(const Scene& scene) { return text_of(scene, as_written); }

std::optional<Diagnostic> save_scene(const Scene& scene, const fs::path& file,
                                     const fs::path& asset_root) {
  const QuietFloats quiet;
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::map<std::pair<std::string, std::string>, std::string> names;
  const auto name = [&](const std::string& path, const std::string& origin) {
    std::string& known = names[{path, origin}];
    if (known.empty()) known = name_from(folder, path, origin);
    return known;
  };
  try {
    if (is_model(file))
      throw std::runtime_error(
          fmt::format("Cannot save a scene as {}, a model's name", file.string()));
    check_writable(file);
    const std::string all = text_of(scene, name);
    // The reader alone knows the rules, so it decides whether the scene keeps them.
    if (LoadResult read = parse_scene(all, ReadMode::standard, folder, asset_root); !read.scene) {
      read.diagnostics.front().hint = "nothing was saved, since the file would not load";
      return std::move(read.diagnostics.front());
    }
    replace_file(file, all);
    return std::nullopt;
  } catch (const std::exception& fault) {
    return Diagnostic{.code = Code::PARSE_ERR_FILE, .message = fault.what()};
  }
}

}  // namespace raylane
