// Orients a mesh in three steps, from small to large.
//
// 1. A *patch* is a set of faces that are joined by edges with exactly two faces. Its faces are
//    made to wind alike, the way that most of its area does.
// 2. Patches meet at *junctions*, which are edges with more faces. A *shell* is a set of patches
//    that are joined by those. It is closed if as many faces run up each edge as run down it, and
//    the patches are weighted to bring that about.
// 3. Rays are cast from each closed shell to find those around it. That tells bodies from cavities.
#include "geometry/points/orientation.hpp"

#include <utility>

#include "geometry/points/topology.hpp"
#include "geometry/top_level.hpp"

namespace raylane {
namespace {

using HalfEdges = std::span<const Topology::HalfEdge>;

struct Patch {
  std::uint32_t shell = 0;
  std::uint32_t first_face = 0;
  int weight = 1;  ///< That of its first face. The other faces have it times their sign.
  double area = 0;
  double vote = 0;  ///< The area that winds as the first face does, less the rest.
  /// How often the least repeated of its faces occurs in the mesh.
  std::int32_t least_copies = std::numeric_limits<std::int32_t>::max();
  bool has_free_edge = false;     ///< A free edge has a single face.
  bool ends_at_junction = false;  ///< Whether some junction has an odd number of its faces.
  bool is_two_sided = true;       ///< Whether each of its faces is given equally in both windings.
  /// Whether its copies may cancel or add up. Two boxes that touch each have a copy of their common
  /// wall, and the two sides of a fin cancel.
  bool is_shared = false;

  /// One of its faces at a junction, and which way that runs along the edge if the weight is 1.
  struct Contact {
    std::uint32_t junction;
    int direction;
  };
  std::vector<Contact> contacts{};

  /// The first face decides a tie, such as that of two mirrored halves, and rounding does not. A
  /// sum of up to 2²⁵ areas is off by at most 2⁻²⁸ of the whole.
  [[nodiscard]] bool is_first_face_outvoted() const { return vote < -0x1p-28 * area; }
};

struct Shell {
  std::int32_t least_copies = std::numeric_limits<std::int32_t>::max();
  bool has_free_edge = false, closed = true, is_two_sided = true;
  double area = 0, flipped_area = 0;
  double volume = 0;          ///< Times 6, and negative if it faces inwards.
  Vec3 top{}, bottom{};       ///< Its extreme corners along `upwards`.
  int turn = 1;               ///< −1 if step 3 has turned it over.
  Layer layer = Layer::open;  ///< Until step 3 gives it another.

