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

/// Copies `count` rays from `offset` on. Those that make no sense become idle.
void import_rays(const flat::LocalFrame frame, const Rays rays, std::size_t offset, int count,
                 RayBuffer<stream_rays>& to) {
  const Vector zero = vector_of<Float>(Vec3f{});
  for (int first = 0; first < count; first += lanes) {
    Vector direction = load_within(rays.direction, offset + first);
    Float reach = rays.reach.empty() ? Float(infinity)
                                     : load_within(rays.reach, offset + first) * float(frame.scale);
    if (any(!(abs(dot(direction, direction) - 1.0F) < Float(0x1p-21F)))) {
      const Float size = magnitude(direction);
      const Mask sound = size > Float(0) && size < Float(infinity);
      direction = direction_of({direction.x / size, direction.y / size, direction.z / size});
      direction = select(sound, direction, zero);
      reach = select(sound, reach, Float(idle));
    }
    if (rays.origin[0].size() > 1) {
      const Vector origin = to_local(frame, load_within(rays.origin, offset + first));
      const Mask sound = magnitude(origin) < Float(float(flat::LocalFrame::range));
      store(to.origin, first, select(sound, origin, zero));
      reach = select(sound, reach, Float(idle));
    }
    store(to.direction, first, direction);
    store(to.reach + first, select(reach > Float(0), reach, Float(idle)));
  }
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
  for (int i = 0; i < count; ++i) {
    const float found = rays.distance[i] * to_world;
    distance[i] = primitive[i] == no_hit ? infinity : found;
  }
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
    import_rays(frame, rays, offset, count, buffer);
    if (shared && !in_range) __builtin_memset(buffer.reach, 0, sizeof(float) * padded);

    RaySpan span = shared ? buffer.from(source, padded) : buffer.scattered(padded);
    // Whole packets of primitives can go straight to the caller.
    std::int32_t* primitives = request.hits ? request.hits->primitive.data() + offset : nullptr;
    if (primitives && count == padded) span.primitive = primitives;
    trace(scene.geometry, span, request.hits ? Query::nearest : Query::any, request.traversal,
          workspace.scratch, nullptr);
    if (primitives && count < padded)
      __builtin_memcpy(primitives, span.primitive, sizeof(int) * count);
    export_hits(span, count, float(1 / frame.scale), request, offset);
  }
}

}  // namespace

const Kernels kernels{lanes, trace, sample_block, answer};

}  // namespace raylane::kernel::RAYLANE_ISA
