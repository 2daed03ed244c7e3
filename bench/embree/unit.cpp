// Moves SoA rays into Embree's packets and the answers out, with the widest instructions at hand.
#include "embree/unit.hpp"

#include "embree/callbacks.hpp"

namespace raylane::bench::embree {
namespace {

#if RAYLANE_EMBREE >= 4
struct Query {
  RTCScene scene;
  RTCIntersectArguments nearest;
  RTCOccludedArguments any;

  explicit Query(const Job& job) : scene(job.scene) {
    rtcInitIntersectArguments(&nearest);
    rtcInitOccludedArguments(&any);
    if (job.call.coherent) nearest.flags = any.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  }
  void operator()(const int* /*valid*/, RTCRayHit* ray) { rtcIntersect1(scene, ray, &nearest); }
  void operator()(const int* valid, RTCRayHit8* rays) {
    rtcIntersect8(valid, scene, rays, &nearest);
  }
  void operator()(const int* valid, RTCRayHit16* rays) {
    rtcIntersect16(valid, scene, rays, &nearest);
  }
  void operator()(const int* /*valid*/, RTCRay* ray) { rtcOccluded1(scene, ray, &any); }
  void operator()(const int* valid, RTCRay8* rays) { rtcOccluded8(valid, scene, rays, &any); }
  void operator()(const int* valid, RTCRay16* rays) { rtcOccluded16(valid, scene, rays, &any); }
};
#else
struct Query {
  RTCScene scene;
  RTCIntersectContext context;

  explicit Query(const Job& job) : scene(job.scene) {
    rtcInitIntersectContext(&context);
    if (job.call.coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  }
  void operator()(const int* /*valid*/, RTCRayHit* ray) { rtcIntersect1(scene, &context, ray); }
  void operator()(const int* valid, RTCRayHit8* rays) {
    rtcIntersect8(valid, scene, &context, rays);
  }
  void operator()(const int* valid, RTCRayHit16* rays) {
    rtcIntersect16(valid, scene, &context, rays);
  }
  void operator()(const int* /*valid*/, RTCRay* ray) { rtcOccluded1(scene, &context, ray); }
  void operator()(const int* valid, RTCRay8* rays) { rtcOccluded8(valid, scene, &context, rays); }
  void operator()(const int* valid, RTCRay16* rays) { rtcOccluded16(valid, scene, &context, rays); }
};
#endif

/// `W` rays and their hits, as RTCRayHit, RTCRayHit8 or RTCRayHit16.
template <class RayHit, int W, bool Occlusion>
struct alignas(64) Packet {
  using F = typename Lanes<W>::Float;
  using I = typename Lanes<W>::Int;

  RayHit data{};
  alignas(I) int valid[W];

  /// Sets what is the same for every ray of the job.
  void prepare(const Job& job) {
    store(&data.ray.mask, ~I{});
    store(&data.ray.org_x, F{} + *job.origin[0]);
    store(&data.ray.org_y, F{} + *job.origin[1]);
    store(&data.ray.org_z, F{} + *job.origin[2]);
  }

  /// False if every slot is idle.
  bool take(const Job& job, std::size_t at) {
    const F reach = load<F>(job.reach + at);
    const I busy = reach > 0;
    store(valid, busy);
    store(&data.ray.tfar, busy ? reach : F{} - 1);  // Streams have no mask, and skip these.
    if constexpr (!Occlusion) {
      store(&data.hit.geomID, ~I{});
      store(&data.hit.primID, I{});
    }
    if (!any(busy)) return false;
    if (!job.one_origin) {
      store(&data.ray.org_x, load<F>(job.origin[0] + at));
      store(&data.ray.org_y, load<F>(job.origin[1] + at));
      store(&data.ray.org_z, load<F>(job.origin[2] + at));
    }
    store(&data.ray.dir_x, load<F>(job.direction[0] + at));
    store(&data.ray.dir_y, load<F>(job.direction[1] + at));
    store(&data.ray.dir_z, load<F>(job.direction[2] + at));
    return true;
  }

  void give(const Job& job, std::size_t at) const {
    const F far = load<F>(&data.ray.tfar);
    if constexpr (Occlusion) {
      store(job.blocked + at, bytes(far < -1));  // Embree marks a blocked ray with −∞.
    } else {
      store(job.primitive + at, load<I>(&data.hit.geomID) + load<I>(&data.hit.primID));
      store(job.distance + at, far);
    }
  }
};

template <class RayHit, int W, bool Occlusion>
[[gnu::flatten]] void trace_packets(const Job job) {
  Query query(job);
  Packet<RayHit, W, Occlusion> packet;
  packet.prepare(job);
  for (std::size_t at = 0; at < job.count; at += W) {
    if (packet.take(job, at)) {
      if constexpr (Occlusion) {
        query(packet.valid, &packet.data.ray);
      } else {
        query(packet.valid, &packet.data);
      }
    }
    packet.give(job, at);
  }
}

#if RAYLANE_EMBREE < 4
template <class RayHit, int W, bool Occlusion>
[[gnu::flatten]] void trace_streams(const Job job) {
  constexpr unsigned length = ray_multiple / W;
  Query query(job);
  Packet<RayHit, W, Occlusion> stream[length];
  for (auto& packet : stream) packet.prepare(job);
  for (std::size_t at = 0; at < job.count; at += ray_multiple) {
    bool busy = false;
    for (unsigned i = 0; i < length; ++i) busy |= stream[i].take(job, at + i * W);
    if (busy && Occlusion) {
      rtcOccludedNM(job.scene, &query.context, reinterpret_cast<RTCRayN*>(stream), W, length,
                    sizeof *stream);
    } else if (busy) {
      rtcIntersectNM(job.scene, &query.context, reinterpret_cast<RTCRayHitN*>(stream), W, length,
                     sizeof *stream);
    }
    for (unsigned i = 0; i < length; ++i) stream[i].give(job, at + i * W);
  }
}
#endif

template <class RayHit, int W>
void trace_at(const Job& job) {
  const bool occlusion = job.blocked != nullptr;
#if RAYLANE_EMBREE < 4
  if (job.call.stream) {
    return occlusion ? trace_streams<RayHit, W, true>(job) : trace_streams<RayHit, W, false>(job);
  }
#endif
  occlusion ? trace_packets<RayHit, W, true>(job) : trace_packets<RayHit, W, false>(job);
}

void trace(const Job& job) {
  // Embree's manual asks for denormals to be flushed to zero.
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  if (job.call.width == 1) trace_at<RTCRayHit, 1>(job);
  if (job.call.width == 8) trace_at<RTCRayHit8, 8>(job);
#ifdef __AVX512F__
  if (job.call.width == 16) trace_at<RTCRayHit16, 16>(job);
#endif
  _mm_setcsr(mode);
}

}  // namespace

const Unit RAYLANE_UNIT{callbacks<Ball>, callbacks<Rod>, callbacks<Facet>, trace};

}  // namespace raylane::bench::embree
