#include "io/rt/elements.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/shapes.hpp"
#include "io/limits.hpp"
#include "io/load.hpp"
#include "io/models/model.hpp"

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
  Ambient ambient{line.share(line.next(), "ratio"), line.colour(line.next()).value_or(Colour{}),
                  number};
  if (same_letters(line.peek(), "sky:studio")) {
    line.note(spelling, line.next(), "sky: is an extension of the core format");
    ambient.sky = Sky::studio;
  }
  line.finish();
  if (!line.failed()) scene.ambient = ambient;
}

/// A field such as `rough:0.3`, which may follow the fixed fields of an element.
template <class Target>
struct Option : Term {
  bool core;
  void (*read)(LineReader& line, std::string_view value, Assets& assets, Target& target);
};

/// Reads the rest of the line. `expected` and `hint` are for a field that is no `known` option.
template <class Target, std::size_t Count>
void read_options(LineReader& line, const std::array<Option<Target>, Count>& known,
                  std::string_view expected, Hint hint, Assets& assets, Target& target) {
  std::array<bool, Count> seen{};
  for (auto extra = line.next(); !extra.empty() && !line.failed(); extra = line.next()) {
    const auto option = std::ranges::find_if(known, [&](const Term& each) {
      return same_letters(extra.substr(0, each.keyword.size()), each.keyword);
    });
    if (option == known.end()) {
      line.note(extra_fields, extra, expected, hint);
    } else if (std::exchange(seen[option - known.begin()], true)) {
      line.note(extra_fields, extra, "this option is given twice");
    } else {
      const std::string_view value = extra.substr(option->keyword.size());
      if (!extra.starts_with(option->keyword)) {
        line.note(spelling, extra, "the core format writes options in lower case");
      }
      if (!option->core) {
        line.note(spelling, value,
                  fmt::format("{} is an extension of the core format", option->keyword));
      }
      option->read(line, value, assets, target);
    }
  }
}

void read_roll(LineReader& line, std::string_view value, Assets& /*assets*/, Camera& camera) {
  camera.roll = line.number(value, "roll").value_or(0);
}

void read_near(LineReader& line, std::string_view value, Assets& /*assets*/, Camera& camera) {
  const double depth = line.number(value, "near depth").value_or(0);
  if (depth >= 0 && depth < camera.far_clip) {
    camera.near_clip = depth;
  } else {
    line.note(unusable_option, value, "the near depth must be at least 0, and below the far one");
  }
}

void read_far(LineReader& line, std::string_view value, Assets& /*assets*/, Camera& camera) {
  const double depth = line.number(value, "far depth").value_or(camera.far_clip);
  if (depth > camera.near_clip) {
    camera.far_clip = depth;
  } else {
    line.note(unusable_option, value, "the far depth must be above 0, and above the near one");
  }
}

constexpr std::array<Option<Camera>, 3> camera_options{{
    {{"roll:", "roll"}, false, read_roll},
    {{"near:", "near clipping plane"}, false, read_near},
    {{"far:", "far clipping plane"}, false, read_far},
}};

void read_camera(LineReader& line, int number, Assets& assets, Scene& scene) {
  Camera camera{line.position(line.next(), "position"),
                line.direction(line.next(), "direction", aimless_camera), line.fov(line.next()),
                number};
  read_options(line, camera_options, "expected roll:degrees, near:d, far:d or the end of the line",
               {}, assets, camera);
  if (!line.failed()) scene.camera = camera;
}

/// What a light's options say. They may come in either order.
struct SpotOptions {
  Spot spot{.direction = {}};
  std::string_view cone{};  ///< The text of the angles, if they were given.
};

void read_spot(LineReader& line, std::string_view value, Assets& /*assets*/, SpotOptions& given) {
  given.spot.direction = line.direction(value, "spot's direction", extra_fields, extra_fields);
}

void read_cone(LineReader& line, std::string_view value, Assets& /*assets*/, SpotOptions& given) {
  const auto angles = line.pair(value, "cone's angles", "inner,outer");
  if (!angles) return;
  const auto [inner, outer] = *angles;
  if (inner >= 0 && inner <= outer && outer <= 180) {
    given = {{given.spot.direction, inner, outer}, value};
  } else {
    line.note(unusable_option, value, "the angles must be from 0 to 180, the smaller one first");
  }
}

constexpr std::array<Option<SpotOptions>, 2> light_options{{
    {{"spot:", "spot light"}, false, read_spot},
    {{"cone:", "cone"}, false, read_cone},
}};

void read_light(LineReader& line, int number, Assets& assets, Scene& scene) {
  Light light{line.position(line.next(), "position"), line.share(line.next(), "brightness"),
              Colour{}, number};
  if (const auto field = line.next(); field.empty()) {
    line.note(spelling, field, "in the core format a light has a colour");
  } else {
    light.colour =
        line.colour(field, is_name(field) ? extra_fields : unreadable).value_or(Colour{});
  }
  SpotOptions given;
  read_options(line, light_options, "expected spot:x,y,z, cone:inner,outer or the end of the line",
               {}, assets, given);
  if (given.spot.direction != Vec3{}) {
    light.spot = given.spot;
  } else if (!given.cone.empty()) {
    line.note(extra_fields, given.cone, "cone: needs a direction, given as spot:x,y,z");
  }
  if (scene.lights.size() == MAX_LIGHTS) {
    line.note(many_lights, line.keyword(),
              fmt::format("a scene has at most {} lights", MAX_LIGHTS));
  }
  if (!line.failed()) scene.lights.push_back(light);
}

