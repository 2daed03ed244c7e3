#include "io/elements.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/shapes.hpp"

namespace raylane {

using namespace departure;

namespace {

/// Whether a field in a colour's place is something else, and not just a mistyped colour.
bool is_name(std::string_view field) {
  return !field.empty() && (field.find(',') == field.npos || lower(field[0]) >= 'a');
}

void read_resolution(LineReader& line, int /*number*/, Assets& /*assets*/, Scene& scene) {
  const Size size{line.pixels(line.next(), "width"), line.pixels(line.next(), "height")};
  if (std::int64_t{size.width} * size.height > limits::image_pixels) {
    line.note(unusable_value, {},
              fmt::format("an image has at most {} pixels", limits::image_pixels));
  }
  line.finish();
  if (!line.failed()) scene.resolution = size;
}

void read_ambient(LineReader& line, int number, Assets& /*assets*/, Scene& scene) {
  const Ambient ambient{line.share(line.next(), "ratio"),
                        line.colour(line.next()).value_or(Colour{}), number};
  line.finish();
  if (!line.failed()) scene.ambient = ambient;
}

void read_camera(LineReader& line, int number, Assets& /*assets*/, Scene& scene) {
  const Camera camera{line.position(line.next(), "position"),
                      line.direction(line.next(), "direction", aimless_camera),
                      line.fov(line.next()), number};
  line.finish();
  if (!line.failed()) scene.camera = camera;
}

void read_light(LineReader& line, int number, Assets& /*assets*/, Scene& scene) {
  Light light{line.position(line.next(), "position"), line.share(line.next(), "brightness"),
              Colour{}, number};
  if (const auto field = line.next(); field.empty()) {
    line.note(spelling, field, "in the core format a light has a colour");
  } else {
    light.colour =
        line.colour(field, is_name(field) ? extra_fields : unreadable).value_or(Colour{});
  }
  line.finish();
  if (scene.lights.size() == MAX_LIGHTS) {
    line.note(many_lights, line.keyword(),
              fmt::format("a scene has at most {} lights", MAX_LIGHTS));
  }
  if (!line.failed()) scene.lights.push_back(light);
}

/// How to name, and how to complain of, one kind of file.
struct FileKind {
  std::string_view extension;
  const Departure &misnamed, &missing, &too_large;
};

auto read_asset(LineReader& line, std::string_view name, const FileKind& kind, auto& cache,
                const std::filesystem::path& folder) {
  decltype(cache.get(name, folder).asset) asset;
  if (!has_extension(name, kind.extension)) {
    line.note(kind.misnamed, name,
              fmt::format("expected a file name that ends in {}", kind.extension));
  } else if (!line.failed()) {
    const auto& entry = cache.get(name, folder);
    asset = entry.asset;
    if (!asset) {
      line.note(entry.too_large ? kind.too_large : kind.missing, name,
                fmt::format("{}: {}", name, entry.fault));
    }
  }
  return asset;
}

struct Option : Term {
  void (*read)(LineReader& line, std::string_view value, Assets& assets, Material& material);
};

constexpr std::array<Option, 3> options{{
    {{"checker:", "checkerboard"},
     [](LineReader& line, std::string_view value, Assets&, Material& material) {
       material.checker = line.colour(value, extra_fields);
     }},
    {{"bump:", "bump map"},
     [](LineReader& line, std::string_view value, Assets& assets, Material& material) {
       material.bump = read_asset(line, value, {".xpm", extra_fields, no_texture, large_texture},
                                  assets.textures, assets.folder);
     }},
    {{"reflect:", "reflection"},
     [](LineReader& line, std::string_view value, Assets&, Material& material) {
       line.note(spelling, value, "reflect: is an extension of the core format");
       material.reflect = line.share(value, "mirror share", extra_fields);
     }},
}};

std::string hint_for_option(std::string_view field) {
  if (has_extension(field, ".xpm") && field.find_first_of(":=") == field.npos) {
    return fmt::format("did you mean 'bump:{}'?", field);
  }
  return hint_for_word(field, std::vector<Term>(options.begin(), options.end()));
}

Material read_material(LineReader& line, Assets& assets) {
  Material material;
  const std::string_view field = line.next();
  material.colour = line.colour(field, is_name(field) ? material_name : unreadable)
                        .value_or(Colour{128, 128, 128});

  std::array<bool, options.size()> seen{};
  for (auto extra = line.next(); !extra.empty() && !line.failed(); extra = line.next()) {
    const auto option = std::ranges::find_if(options, [&](const Option& known) {
      return same_letters(extra.substr(0, known.keyword.size()), known.keyword);
    });
    if (option == options.end()) {
      line.note(extra_fields, extra,
                "expected checker:R,G,B, bump:FILE.xpm, reflect:k or the end of the line",
                hint_for_option);
    } else if (std::exchange(seen[option - options.begin()], true)) {
      line.note(extra_fields, extra, "this option is given twice");
    } else {
      if (!extra.starts_with(option->keyword)) {
        line.note(spelling, extra, "the core format writes options in lower case");
      }
      option->read(line, extra.substr(option->keyword.size()), assets, material);
    }
  }
  return material;
}

template <class S>
void read_object(LineReader& line, int number, Assets& assets, Scene& scene) {
  S shape;
  if constexpr (std::same_as<S, Mesh>) {
    shape.data = read_asset(line, line.next(), {".obj", unreadable, no_mesh, large_mesh},
                            assets.meshes, assets.folder);
  }
  for_each_field(shape, [&]<class F>(const F& field, auto& value) {
    if constexpr (role_of<F> == Role::position) {
      value = line.position(line.next(), field.name);
    } else if constexpr (role_of<F> == Role::direction) {
      value = line.direction(line.next(), field.name, degenerate);
    } else {
      value = line.size(line.next(), field.name);
    }
  });
  Material material = read_material(line, assets);
  if (!line.failed()) scene.objects.push_back({std::move(shape), std::move(material), number});
}

template <class S>
Element element_of(const S& shape) {
  using D = Description<S>;
  std::string syntax = std::string(D::keyword) + (std::same_as<S, Mesh> ? " FILE.obj" : "");
  for_each_field(shape, [&]<class F>(const F& field, const auto&) {
    syntax += role_of<F> == Role::size ? fmt::format(" {}", field.name) : " x,y,z";
  });
  // The core format is closed: any shape that is added is an extension.
  constexpr std::array<std::string_view, 4> core{"sp", "pl", "cy", "co"};
  return {{D::keyword, D::name},
          Group::object,
          std::ranges::count(core, D::keyword) > 0,
          syntax + " R,G,B",
          read_object<S>};
}

const std::vector<Element>& elements() {
  static const std::vector<Element> table = [] {
    std::vector<Element> all;
    for_each_shape_type([&](const auto& shape) { all.push_back(element_of(shape)); });
    all.insert(
        all.end(),
        {{{"A", "ambient"}, Group::ambient, true, "A ratio R,G,B", read_ambient},
         {{"C", "camera"}, Group::camera, true, "C x,y,z dx,dy,dz fov", read_camera},
         {{"L", "light"}, Group::light, true, "L x,y,z brightness R,G,B", read_light},
         {{"R", "resolution"}, Group::resolution, false, "R width height", read_resolution}});
    return all;
  }();
  return table;
}

}  // namespace

const Element* element_for(std::string_view keyword) {
  for (const Element& element : elements()) {
    if (same_letters(keyword, element.keyword)) return &element;
  }
  return nullptr;
}

std::string_view known_elements() {
  static const std::string list = [] {
    std::string all = "expected one of";
    for (const Element& element : elements()) all += fmt::format(" {},", element.keyword);
    return all + " or # for a comment";
  }();
  return list;
}

std::string hint_for_element(std::string_view field) {
  return hint_for_word(field, std::vector<Term>(elements().begin(), elements().end()));
}

}  // namespace raylane