  /// Whether the file gives no hint of which way it should face. Faces that wind at random have
  /// half their area flipped, and a careful mesh has none, so the line is drawn midway.
  [[nodiscard]] bool is_undecided() const { return flipped_area > area / 4; }
};

/// The direction of the rays of step 3. It is arbitrary, but far from the axes and their diagonals,
/// along which a ray would often pass exactly through edges.
constexpr Vec3 upwards{0.3137, 0.5711, 0.7589};

/// 1 if a ray that goes upwards leaves through the face's front, −1 if it enters, or else 0.
int signed_crossing(const Triangle& face, const Vec3& origin) {
  const Vec3 a = face.a - origin, b = face.b - origin, c = face.c - origin;
  // Each of the first three products says on which side of one edge the ray's line passes. They
  // agree if it passes through the face, and are then positive if it goes from back to front. The
  // fourth is positive if the origin is behind the face, so it agrees if the crossing lies ahead.
  const auto [least, most] = std::minmax({dot(cross(a, b), upwards), dot(cross(b, c), upwards),
                                          dot(cross(c, a), upwards), dot(cross(a, b), c)});
  return least > 0 ? 1 : most < 0 ? -1 : 0;
}

/// Calls `visit(leaf)` for the leaves that a ray meets, which goes upwards in the tree's
/// coordinates.
template <class Visit>
void for_each_leaf_above(const bvh::Tree& tree, Ref ref, const Vec3& origin, const Visit& visit) {
  if (tree.nodes.empty()) return;
  if (!ref.is_node()) return visit(ref);
  const bvh::Node& node = tree.nodes[ref.index()];
  for (int place = 0; place < ref.count(); ++place) {
    double entry = 0, exit = Box::far;
    for (int axis = 0; axis < 3; ++axis) {
      const auto& planes = node.bounds[axis];
      const double start = component(origin, axis), rate = component(upwards, axis);
      entry = std::max(entry, (planes[0][place] - start) / rate);
      exit = std::min(exit, (planes[1][place] - start) / rate);
    }
    if (entry <= exit) for_each_leaf_above(tree, node.child[place], origin, visit);
  }
}

/// Calls `visit(face)` for the faces of those leaves, in a top level of one mesh under the
/// identity.
template <class Visit>
void for_each_face_above(const TopLevelBvh& top, const Vec3& point, const Visit& visit) {
  const auto enter = [&](std::size_t instance) {
    const BottomLevelBvh& bvh = *top.instances[instance].bvh;
    for_each_leaf_above(bvh.tree, bvh.tree.root, bvh.frame.to_local(point), [&](Ref leaf) {
      for (int place = 0; place < leaf.count(); ++place)
        visit(bvh.leaf<Triangle>(leaf).primitive[place]);
    });
  };
  for (std::int32_t instance = 0; instance < top.outside_count; ++instance) enter(instance);
  for_each_leaf_above(top.tree, top.tree.root, top.frame.to_local(point),
                      [&](Ref leaf) { enter(leaf.index()); });
}

class Orienter {
 public:
  Orienter(const ShapeSet& shapes, const Welds& welded)
      : shapes_(shapes),
        mesh_(*shapes.triangles()),
        topology_(mesh_, welded),
        faces_(shapes.size()) {
    find_patches_and_shells();
    find_borders();
    weigh_patches();
    balance_junctions();
    measure_shells();
    nest_shells();
  }

  [[nodiscard]] Orientation result() const {
    const bool closed = std::ranges::all_of(shells_, &Shell::closed);
    Orientation all{std::vector<Orientation::Face>(faces_.size()), closed};
    for_each_face([&](std::uint32_t face) {
      const Shell& shell = shells_[patch_of(face).shell];
      all.faces[face] = {std::int8_t(weight_of(face) * shell.turn),
                         closed ? shell.layer : Layer::open};
    });
    return all;
  }

 private:
  /// A face's patch, and its sign relative to that patch's first face. A repeat has the sign 0.
  struct FaceInPatch {
    std::uint32_t patch = 0;
    int sign = 0;
  };

  template <class Visit>
  void for_each_face(const Visit& visit) const {
    for (std::uint32_t face = 0; face < faces_.size(); ++face) {
      if (topology_.copies[face].count > 0) visit(face);
    }
  }
  [[nodiscard]] const Patch& patch_of(std::uint32_t face) const {
    return patches_[faces_[face].patch];
  }
  [[nodiscard]] int weight_of(std::uint32_t face) const {
    return faces_[face].sign * patch_of(face).weight;
  }
  /// How the face was meant to wind. Where its copies disagree evenly, the first one decides.
  [[nodiscard]] int given_sign(std::uint32_t face) const {
    return topology_.copies[face].net < 0 ? -1 : 1;
  }

  void find_patches_and_shells() {
    SignedSets sets(faces_.size());
    // Neighbours wind alike if they run along their common edge in opposite directions.
    topology_.for_each_edge([&](HalfEdges edge) {
      if (edge.size() == 2)
        sets.join(edge[0].face, edge[1].face, -edge[0].direction() * edge[1].direction());
    });
    for_each_face([&](std::uint32_t face) {
      const auto [root, sign] = sets.find(face);
      faces_[face] = {root == face ? std::uint32_t(patches_.size()) : faces_[root].patch, sign};
      if (root == face) patches_.push_back({.first_face = face});
    });

    topology_.for_each_edge([&](HalfEdges edge) {
      if (edge.size() < 3) return;
      for (const auto& half : edge) sets.join(edge[0].face, half.face);
    });
    for (Patch& patch : patches_) {
      const std::uint32_t root = sets.find(patch.first_face).root;
      patch.shell = root == patch.first_face ? std::uint32_t(shells_.size()) : patch_of(root).shell;
      if (root == patch.first_face) shells_.emplace_back();
    }
  }

