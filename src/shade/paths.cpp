// The wavefront path tracer: each stage is a loop over a queue of paths. Start reading at
// `Wave::follow`.
#include "shade/camera_rays.hpp"
#include "shade/coincident.hpp"
#include "shade/emitters.hpp"
#include "shade/scattering.hpp"
#include "shade/sky.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// Russian roulette starts after this many surfaces.
constexpr int safe_bounces = 2;

/// What glass does is no bounce, so that clear glass does not turn black. But light can be trapped
/// in it, so no path is longer than the most bounces would make it.
constexpr int greatest_depth = limits::bounces;

/// The sample values that a packet of paths draws at one surface. See `kronecker_steps`.
class Draws {
 public:
  enum Use { u, v, lobe, roulette, light_u, light_v, light };

  Draws(const Pass& pass, const Int& paths, int depth)
      : first_(depth * draws_a_bounce), steps_(kronecker_steps()) {
    const auto path = std::bit_cast<Bits>(paths);
    const int block =
        pass.corner.y / block_side * (limits::image_side / block_side) + pass.corner.x / block_side;
    pixel_ = mixed(path % block_rays + unsigned(block) * block_rays);
    sample_ = path / block_rays + unsigned(pass.sample);
  }

  Float operator[](Use use) const {
    const unsigned dimension = first_ + use;
    const Bits fraction = mixed(pixel_ + dimension * 0x9e3779b9U) + sample_ * steps_[dimension];
    // Odd multiples of 2⁻²⁴ are the centres of 2²³ equal cells. A draw of exactly 0 would choose
    // an event whose probability is only a rounding error, such as a reflection from an index of 1.
    return to_float(std::bit_cast<Int>(Bits{fraction >> 8 | 1U})) * 0x1p-24F;
  }

 private:
  using Bits [[gnu::vector_size(sizeof(Int))]] = std::uint32_t;

  static Bits mixed(Bits x) {
    for (int round = 0; round < 2; ++round) x = (x ^ x >> 15) * 0x9e3779b1U;
    return x ^ x >> 15;
  }

  int first_;
  const std::uint32_t* steps_;
  Bits pixel_, sample_;
};

struct Path {
  Vector origin, direction, throughput;
  Float t_max, density;
  Int number;
};

class Wave {
 public:
  explicit Wave(const Pass& pass)
      : pass_(pass), work_(pass.work), scene_(pass.shot.scene), settings_(pass.shot.settings) {}

  void follow(int samples) {
    start(work_.paths[0], samples);
    for (;; ++depth_) {
      PathQueue &paths = work_.paths[depth_ % 2], &next = work_.paths[1 - depth_ % 2];
      next.count = work_.shadows[0].count = work_.shadows[1].count = 0;
      if (!extend(paths, next)) return;
      for (PathQueue& shadows : work_.shadows) {
        const RaySpan rays = rays_of(RayKind::shadow, shadows);
        if (pass_.trace(RayKind::shadow, rays, Query::any) > 0) add_unblocked(shadows);
      }
    }
  }

 private:
  void start(PathQueue& paths, int samples) const {
    for (int i = 0; i < samples; ++i)
      aim_camera_rays(pass_, pass_.sample + i, paths.rays, i * block_rays);
    paths.count = samples * block_rays;
    for (int first = 0; first < paths.count; first += lanes) {
      store(paths.rays.origin, first, splat(pass_.shot.eye.position));
      store(paths.throughput, first, splat(1));
      store(paths.density + first, Float(0));
      store(paths.path + first, lane_numbers() + first);
      if (!scene_.materials.glassy) continue;
      for (int level = 0; level < max_nested_media; ++level)
        store(paths.media[level] + first, Float(pass_.shot.eye_media.index[level]));
      store(paths.bounces + first, Float(0));
    }
  }

