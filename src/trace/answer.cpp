// The caller's own rays: into local coordinates, through the traversal, and back.
#include "trace/entry_points.hpp"
#include "trace/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// The caller's arrays end where they end: the last packet is filled up with zeros.
Float load_within(std::span<const float> values, std::size_t first) {
  if (first + lanes <= values.size()) [[likely]] {
    return load<Float>(values.data() + first);
  }
  return from_lanes<Float>(
      [&](int lane) { return first + lane < values.size() ? values[first + lane] : 0.0F; });
}

Vector load_within(const std::array<std::span<const float>, 3>& values, std::size_t first) {
  return {load_within(values[0], first), load_within(values[1], first),
          load_within(values[2], first)};
}

/// The anchor is a float64: subtracting it in two parts keeps its digits.
template <class F>
Vector3<F> to_local(const LocalFrame& frame, const Vector3<F>& point) {
  const Vec3f coarse = vector_of<float>(frame.anchor);
  const Vec3f fine = vector_of<float>(frame.anchor - vector_of<double>(coarse));
  return (point - vector_of<F>(coarse) - vector_of<F>(fine)) * F(float(frame.scale));
}

template <class F>
MaskOf<F> is_in_range(const Vector3<F>& origin) {
  return magnitude(origin) < F(float(LocalFrame::range));
}

template <class F>
MaskOf<F> is_unit(const Vector3<F>& direction) {
  return abs(dot(direction, direction) - 1.0F) < F(0x1p-21F);
}

template <class F>
F longest_part(const Vector3<F>& a) {
  return max(max(abs(a.x), abs(a.y)), abs(a.z));
}

/// Finite, and not zero. The quarter keeps the sum finite.
template <class F>
MaskOf<F> is_direction(const Vector3<F>& given) {
  return longest_part(given) > F(0) && magnitude(given * F(0.25F)) < F(infinity);
}

/// Of any length that float32 holds, though not its square.
template <class F>
Vector3<F> unit_along(const Vector3<F>& given) {
  const F size = longest_part(given);
  return direction_of<F>({given.x / size, given.y / size, given.z / size});
}

// Each of these takes `count` rays from `offset` on, and idles those that make no sense.

RAYLANE_HOT void import_reaches(const std::span<const float> reaches, std::size_t offset, int count,
                                RayBuffer<window_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    store(to.reach + first,
          reaches.empty() ? Float(infinity) : load_within(reaches, offset + first));
  }
}

RAYLANE_HOT void import_directions(const Rays rays, std::size_t offset, int count,
                                   RayBuffer<window_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    const Vector given = load_within(rays.direction, offset + first);
    const Mask sound = is_direction(given);
    const Vector unit = unit_along(given);
    store(to.direction, first,
          select(is_unit(given), given, select(sound, unit, vector_of<Float>(Vec3f{}))));
    store(to.reach + first, select(sound, load<Float>(to.reach + first), Float(idle)));
  }
}

RAYLANE_HOT void import_origins(const LocalFrame frame, const Rays rays, std::size_t offset,
                                int count, RayBuffer<window_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    const Vector origin = to_local(frame, load_within(rays.origin, offset + first));
    const Mask sound = is_in_range(origin);
    store(to.origin, first, select(sound, origin, vector_of<Float>(Vec3f{})));
    store(to.reach + first, select(sound, load<Float>(to.reach + first), Float(idle)));
  }
}

/// The usual case needs no copy of the directions: whole packets, all of unit length.
RAYLANE_HOT bool directions_are_ready(const Vector3<const float*> direction, int count) {
  if (count % lanes != 0) return false;
  Mask ready = Float(0) < Float(1);
  for (int first = 0; first < count; first += lanes)
    ready = ready && is_unit(load(direction, first));
  return !any(inverted(ready));
}

Lookahead lookahead_from(std::size_t first, const RayQuery& query, int most) {
  Lookahead ahead;
  const auto add = [&](const auto& values) {
    if (values.size() <= first) return;
    ahead.arrays[ahead.count++] =
        static_cast<const char*>(static_cast<const void*>(values.data() + first));
    ahead.size = 4 * int(values.size() - first < std::size_t(most) ? values.size() - first : most);
  };
  for (int axis = 0; axis < 3; ++axis) {
    add(query.rays.origin[axis]);
    add(query.rays.direction[axis]);
  }
  add(query.rays.reach);
  if (query.hits) {
    add(query.hits->distance);
    add(query.hits->primitive);
  }
  return ahead;
}

void export_hits(const RaySpan& rays, int count, float to_world, const RayQuery& query,
                 std::size_t offset) {
  const std::int32_t* __restrict primitive = rays.primitive;
  if (query.blocked) {
    std::uint8_t* blocked = query.blocked + offset;
    for (int i = 0; i < count; ++i) blocked[i] = primitive[i] == no_hit ? 0 : 1;
    return;
  }
  float* distance = query.hits->distance.data() + offset;
  const float* found = rays.distance;  // May be the same array.
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    const Mask missed = float_mask(load<Int>(primitive + i) == Int(no_hit));
    store(distance + i, select(missed, Float(infinity), load<Float>(found + i) * to_world));
  }
  for (; i < count; ++i) distance[i] = primitive[i] == no_hit ? infinity : found[i] * to_world;
}

