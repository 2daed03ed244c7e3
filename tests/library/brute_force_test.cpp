// Every query, back end and traversal against brute force, in seeded worlds.
#include "brute_force.hpp"

#include <numbers>
#include <random>

#include "support/catch.hpp"

namespace brute {
namespace {

namespace rq = raylane::query;
using raylane::Traversal;

struct Dice {
  std::mt19937_64 engine{1 + Catch::rngSeed()};

  double between(double low, double high) {
    return low + (high - low) * 0x1p-64 * double(engine());
  }
  V within(double r) { return {between(-r, r), between(-r, r), between(-r, r)}; }
};

rq::Vectors view_of(const std::vector<V>& rows) { return {&rows[0].x, rows.size()}; }

/// Closed, and not convex.
Shapes lumpy_ring(unsigned rings, unsigned sides, Dice& dice) {
  Shapes ring;
  for (unsigned i = 0; i < rings; ++i) {
    for (unsigned j = 0; j < sides; ++j) {
      const double u = 2 * std::numbers::pi * i / rings, v = 2 * std::numbers::pi * j / sides;
      const double thick = dice.between(0.55, 0.65), out = 1.1 + thick * std::cos(v);
      ring.vertices.push_back({out * std::cos(u), out * std::sin(u), thick * std::sin(v)});
      for (const unsigned corner : {0, 1, 3, 0, 3, 2})
        ring.indices.push_back((i + corner / 2) % rings * sides + (j + corner % 2) % sides);
    }
  }
  return ring;
}

/// They overlap each other.
Shapes heap_of(Solid::Kind kind, Dice& dice) {
  Shapes heap;
  while (heap.solids.size() < 3)
    heap.solids.push_back({kind, dice.within(0.7), dice.within(0.7), dice.between(0.3, 0.7)});
  return heap;
}

rq::Mesh mesh_of(const Shapes& shapes) {
  if (shapes.solids.empty()) return {view_of(shapes.vertices), shapes.indices};
  const Solid& first = shapes.solids[0];
  const std::size_t count = shapes.solids.size();
  const rq::Vectors bases(&first.base.x, count, sizeof first),
      tops(&first.top.x, count, sizeof first);
  const rq::Numbers radii(&first.radius, count, sizeof first);
  if (first.kind == Solid::sphere) return rq::Mesh::spheres(bases, radii);
  return (first.kind == Solid::cone ? rq::Mesh::cones : rq::Mesh::cylinders)(bases, tops, radii, 1);
}

raylane::Matrix matrix_of(const Placed& placed) {
  const auto& [x, y, z] = placed.columns;
  const V by = placed.shift;
  return {x.x, y.x, z.x, by.x, x.y, y.y, z.y, by.y, x.z, y.z, z.z, by.z};
}

/// Sheared and unevenly scaled; half of them are mirrored.
std::array<V, 3> skewed(Dice& dice) {
  while (true) {
    const std::array columns{dice.within(1.2), dice.within(1.2), dice.within(1.2)};
    if (std::abs(dot(columns[0], cross(columns[1], columns[2]))) > 0.6) return columns;
  }
}

/// Rays that float32 has no excuse to get wrong, with their answers.
struct Exam {
  std::vector<V> origins, directions;
  std::vector<double> near, far;
  std::vector<rq::Face> ignore;
  std::vector<std::vector<Hit>> hits;
  std::vector<std::uint8_t> inside;

