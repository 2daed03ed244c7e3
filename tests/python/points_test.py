"""Point queries, against brute force in float64."""

import itertools
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import raylane
from shapes import CORNERS, FACES, shifted

FLIPPED = FACES[:, ::-1]
MIRROR = np.diag([-1.0, 1, 1, 1])


def world_of(vertices, faces):
    return raylane.World([raylane.Mesh(vertices, faces)])


def placed(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def dot(a, b):
    return (a * b).sum(axis=-1)


def distances_to(triangles, points):
    """For each point and triangle. A face of no area is its edges."""
    corners = triangles.swapaxes(0, 1)[:, None]
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    over, least = True, np.inf
    for a, b in zip(corners, np.roll(corners, -1, axis=0)):
        edge, away = b - a, points[:, None] - a
        share = np.clip(dot(away, edge) / np.maximum(dot(edge, edge), 1e-300), 0, 1)
        least = np.minimum(least, np.linalg.norm(away - share[..., None] * edge, axis=-1))
        over &= dot(np.cross(edge, away), normal) > 1e-26 * dot(edge, edge) * dot(away, away)
    height = np.abs(dot(away, normal)) / np.maximum(np.linalg.norm(normal, axis=-1), 1e-300)
    return np.where(over & (dot(normal, normal) > 1e-24 * dot(edge, edge)**2), height, least)


def winding_numbers(triangles, points):
    a, b, c = triangles.swapaxes(0, 1)[:, None] - points[:, None]
    x, y, z = np.linalg.norm([a, b, c], axis=-1)
    halves = np.arctan2(dot(a, np.cross(b, c)),
                        x * y * z + dot(a, b) * z + dot(b, c) * x + dot(c, a) * y)
    return halves.sum(axis=1) / (2 * np.pi)


def ball(splits):
    """Loose triangles that face outwards."""
    triangles = CORNERS[FACES]
    for _ in range(splits):
        a, b, c = triangles.swapaxes(0, 1)
        ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
        triangles = np.concatenate([np.stack(corners, axis=1) for corners in
                                    [(a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)]])
    return triangles / np.linalg.norm(triangles, axis=-1, keepdims=True)


def mesh_of(triangles):
    return raylane.Mesh(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3))


def matrices(random):
    """Even, uneven, sheared, mirrored and flattened."""
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    for linear in [np.eye(3), 0.7 * turn, -1.3 * turn, turn * (2, 0.3, 1), np.diag([1, -30, 0.05]),
                   random.normal(size=(3, 3)), random.normal(size=(3, 3)), turn * (1, 1, 0)]:
        matrix = shifted(*random.uniform(-2, 2, 3))
        matrix[:3, :3] = linear
        yield matrix


