#include "io/models/gltf/materials.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "io/models/gltf/uri.hpp"

namespace raylane::gltf {
namespace {

enum class AlphaMode { opaque, mask, blend };

/// OpenGL's numbers, which samplers use.
constexpr std::size_t gl_nearest = 9728, gl_linear = 9729, gl_repeat = 10497,
                      gl_clamp_to_edge = 33071, gl_mirrored_repeat = 33648;

float share(double value) { return float(std::clamp(value, 0.0, 1.0)); }

Rgba rgba_of(const Json& factor) {
  const auto [r, g, b, a] = factor.numbers<4>({1, 1, 1, 1});
  return {share(r), share(g), share(b), share(a)};
}

Vec3f rgb_of(const Json& factor, double otherwise) {
  const auto [r, g, b] = factor.numbers<3>({otherwise, otherwise, otherwise});
  return {share(r), share(g), share(b)};
}

Texture::Wrap wrap_of(const Json& mode) {
  const std::size_t number = mode.whole(gl_repeat);
  if (number == gl_clamp_to_edge) return Texture::Wrap::clamp;
  if (number == gl_mirrored_repeat) return Texture::Wrap::mirror;
  if (number != gl_repeat) mode.fail("is an unknown wrap mode");
  return Texture::Wrap::repeat;
}

/// KHR_texture_transform scales, then turns, then moves.
std::array<float, 6> texture_transform_of(const Json& extension) {
  const auto [x, y] = extension["offset"].numbers<2>({0, 0});
  const auto [u, v] = extension["scale"].numbers<2>({1, 1});
  const double angle = extension["rotation"].number(0), c = std::cos(angle), s = std::sin(angle);
  const auto held = [](double value) { return float(std::clamp(value, -1e30, 1e30)); };
  return {held(c * u), held(s * v), held(x), held(-s * u), held(c * v), held(y)};
}

/// Velvet owes its colour to its sheen, so a fifth of that stands in for it.
void add_sheen(const Json& sheen, ModelMaterial& m) {
  if (sheen["sheenColorTexture"]) return;
  const Vec3f tint = rgb_of(sheen["sheenColorFactor"], 0);
  for (int i = 0; i < 3; ++i) m.colour[i] += (1 - m.colour[i]) * component(tint, i) / 5;
}

/// A non-metal also has a specular reflection that its base colour does not tint. That is all that
/// shows the shape of black plastic. A rough surface spreads it much as it does diffuse light, so
/// it is added to a dark colour, by the roughness. A brighter colour shows its shape by itself and
/// would only be washed out, so what is added fades as the colour grows.
void add_specular_reflectance(const Json& specular, ModelMaterial& m) {
  // Fresnel's ((n − 1) / (n + 1))² for glTF's index of 1.5.
  constexpr float reflectance = 0.04F;
  // From here on, a colour gives at least five times as much light as the reflection does.
  constexpr float bright = 5 * reflectance;
  const float darkness = 1 - std::max({m.colour[0], m.colour[1], m.colour[2]}) / bright;
  if (darkness <= 0) return;
  const float strength = share(specular["specularFactor"].number(1)) * (1 - m.metallic) *
                         (1 - m.transmission) * m.roughness;
  const Vec3f added =
      rgb_of(specular["specularColorFactor"], 1) * (reflectance * strength * darkness);
  for (int i = 0; i < 3; ++i) m.colour[i] += component(added, i);
}

/// Names what the material asks for and ModelMaterial cannot hold. An extension whose factor is 0,
/// as exporters often write them, asks for nothing.
void report_unshown(const Json& source, const ModelMaterial& m, Omissions& omissions) {
  const auto name_if = [&](bool used, const char* what) {
    if (used) omissions.add(what);
  };
  const auto extension = [&](const std::string& name) {
    return source.extension("KHR_materials_" + name);
  };
  const Json occlusion = source["occlusionTexture"];
  name_if(occlusion && occlusion["strength"].number(1) != 0, "occlusion textures");
  name_if(bool(extension("unlit")), "unlit shading (KHR_materials_unlit)");
  name_if(extension("anisotropy")["anisotropyStrength"].number(0) != 0,
          "anisotropy (KHR_materials_anisotropy)");
  name_if(extension("clearcoat")["clearcoatFactor"].number(0) != 0,
          "clear coats (KHR_materials_clearcoat)");
  name_if(extension("diffuse_transmission")["diffuseTransmissionFactor"].number(0) != 0,
          "translucency (KHR_materials_diffuse_transmission)");
  name_if(extension("iridescence")["iridescenceFactor"].number(0) != 0,
          "iridescence (KHR_materials_iridescence)");
  name_if(rgb_of(extension("sheen")["sheenColorFactor"], 0) != Vec3f{},
          "the lustre of sheen (KHR_materials_sheen)");
  const Json specular = extension("specular");
  name_if(specular["specularFactor"].number(1) != 1 || specular["specularTexture"] ||
              specular["specularColorTexture"] ||
              specular["specularColorFactor"].numbers<3>({1, 1, 1}) != std::array{1.0, 1.0, 1.0},
          "the strength and colour of highlights (KHR_materials_specular)");

  if (m.transmission == 0) return;
  // Microfacets tilt by about the roughness squared, which below this is under a milliradian.
  constexpr float polished = 0.03F;
  name_if(m.roughness > polished, "the roughness of glass");
  if (m.thin) return;
  const Json volume = extension("volume");
  name_if(volume["attenuationDistance"] && rgb_of(volume["attenuationColor"], 1) != Vec3f{1, 1, 1},
          "absorption within glass (KHR_materials_volume)");
  name_if(extension("dispersion")["dispersion"].number(0) != 0,
          "dispersion (KHR_materials_dispersion)");
}

}  // namespace

const Surface& Materials::surface(std::optional<std::size_t> index, bool vertex_colours) {
  if (!index) return vertex_colours ? white_ : grey_;
  Surface& known = surfaces_[*index];
  if (!known.material) known = convert(file_.item("materials", *index, "material"));
  return known;
}

Surface Materials::convert(const Json& source) {
  ModelMaterial m;
  UvSets uv_sets;
  m.name = source.name();
  if (const Json older = source.extension("KHR_materials_pbrSpecularGlossiness")) {
    read_specular_glossiness(older, m, uv_sets);
  } else {
    read_metallic_roughness(source["pbrMetallicRoughness"], m, uv_sets);
  }
  const bool is_unlit = bool(source.extension("KHR_materials_unlit"));
  if (is_unlit) m.metallic = 0;
  add_sheen(source.extension("KHR_materials_sheen"), m);
  read_emission(source, m, uv_sets);
  m.normal_map = texture(source["normalTexture"], uv_sets);
  m.normal_scale = float(std::clamp(source["normalTexture"]["scale"].number(1), -1e3, 1e3));
  read_transmission(source, m, uv_sets);
  if (!is_unlit && m.emission == Vec3f{})
    add_specular_reflectance(source.extension("KHR_materials_specular"), m);

  const auto alpha = AlphaMode(source["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"}, "OPAQUE"));
  if (alpha == AlphaMode::mask)
    m.alpha_cutoff = float(std::clamp(source["alphaCutoff"].number(0.5), 0.0, 2.0));
  m.blend = alpha == AlphaMode::blend;
  m.one_sided = !source["doubleSided"].flag(false);
  report_unshown(source, m, reading_.omissions);
  return {std::make_shared<const ModelMaterial>(std::move(m)), uv_sets};
}