  /// Fills up the last packet with idle rays first.
  RaySpan rays_of(RayKind kind, PathQueue& queue) const {
    store(queue.rays.origin, queue.count, splat(0));
    store(queue.rays.direction, queue.count, splat({0, 0, 1}));
    store(queue.rays.t_max + queue.count, Float(idle));
    store(queue.rays.t_min + queue.count, Float(0));
    store(queue.path + queue.count, Int(0));
    store(queue.media[0] + queue.count, Float(1));
    store(queue.bounces + queue.count, Float(0));
    queue.count = (queue.count + lanes - 1) / lanes * lanes;
    if (pass_.shot.observer) pass_.shot.observer->follow(depth_, queue.path);
    return kind == RayKind::primary ? queue.rays.from(pass_.shot.eye, queue.count)
                                    : queue.rays.scattered(queue.count);
  }

  /// Takes the paths to their next surfaces, and queues their shadow rays and their `next` rays.
  /// Returns false if all had ended.
  bool extend(PathQueue& paths, PathQueue& next) const {
    const RayKind kind = depth_ == 0 ? RayKind::primary : RayKind::secondary;
    RaySpan rays = rays_of(kind, paths);
    const int place = pass_.corner.y * limits::image_side + pass_.corner.x;
    StochasticAlphaFilter filter(paths.path, unsigned(place) * (greatest_depth + 1) + depth_,
                                 pass_.sample);
    if (scene_.materials.blended) rays.filter = &filter;
    PassedSurfaceFilter after_panes(scene_, paths.passed, 0, rays.filter);
    if (has_t_min()) {
      rays.t_min = paths.rays.t_min;
      rays.filter = &after_panes;
    }
    if (pass_.trace(kind, rays, Query::nearest) == 0) return false;

    if (can_give_way(scene_.materials)) {
      shade<true>(kind, paths, rays, next);
    } else {
      shade<false>(kind, paths, rays, next);
    }
    add_sky_and_lights(paths);  // After shading, since culling may let more rays escape.
    pass_.lap(Step::surface);
    return true;
  }

  /// Whether the rays at this depth have a t_min each. See `continue_through_panes`.
  [[nodiscard]] bool has_t_min() const { return scene_.materials.has_panes && depth_ > 0; }

  /// Adds the sky for rays that escape, and the `L` lights that rays pass through. Those block
  /// nothing, and the camera does not see them.
  RAYLANE_HOT void add_sky_and_lights(const PathQueue& paths) const {
    const Lighting& lighting = scene_.lighting;
    for (int first = 0; first < paths.count; first += lanes) {
      const Float distance = load<Float>(paths.rays.distance + first),
                  density = load<Float>(paths.density + first);
      Mask sees = distance == Float(infinity);
      // The sky is in air. A path that escapes from within glass, as below a plane, crosses to it.
      const Float index = scene_.materials.glassy ? load<Float>(paths.media[0] + first) : Float(1);
      Vector light =
          select(sees, sky_radiance(lighting, load(paths.rays.direction, first)) * (index * index),
                 splat(0));
      for (std::size_t i = 0; depth_ > 0 && i < lighting.lights.size(); ++i) {
        const SphereLight& sphere = pass_.shot.lights[i];
        const Vector to_centre = splat(sphere.source.position) - load(paths.rays.origin, first);
        const Vector direction = load(paths.rays.direction, first),
                     aside = cross(to_centre, direction);
        if (!any(dot(aside, aside) < Float(sphere.radius * sphere.radius))) continue;
        const SphereLightView view(to_centre, Float(sphere.radius), splat(sphere.intensity));
        const Float entry = view.entry(direction, false), solid_angle = view.depth * (2 * pi);
        Float weight =
            select(density > Float(0), power_weight(Float(sphere.chance) / (density * solid_angle)),
                   Float(1));
        if (lighting.has_spots) weight *= SpotCones::of(lighting.cones[i]).share(to_centre);
        const Float t_min = has_t_min() ? load<Float>(paths.rays.t_min + first) : Float(0);
        const Mask enters = entry > t_min && entry < distance && solid_angle > Float(0);
        light = select(enters, light + view.estimate * (weight / solid_angle), light);
        sees = sees || enters;
      }
      add(sees, load<Int>(paths.path + first), load(paths.throughput, first) * light);
    }
  }