  void add(const std::vector<Placed>& world, V origin, V direction, bool limited, Dice& dice) {
    Verdict found = cross_all(world, origin, direction);
    const double from = limited ? dice.between(-1, 2) : 0;
    const double to = limited ? dice.between(0, 12) : INFINITY;
    rq::Face skipped;
    if (limited && !found.hits.empty() && dice.between(0, 1) < 0.5)
      skipped = {found.hits[0].instance, found.hits[0].face};
    std::erase_if(found.hits, [&](const Hit& hit) {
      if (std::min(std::abs(hit.distance - from), std::abs(hit.distance - to)) < doubt)
        found.doubtful = true;
      return hit.distance < from || hit.distance > to ||
             (hit.instance == skipped.instance && hit.face == skipped.face);
    });
    if (found.doubtful) return;
    origins.push_back(origin), directions.push_back(direction), near.push_back(from);
    far.push_back(to), hits.push_back(found.hits), inside.push_back(found.starts_inside ? 1 : 0);
    if (limited) ignore.push_back(skipped);
  }
};

bool agrees(const rq::Crossing& found, const Hit& hit) {
  const V normal{found.normal[0], found.normal[1], found.normal[2]};
  return found.instance == hit.instance && found.face == hit.face &&
         std::abs(found.distance - hit.distance) < doubt && length(normal - hit.normal) < 1e-3 &&
         std::hypot(found.barycentric[0] - hit.b, found.barycentric[1] - hit.c) < 2e-3;
}

void check_first_hits(const rq::World& world, const rq::Rays& rays, const Exam& exam,
                      const rq::Options& options) {
  const std::size_t count = exam.hits.size();
  std::vector<float> distance(count);
  std::vector<std::int32_t> instance(count), face(count);
  std::vector<std::array<float, 3>> normal(count);
  std::vector<std::array<float, 2>> weights(count);
  std::vector<std::uint8_t> blocked(count);
  world.intersect(rays, {distance, instance, face, normal, weights}, options);
  world.occluded(rays, blocked, options);
  for (std::size_t i = 0; i < count; ++i) {
    const bool misses = exam.hits[i].empty();
    const Hit hit = misses ? Hit{INFINITY, -1, -1, {}} : exam.hits[i][0];
    const bool right =
        misses ? std::isinf(distance[i]) && instance[i] == -1 && face[i] == -1
               : agrees({i, distance[i], instance[i], face[i], normal[i], weights[i]}, hit);
    if (right && blocked[i] == (misses ? 0 : 1)) continue;
    CAPTURE(i, distance[i], instance[i], face[i], normal[i], weights[i], int(blocked[i]));
    CAPTURE(hit.distance, hit.instance, hit.face, hit.normal.x, hit.b, hit.c);
    FAIL("the first hit differs");
  }
}

void check_all_hits(const rq::World& world, const rq::Rays& rays, const Exam& exam,
                    const rq::Options& options) {
  std::vector<std::int32_t> counts(exam.hits.size()), expected;
  for (const std::vector<Hit>& hits : exam.hits) expected.push_back(int(hits.size()));
  world.count(rays, counts, options);
  REQUIRE(counts == expected);

  const std::vector<rq::Crossing> all = world.crossings(rays, options);
  std::size_t next = 0;
  for (std::size_t ray = 0; ray < exam.hits.size(); ++ray) {
    for (const Hit& hit : exam.hits[ray]) {
      const rq::Crossing& found = all.at(next++);
      if (found.ray != ray || !agrees(found, hit)) FAIL("a crossing of ray " << ray << " differs");
    }
  }
  CHECK(next == all.size());

  std::vector<std::uint8_t> inside(exam.hits.size());
  world.contains(rays.origin, inside, options);
  CHECK(inside == exam.inside);
}

enum class Bundle { scattered, from_a_point, parallel };

Exam exam_for(const std::vector<Placed>& placed, V centre, double size, Bundle bundle, bool limited,
              Dice& dice) {
  Exam exam;
  const V eye = centre + dice.within(0.3) + V{0, 0, -size - 2};
  const V way = unit(dice.within(0.2) + V{0, 0, 1});
  for (int i = 0; i < 400; ++i) {
    const V grid = V{i % 20 - 9.5, std::floor(i / 20.0) - 9.5, 0} * (size / 10);
    switch (bundle) {
      case Bundle::scattered:
        exam.add(placed, centre + dice.within(size), dice.within(30), limited, dice);
        break;
      case Bundle::from_a_point:
        exam.add(placed, eye, centre + grid - eye, limited, dice);
        break;
      case Bundle::parallel:
        exam.add(placed, eye + grid, way, limited, dice);
        break;
    }
  }
  return exam;
}

void examine(const rq::World& world, const std::vector<Placed>& placed, V centre, double size,
             Dice& dice) {
  for (const Bundle bundle : {Bundle::scattered, Bundle::from_a_point, Bundle::parallel}) {
    for (const bool limited : {false, true}) {
      const Exam exam = exam_for(placed, centre, size, bundle, limited, dice);
      REQUIRE(exam.hits.size() > 200);
      REQUIRE(std::ranges::count_if(exam.hits, [](auto& hits) { return !hits.empty(); }) > 3);
      rq::Rays rays{view_of(exam.origins), view_of(exam.directions)};
      if (bundle == Bundle::from_a_point) rays.origin = {&exam.origins[0].x, 1};
      if (limited) rays = {rays.origin, rays.direction, exam.near, exam.far, exam.ignore};

      for (const raylane::Backend& backend : raylane::backends()) {
        if (!backend.available || backend.name == "reference") continue;
        CAPTURE(bundle, limited, backend.name);
        const std::string name(backend.name);
        check_all_hits(world, rays, exam, {.threads = 0, .trace = {name}});
        for (const Traversal traversal :
             {Traversal::automatic, Traversal::tiles, Traversal::packets, Traversal::streams,
              Traversal::single, Traversal::brute}) {
          CAPTURE(traversal);
          check_first_hits(world, rays, exam, {.trace = {name, traversal}});
        }
      }
    }
  }
}

TEST_CASE("one mesh where it stands agrees with brute force") {
  Dice dice;
  for (const Shapes& shapes : {lumpy_ring(24, 12, dice), heap_of(Solid::sphere, dice),
                               heap_of(Solid::cylinder, dice), heap_of(Solid::cone, dice)}) {
    CAPTURE(shapes.solids.empty() ? -1 : int(shapes.solids[0].kind));
    examine(rq::World({{mesh_of(shapes)}}), {{&shapes, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}}},
            {}, 1.2, dice);
  }
}

TEST_CASE("overlapping instances agree with brute force, after they have moved") {
  Dice dice;
  const Shapes kinds[]{lumpy_ring(16, 8, dice), heap_of(Solid::cone, dice), lumpy_ring(4, 3, dice),
                       heap_of(Solid::sphere, dice), heap_of(Solid::cylinder, dice)};
  std::vector<rq::Mesh> meshes;
  for (const Shapes& shapes : kinds) meshes.push_back(mesh_of(shapes));

  const V far_away{500000.25, 4000000.1, 0};
  for (const auto& [count, centre] : {std::pair{1, far_away}, {2, V{}}, {6, V{}}, {70, far_away}}) {
    CAPTURE(count);
    const double size = 1.3 * std::cbrt(count);
    std::vector<Placed> placed;
    std::vector<rq::Instance> instances;
    std::vector<std::pair<std::size_t, raylane::Matrix>> moves;
    for (int i = 0; i < count; ++i) {
      placed.push_back({&kinds[i % 5], skewed(dice), centre + dice.within(size - 1)});
      instances.push_back({meshes[i % 5]});
      moves.emplace_back(i, matrix_of(placed.back()));
    }
    examine(rq::World(instances).moved(moves), placed, centre, size, dice);
  }
}

}  // namespace
}  // namespace brute
