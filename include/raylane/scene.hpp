/// A scene as plain values: what a `.rt` file says, in float64 and in the file's order.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace raylane {

template <class T>
struct Vector3 {
  T x, y, z;
  bool operator==(const Vector3&) const = default;
};
using Vec3 = Vector3<double>;

struct Colour {
  std::uint8_t r = 255, g = 255, b = 255;
  bool operator==(const Colour&) const = default;
};

struct Sphere {
  Vec3 centre{};
  double diameter = 1;
};

struct Plane {
  Vec3 point{};
  Vec3 normal{0, 1, 0};
};

/// Closed by two flat caps; `centre` is at mid-height.
struct Cylinder {
  Vec3 centre{};
  Vec3 axis{0, 1, 0};
  double diameter = 1;
  double height = 1;
};

/// Closed by a flat base of the given diameter; `axis` points from mid-height to the apex.
struct Cone {
  Vec3 centre{};
  Vec3 axis{0, 1, 0};
  double diameter = 1;
  double height = 1;
};

struct Triangle {
  Vec3 a{}, b{}, c{};
};

/// An affine transform of column vectors: the top three rows of a 4 × 4 matrix, row by row.
using Matrix = std::array<double, 12>;

struct MeshData;
struct Appearance;

/// A mesh that a model places, once or many times. It has no parts of its own.
struct MeshPart {
  std::shared_ptr<const MeshData> data;
  Matrix matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  std::string name{};  ///< Of the node that places it; may be empty.
};

struct MeshData {
  std::string path{};  ///< As written in the scene file.
  std::vector<Vec3> vertices{};
  /// Empty, or one for each vertex. A face is shaded flat if one of its normals is zero.
  std::vector<Vec3> normals{};
  std::vector<std::array<std::uint32_t, 3>> faces{};  ///< Indices into `vertices`.
  std::string origin{};  ///< The absolute path that it was read from; may be empty.
  /// Above 0 for a cloud of points, which has no faces: each vertex is a sphere of this radius.
  double point_radius = 0;
  std::vector<MeshPart> parts{};                   ///< Their faces are numbered after its own.
  std::shared_ptr<const Appearance> appearance{};  ///< A model file's materials; may be null.
  std::string name{};                              ///< As its file names it; may be empty.
  /// Texture coordinates, where there is no `appearance` to hold them: empty, or one a vertex.
  std::vector<std::array<float, 2>> uv{};
};

/// Shared triangles, scaled, turned and then moved.
struct Mesh {
  std::shared_ptr<const MeshData> data;
  Vec3 position{};
  double scale = 1;
  Vec3 turn{};  ///< In degrees: about x, then y, then z, each by the right-hand rule.
};

/// Later versions may append shapes: give a visitor a generic case.
using Shape = std::variant<Sphere, Mesh, Plane, Cylinder, Cone, Triangle>;

struct HeightMap {
  std::string path{};  ///< As written in the scene file.
  int width = 0, height = 0;
  std::vector<std::uint8_t> luminance{};  ///< Row by row, from the top.
  std::string origin{};  ///< The absolute path that it was read from; may be empty.
};

struct Material {
  Colour colour{};
  std::optional<Colour> checker{};  ///< The second colour.
  std::shared_ptr<const HeightMap> bump{};
  double reflect = 0;  ///< Mirror share, 0 to 1.
  double rough = 0;    ///< Of the mirror, 0 to 1.
  double glass = 0;    ///< The index of refraction, 1 to 10; 0 for what is opaque.
  double emit = 0;     ///< The light that it gives off, as a multiple of its colour; up to 10⁶.
  /// A mesh takes its file's own materials. `colour` then serves the faces that have none.
  bool from_file = false;
};

struct Object {
  Shape shape{};
  Material material{};
  int line = 0;  ///< In the scene file, from 1; 0 for what was built in code.
};

/// How the ambient light varies with direction.
enum class Sky {
  uniform,  ///< The same from all sides. Under Phong shading the background is black.
  studio,   ///< Brighter above, and seen as a graded backdrop in both ways of shading.
};

struct Ambient {
  double ratio = 0;
  Colour colour{};
  int line = 0;
  Sky sky = Sky::uniform;
};

struct Camera {
  Vec3 position{};
  Vec3 direction{0, 0, 1};
  double fov = 70;  ///< Horizontal, in degrees; above 0 and below 180. A file holds 1 to 179.
  int line = 0;
  /// The camera sees only what lies between these depths along its direction. What it does not see
  /// still casts shadows and shows in mirrors.
  double near_clip = 0, far_clip = std::numeric_limits<double>::infinity();
  /// In degrees, anticlockwise as seen from behind the camera.
  double roll = 0;
};

/// The cone of a spot light. Its angles are in degrees from its direction, from 0 to 180. The light
/// is full within the inner one, and fades to nothing at the outer one, which is no smaller.
struct Spot {
  Vec3 direction{0, -1, 0};
  double inner_angle = 0, outer_angle = 45;
};

struct Light {
  Vec3 position{};
  double brightness = 1;
  Colour colour{};
  int line = 0;
  std::optional<Spot> spot{};  ///< Without one it shines all round.
};

struct Size {
  int width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

inline constexpr int MAX_LIGHTS = 256;

struct Scene {
  Ambient ambient{};
  Camera camera{};
  std::vector<Light> lights{};
  std::vector<Object> objects{};     ///< Where surfaces coincide, the earlier object is seen.
  std::optional<Size> resolution{};  ///< The `R` line.
};

}  // namespace raylane
