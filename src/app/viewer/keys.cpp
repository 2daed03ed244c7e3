#include "app/viewer/keys.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "app/viewer/guides.hpp"
#include "app/viewer/navigation.hpp"
#include "query/environment.hpp"
#include "study/figures.hpp"

namespace raylane::viewer {
namespace {

/// Names come in pairs: less, then more. Alt makes a step finer.
double steps(const Key& key, int which) { return (which % 2 == 0 ? -1 : 1) * (key.alt ? 0.1 : 1); }

/// The next of `count` choices, or with Shift the one before.
std::size_t cycled(std::size_t index, std::size_t count, const Key& key) {
  return (index + (key.shift ? count - 1 : 1)) % count;
}

void frame_all(Session& s, const Key& key, int /*which*/) {
  Extent ball = s.extent();
  if (key.shift && s.selection()) {
    const Item item = s.document.draft()->item(*s.selection());
    const Box box = own_bounds(item);
    ball.centre = pivot(item);
    if (!box.empty()) {
      const auto [x, y, z] = own_axes(item);
      const Vec3 middle = box.centre();
      ball = {ball.centre + x * middle.x + y * middle.y + z * middle.z, length(box.diagonal())};
    }
  } else {
    ball = whole_scene(*s.document.draft(), ball);
  }
  frame_ball(s.camera(), ball, s.options.size);
}

void zoom(Session& s, const Key& key, int which) {
  const double degrees = (which == 0 ? -1 : 1) * (key.alt ? 1 : 5);
  s.camera().fov = std::clamp(std::round(s.camera().fov + degrees), 1.0, 179.0);
  s.say(fmt::format("Field of view {}°", s.camera().fov));
}

void move(Session& s, const Key& key, int which) {
  const Vec3 axis = nearest_axes(s.camera(), s.options.mirror)[which / 2];
  s.edit([&](const Item& item) { return moved(item, axis * (s.step() * steps(key, which))); },
         key.repeat);
}

void turn(Session& s, const Key& key, int which) {
  const Vec3 axis{double(which == 0), double(which == 1), double(which == 2)};
  const double degrees = (key.shift ? -1 : 1) * (key.alt ? 1 : 15);
  s.edit([&](const Item& item) { return turned(item, axis, degrees); }, key.repeat);
}

template <std::size_t size>
void resize(Session& s, const Key& key, int which) {
  s.edit([&](const Item& item) { return resized(item, size, steps(key, which)); }, key.repeat);
}

void next_backend(Session& s, const Key& key, int /*which*/) {
  std::vector<Backend> usable = backends();
  std::erase_if(usable, [](const Backend& backend) { return !backend.available; });
  // "auto" is not among them, and stands for the last.
  const auto now =
      std::ranges::find(usable.begin(), usable.end() - 1, s.options.backend, &Backend::name);
  s.options.backend = usable[cycled(now - usable.begin(), usable.size(), key)].name;
  s.say("Back end " + s.options.backend);
}

void next_traversal(Session& s, const Key& key, int /*which*/) {
  const std::size_t next =
      cycled(std::size_t(s.options.traversal), study::traversal_names.size(), key);
  s.options.traversal = Traversal(next);
  s.say(fmt::format("Traversal {}", study::traversal_names[next]));
}

void next_shading(Session& s, const Key& /*key*/, int /*which*/) {
  const bool to_paths = s.options.shading != Shading::path;
  s.options.shading = to_paths ? Shading::path : Shading::phong;
  s.say(to_paths ? "Path tracing" : "Phong shading");
}

void add(Session& s, const Key& /*key*/, int which) { s.add(new_item(NewItem(which), s.spot())); }

void next_threads(Session& s, const Key& key, int /*which*/) {
  const int all = thread_count(0);
  const int now = s.options.threads == 0 ? all : s.options.threads;
  if (key.shift) {
    s.options.threads = now == 1 ? all : int(std::bit_floor(unsigned(now - 1)));
  } else {
    s.options.threads = now >= all ? 1 : std::min(2 * now, all);
  }
}

void next_heat(Session& s, const Key& key, int /*which*/) {
  const std::size_t picture = study::heats.size();
  const std::size_t next =
      cycled(s.heat != nullptr ? s.heat - study::heats.data() : picture, picture + 1, key);
  s.heat = next == picture ? nullptr : &study::heats[next];
}

void next_depth(Session& s, const Key& key, int /*which*/) {
  const int levels = s.frame.world ? bvh_levels(*s.frame.world) : 0;
  if (levels == 0) s.say("This scene has no BVH");
  const int next = cycled(std::min(s.bvh_depth.value_or(levels), levels), levels + 1, key);
  s.bvh_depth = next == levels ? std::nullopt : std::optional(next);
}

template <bool Session::*flag>
void toggle(Session& s, const Key& /*key*/, int /*which*/) {
  s.*flag = !(s.*flag);
}

}  // namespace

std::span<const Binding> bindings() {
  using S = Session&;
  using K = const Key&;
  // clang-format off
  static const std::vector<Binding> table{
    {"Camera", ""},
    {"W A S D", "fly; Shift is faster"},
    {"Q E", "down, up"},
    {"Drag", "look around"},
    {"Right drag", "orbit"},
    {"Middle drag", "pan"},
    {"Wheel", "forward, back"},
    {"[ ]", "field of view", {"[", "]"}, zoom, true},
    {"F", "frame all; Shift: selection", {"F"}, frame_all},
    {"R", "back to the file's camera", {"R"}, [](S s, K, int) { s.camera() = s.document.camera(); }},

    {"Tracer", ""},
    {"I", "path tracing on or off", {"I"}, next_shading},
    {"B", "next back end", {"B"}, next_backend},
    {"G", "next traversal", {"G"}, next_traversal},
    {"T", "next thread count", {"T"}, next_threads},
    {"Space", "trace continuously", {"Space"}, toggle<&Session::continuous>},
    {"V", "next heat map", {"V"}, next_heat},
    {"N", "next level of the BVH", {"N"}, next_depth},
    {"L", "light markers", {"L"}, toggle<&Session::shows_lights>},
    {"O", "overlay", {"O"}, toggle<&Session::shows_overlay>},

    {"Edit", ""},
    {"Click", "select"},
    {"Tab", "select the next", {"Tab"}, [](S s, K k, int) { s.select_next(k.shift); }, true},
    {"Backspace", "select nothing", {"Backspace"}, [](S s, K, int) { s.select({}); }},
    {"Arrows", "move; Alt is finer", {"Left", "Right", "Down", "Up"}, move, true},
    {"PgUp PgDn", "move away, nearer", {"PageDown", "PageUp"},
     [](S s, K k, int which) { move(s, k, 4 + which); }, true},
    {"Ctrl+drag", "move with the mouse"},
    {"X Y Z", "turn about that axis", {"X", "Y", "Z"}, turn, true},
    {"- +", "diameter, scale or brightness", {"-", "=", "Keypad -", "Keypad +", "_", "+"},
     resize<0>, true},
    {", .", "height", {",", "."}, resize<1>, true},
    {"1 2 3", "add a sphere, cylinder, cone", {"1", "2", "3", "4", "5", "6"}, add},
    {"4 5 6", "add a plane, triangle, light"},
    {"Ctrl+D", "duplicate", {"^D"}, [](S s, K, int) { s.duplicate(); }},
    {"Delete", "delete", {"Delete"}, [](S s, K, int) { s.remove(); }},
    {"Ctrl+Z", "undo", {"^Z"}, [](S s, K k, int) { s.undo(k.shift); }, true},
    {"Ctrl+Y", "redo", {"^Y"}, [](S s, K, int) { s.undo(true); }, true},

    {"File", ""},
    {"Ctrl+S", "save; Shift: the camera too", {"^S"}, [](S s, K k, int) { s.save(k.shift); }},
    {"Drop a file", "open it; Shift: place a model"},
    {"F5", "reload, dropping edits", {"F5"}, [](S s, K, int) { s.document.revert(); }},
    {"P", "save the picture as a PNG", {"P"}, [](S s, K, int) { s.save_picture(); }},
    {"H", "these keys", {"H", "F1"}, toggle<&Session::shows_keys>},
    {"Esc", "quit", {"Escape"}, [](S s, K, int) { s.ask_to_quit(); }},
  };
  // clang-format on
  return table;
}

}  // namespace raylane::viewer
