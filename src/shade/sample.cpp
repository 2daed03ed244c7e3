// A ray's journey from the camera to its pixel. Start reading at `journey`.
#include "shade/ambient.hpp"
#include "shade/film.hpp"
#include "shade/surfaces.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// Aims a ray through each pixel, and counts them. Pixels beyond the image's edge get idle rays.
int aim_camera_rays(const Pass& pass) {
  Workspace& work = pass.work;
  const Lens& lens = pass.shot.lens;
  const Size size = pass.shot.settings.size;
  const Sample2 within = spread(pass.sample);
  // Counted from the middle of the image, so that the ray there is exactly the view direction.
  const Float left(float(pass.corner.x + within.u - lens.middle_x));
  const Float top(float(pass.corner.y + within.v - lens.middle_y));
  const Float columns(float(size.width - pass.corner.x)), rows(float(size.height - pass.corner.y));
  const auto batch_of = [](const Vec3& a) { return vector_of<Float>(vector_of<float>(a)); };
  const Vector forward = batch_of(lens.forward), across = batch_of(lens.across);
  const Vector down = batch_of(lens.down);

  int live = 0;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Float x = load<Float>(pass.order.x + first), y = load<Float>(pass.order.y + first);
    const Mask inside = x < columns && y < rows;
    store(work.path.direction, first,
          direction_of(forward + across * (left + x) + down * (top + y)));
    store(work.path.reach + first, select(inside, Float(infinity), Float(idle)));
    store(work.sample, first, vector_of<Float>(Vec3f{}));
    live += std::popcount(bits(inside));
  }
  pass.tally.lap(Step::generate);
  return live;
}

/// Turns each path ray that has throughput left into its mirror image, and idles the rest.
void aim_mirror_rays(const Pass& pass) {
  Workspace& work = pass.work;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    Mask going = pass.has_hit(first);
    if (any(going)) {
      going = going && load<Float>(work.throughput + first) > Float(0);
      const Vector direction = load(work.path.direction, first);
      const auto mirrored = [&](const Vector& normal) {
        return direction - normal * (dot(direction, normal) * 2.0F);
      };
      // A tilted normal may send the ray into the surface; the true one never does.
      const Vector face_normal = load(work.face_normal, first);
      const Vector tilted = mirrored(load(work.normal, first));
      const Mask leaves = dot(tilted, face_normal) > Float(0);
      store(work.path.direction, first,
            direction_of(select(leaves, tilted, mirrored(face_normal))));
    }
    store(work.path.reach + first, select(going, Float(infinity), Float(idle)));
  }
  pass.tally.lap(Step::generate);
}

void journey(const Pass& pass) {
  const Shot& shot = pass.shot;
  RayKind kind = RayKind::primary;
  RaySpan rays = pass.work.path.from(shot.eye, block_rays);
  int live = aim_camera_rays(pass);

  for (int bounces = 0;; ++bounces) {
    pass.trace(kind, rays.part(pass.begin, pass.count()), Query::nearest, live);
    const Found found = find_surfaces(pass, kind, bounces < shot.settings.mirror_depth);
    if (found.hits == 0) break;
    if (shot.settings.aov != Aov::colour) {
      show_aov(pass);
      break;
    }

    add_ambient(pass, found.hits);
    for (std::size_t i = 0; i < shot.scene.lighting.lamps.size(); ++i) {
      shine(pass, shot.lamps[i], found.nearest);
    }
    if (found.mirrors == 0) break;

    aim_mirror_rays(pass);
    kind = RayKind::secondary;
    rays = pass.work.path.scattered(block_rays);
    live = found.mirrors;
  }
  develop(pass);
}

void sample_block(const Shot& shot, PixelOffset corner, int sample, Workspace& workspace,
                  Tally& tally) {
  const int run = shot.soft_shadows ? block_rays / 4 : block_rays;
  for (int begin = 0; begin < block_rays; begin += run) {
    journey({shot, workspace, tally, shot.order(), corner, sample, begin, begin + run});
  }
}

}  // namespace

const Kernels kernels{trace, answer, sample_block};

}  // namespace raylane::kernel::RAYLANE_ISA
