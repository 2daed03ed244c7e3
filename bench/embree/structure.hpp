/// A scene as Embree takes it, and what Embree builds from that.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "embree/unit.hpp"
#include "raylane/scene.hpp"

namespace raylane::bench::embree {

/// All the primitives of one shape, in both the built-in and the user form.
struct Group {
  RTCGeometryType type;
  unsigned count = 0;
  std::vector<Ball> vertices{};  ///< One a sphere, two a cylinder; faces share theirs.
  std::vector<unsigned> indices{};
  std::vector<Rod> rods{};
  std::vector<Facet> facets{};
};

/// Whether triangles get a user form. Without one, they are built in whatever the recipe.
enum class Facets { made, left_out };

/// Throws for all but spheres, cylinders, triangles and meshes.
std::vector<Group> groups_of(const Scene& scene, Facets facets);

struct Recipe {
  bool user;  ///< User geometry with our callbacks, in place of the built-in primitives.
  int lanes;  ///< Embree's instruction set and the callbacks': 8 for AVX2, 16 for AVX-512.
  int arity;  ///< Of the BVH: 4 or 8.
  RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM;

  /// Such as embree-user-avx512-bvh8.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const Unit& unit() const { return lanes == 16 ? avx512_unit : avx2_unit; }
};

class Structure {
 public:
  explicit Structure(const Recipe& recipe);

  /// `groups` must outlive this. Throws if Embree reports an error.
  void build(const std::vector<Group>& groups);
  void clear();

  [[nodiscard]] RTCScene scene() const { return scene_.get(); }

  /// What Embree holds, plus those of the caller's arrays that it reads while tracing.
  [[nodiscard]] std::size_t bytes() const { return held_ + shared_; }

 private:
  RTCGeometry built_in(const Group& group);
  template <class Shape>
  RTCGeometry user(const std::vector<Shape>& shapes, const Callbacks& callbacks);

  Recipe recipe_;
  std::atomic<std::ptrdiff_t> held_ = 0;
  std::size_t shared_ = 0;
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{nullptr, rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{nullptr, rtcReleaseScene};
};

}  // namespace raylane::bench::embree
