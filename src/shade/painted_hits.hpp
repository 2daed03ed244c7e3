/// The hits of a packet, with their paints.
#pragma once

#include "shade/backend.hpp"
#include "shade/looks.hpp"
#include "trace/hits.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline const Paint& paint_at(const Materials& materials, std::int32_t instance,
                             std::int32_t primitive) {
  // Without instances, nothing has written a ray's instance.
  const bool is_flat =
      std::ssize(materials.paints) == materials.first_instance || instance == no_instance;
  return materials.paints[is_flat ? primitive : materials.first_instance + instance];
}

class PaintedHits : public PacketHits {
 public:
  PaintedHits(const Scenery& scene, const Int& primitives, const Int& instances, const Mask& hit)
      : PacketHits(scene.assembly, primitives, instances, hit), materials(scene.materials) {}

  const Materials& materials;

  /// A number of each lane's Paint.
  template <class T>
  [[nodiscard]] auto paint(T Paint::*field) const {
    using F = std::conditional_t<std::is_same_v<T, float>, Float, Int>;
    return uniform ? F(paint_of(0).*field)
                   : from_lanes<F>([&](int lane) { return paint_of(lane).*field; });
  }

  [[nodiscard]] Mask finished(const Mask& hit) const {
    return hit && float_mask(paint(&Paint::finish) > Int(plain));
  }

  // For a lane that has a finish.
  [[nodiscard]] const Finish& finish_of(int lane) const {
    return materials.finishes[paint_of(lane).finish];
  }
  [[nodiscard]] Spot spot(int lane, const Vec3f& weights) const {
    return {finish_of(lane), primitive[lane] - finish_of(lane).first_primitive, weights};
  }

 private:
  [[nodiscard]] const Paint& paint_of(int lane) const {
    return paint_at(materials, instance[lane], primitive[lane]);
  }
};

/// A struct of vectors in memory, so that each lane can be had as a struct of floats.
template <class Wide, class Plain>
class Unpacked {
 public:
  explicit Unpacked(const Wide& wide) : all_(std::bit_cast<Numbers>(wide)) {}
  [[nodiscard]] Wide packed() const { return std::bit_cast<Wide>(all_); }

  Plain operator[](int lane) const {
    std::array<float, fields> one;
    for (int f = 0; f < fields; ++f) one[f] = all_[f * lanes + lane];
    return std::bit_cast<Plain>(one);
  }
  void set(int lane, const Plain& plain) {
    const auto one = std::bit_cast<std::array<float, fields>>(plain);
    for (int f = 0; f < fields; ++f) all_[f * lanes + lane] = one[f];
  }

 private:
  static constexpr int fields = sizeof(Plain) / sizeof(float);
  using Numbers = std::array<float, sizeof(Wide) / sizeof(float)>;
  alignas(Wide) Numbers all_;
};
using UnpackedVector = Unpacked<Vector, Vec3f>;

}  // namespace raylane::kernel::RAYLANE_ISA
