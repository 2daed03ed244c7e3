#include "shade/looks.hpp"

#include "core/picture.hpp"

namespace raylane::kernel {
namespace {

using bvh::Quad;

Vec3f rgb(Quad colour) { return {colour[0], colour[1], colour[2]}; }
Quad quad_of(const Rgba& c) { return Quad{c[0], c[1], c[2], c[3]}; }

/// For Phong shading, which has no gamma.
Vec3f on_screen(const Vec3f& light) {
  const auto [r, g, b] = encoded({light.x, light.y, light.z}, false);
  return vector_of<float>(unit_colour({r, g, b}));
}

const ModelMaterial& material_of(const Appearance& appearance, std::int32_t face) {
  return *appearance
              .materials[appearance.face_materials.empty() ? 0 : appearance.face_materials[face]];
}

/// In x and y: where a corner lies in the image.
Vec3f image_point(const Spot& spot, const Texture& texture, int corner) {
  const auto [u, v] =
      spot.finish.appearance->uv[texture.set][spot.finish.mesh->faces[spot.face][corner]];
  const auto& t = texture.transform;
  return {t[0] * u + t[1] * v + t[2], t[3] * u + t[4] * v + t[5], 0};
}

int wrapped(int texel, int count, Texture::Wrap wrap) {
  if (texel >= 0 && texel < count) return texel;
  if (wrap == Texture::Wrap::clamp) return texel < 0 ? 0 : count - 1;
  const int period = wrap == Texture::Wrap::mirror ? 2 * count : count;
  const int within = (texel % period + period) % period;
  return within < count ? within : period - 1 - within;
}

/// White where there is no texture. With `decode`, colours go from sRGB to linear.
Quad texel_at(const Spot& spot, const Texture& texture, bool decode = false) {
  if (!texture.image || spot.finish.mesh->faces.empty()) return Quad{1, 1, 1, 1};
  const Image& image = *texture.image;
  const Vec3f at = image_point(spot, texture, 0) * spot.weights.x +
                   image_point(spot, texture, 1) * spot.weights.y +
                   image_point(spot, texture, 2) * spot.weights.z;
  const auto in_texels = [&](float place, int count) {
    const float texels = place * float(count) - (texture.nearest ? 0 : 0.5F);
    return std::abs(texels) < 0x1p30F ? texels : 0;
  };
  const float x = in_texels(at.x, image.width), y = in_texels(at.y, image.height);
  const auto floor = [](float a) { return int(a) - int(a < float(int(a))); };
  const int left = floor(x), top = floor(y);
  const float* light = linear_bytes();
  const auto texel = [&](int column, int row) {
    const auto [r, g, b, a] =
        image.texels[std::size_t(wrapped(row, image.height, texture.wrap[1])) * image.width +
                     wrapped(column, image.width, texture.wrap[0])];
    const Quad stored = Quad{float(r), float(g), float(b), float(a)} * (1.0F / 255);
    return decode ? Quad{light[r], light[g], light[b], stored[3]} : stored;
  };
  if (texture.nearest) return texel(left, top);
  const auto mix = [](Quad a, Quad b, float weight) { return a + (b - a) * weight; };
  return mix(mix(texel(left, top), texel(left + 1, top), x - float(left)),
             mix(texel(left, top + 1), texel(left + 1, top + 1), x - float(left)), y - float(top));
}

/// The material's colour times that of the vertices.
Quad tint_at(const Spot& spot, const ModelMaterial& material) {
  const std::vector<Rgba>& colours = spot.finish.appearance->vertex_colours;
  const Quad factor = quad_of(material.colour);
  if (colours.empty()) return factor;
  if (spot.finish.mesh->point_radius > 0) return factor * quad_of(colours[spot.face]);
  const auto [a, b, c] = spot.finish.mesh->faces[spot.face];
  return factor * (quad_of(colours[a]) * spot.weights.x + quad_of(colours[b]) * spot.weights.y +
                   quad_of(colours[c]) * spot.weights.z);
}

/// The map's axes are the directions in which u grows and v falls, made square to the normal.
Vec3f mapped_normal(const Spot& spot, const ModelMaterial& material, const Vec3f& normal) {
  const Texture& map = material.normal_map;
  const MeshData& mesh = *spot.finish.mesh;
  const auto edge = [&](int to) {
    const auto& corners = mesh.faces[spot.face];
    return rows_of<double>(spot.finish.for_steps) *
           (mesh.vertices[corners[to]] - mesh.vertices[corners[0]]);
  };
  const Vec3 b = vector_of<double>(image_point(spot, map, 1) - image_point(spot, map, 0));
  const Vec3 c = vector_of<double>(image_point(spot, map, 2) - image_point(spot, map, 0));
  const double area = cross(b, c).z;
  const Vec3 n = vector_of<double>(normal), along_u = (edge(1) * c.y - edge(2) * b.y) * area;
  const Vec3 right = normalised(along_u - n * dot(along_u, n)),
             along_v = (edge(2) * b.x - edge(1) * c.x) * area;
  const Vec3 up = cross(n, right) * (dot(cross(n, right), along_v) > 0 ? -1 : 1);
  const Quad tilt = texel_at(spot, map) * 2 - 1;
  const Vec3 mapped =
      normalised((right * tilt[0] + up * tilt[1]) * material.normal_scale + n * tilt[2]);
  return is_finite(mapped) ? vector_of<float>(mapped) : normal;
}

}  // namespace

const float* linear_bytes() {
  static const auto table = [] {
    std::array<float, 256> light{};
    for (int byte = 0; byte < 256; ++byte) light[byte] = float(linear_of(byte / 255.0));
    return light;
  }();
  return table.data();
}

void add_details(const Spot& spot, bool linear, Look<float>& look) {
  const Material& line = *spot.finish.material;
  if (spot.finish.appearance) {
    const ModelMaterial& m = material_of(*spot.finish.appearance, spot.face);
    const Vec3f tint = rgb(tint_at(spot, m));
    const Quad metal_rough = texel_at(spot, m.metal_rough_map);
    look.colour = (linear ? tint : on_screen(tint)) * rgb(texel_at(spot, m.colour_map, linear));
    if (m.emission != Vec3f{}) {
      look.emission = (linear ? m.emission : on_screen(m.emission)) *
                      rgb(texel_at(spot, m.emission_map, linear));
    }
    // Under Phong shading a metal would mostly mirror the black sky, so half of it is paint.
    if (line.reflect == 0) look.reflect = m.metallic * metal_rough[2] * (linear ? 1 : 0.5F);
    if (line.reflect == 0) look.rough = m.roughness * metal_rough[1];
    look.glass = m.transmission;
    look.ior = m.thin ? -m.ior : m.ior;
    if (m.normal_map.image && !spot.finish.mesh->faces.empty())
      look.normal = mapped_normal(spot, m, look.normal);
  }
  if (line.rough > 0) look.rough = float(line.rough);
  if (line.glass > 0) look.glass = 1, look.ior = float(line.glass);
  look.emit = float(line.emit);
  if (linear && spot.finish.can_be_sampled)
    look.sampled = dot(steady_emission(spot.finish, spot.face), {1, 1, 1});
}

bool is_cut_out(const Spot& spot) {
  if (!spot.finish.appearance) return false;
  const ModelMaterial& m = material_of(*spot.finish.appearance, spot.face);
  return m.alpha_cutoff > 0 &&
         tint_at(spot, m)[3] * texel_at(spot, m.colour_map)[3] < m.alpha_cutoff;
}

// The mean of the steps to each corner's tangent plane.
Vec3f bulge_at(const Spot& spot) {
  const MeshData& mesh = *spot.finish.mesh;
  const auto& corners = mesh.faces[spot.face];
  const auto from_first = [&](int corner) {
    return mesh.vertices[corners[corner]] - mesh.vertices[corners[0]];
  };
  const Vec3 point = from_first(1) * spot.weights.y + from_first(2) * spot.weights.z;
  Vec3 step{};
  for (int i = 0; i < 3; ++i) {
    const Vec3 normal = unit(mesh.normals[corners[i]]);
    step = step + normal * (dot(from_first(i) - point, normal) * component(spot.weights, i));
  }
  return is_finite(step) ? spot.finish.for_steps * vector_of<float>(step) : Vec3f{};
}

Vec3f steady_emission(const Finish& finish, std::int32_t face) {
  const Material& line = *finish.material;
  if (!finish.appearance) {
    const float* light = linear_bytes();
    return Vec3f{light[line.colour.r], light[line.colour.g], light[line.colour.b]} *
           float(line.emit);
  }
  const ModelMaterial& m = material_of(*finish.appearance, face);
  const bool varies =
      m.emission_map.image || m.alpha_cutoff > 0 ||
      (line.emit > 0 && (m.colour_map.image || !finish.appearance->vertex_colours.empty()));
  return varies ? Vec3f{} : m.emission + rgb(quad_of(m.colour)) * float(line.emit);
}

}  // namespace raylane::kernel
