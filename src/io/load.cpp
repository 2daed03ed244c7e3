/// From a file's name to a scene, whichever kind of file it is.
#include "io/load.hpp"

#include <fmt/format.h>

#include "core/vec.hpp"
#include "io/input_file.hpp"
#include "io/models/model.hpp"
#include "io/models/setting.hpp"
#include "io/quiet_floats.hpp"
#include "io/rt/reader.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

/// Moves cylinders and cones from their anchors to their centres; with a `sign` of −1, back.
void shift_anchors(Scene& scene, const LoadOptions& options, double sign) {
  const auto shift = [&](auto* shape, Anchor anchor) {
    if (!shape || anchor == Anchor::centre) return;
    if (anchor == Anchor::apex && sign < 0) shape->axis = -shape->axis;
    shape->centre = shape->centre + shape->axis * (sign * shape->height / 2);
    if (anchor == Anchor::apex && sign > 0) shape->axis = -shape->axis;
  };
  for (Object& object : scene.objects) {
    shift(std::get_if<Cylinder>(&object.shape), options.cylinders);
    shift(std::get_if<Cone>(&object.shape), options.cones);
  }
}

LoadResult no_such_camera(const NoSuchCamera& fault) {
  return refusal(Code::PARSE_ERR_RANGE, "No such camera", fault.what());
}

LoadResult load_model(const std::filesystem::path& file, const LoadOptions& options) {
  Images images;
  ModelReading reading{images, {file, options.companions}, true, options.progress};
  Model model = read_model(file, reading);
  model.mesh.path = file.filename();
  model.mesh.origin = std::filesystem::canonical(file);
  LoadResult result{scene_around(std::move(model), options, reading.omissions), {}};
  if (!reading.omissions.empty()) {
    result.diagnostics.push_back({.severity = Severity::warning,
                                  .code = Code::PARSE_ERR_FILE,
                                  .message = "Left out of the model: " + reading.omissions.list()});
  }
  return result;
}

}  // namespace

LoadResult adjusted(LoadResult parsed, const LoadOptions& options) {
  if (!parsed.scene) return parsed;
  shift_anchors(*parsed.scene, options, 1);
  try {
    choose_camera(*parsed.scene, options);
  } catch (const NoSuchCamera& fault) {
    return no_such_camera(fault);
  }
  return parsed;
}

Scene as_anchored(Scene scene, const LoadOptions& options) {
  shift_anchors(scene, options, -1);
  return scene;
}

LoadResult load_scene(const std::filesystem::path& file, ReadMode mode,
                      const LoadOptions& options) {
  const QuietFloats quiet;
  const std::string& name = file.native();
  // The core format knows one extension, in one spelling.
  const bool strict = mode == ReadMode::strict, model = is_model(file);
  if (!model && !(strict ? name.ends_with(".rt") : has_extension(name, ".rt"))) {
    LoadResult result = refusal(Code::PARSE_ERR_EXTENSION, "Invalid file extension (expected .rt)");
    result.diagnostics[0].hint = fmt::format("a model may be {}", model_extensions);
    return result;
  }
  try {
    if (model) return load_model(file, options);
    return adjusted(
        read_rt(read_file(file), mode, file.parent_path(), options.companions, options.progress),
        options);
  } catch (const NoSuchCamera& fault) {
    return no_such_camera(fault);
  } catch (const TooLarge& fault) {
    return refusal(Code::PARSE_ERR_OVERFLOW, "Scene too large", fault.what());
  } catch (const std::runtime_error& fault) {
    return refusal(Code::PARSE_ERR_FILE, fmt::format("Cannot read {}: {}", name, fault.what()));
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

LoadResult load_scene(const std::filesystem::path& file, ReadMode mode,
                      const std::filesystem::path& asset_root) {
  return load_scene(file, mode, LoadOptions{.companions = {asset_root}});
}

LoadResult parse_scene(std::string_view text, ReadMode mode, const std::filesystem::path& folder,
                       const std::filesystem::path& asset_root) {
  const QuietFloats quiet;
  try {
    return read_rt(text, mode, folder, {asset_root}, {});
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace raylane
