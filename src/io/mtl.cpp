#include "io/mtl.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "io/input_file.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

namespace fs = std::filesystem;

/// The options of a map, with all three numbers after -o, -s and -t: tinyobjloader would take the
/// file's name for a missing one.
std::string padded_options(Words words) {
  std::string text;
  for (int wanted = 0, fill = 0; !words.rest().empty();) {
    const std::string_view rest = words.rest(), word = words.next();
    const bool is_value = number_of(word).valid() || word == "on" || word == "off";
    for (; wanted > 0 && !is_value; --wanted) text += fmt::format(" {}", fill);
    if (!is_value && !word.starts_with('-')) return fmt::format("{} {}", text, rest);
    text += fmt::format(" {}", word);
    wanted = word == "-o" || word == "-s" || word == "-t" ? 3 : wanted - 1;
    if (!is_value) fill = word == "-s";
  }
  return text;
}

/// The statements that matter to the materials in `names`, as tinyobjloader wants them spelt.
/// What a material leaves unsaid is −1.
std::string respelt(std::string_view file, const std::set<std::string_view>& names) {
  static constexpr std::array<std::string_view, 13> keywords{
      "Kd", "Ke", "Ni", "Ns", "Pm", "Pr", "Tr", "d", "illum", "map_Kd", "map_Ke", "map_d", "norm"};
  std::string text;
  bool wanted = false;
  for (Lines lines(file); const auto line = lines.next();) {
    Words words(content_of(*line));
    const std::string_view first = words.next();
    if (same_letters(first, "newmtl")) {
      const std::string_view name = trimmed(words.rest().substr(0, words.rest().find('#')));
      wanted = names.contains(name);
      if (wanted) text += fmt::format("newmtl :{}\nKd -1 -1 -1\nPr -1\n", name);
    }
    const auto keyword =
        std::ranges::find_if(keywords, [&](std::string_view k) { return same_letters(k, first); });
    if (!wanted || keyword == keywords.end()) continue;
    if (keyword->starts_with("map_") || *keyword == "norm") {
      text += fmt::format("{}{}\n", *keyword, padded_options(words));
      continue;
    }
    std::string numbers(words.rest().substr(0, words.rest().find('#')));
    std::ranges::replace(numbers, ',', '.');
    // A colour of one number is a grey.
    if (number_of(Words(numbers).next()).valid())
      text += fmt::format("{0} {1} {1} {1}\n", *keyword, numbers);
  }
  return text;
}

/// Runs `read`. If that fails, the file is named among the omissions.
void or_omit(ModelReading& reading, std::string_view what, std::string_view name, auto read) {
  try {
    read();
  } catch (const TooLarge&) {
    throw;
  } catch (const std::runtime_error& fault) {
    reading.omissions.add(fmt::format("{} {} ({})", what, name, fault.what()));
  }
}

float within(double value, double low, double high) {
  return float(value > low ? std::min(value, high) : low);
}

class MtlConverter {
 public:
  MtlConverter(fs::path folder, ModelReading& reading)
      : folder_(std::move(folder)), reading_(reading) {}

  ModelMaterial convert(const tinyobj::material_t& source) {
    ModelMaterial m = *plain_material();
    m.colour_map = texture(source.diffuse_texname, source.diffuse_texopt);
    const auto [red, green, blue] = source.diffuse;
    // Exporters leave Kd black where a texture gives the colour.
    if (m.colour_map.image && red + green + blue <= 0) {
      m.colour = {1, 1, 1, 1};
    } else if (red >= 0) {
      m.colour = from_srgb(red, green, blue);
    }
    m.normal_map = texture(source.normal_texname, source.normal_texopt);
    m.emission_map = texture(source.emissive_texname, source.emissive_texopt);
    const auto glow = [&](int i) { return within(source.emission[i], 0, limits::emit); };
    if (source.emissive_texname.empty() || m.emission_map.image)
      m.emission = {glow(0), glow(1), glow(2)};
    if (m.emission_map.image && m.emission == Vec3f{}) m.emission = {1, 1, 1};

    // Phong's exponent n is about a GGX α of √(2 / (n + 2)), and α is the roughness squared.
    const double from_exponent = std::pow(2 / (std::max(source.shininess, 0.0) + 2), 0.25);
    m.roughness = within(source.roughness >= 0 ? source.roughness : from_exponent, 0, 1);
    m.metallic = within(source.metallic, 0, 1);
    add_transparency(source, m);
    return m;
  }

