#include "study/packet_trace.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "render/frame.hpp"
#include "study/packet_sentences.hpp"
#include "trace/exact_hits.hpp"

namespace raylane::study {
namespace {

using Place = PacketTrace::Place;
using Action = PacketTrace::Step::Action;
using kernel::RaySpan;
constexpr int none = PacketTrace::none;

/// Brute force tests a block's 4,096 rays against every primitive, and reports each test. With so
/// many primitives that takes some tenths of a second, and cannot be cancelled.
constexpr std::int64_t most_primitives_for_brute_force = 10'000;

unsigned lowest_bits(int count) { return (1U << count) - 1; }

Outline outline_of(const Box& box, const Affine& to_world = {}) {
  if (box.empty()) return {};
  const auto [x, y, z] = transposed(to_world.rows);
  const Vec3 sides = box.diagonal();
  return {to_world(box.low), {x * sides.x, y * sides.y, z * sides.z}};
}

/// The places that the rays have come to, each described once.
class Places {
 public:
  Places(const World& world, std::vector<Place>& places)
      : world_(world), top_level_(*world.picture().top_level), places_(places) {}

  /// Where a box is listed among a node's children.
  struct Parent {
    int place, slot;
  };

  /// The number of a place, which is described if it is new.
  int find(int instance, Ref ref) {
    const auto [entry, is_new] = numbers_.try_emplace(key_of(instance, ref), int(places_.size()));
    if (!is_new) return entry->second;
    Place place{.kind = Place::Kind::instance, .instance = instance};
    if (ref.is_node()) {
      describe_node(place, ref, entry->second);
    } else if (instance != none) {
      describe_leaf(place, ref);
    }
    if (const auto parent = parent_of(instance, ref))
      place.box = places_[parent->place].contents[parent->slot];
    places_.push_back(std::move(place));
    return entry->second;
  }

  /// Empty unless the node above has been met.
  [[nodiscard]] std::optional<Parent> parent_of(int instance, Ref ref) const {
    const auto found = parents_.find(key_of(instance, ref));
    return found == parents_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  using Key = std::tuple<int, int, std::size_t>;

  /// The leaves of the top level are known by their instances alone.
  static Key key_of(int instance, Ref ref) {
    return {instance, instance == none && !ref.is_node() ? 0 : ref.type(), ref.index()};
  }

  [[nodiscard]] Affine to_world(int instance) const {
    if (instance == none) return top_level_.frame.outwards();
    const Instance& placed = top_level_.instances[instance];
    return top_level_.motion_of(placed) * placed.bvh->frame.outwards();
  }

  void describe_node(Place& place, Ref ref, int number) {
    const bvh::Tree& tree =
        place.instance == none ? top_level_.tree : top_level_.instances[place.instance].bvh->tree;
    const bvh::Node& node = tree.nodes[ref.index()];
    const Affine placing = to_world(place.instance);
    Box all;
    for (int child = 0; child < ref.count(); ++child) {
      const auto& [x, y, z] = node.bounds;
      const Box box{{x[0][child], y[0][child], z[0][child]},
                    {x[1][child], y[1][child], z[1][child]}};
      all.grow(box);
      place.contents.push_back(outline_of(box, placing));
      parents_[key_of(place.instance, node.child[child])] = {number, child};
    }
    place.kind = Place::Kind::node;
    place.box = outline_of(all, placing);
  }

  void describe_leaf(Place& place, Ref ref) const {
    const BottomLevelBvh& geometry = *top_level_.instances[place.instance].bvh;
    const Affine placing = to_world(place.instance);
    place.kind = Place::Kind::leaf;
    place.shape = Types::names[ref.type()];
    Types::with(ref.type(), [&]<class S> {
      const Leaf<S>& leaf = geometry.leaf<S>(ref);
      for (int slot = 0; slot < ref.count(); ++slot) {
        place.primitives.push_back(leaf.primitive[slot]);
        if constexpr (std::is_same_v<S, Triangle>) {
          const auto corner = [&](int which) {
            const auto* xyz = leaf.fields + 3 * which;
            return placing(Vec3{xyz[0][slot], xyz[1][slot], xyz[2][slot]});
          };
          place.contents.push_back({corner(0), {corner(1) - corner(0), corner(2) - corner(0)}});
        } else {
          place.contents.push_back(outline_of(
              Bounded<S> ? bounds_of_solid(place.instance, leaf.primitive[slot]) : Box{}));
        }
      }
    });
    Box all;
    for (const Outline& outline : place.contents) {
      for (const Vec3& corner : outline.corners()) all.grow(corner);
    }
    place.box = outline_of(all);
  }

  /// A solid is an object of the scene, or else one of the balls of a point cloud.
  [[nodiscard]] Box bounds_of_solid(int instance, std::int32_t primitive) const {
    const auto [object, face] = origin_of(world_, instance, primitive);
    const Mesh* cloud = std::get_if<Mesh>(&object->shape);
    if (!cloud) return bounds(object->shape);
    Box box;
    std::int64_t first = 0;
    for_each_mesh_instance(*cloud, [&, ball = face](const MeshInstance& part) {
      if (ball >= first && ball < first + part.count()) box = bounds(part.ball(ball - first));
      first += part.count();
    });
    return box;
  }

  const World& world_;
  const TopLevelBvh& top_level_;
  std::vector<Place>& places_;
  std::map<Key, int> numbers_;
  std::map<Key, Parent> parents_;
};

/// Listens to the whole block, and writes down what concerns the watched packet.
class PacketRecorder final : public Observer, public Probe {
 public:
  PacketRecorder(const World& world, PixelOffset pixel, int most_steps, PacketTrace& trace)
      : top_level_(*world.picture().top_level),
        pixel_(pixel),
        most_steps_(most_steps),
        trace_(trace),
        steps_(trace.steps),
        places_(world, trace.places) {}

