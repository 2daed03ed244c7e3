"""count and crossings where surfaces end or touch, and arguments that broadcast."""

import itertools
import sys
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from program import ProgramTest
from raylane import Mesh, World
from shapes import CORNERS, FACES, shifted, terrain

CUBE = Mesh(CORNERS, FACES)
RANDOM = np.random.default_rng(1)


class Crossings(unittest.TestCase):
    def test_the_border_of_an_open_mesh_is_crossed_once(self):
        vertices, faces = terrain(10)
        world = World([Mesh(vertices, faces)])
        for way in [0, 0, -1], [0, 0, 1]:
            origins = vertices - 5 * np.array(way)
            self.assertTrue(world.occluded(origins, way).all())
            assert_array_equal(world.count(origins, way), 1)
            assert_array_equal(world.crossings(origins, way).ray, np.arange(121))

    def test_where_solids_touch_the_exit_comes_before_the_entry(self):
        rods = Mesh.cylinders([[0, 0, -1], [0, 0, 1]], [[0, 0, 1], [0, 0, 3]], 1)
        one_mesh = Mesh(np.vstack([CORNERS, CORNERS + (0, 0, 2)]), np.vstack([FACES, FACES + 8]))
        for instances, sign in itertools.product(
                [[CUBE, (CUBE, shifted(0, 0, 2))], [one_mesh], [rods]], [1, -1]):
            found = World(instances).crossings([0.5, 0.25, 1 - 9 * sign], [0, 0, sign])
            assert_allclose(found.distance, [7, 9, 9, 11], rtol=1e-6)
            assert_allclose(found.normal[:, 2] * sign, [-1, 1, -1, 1], rtol=1e-6)

    def test_only_what_is_asked_for(self):
        rays = RANDOM.uniform(-2, 2, (100_000, 3)), RANDOM.normal(size=(100_000, 3))
        whole = World([CUBE]).crossings(*rays, threads=1)
        assert_array_equal(np.bincount(whole.ray, minlength=100_000), World([CUBE]).count(*rays))
        for only in [], ["ray"], ["normal", "face"], ["barycentric", "instance", "distance"]:
            for name, column in World([CUBE]).crossings(*rays, only=only)._asdict().items():
                if name in ["ray", *only]:
                    assert_array_equal(column, getattr(whole, name))
                    self.assertTrue(column.flags.c_contiguous and column.flags.writeable)
                else:
                    self.assertIsNone(column)

    def test_a_solid_is_ignored_whole_and_near_finds_its_far_side(self):
        world = World([Mesh.spheres([[0, 0, 0], [0, 0, 5]], 1)])
        ray = [0, 0, -1], [0, 0, 1]
        self.assertEqual(world.intersect(*ray, ignore=(0, 0)).distance, 5)
        self.assertEqual(world.intersect(*ray, near=1e-4).distance, 2)

    def test_a_face_to_ignore_must_be_there(self):
        world = World([CUBE])
        for query in world.intersect, world.occluded, world.count, world.crossings:
            for ignore in (7, 99), (0, 12), (1, 0), (7, -1), ([0] * 99_999 + [1], 0):
                with self.assertRaisesRegex(ValueError, "ignore is out of range"):
                    query([0, 0, -5], [0, 0, 1], ignore=ignore)


class Broadcasting(unittest.TestCase):
    def test_it_answers_as_the_expanded_rays_do(self):
        world = World([CUBE, (CUBE, shifted(1.5, 0.5, 0.25))])
        # The leading shapes of origins, directions, far and ignore.
        for shapes in [((20_001, 1), (3,), (), ()), ((3,), (20_001, 1), (3,), ()),
                       ((5000, 1), (5,), (5000, 5), (5000, 1)), ((5000,), (4, 1), (5000,), ()),
                       ((3, 1), (20_001,), (), (3, 1)), ((50, 1, 60), (7, 1), (50, 7, 1), (60,)),
                       ((130, 1), (130,), (130, 130), ()), ((), (), (9, 1), (5,))]:
            origins = RANDOM.uniform(-2, 2, (*shapes[0], 3)).astype("f4")
            directions = RANDOM.normal(size=(*shapes[1], 3))
            if len(shapes[0]) == 1:
                origins, directions = np.asfortranarray(origins), directions[..., ::-1]
            far, faces = RANDOM.uniform(1, 5, shapes[2]), RANDOM.integers(12, size=shapes[3])
            shape = np.broadcast_shapes(*shapes)

            def ask(query):
                rows = [np.broadcast_to(each, (*shape, 3)).reshape(-1, 3).copy()
                        for each in (origins, directions)]
                ends, ignored = (np.broadcast_to(each, shape).flatten() for each in (far, faces))
                return (query(origins, directions, far=far, ignore=(0, faces)),
                        query(*rows, far=ends, ignore=(0, ignored)))

            with self.subTest(shapes):
                for found, right in ask(world.occluded), ask(world.count):
                    assert_array_equal(found, right.reshape(shape))
                found, right = ask(world.intersect)
                for name, values in vars(found).items():
                    assert_allclose(values.ravel(), getattr(right, name).ravel(), atol=1e-3)
                for found, right in zip(*ask(world.crossings)):
                    assert_allclose(found, right, atol=1e-3)

    def test_many_points_on_a_floor_go_a_direction_at_a_time(self):
        """More points than are sorted at once, on faces so large that parallel beams win."""
        world = World([(CUBE, np.diag([1, 1, 0.01, 1]))])
        points = RANDOM.uniform((-1.5, -1.5, 1), (1.5, 1.5, 2), (1_100_000, 3)).astype("f4")
        points[5] = np.nan
        ways = np.float32([[0, 0, -1], [0.1, 0, -1], [0, 0.2, -1], [0, 0, 1]])
        assert_array_equal(world.occluded(points[:, None], ways),
                           np.transpose([world.occluded(points, way) for way in ways]))


class Memory(ProgramTest):
    def megabytes_for(self, setting, call):
        """By how much the call raises the peak of a new process."""
        return float(self.raylane("-c", f"""
import re, numpy as np, raylane
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
{setting}
before = peak()
{call}
print(peak() - before)""", program=[sys.executable]).stdout)

    def test_count_stores_no_hits(self):
        self.assertLess(self.megabytes_for(
            "world = raylane.World([raylane.Mesh.spheres(np.arange(100_000)[:, None] * [0, 0, 1], "
            "0.4)])",
            "assert (world.count(np.tile([0.1, 0, -1], (64, 1)), [0, 0, 1]) > 190_000).all()"), 32)

    def test_points_by_directions_are_not_expanded(self):
        setting = ("world = raylane.World([raylane.Mesh.spheres([0, 0, 0], 1)])\n"
                   "points, ways = np.random.default_rng(1).normal(size=(2, 10_000, 3))")
        for arguments in ["points[:, None], ways[:1000]",
                          "points[:, None], ways[:1000], ignore=(0, np.full((10_000, 1), -1))",
                          "np.broadcast_to(points.astype('f2')[:, None], (10_000, 1000, 3)), "
                          "ways[:1000]"]:
            call = f"assert world.occluded({arguments}, threads=2).any()"
            self.assertLess(self.megabytes_for(setting, call), 10 + 32)


if __name__ == "__main__":
    unittest.main()
