/// The numbers that choose between code paths. They change speed and memory, and change hits only
/// by rounding. tuning.cpp gives each a name for `--tune`.
///
/// A *gain* below is the time with that choice switched off, over the time with it. Where it has a
/// range, that is over the seven scenes of docs/performance.md, on one AVX2 thread of a Zen 3.
#pragma once

namespace raylane {

/// Fewer rays than this are not worth splitting by octant, and are interleaved from the root. The
/// interleaved traversal has room for this many to wait, so no threshold for streams is higher.
inline constexpr int least_stream = 128;

/// The top level has room for twice this many rays to wait for a batch.
inline constexpr int largest_batch_threshold = 1024;

struct Thresholds {
  // Building a tree: see bvh/binary_tree.cpp.

  /// A leaf's test costs the same for 1 primitive as for 8. Over leaves of 6, the gain is 1.1.
  int leaf_size = 8;
  /// Or else every split is at the median.
  bool split_by_area = true;

  // Merging placed meshes into one tree: see geometry/merging.hpp.

  bool merge_meshes = true;
  /// A mesh that is placed n times costs n − 1 extra copies to merge. All the extra copies may hold
  /// this many times the primitives that are stored anyway, but within the two bounds below. At
  /// about 60 bytes a primitive, those are 60 MB and 500 MB.
  int copies_per_stored_primitive = 8;
  int least_copy_budget = 1 << 20, most_copy_budget = 1 << 23;
  /// A mesh that is placed this often is a real instance, such as a tree of a forest, and is never
  /// copied.
  int placements_never_copied = 8192;
  /// Copying one primitive into a merged tree takes about as long as this many rays take to enter
  /// an instance: 450 ns against 200 ns.
  int entries_per_merged_primitive = 2;
  /// A world is taken to have this many times its past work still ahead of it.
  int future_entries_per_past_entry = 3;
  /// A call of at least this many rays or points first traces about 250 of them, which is then at
  /// most 3% more work, to see whether this call alone would pay for a merge.
  int least_call_to_sample = 8192;
  /// After an edit in the viewer, a scene of up to this many primitives is built again as one tree.
  /// That takes about a millisecond.
  int most_primitives_rebuilt_at_an_edit = 4096;

  // Deforming a mesh: see geometry/refit_plan.hpp.

  /// A refitted tree is built again once its cost, by the surface area heuristic, is this many
  /// times what it was when it was built.
  float most_cost_growth_of_a_refit = 1.3F;

  // Arguments that broadcast: see python/broadcast.cpp.

  /// Fewer rays than this, from one point or in one direction, are not worth a batch of their own.
  int least_rays_in_a_beam = 2048;
  /// Points are sorted if each has this many rays, which then share the cost of that.
  int least_rays_per_sorted_point = 4;
  /// Points × directions are traced a direction at a time if so many of the parallel rays from
  /// neighbouring points hit the same face. On five scenes, the two orders tied at 0.2 to 0.35. At
  /// 0.01, a point at a time was twice as fast, and at 0.7, less than half as fast.
  float least_share_of_same_faces = 0.25F;

  // The caller's rays: see trace/answer.cpp.

  /// A call of so few rays is not worth laying out in packets.
  int most_rays_traced_singly = 3;

  // Points: see query/point_order.hpp and trace/points/.

  /// Whether points are sorted along a Hilbert curve before they go down the tree.
  bool sort_points = true;
  /// Fewer points than this fill under half of one packet, and are not sorted.
  int least_points_to_sort = 16;
  /// Whether the search for closest points tests an oriented box after each aligned one.
  bool use_oriented_boxes = true;

  // The top level: see trace/top_level/.

  // The gains here are for unmerged worlds of 4 to 2,229 instances.