  bool begin_block(PixelOffset corner, const RayOrder& order, int lanes) override {
    const auto pixel_of = [&](int ray) {
      return PixelOffset{corner.x + int(order.x[ray]), corner.y + int(order.y[ray])};
    };
    int ray = 0;
    while (pixel_of(ray).x != pixel_.x || pixel_of(ray).y != pixel_.y) ++ray;
    lanes_ = lanes;
    trace_.chosen_ray = ray % lanes;
    first_in_block_ = ray - trace_.chosen_ray;
    for (int lane = 0; lane < lanes; ++lane)
      trace_.pixels.push_back(pixel_of(first_in_block_ + lane));
    return true;
  }

  Probe* begin_trace(RayKind kind, const RaySpan& rays, int first, int period) override {
    first_ = first_in_block_ - first;
    live_ = 0;
    if (first_ < 0 || first_ >= period || trace_.is_cut_short) return nullptr;

    const LocalFrame& frame = top_level_.frame;
    PacketTrace::Leg leg{kind, std::vector<PacketTrace::Ray>(lanes_), int(steps_.size())};
    for (int lane = 0; lane < lanes_; ++lane) {
      const int ray = first_ + lane;
      if (!(rays.t_max[ray] > 0)) continue;
      live_ |= 1U << lane;
      const auto of_ray = [&](const Vector3<const float*>& v) {
        return Vec3{v.x[ray], v.y[ray], v.z[ray]};
      };
      const Vec3 origin =
          rays.shares_origin() ? vector_of<double>(rays.source.position) : of_ray(rays.origin);
      leg.rays[lane] = {frame.to_world(origin), of_ray(rays.direction),
                        rays.t_max[ray] * rays.t_scale / frame.scale};
    }
    if (live_ == 0) return nullptr;

    trace_.legs.push_back(std::move(leg));
    visits_.clear();
    best_.assign(lanes_, std::nullopt);
    steps_.push_back({.action = Action::start, .leg = leg_number(), .rays = live_});
    hold_rays(steps_.back(), live_);
    return this;
  }

  void end_trace(RayKind /*kind*/, const RaySpan& rays, kernel::Query query) override {
    if (live_ == 0) return;
    PacketTrace::Step finish{.action = Action::finish, .leg = leg_number(), .rays = live_};
    for (int lane = 0; lane < lanes_; ++lane) {
      const int ray = first_ + lane;
      if ((live_ >> lane & 1) == 0 || rays.primitive[ray] == no_hit) continue;
      // After a search for any hit, the span tells only that there was one.
      finish.hits.push_back(query == kernel::Query::any
                                ? best_[lane].value_or(PacketTrace::Hit{.ray = lane})
                                : PacketTrace::Hit{lane, none, rays.instance[ray],
                                                   rays.primitive[ray],
                                                   rays.distance[ray] / top_level_.frame.scale});
      finish.hits.back().slot = none;
    }
    steps_.push_back(std::move(finish));
  }

