/// Rendering a scene and tracing the caller's own rays through it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "raylane/diagnostic.hpp"
#include "raylane/scene.hpp"
#include "raylane/tracing.hpp"

namespace raylane {

std::string_view version();

struct Pixel {
  std::uint8_t r = 0, g = 0, b = 0, a = 0;
  bool operator==(const Pixel&) const = default;
};

/// Red, green and blue, with white at 1. Paths give linear light, which may be brighter.
using LinearPixel = std::array<float, 3>;

enum class Shading { phong, path };

/// Pixels counted from the image's top left.
struct Region {
  int x = 0, y = 0, width = 0, height = 0;
};

struct RenderOptions {
  Size size{1440, 900};
  std::optional<Region> region{};  ///< A region's pixels are those of the whole image, exactly.
  std::optional<Camera> camera{};  ///< In place of the scene's.
  std::string backend = "auto";
  Traversal traversal = Traversal::automatic;
  int threads = 0;  ///< 0: all.
  int samples = 16;
  std::optional<double> light_radius{};  ///< Empty: from the scene's scale.
  int ao_rays = 0;                       ///< Ambient-occlusion rays a hit.
  int mirror_depth = 4;
  bool mirror = false;  ///< Flips the picture left to right.
  Aov aov = Aov::colour;
  /// Gets the share that is done, up to 1. Called from any thread, but from one at a time.
  std::function<void(double)> progress{};
  std::stop_token stop{};
  int first_sample = 0;  ///< The mean of calls with successive samples is the picture of them all.
  Shading shading = Shading::phong;

  // For Shading::path alone.
  int bounces = 8;          ///< Off diffuse surfaces and mirrors. Glass does not count.
  double exposure = 0;      ///< In stops: each doubles the light.
  bool tone_curve = false;  ///< Rolls highlights off in place of clipping them.
  bool compaction = true;   ///< These two change the speed, and the picture only by rounding.
  bool sorting = true;
};

struct RenderResult {
  std::string error;  ///< Why nothing was rendered; empty otherwise.
  bool cancelled = false;
  Backend backend;
  int threads = 0;
  RayCounts rays;
  double seconds = 0;
  explicit operator bool() const { return error.empty() && !cancelled; }
};

/// A scene made ready to trace. It never changes, so any number of threads may use it at once,
/// and copies are cheap.
class Renderer {
 public:
  /// Builds on `threads` threads; 0 is all. Pictures are most precise near the scene's camera.
  explicit Renderer(Scene scene, int threads = 0);

  [[nodiscard]] const Scene& scene() const;

  /// What was left out because it is invalid, or may be drawn wrong in float32.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const;

  /// Fills `pixels` with the image or its region, row by row from the top. Rows lie `stride`
  /// pixels apart; 0 is the width of what is rendered.
  [[nodiscard]] RenderResult render(const RenderOptions& options, std::span<Pixel> pixels,
                                    std::size_t stride = 0) const;

  /// The same in floats. Depths are the distances of each pixel's first sample, or infinity, and
  /// its normals run from −1 to 1.
  [[nodiscard]] RenderResult render_linear(const RenderOptions& options,
                                           std::span<LinearPixel> pixels,
                                           std::size_t stride = 0) const;

  /// Finds each ray's nearest hit, on the calling thread. Returns the fault, if there is one.
  [[nodiscard]] std::optional<std::string> intersect(const Rays& rays, const Hits& hits,
                                                     const TraceOptions& options = {}) const;

  /// Sets `blocked` to 1 for each ray that hits anything and to 0 for the rest.
  [[nodiscard]] std::optional<std::string> occluded(const Rays& rays,
                                                    std::span<std::uint8_t> blocked,
                                                    const TraceOptions& options = {}) const;

  /// The index in `scene().objects` of the object that a primitive belongs to.
  [[nodiscard]] std::optional<std::size_t> object_of(std::int32_t primitive) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace raylane