  void find_borders() {
    std::vector<bool> is_odd(patches_.size());
    topology_.for_each_edge([&](HalfEdges edge) {
      if (edge.size() == 1) {
        Patch& patch = patches_[faces_[edge[0].face].patch];
        patch.has_free_edge = shells_[patch.shell].has_free_edge = true;
      }
      if (edge.size() < 3) return;
      for (const auto& half : edge) {
        const auto [patch, sign] = faces_[half.face];
        patches_[patch].contacts.push_back({junction_count_, sign * half.direction()});
        is_odd[patch].flip();
      }
      for (const auto& half : edge) {
        const std::uint32_t patch = faces_[half.face].patch;
        if (is_odd[patch]) patches_[patch].ends_at_junction = true;
        is_odd[patch] = false;
      }
      ++junction_count_;
    });
  }

  void weigh_patches() {
    for_each_face([&](std::uint32_t face) {
      Patch& patch = patches_[faces_[face].patch];
      if (topology_.copies[face].net != 0)
        patch.is_two_sided = shells_[patch.shell].is_two_sided = false;
      const auto [a, b, c] = mesh_.triangle(face, {});
      const double area = length(cross(b - a, c - a));
      patch.area += area;
      patch.vote += faces_[face].sign * given_sign(face) * area;
      for (std::int32_t* least : {&patch.least_copies, &shells_[patch.shell].least_copies})
        *least = std::min(*least, topology_.copies[face].count);
    });
    for (Patch& patch : patches_) {
      const std::int32_t usual_copies = shells_[patch.shell].least_copies;
      const bool is_common_wall =
          patch.least_copies > usual_copies && patch.ends_at_junction && !patch.has_free_edge;
      // A two-sided sheet on a one-sided body is a part of it that has no thickness.
      const bool is_fin = patch.is_two_sided && !shells_[patch.shell].is_two_sided;
      patch.is_shared = is_common_wall || is_fin;
      // The copies of a shared patch cancel where the bodies touch, and add where they overlap.
      const int net = topology_.copies[patch.first_face].net / usual_copies;
      patch.weight = patch.is_shared                  ? std::clamp(net, -2, 2)
                     : patch.is_first_face_outvoted() ? -1
                                                      : 1;
    }
  }

  /// A greedy search, which gives one patch after another the weight that leaves its junctions
  /// least out of balance. A junction's *excess* is the weight that runs up its edge, less what
  /// runs down. A patch may be turned over, and a shared one may take any weight from −2 to 2.
  void balance_junctions() {
    std::vector<int> excess(junction_count_);
    // Adds to a patch's weight at its junctions, and returns the growth of the sum of |excess|.
    const auto add = [&](const Patch& patch, int weight) {
      std::int64_t loss = 0;
      for (const auto [junction, direction] : patch.contacts) {
        loss -= std::abs(excess[junction]);
        loss += std::abs(excess[junction] += weight * direction);
      }
      return loss;
    };
    for (const Patch& patch : patches_) add(patch, patch.weight);

    // Each change improves the balance, so the search ends by itself. This only bounds its time.
    constexpr int most_rounds = 16;
    bool improved = true;
    for (int round = 0; round < most_rounds && std::exchange(improved, false); ++round) {
      for (Patch& patch : patches_) {
        if (!patch.is_shared && shells_[patch.shell].has_free_edge) continue;
        for (const int weight : {0, 1, -1, 2, -2}) {
          if (!patch.is_shared && weight != -patch.weight) continue;
          if (add(patch, weight - patch.weight) < 0) {
            patch.weight = weight;
            improved = true;
          } else {
            add(patch, patch.weight - weight);
          }
        }
      }
    }
  }

