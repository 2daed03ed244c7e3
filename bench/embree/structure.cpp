#include "embree/structure.hpp"

#include <span>
#include <stdexcept>

#include <fmt/format.h>

#include "core/shapes.hpp"

namespace raylane::bench::embree {
namespace {

Vec3 vector_at(const float (&v)[3]) { return {v[0], v[1], v[2]}; }

Box box_of(const Ball& s) {
  return Description<Sphere>::bounds({vector_at(s.centre), 2.0 * s.radius});
}
Box box_of(const Rod& s) {
  return Description<Cylinder>::bounds(
      {vector_at(s.centre), vector_at(s.axis), 2.0 * s.radius, 2.0 * s.half_height});
}
Box box_of(const Facet& s) {
  const Vec3 a = vector_at(s.corner);
  return Description<Triangle>::bounds(
      {a, a + vector_at(s.first_edge), a + vector_at(s.second_edge)});
}

template <class Shape>
void bounds_callback(const RTCBoundsFunctionArguments* args) {
  const Box box = box_of(static_cast<const Shape*>(args->geometryUserPtr)[args->primID]);
  const auto low = vector_of<float>(box.low), high = vector_of<float>(box.high);
  *args->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

Ball ball(const Vec3& centre, double radius) {
  const auto [x, y, z] = vector_of<float>(centre);
  return {{x, y, z}, static_cast<float>(radius)};
}

void add(Group& group, const Cylinder& s) {
  // Segments that share no vertex are not neighbours, so Embree caps both their ends.
  group.indices.push_back(group.vertices.size());
  for (const double end : {-0.5, 0.5}) {
    group.vertices.push_back(ball(s.centre + s.axis * (end * s.height), s.diameter / 2));
  }
  const auto centre = vector_of<float>(s.centre), axis = vector_of<float>(s.axis);
  group.rods.push_back({{centre.x, centre.y, centre.z},
                        static_cast<float>(s.diameter / 2),
                        {axis.x, axis.y, axis.z},
                        static_cast<float>(s.height / 2)});
}

void add(Group& group, const Triangle& s) {
  for (const Vec3& corner : {s.a, s.b, s.c}) {
    group.indices.push_back(group.vertices.size());
    group.vertices.push_back(ball(corner, 0));
  }
  const Vec3f a = vector_of<float>(s.a), e = vector_of<float>(s.b) - a,
              f = vector_of<float>(s.c) - a;
  const Vec3f n = cross(e, f);
  group.facets.push_back({{a.x, a.y, a.z}, {e.x, e.y, e.z}, {f.x, f.y, f.z}, {n.x, n.y, n.z}});
}

}  // namespace

std::vector<Group> groups_of(const Scene& scene, const flat::LocalFrame& frame) {
  std::vector<Group> groups;
  unsigned primitives = 0;
  const auto next = [&](RTCGeometryType type) -> Group& {
    if (groups.empty() || groups.back().type != type) groups.push_back({type, primitives});
    ++primitives;
    ++groups.back().count;
    return groups.back();
  };
  for (const Object& object : scene.objects) {
    if (const auto* s = std::get_if<Sphere>(&object.shape)) {
      next(RTC_GEOMETRY_TYPE_SPHERE_POINT)
          .vertices.push_back(ball(frame.to_local(s->centre), s->diameter / 2 * frame.scale));
    } else if (const auto* c = std::get_if<Cylinder>(&object.shape)) {
      add(next(RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE), frame.to_local(*c));
    } else if (const auto* mesh = std::get_if<Mesh>(&object.shape)) {
      for (std::size_t i = 0; i < mesh->data->faces.size(); ++i) {
        add(next(RTC_GEOMETRY_TYPE_TRIANGLE), frame.to_local(Description<Mesh>::face(*mesh, i)));
      }
    } else {
      throw std::runtime_error(fmt::format("the peer has no shape '{}'", keyword(object.shape)));
    }
  }
  return groups;
}

std::string Recipe::name() const {
  const char* grade = quality == RTC_BUILD_QUALITY_HIGH  ? "-high"
                      : quality == RTC_BUILD_QUALITY_LOW ? "-low"
                                                         : "";
  return fmt::format("embree-{}-{}-bvh{}{}", user ? "user" : "builtin",
                     lanes == 16 ? "avx512" : "avx2", arity, grade);
}

Structure::Structure(const Recipe& recipe) : recipe_(recipe) {
  std::string settings = recipe.lanes == 16 ? "frequency_level=simd512" : "max_isa=avx2";
  if (recipe.arity == 4) {  // With AVX, the default is 8.
    settings +=
        ",object_accel=bvh4.object,hair_accel=bvh4obb.virtualcurve8i,tri_accel=bvh4.triangle4";
    if (recipe.quality == RTC_BUILD_QUALITY_HIGH) settings += ",tri_builder=sah_fast_spatial";
  }
  device_.reset(rtcNewDevice(settings.c_str()));
  if (!device_) throw std::runtime_error("Embree refuses the settings " + settings);
  const auto count = [](void* held, ssize_t change, bool /*after*/) {
    *static_cast<std::atomic<std::ptrdiff_t>*>(held) += change;
    return true;
  };
  rtcSetDeviceMemoryMonitorFunction(device_.get(), count, &held_);
}

RTCGeometry Structure::built_in(const Group& group) {
  RTCGeometry geometry = rtcNewGeometry(device_.get(), group.type);
  const bool triangles = group.type == RTC_GEOMETRY_TYPE_TRIANGLE;
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                             triangles ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4,
                             group.vertices.data(), 0, sizeof(Ball), group.vertices.size());
  if (!group.indices.empty()) {
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                               triangles ? RTC_FORMAT_UINT3 : RTC_FORMAT_UINT, group.indices.data(),
                               0, sizeof(unsigned) * (triangles ? 3 : 1), group.count);
  }
  // Embree copies triangles into its leaves, but points to spheres and curves.
  if (!triangles) shared_ += std::span(group.vertices).size_bytes();
  return geometry;
}

template <class Shape>
RTCGeometry Structure::user(const std::vector<Shape>& shapes, const Callbacks& callbacks) {
  RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, shapes.size());
  rtcSetGeometryUserData(geometry, const_cast<Shape*>(shapes.data()));
  rtcSetGeometryBoundsFunction(geometry, bounds_callback<Shape>, nullptr);
  rtcSetGeometryIntersectFunction(geometry, callbacks.intersect);
  rtcSetGeometryOccludedFunction(geometry, callbacks.occluded);
  shared_ += std::span(shapes).size_bytes();
  return geometry;
}

void Structure::clear() {
  scene_.reset();
  shared_ = 0;
}

void Structure::build(const std::vector<Group>& groups) {
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneBuildQuality(scene(), recipe_.quality);
  const Unit& unit = recipe_.unit();
  for (const Group& group : groups) {
    RTCGeometry geometry = !recipe_.user           ? built_in(group)
                           : !group.rods.empty()   ? user(group.rods, unit.rod)
                           : !group.facets.empty() ? user(group.facets, unit.facet)
                                                   : user(group.vertices, unit.ball);
    rtcSetGeometryBuildQuality(geometry, recipe_.quality);
    rtcCommitGeometry(geometry);
    // So the geometry's ID plus the primitive's is the number that raylane gives the primitive.
    rtcAttachGeometryByID(scene(), geometry, group.first);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene());
  if (const int error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE) {
    throw std::runtime_error(fmt::format("Embree's error {} in {}", error, recipe_.name()));
  }
}

}  // namespace raylane::bench::embree