  void arrive(const RaySpan& rays, int first, unsigned live, Walk walk, Ref at) override {
    // A packet carries all its rays to a node, though only those that entered its box are busy.
    unsigned carried = live;
    for (int lane = 0; walk == Walk::packet && lane < lanes_; ++lane)
      carried |= unsigned(rays.distance[first + lane] > 0) << lane;
    for (const auto& [instance, watched] : watched_among(rays, first, carried)) {
      if (instance != none) note_entry(rays, instance, watched);
      PacketTrace::Step step{
          .action = Action::arrive, .rays = watched, .walk = walk, .reason = reason_};
      if (is_full()) return;
      step.place = places_.find(instance, at);
      if (walk != Walk::last_blocker)
        step.from = mark_box(places_.parent_of(instance, at), watched);
      fill_lanes(step, live);
      add(std::move(step));
    }
  }

  void test_place(const RaySpan& rays, int first, unsigned live, int slot) override {
    if (trace_.is_cut_short) return;
    for (const auto& [instance, watched] : watched_among(rays, first, live)) {
      const int at = latest(watched, [inside = instance](const Place& place) {
        return place.kind == Place::Kind::leaf && place.instance == inside;
      });
      if (at == none) continue;
      if (steps_[at].chosen == 0) hold_rays(steps_[at], live);
      steps_[at].chosen |= 1U << slot;
    }
  }

  void hit(const RaySpan& rays, int ray, std::int32_t primitive, float t, HitFate fate) override {
    const auto [lane, instance] = identify(rays, ray);
    if (lane == none) return;
    const kernel::InstanceVisit& visit = *rays.visit;
    const int entry = rays.index_before_sorting(ray);
    const double in_top_level =
        double(t) / (visit.distance_scale ? visit.distance_scale[entry] : 1) +
        (visit.skipped ? visit.skipped[entry] : 0);
    PacketTrace::Hit hit{lane, none, instance, primitive, in_top_level / top_level_.frame.scale,
                         fate};
    if (fate == HitFate::kept) {
      // A ray may be in two instances at once, and neither knows of the other's hit.
      std::optional<PacketTrace::Hit>& best = best_[lane];
      if (best && best->instance != instance && best->distance < hit.distance) return;
      best = hit;
    }
    if (trace_.is_cut_short) return;

    const int at = latest(1U << lane, [&](const Place& place) {
      const auto found = std::ranges::find(place.primitives, primitive);
      hit.slot = int(found - place.primitives.begin());
      return place.instance == hit.instance && found != place.primitives.end();
    });
    if (at != none) steps_[at].hits.push_back(hit);
  }

  /// It comes just before a packet joins a stream.
  void take(Traversal /*traversal*/, Reason reason, int /*first*/, unsigned /*live*/) override {
    reason_ = reason;
  }

  // What only a count or a timing needs.
  void end_block() override {}
  void follow(int /*bounces*/, const std::int32_t* /*owners*/) override {}
  void shaded(RayKind /*kind*/, int /*hits*/, int /*packets*/) override {}
  void lap(Step /*step*/) override {}
  void packet_test(Stage /*stage*/, int /*type*/, int /*first*/, unsigned /*live*/,
                   int /*lanes*/) override {}
  void ray_test(Stage /*stage*/, int /*type*/, int /*ray*/, int /*busy*/, int /*lanes*/) override {}
  void lanes(Stage /*stage*/, int /*busy*/, int /*lanes*/, int /*width*/) override {}
  void visit_node(int /*first*/, unsigned /*live*/) override {}

 private:
  [[nodiscard]] int leg_number() const { return int(trace_.legs.size()) - 1; }

  /// A ray's number in the watched packet, or none, and the instance that it is in.
  [[nodiscard]] std::pair<int, int> identify(const RaySpan& rays, int ray) const {
    kernel::Entry entry{rays.index_before_sorting(ray), rays.visit ? 0 : none};
    if (rays.visit && rays.visit->entries) entry = rays.visit->entries[entry.ray];
    const int lane = entry.ray - first_;
    return {lane >= 0 && lane < lanes_ ? lane : none, entry.key};
  }