class Closest(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(21)

    def soup(self):
        """Plain faces, needles and caps of every thinness, segments and points."""
        a, along, aside = self.random.uniform(-1, 1, (3, 120, 3))
        thinness = np.r_[np.ones(30), 10 ** self.random.uniform(-12, -2, 90)][:, None]
        share = self.random.choice([0, 0.4, 1], (120, 1))
        triangles = np.stack([a, a + along, a + share * along + thinness * aside], axis=1)
        triangles[-10:, 2] = triangles[-10:, 1]
        triangles[-4:] = triangles[-4:, :1]
        return np.array([np.roll(each, i, axis=0) for i, each in enumerate(triangles)])

    def around(self, triangles):
        """On the faces, next to them, beyond their tips, and far away."""
        weights = self.random.dirichlet((0.3, 0.3, 0.3), 600) * 1.2 - 0.2 / 3
        on = (weights[..., None] * self.random.choice(triangles, 600)).sum(axis=1)
        return on + self.random.normal(size=(600, 3)) * 10 ** self.random.uniform(-9, 2, (600, 1))

    def check(self, world, triangles, points, size, origin=0):
        """`triangles` are by instance and face. They and the points are relative to `origin`."""
        points = points + origin - origin
        found = world.closest(points + origin)
        table = distances_to(triangles.reshape(-1, 3, 3), points)
        best = table.min(axis=1)
        chosen = table[np.arange(len(points)), found.instance * triangles.shape[1] + found.face]
        self.assertLess(((chosen - best) / (size + best)).max(), 1e-6)  # The manual's bound.
        assert_allclose(found.distance, chosen, rtol=1e-7, atol=1e-7 * size)
        assert_allclose(np.linalg.norm(found.point - origin - points, axis=1), chosen,
                        atol=1e-7 * size)
        weights = np.c_[1 - found.barycentric.sum(axis=1), found.barycentric]
        self.assertGreater(weights.min(), -1e-6)
        assert_allclose((weights[..., None] * triangles[found.instance, found.face]).sum(axis=1),
                        found.point - origin, atol=1e-6 * size)
        self.assertTrue(np.isin(np.linalg.norm(found.normal, axis=1).round(5), (0, 1)).all())

    def test_slivers_under_each_matrix(self):
        for index, matrix in enumerate(matrices(self.random)):
            with self.subTest(index):
                soup = self.soup()
                triangles = placed(matrix, soup)
                self.check(raylane.World([(mesh_of(soup), matrix)]), triangles[None],
                           self.around(triangles), np.abs(triangles).max())

    def test_instances_before_and_after_they_merge(self):
        soup, places = self.soup(), list(matrices(self.random))
        mesh = mesh_of(soup)
        world = raylane.World([(mesh, matrix) for matrix in places])
        triangles = np.array([placed(matrix, soup) for matrix in places])
        for _ in range(2):
            self.check(world, triangles, self.around(np.concatenate(triangles)),
                       np.abs(triangles).max())
            world.closest(self.random.normal(size=(50_000, 3)))

    def test_georeferenced(self):
        origin = np.array([500_000.25, 4_000_000.1, 30])
        soup = self.soup() + origin - origin
        for instance in mesh_of(soup + origin), (mesh_of(soup), shifted(*origin)):
            world = raylane.World([instance, (mesh_of(soup), shifted(-1e6, 0, 0))])
            self.check(world, soup[None], self.around(soup), 2, origin)

    def test_the_normal_is_that_of_a_ray(self):
        for matrix in list(matrices(self.random))[:-1]:
            world = raylane.World([(raylane.Mesh(CORNERS, FACES), matrix)])
            found = world.closest(matrix[:3, 3])
            hit = world.intersect(matrix[:3, 3], found.point - matrix[:3, 3])
            assert_allclose(found.normal, hit.normal, atol=1e-4)

    def test_solids_under_each_matrix(self):
        """A convex solid's signed distance is the largest gap to a plane that supports it."""
        def rim(ways):
            return 0.6 * np.hypot(ways[..., 0], ways[..., 1])

        solids = {
            "sphere": (raylane.Mesh.spheres([0, 0, 0], 0.6),
                       lambda ways: 0.6 * np.linalg.norm(ways, axis=-1),
                       lambda p: np.linalg.norm(p, axis=1) - 0.6),
            "cylinder": (raylane.Mesh.cylinders([0, 0, 0], [0, 0, 2], 0.6),
                         lambda ways: rim(ways) + np.maximum(2 * ways[..., 2], 0),
                         lambda p: np.max([rim(p) / 0.6 - 0.6, -p[:, 2], p[:, 2] - 2], axis=0)),
            "cone": (raylane.Mesh.cones([0, 0, 0], [0, 0, 2], 0.6),
                     lambda ways: np.maximum(rim(ways), 2 * ways[..., 2]),
                     lambda p: np.maximum(rim(p) / 0.6 - 0.6 + 0.3 * p[:, 2], -p[:, 2]))}
        ways = self.random.normal(size=(3000, 3))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        for (name, (mesh, support, level)), (index, matrix) in itertools.product(
                solids.items(), enumerate(list(matrices(self.random))[:-1])):
            with self.subTest(name, matrix=index):
                linear, shift = matrix[:3, :3], matrix[:3, 3]
                own = self.random.normal(size=(300, 3)) * self.random.choice([0.3, 2], (300, 1))
                own[:20, :2], own[0] = 0, (0, 0, 0 if name == "sphere" else 0.7)  # On the axis.
                points = own @ linear.T + self.random.normal(size=(300, 3)) * (own[:, :1] > 1)
                own = np.linalg.solve(linear, points.T).T
                world = raylane.World([(mesh, matrix)])
                found, signed = world.closest(points + shift), world.signed_distance(points + shift)
                assert_array_equal(signed < 0, level(own) < 0)
                assert_allclose(level(np.linalg.solve(linear, (found.point - shift).T).T), 0,
                                atol=1e-8)
                way = (points + shift - found.point) / signed[:, None]
                assert_allclose(dot(way, points) - support(way @ linear), signed, atol=2e-5)
                gaps = points @ ways.T - support(ways @ linear)
                self.assertLess((gaps.max(axis=1) - signed).max(), 1e-5)
                assert_allclose(found.normal[signed < 0], way[signed < 0], atol=1e-4)

    def test_the_nearest_of_many_solids(self):
        bases, tops = self.random.uniform(-3, 3, (2, 20, 3))
        points = self.random.uniform(-4, 4, (200, 3))
        for make, matrix in itertools.product(
                [raylane.Mesh.cylinders, raylane.Mesh.cones,
                 lambda centres, _, radii: raylane.Mesh.spheres(centres, radii)],
                matrices(self.random)):
            each = [raylane.World([(make(*ends, 0.5), matrix)]).signed_distance(points)
                    for ends in zip(bases, tops)]
            world = raylane.World([(make(bases, tops, 0.5), matrix)])
            assert_allclose(world.closest(points).distance, np.abs(each).min(axis=0), atol=1e-5)
            assert_array_equal(world.contains(points), np.min(each, axis=0) < 0)

    def test_misses_limits_and_shapes(self):
        world = world_of(CORNERS, FACES)
        found = world.closest([[[3, 0, 0]], [[np.nan, 0, 0]], [[np.inf, 0, 0]]],
                              [2, 1.99, -1, np.nan])
        assert_array_equal(found.distance, [[2] + [np.inf] * 3] + [[np.inf] * 4] * 2)
        assert_array_equal([found.face < 0, found.instance < 0], [np.isinf(found.distance)] * 2)
        self.assertEqual((found.point.shape, found.point.dtype), ((3, 4, 3), np.float64))
        self.assertEqual(world.closest([1, 0.5, 0.25], 0).distance, 0)
        assert_allclose(world.signed_distance([[1e30, 0, 0], [1e300, 0, 0]]), [1e30, np.inf])
        self.assertEqual(list(vars(world.closest([0, 0, 0], only=["point"]))), ["point"])
        self.assertEqual(world.closest(np.empty((0, 3))).normal.shape, (0, 3))
        self.assertEqual(raylane.World([]).signed_distance([0, 0, 0]), np.inf)
        with self.assertRaisesRegex(ValueError, "broadcast"):
            world.closest(np.zeros((2, 3)), [1, 2, 3])

    def test_order_and_threads_change_nothing_from_the_first_use_on(self):
        points = self.random.uniform(-1.5, 1.5, (20_000, 3))
        orders = [self.random.permutation(len(points)) for _ in range(4)]
        world = raylane.World([mesh_of(ball(3)[40:])])
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda order: world.signed_distance(points[order]), orders))
        for order, distances in zip(orders, found):
            assert_allclose(distances, world.signed_distance(points, threads=1)[order], atol=1e-6)