  /// Compaction leaves out the paths that have ended. Sorting brings together those that have hit
  /// nearby leaves, which then read the same cache lines and send their rays from the same place.
  [[nodiscard]] std::pair<const Entry*, int> list_hits(const PathQueue& paths) const {
    int count = 0;
    for (int ray = 0; ray < paths.count; ++ray) {
      work_.hits[count].ray = ray;
      count += int(!settings_.compaction || paths.rays.primitive[ray] != no_hit);
    }
    if (!settings_.sorting || !settings_.compaction || depth_ == 0) return {work_.hits, count};
    for (int i = 0; i < count; ++i) {
      // Leaves are numbered along the tree, so the top 8 bits of that number say where a hit is.
      auto& [ray, key] = work_.hits[i];
      const std::int32_t instance = paths.rays.instance[ray];
      const BottomLevelBvh& geometry = *scene_.top_level.instances[instance].bvh;
      const int shift = std::bit_width(unsigned(geometry.bounded_count) >> 10);
      key = instance > 0 ? instance
                         : int(geometry.places[paths.rays.primitive[ray]].index() >> shift);
    }
    return {radix_sort(work_.hits, work_.spare_hits, count, 8), count};
  }

  template <bool CanGiveWay>
  RAYLANE_HOT [[gnu::noinline]] void shade(RayKind kind, const PathQueue& paths,
                                           const RaySpan& rays, PathQueue& next) const {
    const std::pair<const Entry*, int> listed = list_hits(paths);
    const Entry* list = listed.first;
    const int count = listed.second;
    int shaded = 0, packets = 0;
    bool has_culled = false;
    for (int first = 0; first < count; first += lanes) {
      std::int32_t from[lanes];
      for (int lane = 0; lane < lanes; ++lane) from[lane] = list[min(first + lane, count - 1)].ray;
      const auto each = [&](const auto& column) { return gather_lanes(column.values, from); };
      const auto vectors = [&](const auto& columns) {
        return Vector{each(columns.x), each(columns.y), each(columns.z)};
      };
      const Int primitives = each(paths.rays.primitive);
      const Mask hit = is_hit(primitives) && float_mask(lane_numbers() < Int(count - first));
      if (!any(hit)) continue;
      const Path path{vectors(paths.rays.origin), vectors(paths.rays.direction),
                      vectors(paths.throughput),  select(hit, each(paths.rays.distance), Float(0)),
                      each(paths.density),        each(paths.path)};
      const Int instances = each(paths.rays.instance);
      const MaterialHits hits(scene_, primitives, instances, hit);
      Media media = in_air();
      for (int level = 0; scene_.materials.glassy && level < max_nested_media; ++level)
        media.index[level] = select(hit, each(paths.media[level]), Float(1));
      const Float bounces = scene_.materials.glassy ? each(paths.bounces) : Float(float(depth_));
      Interaction at =
          interact(hits, hit, path.origin, path.direction, path.t_max, depth_ == 0, true);
      if (CanGiveWay && may_give_way(scene_.materials, hit, at)) [[unlikely]] {
        TracedPacket packet{path.origin, path.direction, path.t_max, primitives, instances,
                            hit,         depth_ == 0,    true};
        const Mask in_view = bounces == Float(0);
        if (!has_culled && any(sees_culled_back(scene_, packet, at, in_view))) {
          cull(kind, paths, rays);
          has_culled = true;
          first -= lanes;  // This packet starts again, with its new hits.
          continue;
        }
        at = settle_coincident(pass_, packet, at, in_view);
      }
      scatter(path, media, bounces, hits, hit, at, next);
      shaded += std::popcount(bits(hit)), ++packets;
    }
    if (pass_.shot.observer) pass_.shot.observer->shaded(kind, shaded, packets);
  }