template <class Content>
std::shared_ptr<const Content> take_asset(LineReader& line, std::string_view field,
                                          const Asset<Content>& asset, const Departure& missing,
                                          const Departure& too_large) {
  if (!asset.fault.empty()) {
    const Departure& kind = asset.content ? partial_model : asset.too_large ? too_large : missing;
    line.note(kind, field, fmt::format("{}: {}", unquoted(field), asset.fault));
  }
  return asset.content;
}

void read_bump(LineReader& line, std::string_view field, Assets& assets, Object& object) {
  const std::string name = unquoted(field);
  if (name != field) line.note(spelling, field, "the core format has no quotes");
  if (!has_extension(name, ".xpm")) {
    line.note(extra_fields, field, "expected a file name that ends in .xpm");
  } else if (!line.failed()) {
    object.material.bump =
        take_asset(line, field, assets.height_map(name), no_texture, large_texture);
  }
}

constexpr std::string_view own_materials = "-";

std::shared_ptr<const MeshData> read_mesh(LineReader& line, Assets& assets) {
  const std::string_view field = line.next();
  const std::string name = unquoted(field);
  if (!is_model(name)) {
    line.note(unreadable, field,
              fmt::format("expected a file name that ends in {}, in quotes if it has a space",
                          model_extensions));
  }
  if (line.failed()) return nullptr;
  // A mesh in the line's colour needs no other file, so it misses none.
  const bool with_materials = line.peek(2) == own_materials;
  return take_asset(line, field, assets.mesh(name, with_materials), no_mesh, large_mesh);
}

void read_turn(LineReader& line, std::string_view value, Assets& /*assets*/, Object& object) {
  if (Mesh* mesh = std::get_if<Mesh>(&object.shape)) {
    mesh->turn = line.position(value, "angles", extra_fields);
  } else {
    line.note(extra_fields, value, "turn: is only for an obj line");
  }
}

constexpr std::array<Option<Object>, 7> object_options{{
    {{"checker:", "checkerboard"},
     true,
     [](LineReader& line, std::string_view value, Assets&, Object& object) {
       object.material.checker = line.colour(value, extra_fields);
     }},
    {{"bump:", "bump map"}, true, read_bump},
    {{"reflect:", "reflection"},
     false,
     [](LineReader& line, std::string_view value, Assets&, Object& object) {
       object.material.reflect = line.within(value, "mirror share", 0, 1);
     }},
    {{"rough:", "roughness"},
     false,
     [](LineReader& line, std::string_view value, Assets&, Object& object) {
       object.material.rough = line.within(value, "roughness", 0, 1);
     }},
    {{"glass:", "refraction"},
     false,
     [](LineReader& line, std::string_view value, Assets&, Object& object) {
       object.material.glass = line.within(value, "index of refraction", 1, limits::glass);
     }},
    {{"emit:", "emission"},
     false,
     [](LineReader& line, std::string_view value, Assets&, Object& object) {
       object.material.emit = line.within(value, "emission", 0, limits::emit);
     }},
    {{"turn:", "rotation"}, false, read_turn},
}};

std::string hint_for_option(std::string_view field) {
  if (has_extension(field, ".xpm") && field.find_first_of(":=") == field.npos) {
    // Other programs put colour textures here too. Only its name tells which this is.
    const auto mentions = [&](std::string_view word) {
      return !std::ranges::search(field, word, {}, lower).empty();
    };
    if (mentions("bump") || mentions("height"))
      return fmt::format("did you mean 'bump:{}'?", field);
    return "only a model can have a colour texture";
  }
  return hint_for_word(field, std::vector<Term>(object_options.begin(), object_options.end()));
}

void read_material(LineReader& line, Assets& assets, Object& object) {
  const std::string_view field = line.next();
  if (field == own_materials && std::holds_alternative<Mesh>(object.shape)) {
    object.material = {.colour = plain_grey, .from_file = true};
  } else {
    object.material.colour = line.colour(field, is_name(field) ? material_name : unreadable)
                                 .value_or(Colour{128, 128, 128});
  }
  read_options(line, object_options,
               "expected checker:R,G,B, bump:FILE.xpm, reflect:k, rough:r, glass:n, emit:k, "
               "turn:x,y,z or the end of the line",
               hint_for_option, assets, object);
}

template <class S>
void read_object(LineReader& line, int number, Assets& assets, Scene& scene) {
  S shape;
  if constexpr (std::same_as<S, Mesh>) shape.data = read_mesh(line, assets);
  for_each_field(shape, [&]<class F>(const F& field, auto& value) {
    if constexpr (F::role == Role::position) {
      value = line.position(line.next(), field.name);
    } else if constexpr (F::role == Role::direction) {
      value = line.direction(line.next(), field.name, degenerate);
    } else {
      value = line.size(line.next(), field.name);
    }
  });
  Object object{std::move(shape), {}, number};
  read_material(line, assets, object);
  if (!line.failed()) scene.objects.push_back(std::move(object));
}

template <class S>
Element element_of(const S& shape) {
  using D = Description<S>;
  std::string syntax = std::string(D::keyword) + (std::same_as<S, Mesh> ? " FILE.obj" : "");
  for_each_field(shape, [&]<class F>(const F& field, const auto&) {
    syntax += F::role == Role::size ? fmt::format(" {}", field.name) : " x,y,z";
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