 private:
  void add_transparency(const tinyobj::material_t& source, ModelMaterial& m) {
    const float opacity = within(source.dissolve, 0, 1);
    const bool refracts = source.illum == 6 || source.illum == 7;
    if (refracts || ((source.illum == 4 || source.illum == 9) && opacity < 1)) {
      m.transmission = opacity < 1 ? 1 - opacity : 1;
      m.ior = source.ior > 1 ? within(source.ior, 1, limits::glass) : m.ior;
      m.thin = !refracts;
    } else if (opacity < 0.5 && source.alpha_texname.empty()) {
      m.colour[3] = opacity;
      m.alpha_cutoff = 0.5;
    }
    if (const Texture mask = texture(source.alpha_texname, source.alpha_texopt); mask.image) {
      const Images::Shared both = reading_.images.masked(m.colour_map.image, mask.image);
      if (!m.colour_map.image) m.colour_map = mask;
      m.colour_map.image = both;
    }
    if (m.colour_map.image && reading_.images.has_holes(m.colour_map.image)) m.alpha_cutoff = 0.5;
  }

  Texture texture(const std::string& name, const tinyobj::texture_option_t& options) {
    if (name.empty()) return {};
    const auto [entry, is_new] = images_.try_emplace(name);
    Images::Shared& image = entry->second;
    if (is_new) {
      or_omit(reading_, "the texture", name, [&] {
        image =
            reading_.images.decode(read_file(find_companion(folder_, name), limits::texture_bytes));
      });
    }
    Texture map;
    map.image = image;
    if (options.clamp) map.wrap.fill(Texture::Wrap::clamp);
    // An OBJ's v runs up the image.
    const auto held = [](double value) { return within(value, -1e30, 1e30); };
    map.transform = {held(options.scale[0]),         0,
                     held(options.origin_offset[0]), 0,
                     held(-options.scale[1]),        held(1 - options.origin_offset[1])};
    return map;
  }

  fs::path folder_;
  ModelReading& reading_;
  std::map<std::string, Images::Shared> images_;
};

/// A line names one file, whose name may have spaces, or else several.
std::vector<fs::path> files_of(const fs::path& folder, const std::string& line) {
  try {
    return {find_companion(folder, line)};
  } catch (const std::runtime_error&) {
    std::vector<fs::path> files;
    for (Words words(line); !words.rest().empty();)
      files.push_back(find_companion(folder, std::string(words.next())));
    return files;
  }
}

}  // namespace

std::vector<std::shared_ptr<ModelMaterial>> read_materials(const fs::path& obj,
                                                           std::span<const std::string> libraries,
                                                           std::span<const std::string> names,
                                                           ModelReading& reading) {
  std::vector<std::shared_ptr<ModelMaterial>> materials(names.size());
  const std::set<std::string_view> wanted(names.begin(), names.end());
  bool all_read = true;
  const auto read_library = [&](const fs::path& file) {
    const std::string bytes = read_file(file, limits::texture_bytes);
    refuse_utf16(bytes);
    std::istringstream stream(respelt(bytes, wanted));
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> sources;
    tinyobj::LoadMtl(&numbers, &sources, &stream, nullptr, nullptr);
    MtlConverter converter(file.parent_path(), reading);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto found = numbers.find(':' + names[i]);
      if (found != numbers.end() && !materials[i])
        materials[i] = std::make_shared<ModelMaterial>(converter.convert(sources[found->second]));
    }
  };
  for (const std::string& line : libraries) {
    bool done = false;
    or_omit(reading, "the materials of", line, [&] {
      std::ranges::for_each(files_of(obj.parent_path(), line), read_library);
      done = true;
    });
    all_read &= done;
  }
  for (std::size_t i = 0; all_read && !libraries.empty() && i < names.size(); ++i) {
    if (!materials[i] && !names[i].empty())
      reading.omissions.add(fmt::format("the material {} (it is not defined)", names[i]));
  }
  return materials;
}

}  // namespace raylane