  /// The watched rays of some packet, by their instances: one packet may span several.
  [[nodiscard]] std::map<int, unsigned> watched_among(const RaySpan& rays, int first,
                                                      unsigned live) const {
    std::map<int, unsigned> found;
    for (; live != 0; live &= live - 1) {
      const auto [lane, instance] = identify(rays, first + std::countr_zero(live));
      if (lane != none) found[instance] |= 1U << lane;
    }
    return found;
  }

  /// The leg's latest step that brought any of `rays` to a place that `matches`.
  template <class Matches>
  [[nodiscard]] int latest(unsigned rays, const Matches& matches) const {
    for (int at = int(steps_.size()) - 1; at > trace_.legs.back().first_step; --at) {
      const PacketTrace::Step& step = steps_[at];
      if (step.action == Action::arrive && (step.rays & rays) != 0 &&
          matches(trace_.places[step.place]))
        return at;
    }
    return none;
  }

  /// Notes that the rays have gone into a box, in the steps that tested it. Returns one of those.
  int mark_box(std::optional<Places::Parent> parent, unsigned rays) {
    int from = none;
    for (; parent && rays != 0; rays &= rays - 1) {
      const int at = latest(1U << std::countr_zero(rays), [&](const Place& place) {
        return &place == &trace_.places[parent->place];
      });
      if (at == none) continue;
      steps_[at].chosen |= 1U << parent->slot;
      from = at;
    }
    return from;
  }

  /// The span shows whether the rays are in an instance, and whether they have been sorted. The
  /// first time that each is so makes a step.
  void note_entry(const RaySpan& rays, int instance, unsigned watched) {
    const BottomLevelBvh& geometry = *top_level_.instances[instance].bvh;
    const auto note = [&](Action action, unsigned& noted) {
      const unsigned fresh = watched & ~noted;
      noted |= watched;
      if (fresh == 0 || is_full()) return;
      PacketTrace::Step step{.action = action, .rays = fresh};
      if (geometry.bounded_count > 0) step.place = places_.find(instance, geometry.tree.root);
      if (action == Action::enter)
        step.from = mark_box(places_.parent_of(none, Ref(0, instance, 0)), fresh);
      add(std::move(step));
    };
    if (!top_level_.is_one_tree()) note(Action::enter, visits_[instance].entered);
    if (rays.sorted_from) note(Action::sort, visits_[instance].sorted);
  }

  void hold_rays(PacketTrace::Step& step, unsigned live) const {
    step.lanes_hold = "rays";
    step.busy_lanes = live;
    step.lane_count = lanes_;
  }

  /// At a leaf, a packet or a tile has chosen nothing yet: `test_place` follows.
  void fill_lanes(PacketTrace::Step& step, unsigned live) const {
    if (step.walk == Walk::hand_over || step.walk == Walk::join_stream) return;
    if (step.walk == Walk::packet) return hold_rays(step, live);
    const Place& place = trace_.places[step.place];
    const int count = int(place.contents.size());
    const bool is_leaf = place.kind == Place::Kind::leaf;
    step.lanes_hold = is_leaf ? "primitives" : "boxes";
    step.busy_lanes = lowest_bits(count);
    step.lane_count = std::max(fan, lanes_);
    if (is_leaf && goes_ray_by_ray(step.walk)) {
      step.chosen = step.busy_lanes;
      step.lane_count = (count + lanes_ - 1) / lanes_ * lanes_;  // Empty vectors are skipped.
    }
  }

  bool is_full() { return trace_.is_cut_short |= std::ssize(steps_) + 1 >= most_steps_; }

  void add(PacketTrace::Step step) {
    step.leg = leg_number();
    // Rays that do the same thing at about the same time share a step. The search ends at the last
    // step of any of them, so that each ray's own steps stay in order.
    const int oldest = std::max(trace_.legs.back().first_step, int(steps_.size()) - 2 * lanes_);
    for (int at = int(steps_.size()) - 1; at >= oldest; --at) {
      PacketTrace::Step& earlier = steps_[at];
      const bool is_alike = earlier.action == step.action && earlier.place == step.place;
      if ((earlier.rays & step.rays) != 0) {
        // A tile that goes on from the root has no need of a step for looking at it first.
        const bool was_in_tile = earlier.walk == Walk::root_check || earlier.walk == Walk::tile;
        if (!is_alike || !was_in_tile || step.walk != Walk::tile) break;
        earlier.walk = Walk::tile;
        return;
      }
      if (is_alike && earlier.walk == step.walk && at > step.from && can_be_shared(step)) {
        earlier.rays |= step.rays;
        return;
      }
    }
    steps_.push_back(std::move(step));
  }