void Materials::read_metallic_roughness(const Json& source, ModelMaterial& m, UvSets& uv_sets) {
  m.colour = rgba_of(source["baseColorFactor"]);
  m.colour_map = texture(source["baseColorTexture"], uv_sets);
  m.metallic = share(source["metallicFactor"].number(1));
  m.roughness = share(source["roughnessFactor"].number(1));
  m.metal_rough_map = texture(source["metallicRoughnessTexture"], uv_sets);
}

void Materials::read_specular_glossiness(const Json& source, ModelMaterial& m, UvSets& uv_sets) {
  const Vec3f specular = rgb_of(source["specularFactor"], 1);
  SpecularGlossiness given{
      rgba_of(source["diffuseFactor"]),
      {specular.x, specular.y, specular.z, share(source["glossinessFactor"].number(1))},
      texture(source["diffuseTexture"], uv_sets),
      texture(source["specularGlossinessTexture"], uv_sets)};
  const Texture &a = given.diffuse_map, &b = given.specular_map;
  if (a.image && b.image && (a.set != b.set || a.transform != b.transform)) {
    reading_.omissions.add(
        "a specular-glossiness texture whose coordinates differ from the diffuse texture's");
    given.specular_map = {};
  }
  // Without its texture, all of the surface would be a mirror.
  if (source["specularGlossinessTexture"] && !given.specular_map.image) given.specular = {};
  converter_.convert(given, m);
}

