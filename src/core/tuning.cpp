#include "core/tuning.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <variant>

namespace raylane {

constinit Thresholds thresholds;

namespace {

template <class T>
std::string text_of(T number) {
  std::array<char, 32> digits{};
  const auto [end, error] = std::to_chars(digits.data(), digits.data() + digits.size(), number);
  return {digits.data(), end};
}

template <class T>
struct NumberKnob {
  T Thresholds::*member;
  T least, most;

  [[nodiscard]] std::string values() const { return text_of(least) + " to " + text_of(most); }
  [[nodiscard]] std::string get(const Thresholds& from) const { return text_of(from.*member); }

  void set(Thresholds& tuned, std::string_view text) const {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() ||
        !(value >= least && value <= most)) {
      throw std::invalid_argument(
          (std::is_integral_v<T> ? "a whole number from " : "a number from ") + values());
    }
    tuned.*member = value;
  }
};

struct SwitchKnob {
  bool Thresholds::*member;
  std::string_view if_true = "on", if_false = "off";

  [[nodiscard]] std::string values() const {
    return std::string(if_true).append(" or ").append(if_false);
  }
  [[nodiscard]] std::string get(const Thresholds& from) const {
    return std::string(from.*member ? if_true : if_false);
  }

  void set(Thresholds& tuned, std::string_view text) const {
    if (text != if_true && text != if_false) throw std::invalid_argument(values());
    tuned.*member = text == if_true;
  }
};

using Whole = NumberKnob<int>;
using Real = NumberKnob<float>;

struct Knob {
  std::string_view name;
  std::variant<SwitchKnob, Whole, Real> kind;
  std::string_view meaning;

  [[nodiscard]] std::string get(const Thresholds& from) const {
    return std::visit([&](const auto& knob) { return knob.get(from); }, kind);
  }
};

/// For counts that need no limit but that of their type.
constexpr int no_limit = 1'000'000'000;

// clang-format off
constexpr Knob knobs[]{
    {"leaf-size", Whole{&Thresholds::leaf_size, 1, 8},
     "The most primitives in a leaf."},
    {"builder", SwitchKnob{&Thresholds::split_by_area, "sah", "median"},
     "Whether the builder splits by the surface area heuristic, or into halves."},

    {"tiles", SwitchKnob{&Thresholds::use_tiles},
     "Rays that share a point or a direction (a beam) go down the tree as one frustum."},
    {"streams", SwitchKnob{&Thresholds::use_streams},
     "Rays that diverge go down the tree as streams, and not as packets."},
    {"sort-beams", SwitchKnob{&Thresholds::sort_beams},
     "A beam whose rays come in rows, or in no order, is sorted into compact tiles."},
    {"sort-in-runs", SwitchKnob{&Thresholds::sort_in_runs},
     "Rays that come in rows are sorted four at a time."},
    {"split-beams", SwitchKnob{&Thresholds::split_beams},
     "Rays that are no beam are searched for several beams in a row."},
    {"hand-over", SwitchKnob{&Thresholds::hand_over},
     "A tile hands a packet to a stream where the triangles are small beside that packet."},
    {"last-blocker", SwitchKnob{&Thresholds::try_last_blocker},
     "A tile of shadow rays first tries the leaf that blocked the tile before it."},

    {"tile-rays", Whole{&Thresholds::least_rays_for_tiles, 1, no_limit},
     "Fewer rays than this never go as a tile."},
    {"few-primitives", Whole{&Thresholds::few_primitives, 0, no_limit},
     "Up to this many primitives, diverging rays skip the tree and meet them all."},
    {"many-primitives", Whole{&Thresholds::many_primitives, 0, no_limit},
     "From this many primitives, beams may be sorted or handed to streams, and no rays stay packets."},
    {"packet-cosine", Real{&Thresholds::least_packet_cosine, -1, 2},
     "In a small tree, rays that are no beam stay a packet if the cosines between them are above this."},
    {"tile-scatter", Real{&Thresholds::most_tile_scatter, 0, 1},
     "A tile is sorted if its packets are on average this share of its own width."},
    {"row-scatter", Real{&Thresholds::most_scatter_of_rows, 0, 1},
     "Rays that come in rows are sorted if a packet is less than this share of its tile."},
    {"packet-width", Real{&Thresholds::widest_packet_in_leaves, 0, 1000},
     "A packet that is this many leaves wide is handed from its tile to a stream."},
    {"root-packet-width", Real{&Thresholds::share_of_width_at_root, 0, 1000},
     "At the root, a packet may be only this share of packet-width."},
    {"full-tile-packets", Whole{&Thresholds::packets_for_full_width, 1, 64},
     "With fewer packets than this in a tile, packet-width shrinks in proportion."},
    {"wide-packet-share", Real{&Thresholds::most_share_of_wide_packets, 0, 1},
     "If a larger share of a tile's packets is too wide at the root, it all goes as a stream."},
    {"stream-at-node", Whole{&Thresholds::least_stream_at_node, 1, least_stream},
     "A stream of fewer rays at a node goes on in the interleaved traversal."},
    {"single-rays", Whole{&Thresholds::most_rays_traced_singly, 0, no_limit},
     "A query of up to this many rays traces them one after another."},

    {"sort-points", SwitchKnob{&Thresholds::sort_points},
     "The points of a query are sorted, so that neighbours go down the tree together."},
    {"least-sorted-points", Whole{&Thresholds::least_points_to_sort, 0, no_limit},
     "A batch of fewer points than this is not sorted."},
    {"oriented-boxes", SwitchKnob{&Thresholds::use_oriented_boxes},
     "The search for closest points also tests boxes that are turned to fit the surface."},

    {"coherent-tile-spread", Real{&Thresholds::coherent_tile_spread, 0, 6},
     "In the top level, a tile is coherent if its directions spread by less than this."},
    {"coherent-tile-instances", Whole{&Thresholds::most_instances_per_coherent_tile, 0, no_limit},
     "A coherent tile that touches more instances is dissolved into single rays."},
    {"incoherent-tile-instances",
     Whole{&Thresholds::most_instances_per_incoherent_tile, 0, no_limit},
     "Any other tile that touches more instances is dissolved into single rays."},
    {"instance-batch", Whole{&Thresholds::least_rays_for_own_batch, 1, largest_batch_threshold},
     "If this many rays of a beam enter one instance, they stay a beam there."},

    {"merge", SwitchKnob{&Thresholds::merge_meshes},
     "Meshes are copied into one tree, so that a ray need not enter each in turn."},
    {"merge-copies", Whole{&Thresholds::copies_per_stored_primitive, 0, 1000},
     "Merging may make this many copies for each primitive that is stored."},
    {"merge-least-copies", Whole{&Thresholds::least_copy_budget, 0, 1 << 23},
     "Merging may always copy this many primitives, up to merge-most-copies."},
    {"merge-most-copies", Whole{&Thresholds::most_copy_budget, 0, 1 << 23},
     "Merging never copies more primitives than this."},
    {"merge-placements", Whole{&Thresholds::placements_never_copied, 2, no_limit},
     "A mesh that is placed this often is never copied."},
    {"merge-price", Whole{&Thresholds::entries_per_merged_primitive, 0, 1000},
     "Merging one primitive is taken to cost as much as this many rays entering an instance."},
    {"merge-future", Whole{&Thresholds::future_entries_per_past_entry, 0, 1000},
     "A world is taken to have this many times its past work still ahead of it."},
    {"merge-sample", Whole{&Thresholds::least_call_to_sample, 1, no_limit},
     "A query of this many rays or points is sampled first, to see if it pays for a merge."},
    {"edit-rebuild", Whole{&Thresholds::most_primitives_rebuilt_at_an_edit, 0, no_limit},
     "After an edit in the viewer, a scene of up to this many primitives is built again."},
    {"refit-growth", Real{&Thresholds::most_cost_growth_of_a_refit, 1, 1000},
     "A deformed mesh's tree is built again once its cost has grown by this factor."},

    {"broadcast-beam", Whole{&Thresholds::least_rays_in_a_beam, 1, no_limit},
     "In Python, this many rays from one point or in one direction make a batch."},
    {"broadcast-sort", Whole{&Thresholds::least_rays_per_sorted_point, 1, no_limit},
     "In Python, points that have this many rays each are sorted."},
    {"broadcast-same-faces", Real{&Thresholds::least_share_of_same_faces, 0, 1},
     "In Python, points times directions go by direction if this share of rays hit alike."},
};
// clang-format on

}  // namespace

