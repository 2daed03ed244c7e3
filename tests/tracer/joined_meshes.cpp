// What a world reuses of the open meshes that an earlier world has joined.
#include "geometry/points/open_meshes.hpp"
#include "support/catch.hpp"

namespace raylane::test {
namespace {

Placement sheet_with_corners(const IndexedTriangles::Corners& corners) {
  const auto faces = std::make_shared<std::vector<IndexedTriangles::Corners>>(1, corners);
  const auto vertices =
      std::make_shared<std::vector<Vec3>>(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  return {std::make_shared<const ShapeSet>(IndexedTriangles{faces, vertices})};
}

}  // namespace

TEST_CASE("Moving a door does not join the meshes of a wall again") {
  const Placement front = sheet_with_corners({0, 1, 2}), back = sheet_with_corners({0, 2, 1});
  const Placement door = sheet_with_corners({0, 1, 2});
  const auto with_door_at = [&](double z) {
    return std::vector<Placement>{front, back, {door.shapes, {.shift = {0, 0, z}}}};
  };
  const JoinedMeshes before(with_door_at(5), nullptr);
  const JoinedMeshes after(with_door_at(6), &before), afresh(with_door_at(6), nullptr);

  REQUIRE(before.placements().size() == 3);
  REQUIRE(after.placements().size() == 3);
  REQUIRE(afresh.placements().size() == 3);
  const ShapeSet* wall = before.placements()[0].shapes.get();
  CHECK(wall->size() == 2);
  CHECK(after.placements()[0].shapes.get() == wall);
  CHECK(afresh.placements()[0].shapes.get() != wall);
  CHECK(after.placements()[2].to_world.shift.z == 6);
}

}  // namespace raylane::test
