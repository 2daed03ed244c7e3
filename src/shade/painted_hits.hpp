/// The hits of a packet, with their paints.
#pragma once

#include "shade/shot.hpp"
#include "trace/hits.hpp"

namespace raylane::kernel::RAYLANE_ISA {

class PaintedHits : public PacketHits {
 public:
  PaintedHits(const Scenery& scene, const Int& primitives, const Int& instances, const Mask& hit)
      : PacketHits(scene.assembly, primitives, instances, hit), materials(scene.materials) {
    for (int lane = 0; lane < lanes; ++lane) {
      paints_[lane] =
          uniform && lane > 0 ? paints_[0] : &materials.paint_at(instance[lane], primitive[lane]);
    }
  }

  const Materials& materials;

  /// A number of each lane's Paint.
  template <class T>
  [[nodiscard]] auto paint(T Paint::*field) const {
    using F = std::conditional_t<std::is_same_v<T, float>, Float, Int>;
    return uniform ? F(paints_[0]->*field)
                   : from_lanes<F>([&](int lane) { return paints_[lane]->*field; });
  }

  /// These two may be null.
  [[nodiscard]] const Finish* finish_of(int lane) const {
    return paints_[lane]->finish == plain ? nullptr : &materials.finishes[paints_[lane]->finish];
  }
  [[nodiscard]] const ModelMaterial* material_of(int lane) const {
    const Finish* finish = finish_of(lane);
    return finish ? finish->material_of(primitive[lane] - finish->first_primitive) : nullptr;
  }

 private:
  const Paint* paints_[lanes];
};

/// From 0xBBGGRR.
inline Vector colour_of(const Int& packed, bool linear) {
  const auto channel = [&](int shift) {
    const Int bytes = (packed >> shift) & Int(255);
    return linear ? gather_lanes(linear_bytes.data(), bytes) : to_float(bytes) * (1.0F / 255);
  };
  return {channel(0), channel(8), channel(16)};
}

}  // namespace raylane::kernel::RAYLANE_ISA
