#include "reference/model.hpp"

#include <algorithm>

#include "core/picture.hpp"

namespace raylane::reference {
namespace {

using Channels = std::array<double, 4>;

/// The places of the face's corners in the image, as x and y.
Triangle corners_in(const Texture& texture, const Crossing& crossing) {
  const auto corner = [&](int i) {
    const auto [u, v] = crossing.instance->appearance
                            ->uv[texture.set][crossing.instance->faces[crossing.own_face][i]];
    const auto& m = texture.transform;
    return Vec3{dot<double>({m[0], m[1], m[2]}, {u, v, 1}),
                dot<double>({m[3], m[4], m[5]}, {u, v, 1}), 0};
  };
  return {corner(0), corner(1), corner(2)};
}

std::size_t index_along(double texel, double count, Texture::Wrap wrap) {
  if (wrap == Texture::Wrap::clamp) return std::size_t(std::clamp(texel, 0.0, count - 1));
  const double repeats = std::floor(texel / count),
               within = std::clamp(texel - repeats * count, 0.0, count - 1);
  const bool backwards = wrap == Texture::Wrap::mirror && std::fmod(repeats, 2) != 0;
  return std::size_t(backwards ? count - 1 - within : within);
}

Channels filtered(const Texture& texture, const Crossing& crossing, bool decode) {
  if (!texture.image || crossing.instance->faces.empty()) return {1, 1, 1, 1};
  const Image& image = *texture.image;
  const auto [a, b, c] = corners_in(texture, crossing);
  const Vec3 place = a * crossing.weights.x + b * crossing.weights.y + c * crossing.weights.z;
  const Vec3 at =
      is_finite(place) ? place * Vec3{1.0 * image.width, 1.0 * image.height, 0} : Vec3{};
  // Bilinear filtering is a tent around each texel's centre.
  const auto weight = [&](double texel, double x) {
    return texture.nearest ? double(texel == std::floor(x))
                           : std::max(0.0, 1 - std::abs(texel + 0.5 - x));
  };
  Channels sum{};
  for (const double row : {std::floor(at.y - 0.5), std::floor(at.y - 0.5) + 1}) {
    for (const double column : {std::floor(at.x - 0.5), std::floor(at.x - 0.5) + 1}) {
      const auto& texel =
          image.texels[index_along(row, image.height, texture.wrap[1]) * image.width +
                       index_along(column, image.width, texture.wrap[0])];
      for (int i = 0; i < 4; ++i) {
        const double value = decode && i < 3 ? linear_of(texel[i] / 255.0) : texel[i] / 255.0;
        sum[i] += value * weight(row, at.y) * weight(column, at.x);
      }
    }
  }
  return sum;
}

Channels tint_of(const ModelMaterial& material, const Crossing& crossing) {
  const MeshData& mesh = *crossing.instance;
  const std::vector<Rgba>& colours = mesh.appearance->vertex_colours;
  Channels tint{};
  for (int i = 0; i < 4; ++i) {
    double painted = 1;
    if (!colours.empty() && mesh.point_radius > 0) {
      painted = colours[crossing.own_face][i];
    } else if (!colours.empty()) {
      const auto [a, b, c] = mesh.faces[crossing.own_face];
      painted = dot(crossing.weights, {colours[a][i], colours[b][i], colours[c][i]});
    }
    tint[i] = material.colour[i] * painted;
  }
  return tint;
}

/// In the mesh's own coordinates; zero if it has none.
Channels tangent_at(const Crossing& crossing) {
  const auto& tangents = crossing.instance->appearance->tangents;
  const auto [a, b, c] = crossing.instance->faces[crossing.own_face];
  Channels tangent{};
  for (int i = 0; i < 4 && !tangents.empty(); ++i)
    tangent[i] = dot(crossing.weights, {tangents[a][i], tangents[b][i], tangents[c][i]});
  return tangent;
}

double alpha_of(const ModelMaterial& material, const Crossing& crossing) {
  return tint_of(material, crossing)[3] * filtered(material.colour_map, crossing, false)[3];
}

Vec3 tilted(const Vec3& normal, const ModelMaterial& material, const Crossing& crossing) {
  const Triangle image = corners_in(material.normal_map, crossing), &world = crossing.corners;
  const Vec3 ab = image.b - image.a, ac = image.c - image.a;
  const auto moved_by = [&](const Vec3& step) {
    return ((world.b - world.a) * cross(step, ac).z + (world.c - world.a) * cross(ab, step).z) *
           (1 / cross(ab, ac).z);
  };
  const auto [x, y, z, handedness] = tangent_at(crossing);
  const Vec3 along_red =
      handedness != 0 ? crossing.to_world.rows * Vec3{x, y, z} : moved_by({1, 0, 0});
  const Vec3 right = unit(cross(normal, cross(along_red, normal))), square = cross(normal, right);
  const double side = handedness != 0 ? handedness * crossing.to_world.determinant()
                                      : dot(square, moved_by({0, -1, 0}));
  const Vec3 up = side < 0 ? -square : square;
  const Channels texel = filtered(material.normal_map, crossing, false);
  const Vec3 result =
      unit((right * (2 * texel[0] - 1) + up * (2 * texel[1] - 1)) * material.normal_scale +
           normal * (2 * texel[2] - 1));
  return is_finite(result) ? result : normal;
}

}  // namespace

const ModelMaterial* material_at(const Crossing& crossing) {
  const Appearance* appearance = crossing.instance ? crossing.instance->appearance.get() : nullptr;
  if (!appearance) return nullptr;
  const auto& by_face = appearance->face_materials;
  return appearance->materials[by_face.empty() ? 0 : by_face[crossing.own_face]].get();
}

Opacity opacity_of_face(const Crossing& crossing) {
  const ModelMaterial& material = *material_at(crossing);
  if (crossing.instance->faces.empty()) return Opacity::opaque;
  if (material.transmission > 0 && material.thin) return Opacity::translucent;

  double least = material.colour[3];
  if (const std::vector<Rgba>& colours = crossing.instance->appearance->vertex_colours;
      !colours.empty()) {
    const auto [a, b, c] = crossing.instance->faces[crossing.own_face];
    least *= std::min({colours[a][3], colours[b][3], colours[c][3]});
  }
  const double solid = material.blend ? 1 : material.alpha_cutoff;
  const auto is_open = [&](const auto& texel) { return least * (texel[3] / 255.0) < solid; };
  const Image* image = solid > 0 ? material.colour_map.image.get() : nullptr;
  if (!(image ? std::ranges::any_of(image->texels, is_open) : least < solid))
    return Opacity::opaque;
  return material.blend ? Opacity::translucent : Opacity::masked;
}

bool is_hole(const Crossing& crossing) {
  const ModelMaterial* material = material_at(crossing);
  if (!material || !(material->blend || material->alpha_cutoff > 0)) return false;
  const double alpha = alpha_of(*material, crossing);
  return material->blend ? alpha <= 0 : alpha < material->alpha_cutoff;
}

bool is_culled(const Crossing& crossing, const Ray& ray) {
  const ModelMaterial* material = ray.culls ? material_at(crossing) : nullptr;
  if (!material || !material->one_sided || crossing.instance->faces.empty()) return false;
  const bool is_solid_glass = material->transmission > 0 && !material->thin;
  return !is_solid_glass && dot(crossing.normal, ray.direction) > 0;
}

void apply_model(const Crossing& crossing, bool linear, Look& look) {
  const ModelMaterial* material = material_at(crossing);
  if (!material) return;
  const auto textured = [&](const Channels& factor, const Texture& texture) {
    const Channels texel = filtered(texture, crossing, linear);
    const auto channel = [&](int i) {
      return texel[i] * (linear ? factor[i] : srgb_of(std::clamp(factor[i], 0.0, 1.0)));
    };
    return Vec3{channel(0), channel(1), channel(2)};
  };
  const auto [red, green, blue] = material->emission;
  look.albedo = textured(tint_of(*material, crossing), material->colour_map);
  look.emission = textured({red, green, blue, 1}, material->emission_map);
  const Channels metal_rough = filtered(material->metal_rough_map, crossing, false);
  look.reflect = material->metallic * metal_rough[2] * (linear ? 1 : 0.5);
  look.rough = material->roughness * metal_rough[1];
  look.glass = material->transmission * filtered(material->transmission_map, crossing, false)[0];
  if (material->blend && !crossing.instance->faces.empty())
    look.coverage = std::min(alpha_of(*material, crossing), 1.0);
  look.ior = material->ior;
  look.thin = material->thin && !crossing.instance->faces.empty();  // A point is a solid ball.
  if (material->normal_map.image && !crossing.instance->faces.empty())
    look.normal = tilted(look.normal, *material, crossing);
}

}  // namespace raylane::reference