std::vector<Tunable> tunables() {
  std::vector<Tunable> all;
  for (const Knob& knob : knobs) {
    all.push_back({std::string(knob.name), std::string(knob.meaning),
                   std::visit([](const auto& kind) { return kind.values(); }, knob.kind),
                   knob.get(Thresholds{})});
  }
  return all;
}

void tune(Thresholds& tuned, std::string_view name, std::string_view value) {
  const Knob* knob = std::ranges::find(knobs, name, &Knob::name);
  if (knob == std::end(knobs))
    throw std::invalid_argument("no threshold is called '" + std::string(name) + "'");
  try {
    std::visit([&](const auto& kind) { kind.set(tuned, value); }, knob->kind);
  } catch (const std::invalid_argument& expected) {
    throw std::invalid_argument(std::string(name) + " takes " + expected.what());
  }
}

void tune(Thresholds& tuned, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument("expected NAME=VALUE");
  tune(tuned, assignment.substr(0, equals), assignment.substr(equals + 1));
}

Sweep Sweep::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument("expected NAME=a,b,c");
  Sweep sweep{std::string(text.substr(0, equals)), {}};
  for (std::size_t start = equals + 1; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    Thresholds checked;
    tune(checked, sweep.name, sweep.values.emplace_back(text.substr(start, end - start)));
    start = end + 1;
  }
  if (sweep.values.size() < 2 || sweep.values.size() > most_values)
    throw std::invalid_argument("expected 2 to " + text_of(most_values) + " values");
  return sweep;
}

std::vector<std::string> changed_thresholds(const Thresholds& tuned) {
  std::vector<std::string> changed;
  for (const Knob& knob : knobs) {
    if (knob.get(tuned) != knob.get(Thresholds{}))
      changed.push_back(std::string(knob.name) + '=' + knob.get(tuned));
  }
  return changed;
}

}  // namespace raylane
