#include "shade/materials.hpp"

#include <cmath>
#include <map>

#include "core/picture.hpp"

namespace raylane::kernel {
namespace {

std::int32_t packed(Colour colour) { return colour.r | colour.g << 8 | colour.b << 16; }

Slopes slopes_of(const HeightMap& map) {
  const int width = map.width, height = map.height;
  Slopes slopes{width, height, std::vector<std::int32_t>(map.luminance.size())};
  const auto row = [&](int y) {
    return &map.luminance[std::size_t((y + height) % height) * width];
  };
  for (int y = 0; y < height; ++y) {
    const std::uint8_t *above = row(y - 1), *here = row(y), *below = row(y + 1);
    for (int x = 0; x < width; ++x) {
      const int across = here[x + 1 < width ? x + 1 : 0] - here[x > 0 ? x - 1 : width - 1];
      slopes.texels[std::size_t(y) * width + x] = (below[x] - above[x]) * 65536 | (across & 0xffff);
    }
  }
  return slopes;
}

Finish layout_of(const Shape& shape, const LocalFrame& frame) {
  PatternFrame pattern(shape);
  if (std::holds_alternative<Plane>(shape)) {
    // A plane's point may be anywhere. Whole repeats of the pattern bring it near the anchor.
    constexpr double repeat = checker_cell * cells_around;
    const Vec3 away = pattern.origin - frame.anchor;
    pattern.origin = frame.anchor + pattern.x * std::fmod(dot(away, pattern.x), repeat) +
                     pattern.z * std::fmod(dot(away, pattern.z), repeat);
  }
  return {.origin = vector_of<float>(frame.to_local(pattern.origin)),
          .x = vector_of<float>(pattern.x),
          .y = vector_of<float>(pattern.y),
          .z = vector_of<float>(pattern.z),
          .cells_per_unit = float(1 / (checker_cell * frame.scale)),
          .diameter = float(pattern.diameter / checker_cell)};
}

void add_corner_normals(const MeshData& mesh, std::vector<std::array<Vec3f, 3>>& corner_normals) {
  for (const auto& face : mesh.faces) {
    std::array<Vec3f, 3> corners{};
    bool smooth = true;
    for (int i = 0; i < 3; ++i) {
      smooth = smooth && mesh.normals[face[i]] != Vec3{};
      if (smooth) corners[i] = vector_of<float>(unit(mesh.normals[face[i]]));
    }
    corner_normals.push_back(smooth ? corners : std::array<Vec3f, 3>{});
  }
}

}  // namespace

Materials::Materials(const Scene& scene, const Geometry& geometry) {
  // Objects may share a bump map or a mesh.
  std::map<const HeightMap*, std::int32_t> slopes_index;
  std::map<const MeshData*, std::int32_t> normals_index;

  paints.reserve(scene.objects.size());
  for (const Object& object : scene.objects) {
    const Material& material = object.material;
    const Mesh* mesh = std::get_if<Mesh>(&object.shape);
    const bool smooth = mesh && !mesh->data->normals.empty();
    Paint paint{.colour = packed(material.colour), .reflect = float(material.reflect)};

    if (material.checker || material.bump || smooth) {
      paint.finish = std::int32_t(finishes.size());
      Finish& finish = finishes.emplace_back(layout_of(object.shape, geometry.frame));
      if (material.checker) finish.checker = packed(*material.checker);
      if (material.bump) {
        const auto [entry, is_new] = slopes_index.emplace(material.bump.get(), slopes.size());
        if (is_new) slopes.push_back(slopes_of(*material.bump));
        finish.bump = entry->second;
      }
      if (smooth) {
        const auto [entry, is_new] = normals_index.emplace(mesh->data.get(), corner_normals.size());
        if (is_new) add_corner_normals(*mesh->data, corner_normals);
        finish.smooth = true;
        finish.normals_offset = entry->second - std::int32_t(paints.size());
      }
    }
    paints.insert(paints.end(), mesh ? mesh->data->faces.size() : 1, paint);
  }

  for_each_leaf(geometry, [&](Ref ref) {
    Types::with(ref.type(), [&]<class S> {
      for (int place = 0; place < ref.count(); ++place) {
        paints[geometry.leaf<S>(ref).primitive[place]].place = Ref(ref.type(), ref.index(), place);
      }
    });
  });
}

}  // namespace raylane::kernel
