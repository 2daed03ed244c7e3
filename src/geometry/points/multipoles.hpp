/// What the winding number needs beside a tree: an expansion for each child of each node, and a
/// weight for each triangle. The entry for a place of a node or a leaf is at 8 × index + place.
#pragma once

#include "geometry/points/cluster.hpp"
#include "geometry/points/metric.hpp"
#include "geometry/points/orientation.hpp"

namespace raylane {

struct BottomLevelMultipoles {
  struct OfLayer {
    LargeArray<std::int8_t> weights;
    LargeArray<Expansion> expansions;
  };
  OfLayer layers[std::size(all_layers)];  ///< Empty for the solids, and for a layer of no faces.
  unsigned present = 0;                   ///< A bit for each layer that has anything.
  Cluster whole;  ///< All the faces of the open layer, for the top level's expansions.
  /// The moments behind the open layer's expansions. Only a stretched instance needs them.
  BuiltOnce<std::vector<Cluster>> clusters;
};

struct TopLevelMultipoles {
  struct OfInstance {
    const BottomLevelMultipoles* multipoles;
    const Cluster* clusters;  ///< Null unless it is stretched, and has open meshes.
  };
  std::vector<OfInstance> instances;
  unsigned present = 0;
  /// For the top level's nodes, and only for the open layer. The other layers have the winding
  /// number 0 outside an instance's box.
  LargeArray<Expansion> expansions;
};

[[gnu::always_inline]] constexpr unsigned bit_of(Layer layer) { return 1U << unsigned(layer); }

/// Builds them on the calling thread. Only a tree that is needed to orient a mesh is built on those
/// of the current oneTBB arena. The multipoles of a bottom-level tree are kept with that tree, and
/// so are shared with other worlds.
TopLevelMultipoles multipoles_of(const TopLevelBvh& top_level);

/// A cluster's expansion in a stretched instance. It is not inline, since the kernels call it.
Expansion stretched_expansion(const Cluster& cluster, const Metric& metric);

}  // namespace raylane
