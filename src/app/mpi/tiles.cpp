#include "app/mpi/tiles.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <stdexcept>
#include <thread>
#include <vector>

#include "app/cli/stopwatch.hpp"
#include "app/mpi/ranks.hpp"
#include "core/block.hpp"

namespace raylane::mpi {
namespace {

constexpr int tag = 0;
constexpr int blocks_a_thread = 8;
/// Longer sleeps keep ranks waiting; shorter ones cost rank 0's own rendering more interruptions.
constexpr std::chrono::microseconds poll_interval{500};

int pieces(int length, int side) { return (length + side - 1) / side; }

int bytes_in(const Region& region) {
  return region.width * region.height * static_cast<int>(sizeof(Pixel));
}

/// The image from a region's first pixel on.
std::span<Pixel> from_corner(std::span<Pixel> pixels, Size image, const Region& region) {
  return pixels.subspan(static_cast<std::size_t>(region.y) * image.width + region.x);
}

void render_tile(const Renderer& renderer, RenderOptions options, const Region& region,
                 std::span<Pixel> pixels, std::size_t stride, RayCounts& rays) {
  options.region = region;
  const RenderResult result = renderer.render(options, pixels, stride);
  if (!result) throw std::runtime_error(result.error);
  rays.primary += result.rays.primary;
  rays.shadow += result.rays.shadow;
  rays.secondary += result.rays.secondary;
}

/// Receives a region's pixels straight into their place in the image.
void receive_tile(int source, const Region& region, std::span<Pixel> pixels, Size image) {
  constexpr int bytes = sizeof(Pixel);
  MPI_Datatype rows{};
  MPI_Type_vector(region.height, region.width * bytes, image.width * bytes, MPI_BYTE, &rows);
  MPI_Type_commit(&rows);
  MPI_Recv(from_corner(pixels, image, region).data(), 1, rows, source, tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  MPI_Type_free(&rows);
}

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
                std::span<Pixel> pixels, cli::RenderStats& stats) {
  std::atomic<int> next = 0;
  std::vector<int>& tiles_done = stats.tiles_per_rank;
  tiles_done.assign(ranks(), 0);

  // Rank 0 renders on a second thread, so that this one is always free to answer.
  std::future<void> own = std::async(std::launch::async, [&] {
    for (int tile = next++; tile < tiling.count(); tile = next++, ++tiles_done[0]) {
      const Region region = tiling.region(tile);
      render_tile(renderer, options, region, from_corner(pixels, tiling.image, region),
                  tiling.image.width, stats.result.rays);
    }
  });

  std::vector<Region> held(ranks());  // Empty at first, like the message that comes with it.
  for (int working = ranks() - 1; working > 0;) {
    const int source = next_to_ask(), tile = next++;
    const cli::Stopwatch serving;
    receive_tile(source, held[source], pixels, tiling.image);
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

RayCounts take_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling) {
  std::vector<Pixel> pixels(static_cast<std::size_t>(tiling.side) * tiling.side);
  RayCounts rays;
  for (Region region;;) {
    int tile = 0;
    MPI_Sendrecv(pixels.data(), bytes_in(region), MPI_BYTE, 0, tag, &tile, 1, MPI_INT, 0, tag,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (tile >= tiling.count()) return rays;
    region = tiling.region(tile);
    render_tile(renderer, options, region, pixels, 0, rays);
  }
}

}  // namespace raylane::mpi