  /// The paths that have been shaded already met no culled back, so this leaves them alone.
  void cull(RayKind kind, const PathQueue& paths, const RaySpan& rays) const {
    cull_back_faces(pass_, kind, rays, [&](int first) {
      // Without glass, only the camera's own rays are view rays, and only they come here.
      return scene_.materials.glassy ? load<Float>(paths.bounces + first) == Float(0)
                                     : mask_of(bits_below(lanes));
    });
  }

  /// Adds what a surface gives off, sends shadow rays to the lights, and draws the path's next ray.
  /// A path that has made all its `bounces` goes on only by way of glass.
  void scatter(const Path& path, const Media& media, const Float& bounces, const MaterialHits& hits,
               const Mask& hit, const Interaction& at, PathQueue& next) const {
    const Materials& materials = scene_.materials;
    if (materials.detailed) {
      const Float weight = emission_weight(materials, at, path.direction, path.t_max, path.density);
      add(hit && l1_norm(at.look.emission) > Float(0), path.number,
          path.throughput * at.look.emission * weight);
    }
    if (depth_ == (materials.glassy ? greatest_depth : settings_.bounces)) return;
    const Mask may_bounce = hit && bounces < Float(float(settings_.bounces));

    const Scatterer surface(at, path.direction, media);
    const Draws draws(pass_, path.number, depth_);
    const auto connect = [&](const LightSample& light, PathQueue& shadows) {
      const Float density = surface.density(light.direction);
      const Vector brought = path.throughput * at.look.colour * light.estimate *
                             (density * power_weight(density * light.solid_angle));
      push(shadows, may_bounce && l1_norm(brought) > Float(0) && light.t_max > Float(0),
           {at.before, light.shadow_direction, brought, light.t_max, Float(0), path.number});
    };
    const Float choice = draws[Draws::light], u = draws[Draws::light_u], v = draws[Draws::light_v];
    if (!scene_.lighting.lights.empty())
      connect(sample_sphere_lights(pass_.shot, at.before, choice, u, v), work_.shadows[0]);
    if (materials.by_power.total > 0)
      connect(sample_emitters(materials, at.before, choice, u, v), work_.shadows[1]);

    BsdfSample drawn = surface.draw(draws[Draws::lobe], draws[Draws::u], draws[Draws::v]);
    Vector throughput = path.throughput * drawn.tint;
    Float strongest = max(max(throughput.x, throughput.y), throughput.z);
    if (materials.glassy) {
      // Radiance over n² is what stays the same across a surface. Roulette leaves that scale out,
      // since it is undone when the path comes out again.
      const Float crossing = media.index[0] / drawn.media.index[0];
      const Float since_eye = media.index[0] / pass_.shot.eye_media.index[0];
      throughput = throughput * (crossing * crossing);
      strongest *= since_eye * since_eye;
    }
    const Float survival = depth_ < safe_bounces ? Float(1) : min(strongest, Float(1));
    const Mask goes_on = may_bounce || (hit && drawn.is_glass);
    const Mask survives = goes_on && strongest > Float(0) && draws[Draws::roulette] < survival &&
                          l1_norm(drawn.direction) > Float(0.5F);
    if (materials.glassy) {
      const auto put = [&](Column<float, window_rays>& column, const Float& values) {
        compress(column + next.count, std::bit_cast<Int>(values), kept_lanes(survives));
      };
      for (int level = 0; level < max_nested_media; ++level)
        put(next.media[level], drawn.media.index[level]);
      put(next.bounces, select(drawn.is_glass, bounces, bounces + 1.0F));
    }
    if (materials.has_panes)
      continue_through_panes(path, hits, at, kept_lanes(survives), drawn, next);
    push(next, survives,
         {drawn.origin, drawn.direction, throughput * (Float(1) / survival), Float(infinity),
          drawn.density, path.number});
  }

