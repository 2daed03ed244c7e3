/// What the tracer's tests share: pictures, seeded scenes and seeded rays.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "raylane/renderer.hpp"

namespace raylane::test {

/// The float32 back ends that run here.
std::vector<std::string> simd_backends();

inline constexpr Traversal traversals[]{Traversal::automatic, Traversal::tiles,  Traversal::packets,
                                        Traversal::streams,   Traversal::single, Traversal::brute};

using Picture = std::vector<Pixel>;

/// One sample a pixel.
RenderOptions options_for(const std::string& backend, Size size);

/// Throws if it cannot render.
Picture picture_of(const Renderer& renderer, const RenderOptions& options);

/// The share of pixels that differ by more than 2 in some channel.
double disagreement(const Picture& a, const Picture& b);
inline constexpr double allowed_disagreement = 0.001;

/// Checks a small picture from every back end and traversal against the reference's.
void check_every_traversal_agrees(const Scene& scene);

/// The share of pixels that are not black.
double lit_share(const Picture& picture);

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double between(double low, double high);
  Vec3 point(double reach);
  Vec3 direction();

  /// Of the same type as `like`, within about `reach` of the origin and about `size` large.
  Shape shape(const Shape& like, double reach, double size);

 private:
  std::mt19937 engine_;
};

/// Seen from 12 units away: two lights and `count` shapes of every bounded type over a floor.
Scene random_scene(unsigned seed, int count, double size);

/// Everything scaled about the origin, and then moved.
Scene transformed(Scene scene, double scale, const Vec3& shift);

/// A ball of triangles with radius 1, and with normals if `smooth`.
std::shared_ptr<MeshData> ball_mesh(int rings, bool smooth);

struct Found {
  std::vector<float> distance;
  std::vector<std::int32_t> primitive;
  std::vector<std::uint8_t> blocked;
};

struct RaySet {
  std::array<std::vector<float>, 3> origin, direction;
  std::vector<float> reach;

  /// With `shared`, only the first ray's origin is kept.
  void add(const Vec3& from, const Vec3& along, bool shared = false);

  /// Both intersects and tests for occlusion. Throws if it cannot.
  [[nodiscard]] Found trace(const Renderer& renderer, const std::string& backend,
                            Traversal traversal = Traversal::automatic) const;
  /// The same, with a call for each ray.
  [[nodiscard]] Found trace_each(const Renderer& renderer, const std::string& backend) const;
};

}  // namespace raylane::test