class Inside(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(5)
        self.points = self.random.uniform(-2.5, 3.5, (4000, 3))
        self.cube = self.box()

    def box(self, centre=0, half=1):
        return np.abs(self.points - centre).max(axis=1) < half

    def check(self, expected, vertices, faces):
        world = world_of(vertices, faces)
        assert_array_equal(world.contains(self.points), expected)
        assert_array_equal(world.signed_distance(self.points) < 0, expected)
        assert_array_equal(np.abs(world.winding_number(self.points)) > 0.5, expected)

    def flipped(self, faces, share):
        return np.where(self.random.random((len(faces), 1)) < share, faces[:, ::-1], faces)

    def test_closed_with_flipped_faces(self):
        for share in 0, 0.2, 0.5, 0.8, 1:
            self.check(self.cube, CORNERS, self.flipped(FACES, share))
            self.check(self.cube, CORNERS[FACES].reshape(-1, 3),
                       self.flipped(np.arange(36).reshape(-1, 3), share))
        self.assertEqual(world_of(CORNERS, FLIPPED).winding_number([0, 0, 0]), -1)

    def test_a_hollow_ball_with_half_its_faces_flipped(self):
        outer, inner = 2 * ball(2), ball(2)[:, ::-1]
        triangles = np.r_[outer, inner]
        for _ in range(4):
            self.check(winding_numbers(triangles, self.points) > 0.5, triangles.reshape(-1, 3),
                       self.flipped(np.arange(3 * len(triangles)).reshape(-1, 3), 0.5))

    def test_repeats(self):
        for faces in [np.r_[FACES, FACES[:1]], np.r_[FLIPPED[:1], FACES], np.r_[FACES, FACES],
                      np.r_[FACES, FLIPPED], self.random.permutation(np.r_[FACES, FLIPPED])]:
            self.check(self.cube, CORNERS, faces)
        once = world_of(CORNERS, FACES[1:]).winding_number(self.points)
        for faces in np.r_[FACES[1:], FLIPPED[1:]], np.r_[FACES[1:], FACES[1:], FACES[5:]]:
            assert_allclose(world_of(CORNERS, faces).winding_number(self.points), once, atol=2e-3)

    def test_two_sided_fins_enclose_nothing(self):
        # The walls of a second cube stand on the first like a cup, and have no thickness.
        walls = FACES[np.ptp(CORNERS[FACES][..., 2], axis=1) > 0] + 8
        vertices = np.r_[CORNERS, CORNERS + [0, 0, 2]]
        self.check(self.cube, vertices, np.r_[FACES, walls, walls[:, ::-1]])
        self.assertEqual(world_of(vertices, np.r_[FACES, walls, walls[:, ::-1]])
                         .winding_number([0, 0, 2]), 0)

    def test_shells(self):
        for outer, inner in (FACES, FLIPPED), (FLIPPED, FACES):
            nested, aside = np.r_[2 * CORNERS, CORNERS], np.r_[CORNERS, CORNERS + 0.75]
            self.check(self.box(0, 2), nested, np.r_[outer, outer + 8])
            self.check(self.box(0, 2) & ~self.cube, nested, np.r_[outer, inner + 8])
            for other in outer, inner:
                assert_array_equal(world_of(aside, np.r_[outer, other + 8]).contains(self.points),
                                   self.cube | self.box(0.75))

    def test_boxes_that_share_walls(self):
        centres = [(0, 0, 0), (2, 0, 0), (0, 2, 0), (2, 2, 0), (2, 2, 2)]
        vertices = np.concatenate([CORNERS + centre for centre in centres])
        faces = np.concatenate([FACES + 8 * i for i in range(5)])
        union = np.any([self.box(centre) for centre in centres], axis=0)
        for variant in faces, np.r_[faces, faces[:, ::-1]], self.flipped(faces, 0.1):
            self.check(union, vertices, variant)

    def test_holes_and_cracks_under_each_matrix(self):
        whole = ball(3)
        holed = whole[whole[:, :, 2].min(axis=1) < 0.6]
        cracked = whole + self.random.normal(0, 0.003, whole.shape)
        for triangles, matrix in itertools.product([holed, cracked], matrices(self.random)):
            points = placed(matrix, self.points[:300] / 2) + self.random.normal(0, 0.01, (300, 3))
            exact = winding_numbers(placed(matrix, triangles), points)
            world = raylane.World([(mesh_of(triangles), matrix)])
            assert_allclose(np.abs(world.winding_number(points)), np.abs(exact), atol=5e-3)
            clear = np.abs(np.abs(exact) - 0.5) > 5e-3
            assert_array_equal(world.contains(points)[clear], np.abs(exact[clear]) > 0.5)

    def test_open_meshes_that_are_closed_together(self):
        """Half a ball, split into materials, and its mirror image; before and after they merge."""
        half = ball(3)[ball(3)[:, :, 0].min(axis=1) >= 0]
        parts = [mesh_of(half[i::7]) for i in range(7)]
        exact = winding_numbers(np.r_[half, placed(MIRROR, half)[:, ::-1]], self.points[:400] / 2)
        for matrix in list(matrices(self.random))[:-1]:
            world = raylane.World([(part, matrix @ side) for part in parts
                                   for side in (np.eye(4), MIRROR)])
            points = placed(matrix, self.points[:400] / 2)
            for _ in range(2):
                assert_allclose(world.winding_number(points), exact, atol=5e-3)
                assert_array_equal(world.contains(points), exact > 0.5)
                world.contains(np.tile(points, (50, 1)))

    def test_flips_and_repeats_in_other_meshes_count_as_in_one(self):
        whole = ball(2)
        cup = whole[whole[:, :, 2].min(axis=1) < 0.6]
        left = cup[:, :, 0].min(axis=1) < 0
        back = cup[:, ::-1]
        splits = [(cup, back), (cup, cup), (cup[left], back[~left]), (cup, back[40:60]),
                  (cup[::2], back[1::2], back[::3]), (whole[:60], whole[60:, ::-1])]
        points = self.points[:500] / 2
        for (index, parts), matrix in itertools.product(enumerate(splits),
                                                        list(matrices(self.random))[:4]):
            with self.subTest(index):
                one = raylane.World([(mesh_of(np.concatenate(parts)), matrix)])
                at = placed(matrix, points)
                numbers = one.winding_number(at)
                self.assertGreater((np.abs(numbers) > 0.5).sum(), 20)
                clear = np.abs(np.abs(numbers) - 0.5) > 5e-3
                # The last part is also given in other coordinates, which its matrix mirrors back.
                aside = shifted(3, 1, 2) @ MIRROR
                last = mesh_of(placed(np.linalg.inv(aside), parts[-1])[:, ::-1]), matrix @ aside
                instances = [(mesh_of(part), matrix) for part in parts]
                for world in map(raylane.World, (instances, [*instances[:-1], last])):
                    assert_allclose(world.winding_number(at), numbers, atol=5e-3)
                    assert_allclose(world.signed_distance(at)[clear],
                                    one.signed_distance(at)[clear], atol=1e-5)

    def test_a_flipped_copy_follows_its_moves(self):
        front, back = (raylane.Mesh(CORNERS, faces[1:]) for faces in (FACES, FLIPPED))
        points = [[0.5, 0, 0], [10.5, 0, 0]]
        world = raylane.World([front, back])
        away = shifted(10, 0, 0)
        for moves, inside in [({}, [1, 0]), ({1: away}, [1, 1]), ({0: away, 1: away}, [0, 1]),
                              ({}, [1, 0])]:
            assert_array_equal(world.moved(moves).contains(points), inside)
        self.assertTrue(world.contains(points[0], ignore_instances=0))

    def test_a_two_sided_model_that_is_placed_too_often_to_copy(self):
        sides = [raylane.Mesh(CORNERS, faces[1:]) for faces in (FACES, FLIPPED)]
        centres = 10.0 * np.mgrid[:100, :100, :1].reshape(3, -1).T
        world = raylane.World([(side, shifted(*at)) for at in centres for side in sides])
        self.assertTrue(world.contains(centres[::37]).all())
        self.assertFalse(world.contains(centres[::37] + [0, 0, 3]).any())

    def halves(self, scale=1):
        """Half a box, and its flipped other half under a translation."""
        return [raylane.Mesh(CORNERS * scale, FACES[:6]),
                (raylane.Mesh(CORNERS * scale - [8, 0, 0], FLIPPED[6:]), shifted(8, 0, 0))]

    def test_a_forest_does_not_part_joined_meshes(self):
        leaf = raylane.Mesh(CORNERS + 50, FACES[:1])
        forest = [(leaf, shifted(0, 0, 3 * i)) for i in range(8192)]
        for instances in self.halves(), self.halves() + forest:
            assert_array_equal(raylane.World(instances).contains(self.points), self.cube)

    def test_a_thin_box_keeps_its_inside_when_joined_to_a_wide_ground(self):
        scale = np.array([1, 1, 0.001])
        ground = mesh_of(CORNERS[0] * scale - [[[0, 0, 0], [1e5, 0, 0], [0, 1e5, 0]]])
        world = raylane.World([*self.halves(scale), ground])
        self.assertTrue(world.contains(self.points[self.cube] * scale * 0.9).all())

    def test_instances_that_are_parked_in_one_place_count_once(self):
        cup = ball(4)[72:]
        once, parked = (raylane.World([mesh_of(cup)] * count) for count in (1, 11_000))
        assert_allclose(parked.winding_number(self.points[:100]),
                        once.winding_number(self.points[:100]), atol=5e-3)

    def test_a_moved_world_answers_as_a_new_one(self):
        # Three meshes that meet in the same corners, and a larger one that never moves.
        meshes = [raylane.Mesh(CORNERS, faces) for faces in (FACES[1:], FLIPPED[1:], FLIPPED[4:9])]
        meshes.append(mesh_of(ball(3)[1:] + 40))
        world = raylane.World(meshes)
        points = [[10 * i + 0.5, 0, 0] for i in range(3)]
        for places in self.random.integers(0, 3, (40, 3)):
            matrices = [shifted(10 * i, 0, 0) for i in (*places, 0)]
            world = world.moved(np.array(matrices))
            assert_allclose(world.winding_number(points),
                            raylane.World(zip(meshes, matrices)).winding_number(points), atol=5e-3)

    def test_nothing_cancels_a_closed_instance(self):
        cube, room = raylane.Mesh(CORNERS, FACES), raylane.Mesh(2 * CORNERS, FLIPPED[1:])
        for other in room, raylane.Mesh(CORNERS, FLIPPED), (cube, MIRROR):
            self.assertTrue(raylane.World([cube, other]).contains(self.points[self.cube]).all())

    def test_next_to_edges_and_in_a_thin_rod(self):
        signs = self.random.choice([-1, 1], (2000, 1))
        points = self.random.choice([-1, 1, 1, 0, 0.5], (2000, 3))
        points[:, 0] = 1
        for scale in (1, 1, 1), (1e-4, 1e-4, 1):
            world = world_of(CORNERS * scale, FACES)
            assert_array_equal(world.contains(points * (1 + 1e-5 * signs) * scale), signs[:, 0] < 0)


if __name__ == "__main__":
    unittest.main()
