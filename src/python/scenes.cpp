// Loading scenes, taking them apart and rendering them.
#include <map>

#include <pybind11/stl.h>

#include "core/appearance.hpp"
#include "core/mesh_instances.hpp"
#include "core/picture.hpp"
#include "io/load.hpp"
#include "io/report.hpp"
#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "python/gil.hpp"
#include "raylane/renderer.hpp"

namespace raylane::python {
namespace {

/// The scene, if it has no error, and each diagnostic as its severity and its text.
py::tuple load(const std::string& file, ReadMode mode, bool z_up, const std::string& asset_root) {
  if (z_up && !is_model(file)) throw std::invalid_argument("up is for a model, not a scene");
  const LoadOptions options{.z_up = z_up, .companions = {asset_root}};
  LoadResult result = made_without_gil([&] { return load_scene(file, mode, options); });
  py::list messages;
  for (const Diagnostic& diagnostic : result.diagnostics)
    messages.append(py::make_tuple(name_of(diagnostic.severity), report(diagnostic, file)));
  return py::make_tuple(std::move(result.scene), messages);
}

using CameraNumbers = std::tuple<std::array<double, 3>, std::array<double, 3>, double>;

CameraNumbers camera_of(const Scene& scene) {
  const Vec3 &from = scene.camera.position, &way = scene.camera.direction;
  return {{from.x, from.y, from.z}, {way.x, way.y, way.z}, scene.camera.fov};
}

std::array<int, 2> size_of(const Scene& scene) {
  const Size size = scene.resolution.value_or(RenderOptions{}.size);
  return {size.width, size.height};
}

/// A list of each material's name and linear RGBA. `own` is what the scene's line gives the mesh.
py::list materials_of(const MeshData& data, const Material& own) {
  py::list materials;
  if (own.from_file && data.appearance) {
    for (const auto& material : data.appearance->materials)
      materials.append(py::make_tuple(py::bytes(material->name), material->colour));
  } else {
    const Vec3f colour = vector_of<float>(linear_colour(own.colour));
    materials.append(py::make_tuple(py::bytes(), Rgba{colour.x, colour.y, colour.z, 1}));
  }
  return materials;
}

/// Names are bytes, as a file's need not be UTF-8.
py::dict arrays_of(const MeshData& data) {
  using namespace py::literals;
  const Appearance none, &looks = data.appearance ? *data.appearance : none;
  py::list groups;
  for (const auto& [name, first_face] : looks.groups)
    groups.append(py::make_tuple(py::bytes(name), first_face));
  return py::dict("name"_a = py::bytes(data.name), "vertices"_a = bytes_of(data.vertices),
                  "faces"_a = bytes_of(data.faces), "normals"_a = bytes_of(data.normals),
                  "uv"_a = bytes_of(data.appearance ? looks.uv[0] : data.uv),
                  "colours"_a = bytes_of(looks.vertex_colours),
                  "face_materials"_a = bytes_of(looks.face_materials), "groups"_a = groups);
}

/// The arrays of each stored mesh once; and then each use of one, as its index, the top of its
/// matrix, its node's name and its materials.
py::tuple meshes_of(const Scene& scene) {
  std::map<const MeshData*, std::size_t> indices;
  py::list stored, placed;
  for (const Object& object : scene.objects) {
    const auto* mesh = std::get_if<Mesh>(&object.shape);
    if (!mesh) continue;
    std::map<const MeshData*, py::object> materials;
    for_each_mesh_instance(*mesh, [&](const MeshInstance& instance) {
      const MeshData& data = instance.data;
      const auto [entry, is_new] = indices.try_emplace(&data, indices.size());
      if (is_new) stored.append(arrays_of(data));
      py::object& own = materials[&data];
      if (!own) own = materials_of(data, object.material);
      placed.append(py::make_tuple(entry->second, instance.to_world.matrix(),
                                   py::bytes(instance.part ? instance.part->name : ""), own));
    });
  }
  return py::make_tuple(stored, placed);
}

/// The world, and the number of planes that it leaves out.
py::tuple world_of_scene(const Scene& scene, int threads) {
  const auto is_plane = [](const Object& o) { return std::holds_alternative<Plane>(o.shape); };
  return py::make_tuple(made_without_gil([&] { return query::World::of(scene, threads); }),
                        std::ranges::count_if(scene.objects, is_plane));
}

std::vector<std::string> warnings_of(const Renderer& renderer, const std::string& file) {
  std::vector<std::string> messages;
  without_gil([&] {
    for (const Diagnostic& warning : renderer.warnings()) messages.push_back(report(warning, file));
  });
  return messages;
}

RenderOptions options_of(int width, int height, const std::optional<CameraNumbers>& camera,
                         int samples, Shading shading, Aov aov, std::optional<double> light_radius,
                         int ao_rays, int mirror_depth, int bounces, double exposure,
                         bool tone_curve, int threads) {
  RenderOptions options{.size = {width, height},
                        .threads = threads,
                        .samples = samples,
                        .light_radius = light_radius,
                        .ao_rays = ao_rays,
                        .mirror_depth = mirror_depth,
                        .aov = aov,
                        .shading = shading,
                        .bounces = bounces,
                        .exposure = exposure,
                        .tone_curve = tone_curve};
  if (camera) {
    const auto& [from, way, fov] = *camera;
    options.camera = Camera{{from[0], from[1], from[2]}, {way[0], way[1], way[2]}, fov};
  }
  return options;
}

template <class P, auto paint>
void render(const Renderer& renderer, RenderOptions options, const py::buffer& out,
            const std::stop_source& stop) {
  Borrowed borrowed;
  const auto pixels = borrowed.span<P>(out);
  options.stop = stop.get_token();
  const RenderResult result =
      made_without_gil([&] { return (renderer.*paint)(options, pixels, 0); });
  if (!result.error.empty()) throw std::invalid_argument(result.error);
}

}  // namespace

void bind_scenes(py::module_& native) {
  py::enum_<ReadMode>(native, "ReadMode")
      .value("strict", ReadMode::strict)
      .value("standard", ReadMode::standard)
      .value("lenient", ReadMode::lenient);
  py::enum_<Shading>(native, "Shading").value("phong", Shading::phong).value("path", Shading::path);
  py::enum_<Aov>(native, "Aov")
      .value("colour", Aov::colour)
      .value("depth", Aov::depth)
      .value("normal", Aov::normal)
      .value("object", Aov::object);

  py::class_<Scene>(native, "Scene")
      .def("camera", camera_of)
      .def("size", size_of)
      .def("meshes", meshes_of)
      .def("world", world_of_scene);
  native.def("load", load);

  py::class_<RenderOptions>(native, "RenderOptions").def(py::init(&options_of));
  py::class_<std::stop_source>(native, "Stop")
      .def(py::init())
      .def("request", [](std::stop_source& stop) { stop.request_stop(); });
  py::class_<Renderer>(native, "Renderer")
      .def(py::init([](const Scene& scene, int threads) {
        return made_without_gil([&] { return Renderer(scene, threads); });
      }))
      .def("warnings", warnings_of)
      .def("render", render<Pixel, &Renderer::render>)
      .def("render_linear", render<LinearPixel, &Renderer::render_linear>);
}

}  // namespace raylane::python
