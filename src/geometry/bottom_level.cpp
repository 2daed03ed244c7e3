// Rounds the shapes to float32, has a tree built over their boxes, and packs its leaves.
#include "geometry/bottom_level.hpp"

#include "core/thresholds.hpp"
#include "geometry/distortion.hpp"

namespace raylane {
namespace {

using bvh::Bounds, bvh::Quad, bvh::quad_of;

enum class Fit { good, coarse, out_of_range };

/// Float32 places a surface to within 2⁻²⁴ of the largest number that describes it. That matters if
/// the number is large beside the surface's distance from the frame's origin. Above `huge_ratio`, a
/// sphere is stored as a HugeSphere. Above `coarse_ratio`, only 12 bits of the distance are left,
/// and a shape is reported as a Misfit.
constexpr double huge_ratio = 32, coarse_ratio = 0x1p12;

/// How well float32 holds a shape whose largest number has the size `largest`.
template <class S>
Fit fit_of(const S& shape, double largest) {
  const bool coarse = Bounded<S> && largest > coarse_ratio &&
                      largest > coarse_ratio * std::abs(Description<S>::distance(shape, {}));
  return coarse ? Fit::coarse : Fit::good;
}

bool is_huge(const Sphere& sphere) {
  const double radius = sphere.diameter / 2;
  return radius > huge_ratio && std::abs(length(sphere.centre) - radius) < radius / huge_ratio;
}

/// Rounds to multiples of `grid`, a power of two. Adding 1.5 × 2⁵² steps leaves no bit below a
/// step.
Triangle on_grid(const Triangle& triangle, double grid) {
  const Vec3 shift = Vec3{1, 1, 1} * (0x1.8p52 * grid);
  return {triangle.a + shift - shift, triangle.b + shift - shift, triangle.c + shift - shift};
}

/// What goes into a leaf, in a sixth of the memory that its items take.
struct LeafContents {
  explicit LeafContents(bvh::LeafItems items) : type(items[0].type()), count(int(items.size())) {
    for (int place = 0; place < fan; ++place)
      indices[place] = std::int32_t(items[place < count ? place : 0].index());
  }

  int type, count;
  std::array<std::int32_t, fan> indices;  ///< An unused place repeats the first.
};

}  // namespace

/// Float32 primitives with boxes, still in their own order. An item's index is its place in that.
struct BottomLevelBvh::Staging {
  HugeSpheres huge;
  /// The primitives to stage, if the tree is for one chunk of a mesh. Otherwise it is empty.
  std::span<const std::int32_t> chunk{};
  LargeArray<std::array<float, Types::most_fields>> fields{};
  LargeArray<bvh::Item> bounded{}, unbounded{};

  [[nodiscard]] std::int32_t primitive_at(std::size_t index) const {
    return chunk.empty() ? std::int32_t(index) : chunk[index];
  }

  /// `grid` is 0 for a mesh that has the tree to itself.
  void add_triangles(const IndexedTriangles& mesh, const Affine& to_local, double grid,
                     std::vector<Misfit>& misfits) {
    Fit worst = Fit::good;
    std::size_t worst_index = 0;
    const std::size_t count = chunk.empty() ? mesh.faces->size() : chunk.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Triangle triangle = mesh.triangle(primitive_at(i), to_local);
      const Fit fit =
          add(grid > 0 ? on_grid(triangle, grid) : triangle, mesh.only_faces_of_no_area);
      if (fit > worst) worst = fit, worst_index = fields.size() - 1;
    }
    if (worst != Fit::good)
      misfits.push_back({primitive_at(worst_index), worst == Fit::out_of_range});
  }

  void add_loose_shapes(const Placement& placement, const LocalFrame& local,
                        std::vector<Misfit>& misfits) {
    const ShapeSet& shapes = *placement.shapes;
    const auto add_shape = [&](const auto& shape) { return add(local.to_local(shape)); };
    const std::size_t count = chunk.empty() ? shapes.size() : chunk.size();
    for (std::size_t i = 0; i < count; ++i) {
      const std::int32_t own = primitive_at(i);
      const bool hidden = shapes.opacity() && shapes.opacity()->hides_point(own);
      const Fit fit =
          hidden ? skip() : std::visit(add_shape, shapes.shape(own, placement.to_world));
      if (fit != Fit::good)
        misfits.push_back({primitive_at(fields.size() - 1), fit == Fit::out_of_range});
    }
  }