void Materials::read_emission(const Json& source, ModelMaterial& m, UvSets& uv_sets) {
  m.emission_map = texture(source["emissiveTexture"], uv_sets);
  // Without its texture, all of the surface would glow.
  if (source["emissiveTexture"] && !m.emission_map.image) return;
  const double strength =
      source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
  m.emission =
      rgb_of(source["emissiveFactor"], 0) * float(std::clamp<double>(strength, 0, limits::emit));
}

void Materials::read_transmission(const Json& source, ModelMaterial& m, UvSets& uv_sets) {
  const Json transmission = source.extension("KHR_materials_transmission");
  m.transmission = share(transmission["transmissionFactor"].number(0));
  if (m.transmission > 0)
    m.transmission_map = texture(transmission["transmissionTexture"], uv_sets);
  // An index of 0 stands for an infinite one.
  const double ior = source.extension("KHR_materials_ior")["ior"].number(1.5);
  m.ior = float(ior == 0 ? limits::glass : std::clamp<double>(ior, 1, limits::glass));
  // Rays measure the thickness themselves, so it only tells a solid from a pane.
  m.thin = source.extension("KHR_materials_volume")["thicknessFactor"].number(0) <= 0;
}

Texture Materials::texture(const Json& info, UvSets& uv_sets) {
  const auto index = info["index"].index();
  if (!index) return {};
  const Json source = file_.item("textures", *index, "texture");
  // Beside a WebP image, "source" is a fallback for readers that lack the extension.
  auto image_index = source.extension("EXT_texture_webp")["source"].index();
  if (!image_index) image_index = source["source"].index();
  if (!image_index) {
    reading_.omissions.add(source.extension("KHR_texture_basisu")
                               ? "KTX textures"
                               : "textures without a PNG, JPEG or WebP image");
    return {};
  }
  Texture map{image(*image_index)};
  if (!map.image) return {};

  const Json transform = info.extension("KHR_texture_transform");
  map.transform = texture_transform_of(transform);
  const std::size_t set = transform["texCoord"].whole(info["texCoord"].whole(0));
  map.set = int(std::ranges::find(uv_sets, set) - uv_sets.begin());
  if (map.set == 2) {
    reading_.omissions.add("textures that need a third set of texture coordinates in one material");
    return {};
  }
  if (map.set == std::ssize(uv_sets)) uv_sets.push_back(set);
  if (const auto number = source["sampler"].index()) {
    const Json sampler = file_.item("samplers", *number, "sampler");
    map.wrap = {wrap_of(sampler["wrapS"]), wrap_of(sampler["wrapT"])};
    map.nearest = sampler["magFilter"].index().value_or(gl_linear) == gl_nearest;
  }
  return map;
}

Images::Shared Materials::image(std::size_t index) {
  const Json source = file_.item("images", index, "image");
  const auto [entry, is_new] = images_.try_emplace(index);
  if (!is_new) return entry->second;
  const auto view = source["bufferView"].index();
  const std::string_view within = view ? file_.view(*view) : "", uri = source["uri"].text("");
  try {
    entry->second =
        view ? reading_.images.decode(within) : reading_.images.decode(file_.bytes_at(uri));
  } catch (const TooLarge&) {
    throw;
  } catch (const std::runtime_error& fault) {
    const std::string name =
        uri.empty() || is_data_uri(uri) ? std::to_string(index) : std::string(uri);
    reading_.omissions.add(fmt::format("the texture {} ({})", name, fault.what()));
  }
  return entry->second;
}

}  // namespace raylane::gltf