  void measure_shells() {
    topology_.for_each_edge([&](HalfEdges edge) {
      int excess = 0;
      for (const auto& half : edge) excess += weight_of(half.face) * half.direction();
      if (excess != 0) shells_[patch_of(edge[0].face).shell].closed = false;
    });
    for (const Patch& patch : patches_)
      shells_[patch.shell].top = shells_[patch.shell].bottom =
          mesh_.triangle(patch.first_face, {}).a;
    const std::vector<Shell> at_first = shells_;
    for_each_face([&](std::uint32_t face) {
      Shell& shell = shells_[patch_of(face).shell];
      if (!shell.closed) return;
      const auto [a, b, c] = mesh_.triangle(face, {});
      const Vec3 normal = cross(b - a, c - a), corner_of_shell = at_first[patch_of(face).shell].top;
      shell.area += length(normal);
      if (weight_of(face) * given_sign(face) < 0) shell.flipped_area += length(normal);
      shell.volume += weight_of(face) * dot(a - corner_of_shell, normal);
      for (const Vec3& corner : {a, b, c}) {
        if (dot(corner - shell.top, upwards) > 0) shell.top = corner;
        if (dot(corner - shell.bottom, upwards) < 0) shell.bottom = corner;
      }
    });
  }

  /// The layer whose shells enclose a point, by the signed crossings of a ray; or `open` if none
  /// does. Only the shells that have been given a layer so far count.
  [[nodiscard]] Layer layer_around(const Vec3& point) {
    if (!top_level_) {
      top_level_.emplace(std::make_shared<std::vector<Placement>>(1, Placement::borrowing(shapes_)),
                         std::vector<MergedGroup>{}, std::nullopt, Precision::of_each_mesh);
    }
    int outward = 0, inward = 0;
    for_each_face_above(*top_level_, point, [&](std::uint32_t face) {
      if (faces_[face].sign == 0) return;
      const Shell& shell = shells_[patch_of(face).shell];
      if (shell.layer == Layer::open) return;
      (shell.layer == Layer::outward ? outward : inward) +=
          weight_of(face) * shell.turn * signed_crossing(mesh_.triangle(face, {}), point);
    });
    if (outward == 0 && inward == 0) return Layer::open;
    return outward != 0 ? Layer::outward : Layer::inward;
  }

  /// A shell within another joins that one's layer, where it is a cavity if it faces the other way.
  /// An undecided shell is made a cavity there, and a solid elsewhere. A shell counts as within
  /// another if its top and its bottom corner both are.
  void nest_shells() {
    std::vector<Shell*> closed;
    for (Shell& shell : shells_) {
      if (shell.closed) closed.push_back(&shell);
    }
    const auto own_layer = [](const Shell* s) {
      return s->volume < 0 ? Layer::inward : Layer::outward;
    };
    const bool all_alike = std::ranges::all_of(closed, [&](const Shell* shell) {
      return !shell->is_undecided() && own_layer(shell) == own_layer(closed[0]);
    });
    // A shell comes after those that are around it.
    std::ranges::stable_sort(closed, {}, [](const Shell* s) { return -dot(s->top, upwards); });
    for (Shell* shell : closed) {
      Layer around = Layer::open;
      if (!all_alike && shell != closed[0]) around = layer_around(shell->top);
      if (around != Layer::open && layer_around(shell->bottom) != around) around = Layer::open;
      // An undecided shell must face inwards if it lies within an outward one, and else outwards.
      const bool should_face_inwards = around == Layer::outward, faces_inwards = shell->volume < 0;
      if (shell->is_undecided() && faces_inwards != should_face_inwards) {
        shell->turn = -1;
        shell->volume = -shell->volume;
      }
      shell->layer = around != Layer::open ? around : own_layer(shell);
    }
  }

  const ShapeSet& shapes_;
  const IndexedTriangles& mesh_;
  Topology topology_;
  std::optional<TopLevelBvh> top_level_;  ///< Over the mesh's own tree, or those of its chunks.
  std::vector<FaceInPatch> faces_;
  std::vector<Patch> patches_;
  std::vector<Shell> shells_;
  std::uint32_t junction_count_ = 0;
};

}  // namespace

Orientation orient(const ShapeSet& shapes, const Welds& welded) {
  return Orienter(shapes, welded).result();
}

const Orientation& orientation_of(const ShapeSet& shapes) {
  return shapes.orientation.get(
      [&] { return orient(shapes, weld(shapes, welding_pitch(shapes))); });
}

}  // namespace raylane