  template <class S>
  Fit add(const S& shape) {
    static_assert(Types::index<S> < Types::size, "Add the shape to Types");
    if constexpr (std::is_same_v<S, Sphere>) {
      if (huge == HugeSpheres::unbounded && is_huge(shape)) return add(HugeSphere{shape});
    }
    float* field = fields.emplace_back().data();
    double largest = 0;
    for (const double exact :
         std::bit_cast<std::array<double, field_count<S>>>(Description<S>::pack(shape))) {
      if (!(std::abs(exact) < LocalFrame::range)) return Fit::out_of_range;
      largest = std::max(largest, std::abs(exact));
      *field++ = float(exact);
    }
    const Box box = Description<S>::bounds(shape);
    (Bounded<S> ? bounded : unbounded)
        .emplace_back(padded({quad_of(box.low), quad_of(box.high)}), Types::index<S>,
                      fields.size() - 1);
    return fit_of(shape, largest);
  }

  /// The same, but quicker for the millions of a mesh.
  Fit add(const Triangle& triangle, bool only_if_no_area = false) {
    const Quad a = quad_of(triangle.a), b = quad_of(triangle.b), c = quad_of(triangle.c);
    fields.push_back({a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]});
    if (has_area(triangle) == only_if_no_area) return Fit::good;
    const Bounds box{bvh::min(a, bvh::min(b, c)), bvh::max(a, bvh::max(b, c))};
    const Quad extent = bvh::max(-box.low, box.high);
    const double largest = std::max({extent[0], extent[1], extent[2]});
    if (!(largest < LocalFrame::range)) return Fit::out_of_range;
    bounded.emplace_back(padded(box), Types::index<Triangle>, fields.size() - 1);
    return fit_of(triangle, largest);
  }

  /// A mesh has no primitive of its own, and is never among loose shapes.
  Fit add(const Mesh& /*mesh*/) { return skip(); }

  /// Gives a number to a primitive that no ray can hit.
  Fit skip() {
    fields.emplace_back();
    return Fit::good;
  }

  /// Appends a leaf to those of its type.
  Ref pack(const LeafContents& contents, BottomLevelBvh& geometry) const {
    Ref ref{};
    Types::with(contents.type, [&]<class S> {
      auto& leaves = std::get<Types::index<S>>(geometry.leaves);
      ref = Ref(Types::index<S>, leaves.size(), contents.count - 1);
      Leaf<S> leaf;
      for (int place = fan - 1; place >= 0; --place) {
        const std::size_t index = contents.indices[place];
        for (int f = 0; f < field_count<S>; ++f) leaf.fields[f][place] = fields[index][f];
        const std::int32_t primitive = leaf.primitive[place] = primitive_at(index);
        geometry.places[primitive] = Ref(ref.type(), ref.index(), place);
      }
      leaves.push_back(leaf);
    });
    return ref;
  }
};

namespace {

/// `primitive_at(index)` gives an item's primitive.
template <class PrimitiveAt>
LeafOpacities opacities_of(std::span<const Placement> placements, const Members& members,
                           std::span<const bvh::LeafItems> leaves,
                           const PrimitiveAt& primitive_at) {
  LeafOpacities all;
  for (const Placement& placement : placements) {
    if (placement.shapes->opacity()) all.owners.push_back(placement.shapes->opacity());
  }
  if (all.owners.empty()) return all;
  for (const bvh::LeafItems& items : leaves) {
    if (items[0].type() != Types::index<Triangle>) continue;
    auto& [first, places] = all.of_leaf.emplace_back();
    first = all.faces.size();
    for (std::size_t place = 0; place < items.size(); ++place) {
      const std::int32_t primitive = primitive_at(items[place].index());
      const int member = members.of(primitive);
      const Opacity* opacity = placements[member].shapes->opacity().get();
      if (!opacity) continue;
      const auto face = opacity->of_face(primitive - members.first_primitive(member));
      if (!face) continue;
      places |= 1U << place;
      all.faces.push_back(*face);
    }
  }
  return all;
}

Box bounds_of(const bvh::Tree& tree) {
  Box box;
  for (int child = 0; !tree.nodes.empty() && child < tree.root.count(); ++child) {
    const auto& planes = tree.nodes[tree.root.index()].bounds;
    for (const int side : {0, 1})
      box.grow(Vec3{planes[0][side][child], planes[1][side][child], planes[2][side][child]});
  }
  return box;
}

}  // namespace

BoundingSphere BoundingSphere::around(const Box& box, bool and_beyond) {
  if (and_beyond || box.empty()) return {{}, float(Box::far)};
  return {vector_of<float>(box.centre()), float(length(box.diagonal()) / 2)};
}

