// Triangles are watertight and have no slack, for every form of rays, back end and traversal.
#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/shapes.hpp"
#include "support/catch.hpp"
#include "tracer/fixtures.hpp"

namespace raylane::test {
namespace {

Vec3 in_float(const Vec3& a) { return vector_of<double>(vector_of<float>(a)); }

/// Three unit vectors at right angles.
std::array<Vec3, 3> random_axes(Random& random) {
  const Vec3 x = random.direction(), y = unit(cross(x, random.direction()));
  return {x, y, cross(x, y)};
}

/// What the tracer tells apart: each has code of its own.
enum class Form { from_point, parallel, to_point, scattered };
constexpr std::array forms{Form::from_point, Form::parallel, Form::to_point, Form::scattered};

/// The directions are of unit length in float32, so no back end changes them.
struct Aimed : RaySet {
  void aim(const Vec3& from, const Vec3& along, bool shared = false) {
    add(from, unit(along), shared);
  }
  [[nodiscard]] Vec3 at(std::size_t ray, double t) const {
    const std::size_t first = origin[0].size() == 1 ? 0 : ray;
    return Vec3{origin[0][first], origin[1][first], origin[2][first]} +
           unit({direction[0][ray], direction[1][ray], direction[2][ray]}) * t;
  }
};

/// Rays through the targets, from about `away` units off.
Aimed rays_through(const std::vector<Vec3>& targets, Form form, double away, Random& random) {
  const Vec3 far = in_float(random.direction() * away);
  Aimed rays;
  for (const Vec3& target : targets) {
    Vec3 from = far;
    if (form == Form::parallel) from = in_float(target + far);
    if (form == Form::to_point) from = in_float(target + (target - far) * 0.5);
    if (form == Form::scattered) from = in_float(random.direction() * away);
    const Vec3 along =
        form == Form::parallel ? -far : (form == Form::to_point ? far : target) - from;
    rays.aim(from, along, form == Form::from_point);
    if (form == Form::to_point) rays.reach.push_back(float(length(along) * 0.999));
  }
  return rays;
}

/// Calls `check(found)` for each way of tracing the rays.
template <class Check>
void in_every_way(const Renderer& renderer, const RaySet& rays, const Check& check) {
  for (const std::string& backend : simd_backends()) {
    for (const Traversal traversal : traversals) {
      CAPTURE(backend, traversal);
      check(rays.trace(renderer, backend, traversal));
    }
    CAPTURE(backend, "one a call");
    check(rays.trace_each(renderer, backend));
  }
}

int misses(const Found& found) {
  return int(std::ranges::count(found.primitive, no_hit) + std::ranges::count(found.blocked, 0));
}

Scene scene_of(const std::vector<Triangle>& triangles) {
  Scene scene;
  for (const Triangle& triangle : triangles) scene.objects.push_back({triangle});
  return scene;
}

}  // namespace

TEST_CASE("No ray escapes a closed mesh, however thin its triangles and however it is turned") {
  const double aspect = GENERATE(1.0, 1e3, 1e5, 1e6);
  const Form form = GENERATE(from_range(forms));
  CAPTURE(aspect, form);
  Random random(unsigned(aspect) + unsigned(form));
  const auto [x, y, z] = random_axes(random);
  const auto placed = [&, x = x, y = y, z = z](const Vec3& p) {
    return in_float((x * p.x + z * p.z) * (1 / aspect) + y * p.y);
  };
  const auto needle = ball_mesh(12, false);
  for (Vec3& vertex : needle->vertices) vertex = placed(vertex);
  const Renderer renderer({.objects = {{Mesh{needle}}}});

  // At corners and edges. Rays that share a direction or an end start on the line to that.
  const Vec3 centre = placed(random.point(0.1));
  const Vec3 common = needle->vertices[6 * 24 + 5], light = common * 3;
  Aimed rays;
  for (const auto& [a, b, c] : needle->faces) {
    const double share = a % 3 == 0 ? 0 : random.between(0, 1);
    const Vec3 target = needle->vertices[a] * (1 - share) + needle->vertices[c] * share;
    const Vec3 inside = placed(random.point(0.1));
    const Vec3 on_line = in_float(common * random.between(-0.5, 0.5) + y * (share * 0.1));
    if (form == Form::from_point) rays.aim(centre, target - centre, true);
    if (form == Form::scattered) rays.aim(inside, target - inside);
    if (form == Form::parallel) rays.aim(on_line, common);
    if (form == Form::to_point) {
      rays.aim(on_line, light - on_line);
      rays.reach.push_back(float(length(light - on_line)));
    }
  }
  CHECK(misses(rays.trace(renderer, "reference")) == 0);
  in_every_way(renderer, rays, [](const Found& found) { CHECK(misses(found) == 0); });
}

TEST_CASE("Slivers are hit where float64 hits them, and nowhere else") {
  const double away = GENERATE(3.0, 300.0);
  const Form form = GENERATE(from_range(forms));
  CAPTURE(away, form);
  Random random(unsigned(away) + unsigned(form));
  std::vector<Triangle> slivers;
  std::vector<Vec3> targets;
  for (int i = 0; i < 520; ++i) {
    const auto [along, across, normal] = random_axes(random);
    const Vec3 base = random.point(1), side = across * std::pow(10, random.between(-6, -1.5));
    const Triangle sliver{in_float(base), in_float(base + side), in_float(base + along)};
    slivers.push_back(sliver);
    // On it or just beside it, and beyond its tip.
    const Vec3 foot = sliver.a + (sliver.b - sliver.a) * random.between(-0.3, 1.3);
    targets.push_back(foot + (sliver.c - foot) * (i % 4 == 0 ? 1 + random.between(0, 0.1) : 0.3));
  }
  const Renderer renderer(scene_of(slivers));
  const Aimed rays = rays_through(targets, form, away, random);
  const Found expected = rays.trace(renderer, "reference");
  CHECK(std::ranges::count(expected.blocked, 1) > 100);
  CHECK(std::ranges::count(expected.blocked, 0) > 100);

  in_every_way(renderer, rays, [&](const Found& found) {
    CHECK(found.blocked == expected.blocked);
    CHECK(found.primitive == expected.primitive);
    double worst = 0;
    for (std::size_t ray = 0; ray < targets.size(); ++ray) {
      if (found.primitive[ray] == no_hit) continue;
      const Triangle& hit = slivers[found.primitive[ray]];
      const Vec3 from = rays.at(ray, 0);
      const double farthest =
          std::max({length(hit.a - from), length(hit.b - from), length(hit.c - from)});
      worst = std::max(worst, distance(hit, rays.at(ray, found.distance[ray])) / farthest);
    }
    CHECK(worst < 0x1p-20);  // The bound in docs/limits.md.
  });
}

TEST_CASE("A sliver whose float32 edges are equal is hit by endless rays") {
  const Renderer renderer(scene_of({{{1, 1, 0}, {0, 0, 0}, {0x1p-30, 0, 0}}}));
  Aimed rays;
  for (int i = 1; i <= 64; ++i) rays.aim({0x1p-31, 0x1p-33, double(i)}, {0, 0, -1});
  in_every_way(renderer, rays, [](const Found& found) { CHECK(misses(found) == 0); });
}

TEST_CASE("A shadow ray with one end beside a small triangle is blocked only if it crosses it") {
  const Form form = GENERATE(Form::from_point, Form::parallel, Form::to_point);
  CAPTURE(form);
  Random random{unsigned(form)};
  const Vec3 light{0.5, 4, -1};
  std::vector<Triangle> triangles;
  std::vector<std::uint8_t> expected;
  Aimed rays;
  for (int i = 0; i < 1024; ++i) {
    // On a grid, so that none shadows another, and tilted by up to about 50°.
    const int row = i / 32, column = i % 32;
    const Vec3 centre{column / 16.0 - 1, random.between(0, 0.01), row / 16.0 - 1};
    const auto corner = [&](double x, double z) {
      return in_float(centre + Vec3{x, random.between(-0.5, 0.5), z} * 0.005);
    };
    const Triangle triangle{corner(-1, -1), corner(1, -1), corner(0, 1)};
    triangles.push_back(triangle);

    const bool crosses = random.between(0, 1) < 0.5;
    expected.push_back(crosses ? 1 : 0);
    const Vec3 target = (triangle.a + triangle.b + triangle.c) * (1.0 / 3);
    const Vec3 to_light = unit(form == Form::parallel ? light : light - target);
    const Vec3 end = in_float(target + to_light * (crosses ? -4e-6 : 4e-6));
    if (form == Form::from_point) {
      rays.aim(light, end - light, true);
    } else {
      rays.aim(end, form == Form::parallel ? light : light - end);
    }
    rays.reach.push_back(float(length(light - end)));
  }
  in_every_way(Renderer(scene_of(triangles)), rays,
               [&](const Found& found) { CHECK(found.blocked == expected); });
}

TEST_CASE("A small mesh shows its near side from a million times its size away") {
  const Renderer renderer({.objects = {{Mesh{ball_mesh(12, false), {}, 0.5}}}});
  Random random(7);
  for (const Form form : {Form::from_point, Form::parallel, Form::scattered}) {
    CAPTURE(form);
    std::vector<Vec3> targets(200);
    for (Vec3& target : targets) target = random.point(0.1);
    const Aimed rays = rays_through(targets, form, 1e6, random);
    const Found expected = rays.trace(renderer, "reference");
    REQUIRE(misses(expected) == 0);
    in_every_way(renderer, rays, [&](const Found& found) {
      CHECK(misses(found) == 0);
      CHECK(found.primitive == expected.primitive);
    });
  }
}

TEST_CASE("A face of no area is never hit, nor one on which the ray starts") {
  // Whole numbers and sixteenths, so that every point below lies exactly where it is said to.
  Random random(8);
  const auto whole = [&](double reach) {
    const Vec3 p = random.point(reach);
    return Vec3{std::round(p.x), std::round(p.y), std::round(p.z)};
  };
  for (int round = 0; round < 12; ++round) {
    const Vec3 a = whole(100), ab = whole(50), ac = round % 2 ? whole(50) : ab * 64 + whole(2);
    const Renderer face(scene_of({{a, a + ab, a + ac}}));
    const Renderer lines(scene_of({{a, a + ab, a + ab * 2}, {a, a, a + ab}, {a, a, a}}));
    Aimed from_one, from_each, parallel, at_lines;
    const Vec3 common = random.direction();
    for (int i = 0; i < 64; ++i) {
      const int row = i / 8;
      const Vec3 on_face = a + ab * (i % 8 / 16.0) + ac * (row / 16.0);
      from_one.aim(a + (ab + ac) * 0.25, common + random.point(0.5), true);
      from_each.aim(on_face, random.direction());
      parallel.aim(on_face, common);
      at_lines.aim(a + ab * (i / 32.0) - Vec3{0, 0, 9}, {0, 0, 1});
    }
    const auto hits_nothing = [](const Found& found) { CHECK(misses(found) == 2 * 64); };
    CAPTURE(round);
    for (const Aimed& rays : {from_one, from_each, parallel}) {
      hits_nothing(rays.trace(face, "reference"));
      in_every_way(face, rays, hits_nothing);
    }
    hits_nothing(at_lines.trace(lines, "reference"));
    in_every_way(lines, at_lines, hits_nothing);
  }
}

TEST_CASE("A direction may be as long as float32 holds") {
  const Renderer renderer(scene_of({{{4, 0, -1}, {0, 4, -1}, {2, 2, 3}}}));
  RaySet rays;
  for (int i = 0; i < 5; ++i) rays.add({}, {FLT_MAX, FLT_MAX, 0});
  in_every_way(renderer, rays, [](const Found& found) {
    CHECK(found.distance[4] == Approx(2 * std::numbers::sqrt2));
  });
}

TEST_CASE("Beams that are sorted, handed over or joined find what single rays find") {
  // Coarse walls around a ball that is finer than the rays are dense.
  const Renderer renderer({.objects = {{Mesh{ball_mesh(48, false), {0.2, 0, 0}, 0.4}},
                                       {Mesh{ball_mesh(3, false), {0, 0, 0}, 9}},
                                       {Cylinder{{-0.5, 0, 0}, unit({1, 2, 3}), 0.1, 1}}}});
  Random random(9);
  std::vector<Vec3> rows, shuffled;
  for (int y = 0; y < 131; ++y) {
    for (int x = 0; x < 131; ++x) rows.push_back(Vec3{x - 65.0, y - 65.0, 0.3 * x} * 0.01);
  }
  for (int i = 0; i < 3000; ++i) shuffled.push_back(random.point(0.7));

  std::vector<RaySet> sets;
  for (const Form form : {Form::from_point, Form::parallel, Form::to_point}) {
    sets.push_back(rays_through(rows, form, 3, random));
    sets.push_back(rays_through(shuffled, form, 3, random));
  }
  RaySet& all_round = sets.emplace_back();
  for (int i = 0; i < 5000; ++i) all_round.add({1, 0, 0}, random.direction(), true);
  RaySet& two_lights = sets.emplace_back();
  for (const Vec3& light : {Vec3{3, 4, 0}, Vec3{-1, 0, 5}}) {
    for (const Vec3& from : shuffled) {
      two_lights.add(from, light - from);
      two_lights.reach.push_back(float(length(light - from)));
    }
  }

  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const std::string& backend : simd_backends()) {
      CAPTURE(set, backend);
      const Found expected = sets[set].trace(renderer, backend, Traversal::single);
      const Found found = sets[set].trace(renderer, backend);
      CHECK(std::ranges::count(expected.blocked, 1) > 500);
      int different = 0;
      for (std::size_t ray = 0; ray < found.distance.size(); ++ray) {
        different += found.blocked[ray] != expected.blocked[ray] ||
                     std::abs(found.distance[ray] - expected.distance[ray]) > 1e-4F;
      }
      CHECK(different == 0);
    }
  }
}

}  // namespace raylane::test