struct Hit {
  float distance;
  std::int32_t primitive;
};

/// For a call of up to this many rays, it does not pay to lay them out in packets.
constexpr std::size_t few_rays = 3;

RAYLANE_HOT void answer_one(const Geometry& geometry, const RayQuery& query, std::size_t ray,
                            Scratch& scratch) {
  const auto at = [](const std::array<std::span<const float>, 3>& values, std::size_t i) {
    return Vec3f{values[0][i], values[1][i], values[2][i]};
  };
  const Rays& rays = query.rays;
  const Vec3f origin =
      to_local(geometry.frame, at(rays.origin, rays.origin[0].size() == 1 ? 0 : ray));
  const Vec3f given = at(rays.direction, ray);
  const float scale = float(geometry.frame.scale);
  Hit hit{rays.reach.empty() ? infinity : rays.reach[ray] * scale, no_hit};
  if (hit.distance > 0 && is_in_range(origin) && is_direction(given)) {
    const Vec3f direction = is_unit(given) ? given : unit_along(given);
    const RaySpan span{1,
                       {origin},
                       {},
                       {&direction.x, &direction.y, &direction.z},
                       nullptr,
                       &hit.distance,
                       &hit.primitive};
    if (query.hits) {
      trace_lone(Job<Query::nearest>{geometry, span, scratch, nullptr});
    } else {
      trace_lone(Job<Query::any>{geometry, span, scratch, nullptr});
    }
  }
  if (query.blocked) {
    query.blocked[ray] = hit.primitive == no_hit ? 0 : 1;
  } else {
    query.hits->distance[ray] = hit.primitive == no_hit ? infinity : hit.distance / scale;
    query.hits->primitive[ray] = hit.primitive;
  }
}

[[gnu::noinline]] void answer_many(const Geometry& geometry, const RayQuery& query,
                                   QueryScratch& scratch) {
  const LocalFrame& frame = geometry.frame;
  const Rays& rays = query.rays;
  const bool shared = rays.origin[0].size() == 1;
  const Source source{
      to_local(frame, Vec3f{rays.origin[0][0], rays.origin[1][0], rays.origin[2][0]})};
  const bool in_range = is_in_range(source.position);

  RayBuffer<window_rays>& buffer = scratch.imported;
  const std::size_t total = rays.direction[0].size();
  // A small scene gains nothing from a whole window, so its rays stay in the first-level cache.
  const std::size_t batch = geometry.bounded_count < many_primitives ? 1024 : window_rays;
  for (std::size_t offset = 0; offset < total; offset += batch) {
    const int count = int(total - offset < batch ? total - offset : batch);
    const int padded = (count + lanes - 1) / lanes * lanes;
    RaySpan span = shared ? buffer.from(source, padded) : buffer.scattered(padded);
    Lookahead lookahead = lookahead_from(offset + batch, query, int(batch));
    if (lookahead.count > 0) span.lookahead = &lookahead;
    span.reach_scale = float(frame.scale);
    const Vector3<const float*> given{rays.direction[0].data() + offset,
                                      rays.direction[1].data() + offset,
                                      rays.direction[2].data() + offset};
    const bool ready = directions_are_ready(given, count);
    if (ready && shared && in_range && !rays.reach.empty()) {
      span.reach = rays.reach.data() + offset;
    } else {
      import_reaches(rays.reach, offset, count, buffer);
      if (shared && !in_range) __builtin_memset(buffer.reach, 0, sizeof(float) * padded);
      if (!shared) import_origins(frame, rays, offset, count, buffer);
    }
    if (ready) {
      span.direction = given;
    } else {
      import_directions(rays, offset, count, buffer);
    }

    // Whole packets of hits can go straight to the caller.
    std::int32_t* primitives = query.hits ? query.hits->primitive.data() + offset : nullptr;
    if (primitives && count == padded) {
      span.primitive = primitives;
      span.distance = query.hits->distance.data() + offset;
    }
    trace(geometry, span, query.hits ? Query::nearest : Query::any, query.traversal,
          scratch.traversal, nullptr);
    if (primitives && count < padded) {
      __builtin_memcpy(primitives, span.primitive, sizeof(int) * count);
    }
    export_hits(span, count, float(1 / frame.scale), query, offset);
  }
}

}  // namespace

void answer(const Geometry& geometry, const RayQuery& query, QueryScratch& scratch) {
  const std::size_t count = query.rays.direction[0].size();
  if (count > few_rays || query.traversal != Traversal::automatic)
    return answer_many(geometry, query, scratch);
  for (std::size_t ray = 0; ray < count; ++ray) answer_one(geometry, query, ray, scratch.traversal);
}

}  // namespace raylane::kernel::RAYLANE_ISA