Members::Members(std::span<const Placement> members) : firsts_{0} {
  for (const auto& [shapes, to_world] : members) {
    firsts_.push_back(firsts_.back() + shapes->size());

    mirrored_.push_back(shapes->triangles() && normalised(to_world).determinant() < 0);
  }
  if (std::ranges::count(mirrored_, 1) == 0) mirrored_.clear();
  if (members.size() < 2) return;

  blocks_.resize(firsts_.back() / 32 + 1);
  for (const std::int32_t first : std::span(firsts_).first(members.size()))
    blocks_[first / 32].starts |= 1U << first % 32;
  for (std::size_t i = 1; i < blocks_.size(); ++i)
    blocks_[i].before = blocks_[i - 1].before + std::popcount(blocks_[i - 1].starts);
}

BottomLevelBvh::BottomLevelBvh(std::span<const Placement> placements, const LocalFrame& local,
                               HugeSpheres huge)
    : frame(local),
      members(placements),
      place_storage(std::make_shared<LargeArray<Ref>>(members.first_primitive(members.size()))) {
  Staging staging{huge};
  build(placements, staging);
}

BottomLevelBvh::BottomLevelBvh(const Placement& placement, std::span<const std::int32_t> primitives,
                               const LocalFrame& local,
                               std::shared_ptr<LargeArray<Ref>> shared_places)
    : frame(local), members({&placement, 1}), place_storage(std::move(shared_places)) {
  Staging staging{HugeSpheres::bounded, primitives};
  build({&placement, 1}, staging);
}

void BottomLevelBvh::build(std::span<const Placement> placements, Staging& staging) {
  const std::size_t staged_count = staging.chunk.empty() ? places.size() : staging.chunk.size();
  staging.fields.reserve(staged_count);
  staging.bounded.reserve(staged_count);
  // Near 0, float32 would keep corners apart that differ only by float64's rounding. A member may
  // be far smaller than the typical shape's distance, which is 1.
  const double grid = placements.size() > 1 ? frame.corner_grid(0x1p-8) : 0;
  for (const Placement& placement : placements) {
    if (const IndexedTriangles* mesh = placement.shapes->triangles()) {
      staging.add_triangles(*mesh, frame.after(placement.to_world), grid, misfits);
    } else {
      staging.add_loose_shapes(placement, frame, misfits);
    }
  }
  bounded_count = int(staging.bounded.size());

  std::vector<bvh::LeafItems> leaf_items;
  tree = bvh::build_tree(staging.bounded, leaf_items, thresholds.leaf_size);
  opacities = opacities_of(placements, members, leaf_items,
                           [&](std::size_t index) { return staging.primitive_at(index); });
  // Freeing the boxes before the leaves are made lowers the peak of memory.
  const LargeArray<LeafContents> contents(leaf_items.begin(), leaf_items.end());
  leaf_items = std::vector<bvh::LeafItems>();
  staging.bounded = LargeArray<bvh::Item>();

  // Room for exactly these leaves, as they are most of the memory.
  std::array<std::size_t, Types::size> counts{};
  for (const LeafContents& each : contents) ++counts[each.type];
  Types::for_each(
      [&]<class S> { std::get<Types::index<S>>(leaves).reserve(counts[Types::index<S>]); });
  for (std::size_t leaf = 0; leaf < contents.size(); ++leaf) {
    // The leaves refer to the staged primitives in no useful order, so those of a later leaf are
    // prefetched.
    for (const std::int32_t index : contents[std::min(leaf + 2, contents.size() - 1)].indices)
      __builtin_prefetch(&staging.fields[index]);
    staging.pack(contents[leaf], *this);
  }

  std::ranges::stable_sort(staging.unbounded, {}, &bvh::Item::type);
  for (bvh::LeafItems rest = staging.unbounded; !rest.empty();) {
    std::size_t count = 1;
    while (count < fan && count < rest.size() && rest[count].type() == rest[0].type()) ++count;
    unbounded.push_back(staging.pack(LeafContents(rest.first(count)), *this));
    rest = rest.subspan(count);
  }
  finish();
}

BottomLevelBvh::BottomLevelBvh(const LocalFrame& local, Members numbering,
                               LargeArray<Leaf<Triangle>> triangles, bvh::Tree over_them,
                               LargeArray<Ref> their_places, int count)
    : frame(local),
      members(std::move(numbering)),
      tree(std::move(over_them)),
      bounded_count(count),
      place_storage(std::make_shared<LargeArray<Ref>>(std::move(their_places))) {
  std::get<Types::index<Triangle>>(leaves) = std::move(triangles);
  finish();
}

void BottomLevelBvh::finish() {
  bounds = bounds_of(tree);
  sphere = BoundingSphere::around(bounds, !unbounded.empty());

  std::ranges::fill(arrays, Array{tree.nodes.data(), sizeof(bvh::Node)});
  Types::for_each([&]<class S> {
    arrays[Types::index<S>] = {std::get<Types::index<S>>(leaves).data(), sizeof(Leaf<S>)};
  });
}

}  // namespace raylane