  /// Not if its lanes hold rays, which differ from packet to packet.
  [[nodiscard]] bool can_be_shared(const PacketTrace::Step& step) const {
    if (step.action != Action::arrive) return true;
    if (step.walk == Walk::packet || step.walk == Walk::single) return false;
    const bool in_tile = step.walk == Walk::tile || step.walk == Walk::last_blocker;
    return !in_tile || trace_.places[step.place].kind == Place::Kind::node;
  }

  const TopLevelBvh& top_level_;
  PixelOffset pixel_;
  int most_steps_;
  PacketTrace& trace_;
  std::vector<PacketTrace::Step>& steps_;
  Places places_;
  int lanes_ = 1, first_in_block_ = 0;

  // The leg in hand.
  struct Visit {
    unsigned entered = 0, sorted = 0;
  };
  int first_ = 0;  ///< Of the watched packet, in the top level's span.
  unsigned live_ = 0;
  Reason reason_ = Reason::forced;
  std::map<int, Visit> visits_;  ///< By instance.
  std::vector<std::optional<PacketTrace::Hit>> best_;
};

std::string fault_in(const World& world, const RenderOptions& options, PixelOffset pixel) {
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= options.size.width || pixel.y >= options.size.height)
    return "That pixel is outside the picture";
  if (options.backend == "reference") return "The reference back end has no packets and no tree";
  if (options.traversal == Traversal::brute &&
      world.shapes.primitive_count() > most_primitives_for_brute_force) {
    return fmt::format("Brute force can be watched only in a scene of up to {} primitives",
                       most_primitives_for_brute_force);
  }
  return {};
}

}  // namespace

std::vector<Vec3> Outline::corners() const {
  if (edges.empty()) return {};
  if (is_triangle()) return {corner, corner + edges[0], corner + edges[1]};
  std::vector<Vec3> all{corner};
  for (const Vec3& edge : edges) {
    for (std::size_t i = 0, count = all.size(); i < count; ++i) all.push_back(all[i] + edge);
  }
  return all;
}

std::vector<std::array<Vec3, 2>> Outline::lines() const {
  const std::vector<Vec3> at = corners();
  if (is_triangle()) return {{at[0], at[1]}, {at[1], at[2]}, {at[2], at[0]}};
  // Bit k of a corner's number says whether it lies at the far end of edge k.
  std::vector<std::array<Vec3, 2>> all;
  for (std::size_t from = 0; from < at.size(); ++from) {
    for (const std::size_t bit : {1, 2, 4}) {
      if ((from & bit) == 0) all.push_back({at[from], at[from | bit]});
    }
  }
  return all;
}

std::vector<std::optional<double>> PacketTrace::hits_after(int step) const {
  std::vector<std::optional<double>> distances(pixels.size());
  for (int at = legs[steps[step].leg].first_step; at <= step; ++at) {
    for (const Hit& hit : steps[at].hits) {
      if (hit.fate == HitFate::kept) distances[hit.ray] = hit.distance;
    }
  }
  return distances;
}

PacketTrace trace_packet(const World& world, const RenderOptions& options, PixelOffset pixel,
                         int most_steps) {
  PacketTrace trace;
  trace.error = fault_in(world, options, pixel);
  if (!trace.error.empty()) return trace;
  trace.camera = options.camera.value_or(world.scene.camera);
  trace.size = options.size;
  trace.mirror = options.mirror;

  RenderOptions once = options;
  once.region = Region{pixel.x, pixel.y, 1, 1};
  once.threads = once.samples = 1;
  once.first_sample = once.ao_rays = 0;
  once.progress = {};
  once.stop = {};
  if (once.shading == Shading::path) once.aov = Aov::depth;  // That needs only the camera rays.
  Pixel colour;
  const RenderResult result =
      render_frame(world, once, Target{.pixels = {&colour, 1}, .make_observer = [&] {
                                         return std::make_unique<PacketRecorder>(world, pixel,
                                                                                 most_steps, trace);
                                       }});
  trace.error = result.error;
  trace.backend = result.backend;
  write_sentences(world, trace);
  return trace;
}

}  // namespace raylane::study