  /// The rays of a tile count as coherent if the ranges of their directions' three components add
  /// up to less than this, which is a square about 14° wide. Over taking no tile for coherent, the
  /// gain is up to 2.6, and over taking all, up to 1.09.
  float coherent_tile_spread = 0.5F;
  /// A tile whose frustum touches more instances than this is dissolved, and its rays walk the top
  /// level one by one. The second number is for incoherent tiles, which cannot be ordered from
  /// near to far and so skip no hidden instance. Over dissolving every tile, the gains are up to 3
  /// and up to 1.8.
  int most_instances_per_coherent_tile = 64, most_instances_per_incoherent_tile = 16;
  /// If at least this many coherent rays enter one instance, they are traced as their own batch. A
  /// beam is still a beam after the transform, so it can use tiles there. Fewer wait for others
  /// that enter the same tree, which gains up to 1.1.
  int least_rays_for_own_batch = 128;

  // Choosing a traversal within a bottom-level tree: see trace/bottom_level.cpp.

  /// Tiles gain 2.4 to 7.1 for camera rays. Streams gain 3.2 to 5.6 over packets for bounces.
  bool use_tiles = true, use_streams = true;
  /// Rays that fit in two of the widest packets do not pay for setting up a tile.
  int least_rays_for_tiles = 33;
  /// Whether rays that are no beam are searched for several beams in a row. For two cameras in one
  /// call, the gain is 2.6 to 6.4.
  bool split_beams = true;
  /// Whether a beam may be sorted, and whether rays in rows then stay together in runs of 4. For a
  /// picture's rows, each of the two gains 1.2 to 2.2.
  bool sort_beams = true, sort_in_runs = true;
  /// Whether a tile of shadow rays first tries the leaf that blocked most of the last tile. The
  /// gain is 2 to 3.4 for the sun outside a closed room, and nothing in the open.
  bool try_last_blocker = true;
  /// Up to this many primitives, rays that diverge reach most of them anyway, and skip the boxes.
  /// Among 16 spheres that gains 1.2, and among 24, streams are faster. So few solids also overlap
  /// a tile that bounds for each of its packets do not pay.
  int few_primitives = 16;
  /// From this many primitives, it pays to sort rays and to hand some from a tile to a stream, and
  /// streams beat packets even for rays that run side by side, by up to 1.8.
  int many_primitives = 512;
  /// In a smaller tree, rays that are no beam stay a packet if the cosines between their directions
  /// are above this. A frame with flat mirrors gains 1.07.
  float least_packet_cosine = 0.97F;
  /// A tile is sorted if its packets' bounds are on average this share of its own, or more. For
  /// shuffled camera rays, the gain is 1.6 to 3.
  float most_tile_scatter = 0.5F;
  /// Rays that come in rows are sorted if a packet is less than this share of its tile, which takes
  /// rows of about 140 rays. Sorting rows of 170 gains 0.95 to 1.4, and rows of 64 mostly lose.
  float most_scatter_of_rows = 0.05F;
  /// A stream with fewer rays than this at a node does not pay for the mispredicted end of its
  /// loop. Its rays go on in the interleaved traversal. For bounces, the gain is 1.01 to 1.2.
  int least_stream_at_node = 12;

  // Handing packets from a tile to a stream: see trace/traversal/tiles.hpp.

  /// The gain is 1.3 to 17 for shadow rays, and 0.9 to 1.5 for camera rays.
  bool hand_over = true;
  /// A packet of 8 rays stays in its tile while it looks at most this many times as wide as a
  /// typical leaf of the box that it enters. Half or twice this loses up to 17% on some scene.
  float widest_packet_in_leaves = 2;
  /// At the root, a packet would join the long stream of the whole window, which is about twice as
  /// fast as the short one that a tile starts further down. So it may be only half as wide. For
  /// shadows in foliage, the gain is 1.05.
  float share_of_width_at_root = 0.5F;
  /// A tile's step costs the same however few packets share it. With fewer than this many, it gains
  /// less, and the width that is allowed shrinks in proportion. A lidar gains 1 to 1.3.
  int packets_for_full_width = 32;
  /// If a larger share of a tile's packets would be handed over at the root, the whole tile joins
  /// the window's stream. For shadows in foliage, the gain is 1.1.
  float most_share_of_wide_packets = 0.333F;
};

/// One set for the whole process. It changes only while nothing is built or traced. Hidden
/// visibility spares the kernels a load of its address.
[[gnu::visibility("hidden")]] extern constinit Thresholds thresholds;

}  // namespace raylane
