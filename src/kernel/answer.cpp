// The caller's own rays: into local coordinates, through the traversal, and back.
#include "kernel/entry_points.hpp"
#include "kernel/packet.hpp"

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
Vector3<F> to_local(const flat::LocalFrame& frame, const Vector3<F>& point) {
  const Vec3f coarse = vector_of<float>(frame.anchor);
  const Vec3f fine = vector_of<float>(frame.anchor - vector_of<double>(coarse));
  return (point - vector_of<F>(coarse) - vector_of<F>(fine)) * F(float(frame.scale));
}

Mask is_unit(const Vector& direction) {
  return abs(dot(direction, direction) - 1.0F) < Float(0x1p-21F);
}

// Each of these takes `count` rays from `offset` on, and idles those that make no sense.

RAYLANE_HOT void import_reaches(const std::span<const float> reaches, std::size_t offset, int count,
                                RayBuffer<stream_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    store(to.reach + first,
          reaches.empty() ? Float(infinity) : load_within(reaches, offset + first));
  }
}

RAYLANE_HOT void import_directions(const Rays rays, std::size_t offset, int count,
                                   RayBuffer<stream_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    const Vector given = load_within(rays.direction, offset + first);
    const Float size = magnitude(given);
    const Mask sound = size > Float(0) && size < Float(infinity);
    const Vector unit = direction_of({given.x / size, given.y / size, given.z / size});
    store(to.direction, first,
          select(is_unit(given), given, select(sound, unit, vector_of<Float>(Vec3f{}))));
    store(to.reach + first, select(sound, load<Float>(to.reach + first), Float(idle)));
  }
}

RAYLANE_HOT void import_origins(const flat::LocalFrame frame, const Rays rays, std::size_t offset,
                                int count, RayBuffer<stream_rays>& to) {
  for (int first = 0; first < count; first += lanes) {
    const Vector origin = to_local(frame, load_within(rays.origin, offset + first));
    const Mask sound = magnitude(origin) < Float(float(flat::LocalFrame::range));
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
  return !any(!ready);
}

void export_hits(const RaySpan& rays, int count, float to_world, const Request& request,
                 std::size_t offset) {
  const std::int32_t* __restrict primitive = rays.primitive;
  if (request.blocked) {
    std::uint8_t* blocked = request.blocked + offset;
    for (int i = 0; i < count; ++i) blocked[i] = primitive[i] == no_hit ? 0 : 1;
    return;
  }
  float* distance = request.hits->distance.data() + offset;
  const float* found = rays.distance;  // May be the same array.
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    const Mask missed = float_mask(load<Int>(primitive + i) == Int(no_hit));
    store(distance + i, select(missed, Float(infinity), load<Float>(found + i) * to_world));
  }
  for (; i < count; ++i) distance[i] = primitive[i] == no_hit ? infinity : found[i] * to_world;
}

void answer(const flat::FlatScene& scene, const Request& request, Workspace& workspace) {
  const flat::LocalFrame& frame = scene.geometry.frame;
  const Rays& rays = request.rays;
  const bool shared = rays.origin[0].size() == 1;
  flat::Source source{
      to_local(frame, Vec3f{rays.origin[0][0], rays.origin[1][0], rays.origin[2][0]})};
  if (source.position == Vec3f{}) source = scene.lighting.camera;
  const bool in_range = dot(source.position, source.position) < frame.range * frame.range;

  RayBuffer<stream_rays>& buffer = workspace.occlusion;
  const std::size_t total = rays.direction[0].size(), batch = shared ? block_rays : stream_rays;
  for (std::size_t offset = 0; offset < total; offset += batch) {
    const int count = int(total - offset < batch ? total - offset : batch);
    const int padded = (count + lanes - 1) / lanes * lanes;
    RaySpan span = shared ? buffer.from(source, padded) : buffer.scattered(padded);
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
    std::int32_t* primitives = request.hits ? request.hits->primitive.data() + offset : nullptr;
    if (primitives && count == padded) {
      span.primitive = primitives;
      span.distance = request.hits->distance.data() + offset;
    }
    trace(scene.geometry, span, request.hits ? Query::nearest : Query::any, request.traversal,
          workspace.scratch, nullptr);
    if (primitives && count < padded) {
      __builtin_memcpy(primitives, span.primitive, sizeof(int) * count);
    }
    export_hits(span, count, float(1 / frame.scale), request, offset);
  }
}

}  // namespace

const Kernels kernels{lanes, trace, sample_block, answer};

}  // namespace raylane::kernel::RAYLANE_ISA
