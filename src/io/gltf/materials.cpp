#include "io/gltf/materials.hpp"

#include "io/gltf/accessor.hpp"
#include "io/input_file.hpp"

namespace raylane::gltf {
namespace {

float share(double value) { return float(std::clamp(value, 0.0, 1.0)); }

Rgba rgba_of(const std::vector<double>& factor) {
  const auto [r, g, b, a] = given_or<4>(factor, {1, 1, 1, 1});
  return {share(r), share(g), share(b), share(a)};
}

Texture::Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Texture::Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Texture::Wrap::mirror
                                                       : Texture::Wrap::repeat;
}

/// KHR_texture_transform scales, then turns, then moves.
std::array<float, 6> transform_of(const Json& extension) {
  const auto [x, y] = given_or<2>(extension["offset"].numbers(), {0, 0});
  const auto [u, v] = given_or<2>(extension["scale"].numbers(), {1, 1});
  const double angle = extension["rotation"].number(0), c = std::cos(angle), s = std::sin(angle);
  const auto held = [](double value) { return float(std::clamp(value, -1e30, 1e30)); };
  return {held(c * u), held(s * v), held(x), held(-s * u), held(c * v), held(y)};
}

}  // namespace

const Surface& Materials::surface(int index, bool vertex_colours) {
  if (index == -1) return vertex_colours ? white_ : grey_;
  Surface& known = surfaces_[index];
  if (!known.material) known = convert(item(file_.materials, index, "material"));
  return known;
}

Surface Materials::convert(const tinygltf::Material& source) {
  ModelMaterial m;
  std::vector<int> uv_sets;
  const auto map = [&](const auto& info) {
    return texture(info.index, info.texCoord, Json(info.extensions), uv_sets);
  };
  const Json extensions(source.extensions);
  if (const Json old = extensions["KHR_materials_pbrSpecularGlossiness"]) {
    const Json info = old["diffuseTexture"];
    m.colour = rgba_of(old["diffuseFactor"].numbers());
    m.colour_map =
        texture(info["index"].index(), info["texCoord"].index(0), info["extensions"], uv_sets);
  } else {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    m.colour = rgba_of(pbr.baseColorFactor);
    m.colour_map = map(pbr.baseColorTexture);
    m.metallic = source.extensions.contains("KHR_materials_unlit") ? 0 : share(pbr.metallicFactor);
    m.roughness = share(pbr.roughnessFactor);
    m.metal_rough_map = map(pbr.metallicRoughnessTexture);
  }

  // Velvet owes its colour to its sheen, so a fifth of that stands in for it.
  if (const Json sheen = extensions["KHR_materials_sheen"]; !sheen["sheenColorTexture"]) {
    const auto tint = given_or<3>(sheen["sheenColorFactor"].numbers(), {0, 0, 0});
    for (int i = 0; i < 3; ++i) m.colour[i] += (1 - m.colour[i]) * share(tint[i]) / 5;
  }

  const auto [r, g, b] = given_or<3>(source.emissiveFactor, {0, 0, 0});
  const double strength =
      extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
  m.emission_map = map(source.emissiveTexture);
  // Without its texture, all of the surface would glow.
  if (source.emissiveTexture.index == -1 || m.emission_map.image) {
    m.emission =
        Vec3f{share(r), share(g), share(b)} * float(std::clamp<double>(strength, 0, limits::emit));
  }
  m.normal_map = map(source.normalTexture);
  m.normal_scale = float(std::clamp(source.normalTexture.scale, -1e3, 1e3));

  m.transmission = share(extensions["KHR_materials_transmission"]["transmissionFactor"].number(0));
  m.ior = float(
      std::clamp<double>(extensions["KHR_materials_ior"]["ior"].number(1.5), 1, limits::glass));
  m.thin = extensions["KHR_materials_volume"]["thicknessFactor"].number(0) <= 0;
  if (source.alphaMode == "MASK") m.alpha_cutoff = float(std::clamp(source.alphaCutoff, 0.0, 2.0));
  if (source.alphaMode == "BLEND") m.alpha_cutoff = 0.5;
  return {std::make_shared<const ModelMaterial>(std::move(m)), uv_sets};
}

Texture Materials::texture(int index, int set, const Json& extensions, std::vector<int>& uv_sets) {
  if (index == -1) return {};
  const tinygltf::Texture& source = item(file_.textures, index, "texture");
  Texture map;
  if (source.source != -1) {
    map.image = image(source.source);
  } else {
    const bool webp = source.extensions.contains("EXT_texture_webp");
    const bool ktx = source.extensions.contains("KHR_texture_basisu");
    reading_.omissions.add(webp  ? "WebP textures"
                           : ktx ? "KTX textures"
                                 : "textures without a PNG or JPEG image");
  }
  if (!map.image) return {};

  const Json transform = extensions["KHR_texture_transform"];
  map.transform = transform_of(transform);
  set = transform["texCoord"].index(set);
  map.set = int(std::ranges::find(uv_sets, set) - uv_sets.begin());
  if (map.set == 2) {
    reading_.omissions.add("textures on a material's third set of coordinates");
    return {};
  }
  if (map.set == std::ssize(uv_sets)) uv_sets.push_back(set);
  if (source.sampler != -1) {
    const tinygltf::Sampler& sampler = item(file_.samplers, source.sampler, "sampler");
    map.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    map.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  return map;
}

Images::Shared Materials::image(int index) {
  const tinygltf::Image& source = item(file_.images, index, "image");
  const auto [entry, is_new] = images_.try_emplace(index);
  if (!is_new) return entry->second;
  const std::string_view bytes =
      source.bufferView != -1 ? bytes_of_view(file_, source.bufferView)
                              : std::string_view(reinterpret_cast<const char*>(source.image.data()),
                                                 source.image.size());
  try {
    if (bytes.empty()) throw std::runtime_error("it is missing, or is no readable file");
    entry->second = reading_.images.decode(bytes);
  } catch (const TooLarge&) {
    throw;
  } catch (const std::runtime_error& fault) {
    const std::string name = source.uri.empty() ? std::to_string(index) : source.uri;
    reading_.omissions.add(fmt::format("the texture {} ({})", name, fault.what()));
  }
  return entry->second;
}

}  // namespace raylane::gltf
