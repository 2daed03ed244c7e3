#include "app/mpi/tiles.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>
#include <vector>

#include "app/cli/stopwatch.hpp"
#include "app/mpi/ranks.hpp"
#include "core/sampling.hpp"

namespace raylane::mpi {
namespace {

constexpr int tag = 0;
constexpr int blocks_a_thread = 8;
/// Longer sleeps keep ranks waiting; shorter ones cost rank 0's own rendering more interruptions.
constexpr std::chrono::microseconds poll_interval{500};

int pieces(int length, int side) { return (length + side - 1) / side; }

void add_rays(RayCounts& rays, const RenderResult& result) {
  rays.primary += result.rays.primary;
  rays.shadow += result.rays.shadow;
  rays.secondary += result.rays.secondary;
}

RenderOptions only(const Region& region, RenderOptions options) {
  options.region = region;
  return options;
}

/// A region's rows within a picture, so that they travel straight from one place to the other.
struct Rows {
  MPI_Datatype type{};

  Rows(const Region& region, const cli::Picture& picture, int picture_width) {
    const int bytes = picture.pixel_bytes();
    MPI_Type_vector(region.height, region.width * bytes, picture_width * bytes, MPI_BYTE, &type);
    MPI_Type_commit(&type);
  }
  Rows(const Rows&) = delete;
  ~Rows() { MPI_Type_free(&type); }
};

/// Waits for a request, and returns its rank. A blocking probe would spin, and take a whole core.
int next_to_ask() {
  for (;; std::this_thread::sleep_for(poll_interval)) {
    // Open MPI takes in messages only after a probe has failed, so it is the second that sees them.
    for (int attempt = 0; attempt < 2; ++attempt) {
      int asked = 0;
      MPI_Status request;
      MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &asked, &request);
      if (asked) return request.MPI_SOURCE;
    }
  }
}

}  // namespace

Tiling::Tiling(Size image, int threads)
    : image(image),
      side(block_side * static_cast<int>(std::ceil(std::sqrt(blocks_a_thread * threads)))) {}

int Tiling::count() const { return pieces(image.width, side) * pieces(image.height, side); }

Region Tiling::region(int tile) const {
  const int across = pieces(image.width, side);
  const int x = tile % across * side, y = tile / across * side;
  return {x, y, std::min(side, image.width - x), std::min(side, image.height - y)};
}

void deal_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling,
                cli::Picture& picture, cli::RenderStats& stats) {
  std::atomic<int> next = 0;
  std::vector<int>& tiles_done = stats.tiles_per_rank;
  tiles_done.assign(ranks(), 0);

  // Rank 0 renders on a second thread, so that this one is always free to answer.
  std::future<void> own = std::async(std::launch::async, [&] {
    for (int tile = next++; tile < tiling.count(); tile = next++, ++tiles_done[0]) {
      const Region region = tiling.region(tile);
      add_rays(stats.result.rays,
               picture.render(renderer, only(region, options), region.x, region.y));
    }
  });

  std::vector<Region> held(ranks());  // Empty at first, like the message that comes with it.
  for (int working = ranks() - 1; working > 0;) {
    const int source = next_to_ask(), tile = next++;
    const cli::Stopwatch serving;
    const Region& done = held[source];
    MPI_Recv(picture.at(done.x, done.y), 1, Rows(done, picture, tiling.image.width).type, source,
             tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&tile, 1, MPI_INT, source, tag, MPI_COMM_WORLD);
    if (tile < tiling.count()) {
      held[source] = tiling.region(tile);
      ++tiles_done[source];
    } else {
      --working;
    }
    stats.serve_seconds += serving.seconds();
  }
  own.get();
}

RayCounts take_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling,
                     cli::Picture& picture) {
  RayCounts rays;
  for (Region region;;) {
    int tile = 0;
    MPI_Sendrecv(picture.at(0, 0), 1, Rows(region, picture, tiling.side).type, 0, tag, &tile, 1,
                 MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (tile >= tiling.count()) return rays;
    region = tiling.region(tile);
    add_rays(rays, picture.render(renderer, only(region, options)));
  }
}

}  // namespace raylane::mpi
