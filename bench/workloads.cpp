#include "workloads.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "core/shapes.hpp"
#include "footprint.hpp"
#include "generate/generate.hpp"
#include "ray_kinds.hpp"
#include "tracer.hpp"

namespace raylane::bench {
namespace {

Scene bunny_scene(const std::filesystem::path& file) {
  return loaded(parse_scene(fmt::format("A 0.3 255,255,255\n"
                                        "C -0.15,-0.12,3.12 0,0,-1 40\n"
                                        "L -3,5,5 0.8 255,255,255\n"
                                        "obj {} 0,0,0 1 235,200,160\n",
                                        file.filename().string()),
                            ReadMode::standard, file.parent_path()));
}

Box box_of(const Scene& scene) {
  Box box;
  for (const Object& object : scene.objects) box.grow(bounds(object.shape));
  return box;
}

}  // namespace

Subject::Subject(std::string name, const std::function<Scene()>& make, bool triangles)
    : name(std::move(name)),
      renderer([make] { return Renderer(make()); }),
      box([built = renderer] { return box_of(built->scene()); }),
      bytes([built = renderer] { return tree_bytes(built->scene()); }),
      triangles(triangles) {}

double Subject::distance_tolerance() const {
  return 1e-5 * std::max({largest_component(box->low), largest_component(box->high),
                          largest_component(renderer->scene().camera.position)});
}

Scene loaded(LoadResult result) {
  if (result.scene) return std::move(*result.scene);
  throw std::runtime_error(
      std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity)->message);
}

std::vector<Subject> subjects(const std::filesystem::path& bunny) {
  std::vector<Subject> all;
  for (const Generator& kind : generators()) {
    all.emplace_back(std::string(kind.name),
                     [kind] { return kind.make(kind.default_count, default_seed); });
  }
  if (std::filesystem::exists(bunny)) {
    all.emplace_back(
        "bunny", [bunny] { return bunny_scene(bunny); }, true);
  } else {
    fmt::print(stderr, "raylane-bench: no bunny at {}; Debian's glmark2-data has it\n",
               bunny.string());
  }
  return all;
}

Subject subject_of(const std::filesystem::path& file) {
  return {file.stem().string(), [file] { return loaded(load_scene(file)); }};
}

std::string sized(std::string_view family, int side) {
  return side == 1024 ? std::string(family) : fmt::format("{}-{}", family, side);
}

std::string Workload::title(std::string_view family, std::string_view tracer) const {
  return fmt::format("{}/{}/{}", sized(family, side), name, tracer);
}

std::vector<Workload> workloads(const Subject& subject, int side) {
  const Lazy<Renderer> renderer = subject.renderer;
  const auto workload = [&](const std::string& kind, const std::function<RaySet()>& make) {
    const Lazy<RaySet> rays([=] {
      RaySet made = make();
      made.tolerance.distance = subject.distance_tolerance();
      return made;
    });
    const Lazy<Answers> answers([=] { return answers_of(*renderer, *rays); });
    return Workload{subject.name + "/" + kind, side, subject, rays, answers, kind == "primary",
                    kind == "shadow"};
  };
  const Workload primary =
      workload("primary", [=] { return primary_rays(renderer->scene().camera, side); });
  // Lifted by some hundreds of float32's steps, so that neither tracer hits the surface again.
  const Lazy<Spots> spots([=] {
    return Spots(*renderer, *primary.rays, *primary.answers, {.share_of_distance = 0x1p-15});
  });
  const auto light = [=] { return renderer->scene().lights.at(0).position; };
  return {primary, workload("shadow", [=] { return rays_from_light(*spots, light()); }),
          workload("bounce", [=] { return bounce_rays(*spots, default_seed); })};
}

}  // namespace raylane::bench