  /// Shadow rays pass thin panes, so a light behind one is found in both ways, and their weights
  /// must add up to 1. A ray that passes a pane therefore stays the same ray, with its origin and
  /// its density. It only gets a t_min and a note of the pane, which this adds to `next` for the
  /// `kept` lanes.
  static void continue_through_panes(const Path& path, const MaterialHits& hits,
                                     const Interaction& at, unsigned kept, BsdfSample& drawn,
                                     PathQueue& next) {
    const Mask passed = drawn.passed_pane;
    drawn.origin = select(passed, path.origin, drawn.origin);
    drawn.direction = select(passed, path.direction, drawn.direction);
    drawn.density = select(passed, path.density, drawn.density);
    const PassedStretch stretch(passed, path.t_max,
                                coincidence_margin(at, path.origin, path.direction, path.t_max));
    compress(next.rays.t_min + next.count, std::bit_cast<Int>(stretch.t_min), kept);
    compress(next.passed.t_max + next.count, std::bit_cast<Int>(stretch.t_max), kept);
    compress(next.passed.primitive + next.count, load<Int>(hits.primitive), kept);
    compress(next.passed.instance + next.count, load<Int>(hits.instance), kept);
  }

  /// The `live` lanes or, without compaction, the whole packet.
  [[nodiscard]] unsigned kept_lanes(const Mask& live) const {
    return settings_.compaction ? bits(live) : bits_below(lanes);
  }

  /// Appends a packet's kept lanes to the queue.
  void push(PathQueue& queue, const Mask& live, const Path& path) const {
    const unsigned kept = kept_lanes(live);
    const int count = queue.count;
    const auto put = [&](auto& column, const auto& values) {
      return compress(column + count, std::bit_cast<Int>(values), kept);
    };
    const auto put_vectors = [&](auto& columns, const Vector& a) {
      put(columns.x, a.x), put(columns.y, a.y), put(columns.z, a.z);
    };
    put_vectors(queue.rays.origin, path.origin);
    put_vectors(queue.rays.direction, path.direction);
    put_vectors(queue.throughput, path.throughput);
    put(queue.rays.t_max, select(live, path.t_max, Float(idle)));
    put(queue.density, path.density);
    queue.count = count + put(queue.path, path.number);
  }

  RAYLANE_HOT void add_unblocked(const PathQueue& shadows) const {
    for (int first = 0; first < shadows.count; first += lanes) {
      const Mask open = inverted(is_hit(shadows.rays.primitive + first));
      add(open && load<Float>(shadows.rays.t_max + first) > Float(0),
          load<Int>(shadows.path + first),
          load(shadows.throughput, first) * pass_.visibility(shadows.rays.primitive, first));
    }
    pass_.lap(Step::light);
  }

  /// Adds light to the pixels of the `chosen` paths. The comparison also stops a NaN.
  void add(const Mask& chosen, const Int& paths, const Vector& light) const {
    std::int32_t pixels[lanes];
    store(pixels, paths & Int(block_rays - 1));
    Vector3<float[lanes]> each;
    store(each, 0, light);
    for (const int lane : SetBits{bits(chosen && l1_norm(light) < Float(0x1p64F))}) {
      work_.sample.x[pixels[lane]] += each.x[lane];
      work_.sample.y[pixels[lane]] += each.y[lane];
      work_.sample.z[pixels[lane]] += each.z[lane];
    }
  }

  const Pass& pass_;
  Workspace& work_;
  const Scenery& scene_;
  const Settings& settings_;
  int depth_ = 0;  ///< How many surfaces have sent each path on, by a bounce or as glass.
};

}  // namespace

void follow_paths(const Pass& pass, int samples) { Wave(pass).follow(samples); }

}  // namespace raylane::kernel::RAYLANE_ISA
