"""Small things that lie far apart in one mesh answer as they do alone, near the origin."""

import itertools
import pickle
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from raylane import Mesh, World, _native, load_scene
from shapes import CORNERS, FACES, brute_force, shifted, terrain

CUBE = CORNERS * 0.005  # 1 cm on a side.
PLACES = np.array([[0.1, 0.2, 0.3], [100_000.1, 7.3, -3.7], [-30_000.7, 60_000.9, 11.1]])


def cubes_at(places):
    """Their faces take turns, so face f belongs to cube f % len(places)."""
    faces = FACES[:, None] + 8 * np.arange(len(places))[:, None]
    return (CUBE + places[:, None]).reshape(-1, 3), faces.reshape(-1, 3)


def with_stray_face(vertices, faces, at, size):
    stray = at + np.array([[0, 0, 0], [size, 0, 0], [0, size, 0]])
    return np.r_[vertices, stray], np.r_[faces, [len(vertices) + np.arange(3)]]


def trees_in(world):
    return _native.tree_count(world._native)


class FarApart(unittest.TestCase):
    def setUp(self):
        random = np.random.default_rng(3)
        self.points = random.uniform(-0.008, 0.008, (300, 3))
        self.ways = random.normal(size=(300, 3))
        self.ways /= np.linalg.norm(self.ways, axis=1, keepdims=True)
        self.starts = self.points - 0.05 * self.ways
        self.table = brute_force(CUBE[FACES], self.starts, self.ways)[0]

    def check(self, world, places=PLACES, atol=1e-6):
        """Instance 0 of the world begins with `cubes_at(places)`."""
        is_hit = np.isfinite(self.table).any(axis=1)
        self.assertTrue(100 < is_hit.sum() < 290)
        beyond = np.abs(self.points) - 0.005
        signed = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)
        for index, place in enumerate(places):
            rays = self.starts + place, self.ways, 0, 1
            hits = world.intersect(*rays)
            faces = np.where(is_hit, self.table.argmin(axis=1) * len(places) + index, -1)
            assert_array_equal([hits.instance, hits.face], [is_hit - 1, faces])
            assert_allclose(hits.distance, self.table.min(axis=1), atol=atol)
            assert_allclose((hits.normal * (hits.point - place)).sum(axis=1)[is_hit], 0.005,
                            atol=atol)
            assert_array_equal(world.occluded(*rays), is_hit)
            assert_array_equal(world.count(*rays), 2 * is_hit)
            assert_allclose(world.intersect(*rays, ignore=(hits.instance, hits.face)).distance,
                            np.sort(self.table, axis=1)[:, 1], atol=atol)
            assert_allclose(world.signed_distance(self.points + place), signed, atol=atol / 10)

    def test_cubes(self):
        vertices, faces = cubes_at(PLACES)
        loose = vertices[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)
        for mesh in Mesh(vertices, faces), Mesh(*loose):
            self.check(World([mesh]))
            self.check(World([(mesh, shifted(5e5, 4e6, 0))]), PLACES + [5e5, 4e6, 0])
            self.check(pickle.loads(pickle.dumps(World([mesh]))))

    def test_cubes_above_a_large_ground(self):
        vertices, faces = cubes_at(PLACES)
        hills, slopes = terrain(20)
        hills = (hills - 10) * [20_000, 20_000, 100]
        world = World([Mesh(np.r_[vertices, hills], np.r_[faces, slopes + len(vertices)])])
        self.check(world)
        self.assertGreaterEqual(world.intersect([5, 5, 0], [0, 0, -1]).face, len(faces))

    def test_a_flattened_mesh(self):
        world = World([(Mesh(*cubes_at(PLACES)), np.diag([1, 1, 0, 1]))])
        for place in PLACES:
            assert_array_equal(world.occluded(self.points + place * [1, 1, 0] + [0, 0, 1],
                                              [0, 0, -1]),
                               np.abs(self.points[:, :2]).max(axis=1) < 0.005)

    def test_a_loaded_model(self):
        vertices, faces = cubes_at(PLACES)
        lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in vertices.tolist()]
        lines += [f"f {a} {b} {c}" for a, b, c in faces + 1]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "cubes.obj"
            path.write_text("\n".join(lines) + "\n")
            self.check(load_scene(path).world())

    def test_merging_keeps_the_precision(self):
        # The pair is only 200 of its own sizes from the rest, but each cube is 80,000.
        places = np.array([[800.1, 0.2, 0.3], [804.1, 0.2, 0.3]])
        others = [(Mesh(*terrain(10)), shifted(0, 0, -i)) for i in range(4)]
        world = World([Mesh(*cubes_at(places)), *others])
        world.count(np.tile([5, 5, 9], (50_000, 1)), [0, 0, -1])
        self.assertEqual(trees_in(world), 2)
        # Float32's step is 5e-7 at 4 m, and a grazing ray magnifies that up to ten times.
        self.check(world, places, atol=5e-6)

    def test_deforming_apart_and_together_again(self):
        hills, slopes = terrain(20)
        hills = (hills - 10) * [20_000, 20_000, 100]
        near = PLACES * 1e-5
        vertices, faces = cubes_at(near)
        mesh = Mesh(np.r_[vertices, hills], np.r_[faces, slopes + len(vertices)])
        for places in PLACES * 0.1, PLACES, PLACES[::-1]:
            mesh = mesh.deformed(np.r_[cubes_at(places)[0], hills])
            self.check(World([mesh]), places)
        self.assertEqual(trees_in(World([mesh.deformed(np.r_[vertices, hills])])), 1)

    def test_solids(self):
        world = World([Mesh.spheres(PLACES, 0.005)])
        aside = np.linalg.norm(np.cross(self.points, self.ways), axis=1)
        for index, place in enumerate(PLACES):
            assert_array_equal(world.intersect(self.starts + place, self.ways, far=1).face,
                               np.where(aside < 0.005, index, -1))
            assert_allclose(world.signed_distance(self.points + place),
                            np.linalg.norm(self.points, axis=1) - 0.005, atol=1e-7)

    def test_a_hole_in_one_of_them_is_seen(self):
        vertices, faces = cubes_at(PLACES)
        self.assertEqual([Mesh(vertices, some).closed for some in (faces, faces[1:])],
                         [True, False])

    def test_float32_vertices_keep_every_bit(self):
        # Most faces lie far from the origin, which draws the frame away from the few beside it.
        hills, slopes = terrain(20)
        vertices = np.r_[CORNERS * 50.001, hills + 1e6].astype("f4")
        world = World([Mesh(vertices, np.r_[FACES, slopes + 8])])
        assert_allclose(world.intersect([1, 2, 51], [0, 0, -1]).distance, 51 - vertices[7, 2],
                        atol=1e-5)

    def test_tiny_faces_do_not_divide_a_mesh(self):
        hills, slopes = terrain(20)
        attached = hills[-1] + [[0, 0, 0], [1e-7, 0, 0], [0, 1e-7, 0]]
        collapsed = [9.1, 9.2, 5] + np.array([[0, 0, 0], [1e-14, 0, 0], [0, 1e-14, 0]])
        triangles = np.r_[hills[slopes], [attached, collapsed, np.full((3, 3), 7)]]
        mesh = Mesh(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3))
        self.assertEqual(trees_in(World([mesh])), 1)
        one_step = [9, 9, 5] + np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]) * 2.0**-20
        floats = Mesh(np.r_[one_step, hills].astype("f4"), np.r_[[[0, 1, 2]], slopes + 3])
        self.assertEqual(trees_in(World([floats])), 1)

    def test_stray_faces_do_not_divide_a_scan(self):
        hills, slopes = terrain(50)
        places = (5, 5, 0.1), (9, 9, 4), (30, 0, 0)
        for at, size in itertools.product(places, [5e-5, 1e-7, 1e-11]):
            for offset, dtype in itertools.product([0, 50, 1000], ["f4", "f8"]):
                vertices, faces = with_stray_face(hills / 5, slopes, at, size)
                mesh = Mesh((vertices + [offset, 0, 0]).astype(dtype), faces)
                self.assertEqual(trees_in(World([mesh])), 1)

    def test_a_collapsed_face_in_a_fine_grid_away_from_the_origin(self):
        # From the origin, each cell of this strip is too far for its size.
        strip = np.mgrid[:2001, :2, :1].reshape(3, -1).T / 2000 + [50, 0, 0]
        cells = (2 * np.arange(2000)[:, None] + [0, 2, 3, 0, 3, 1]).reshape(-1, 3)
        vertices, faces = with_stray_face(strip, cells, (50.5, 0.0002, 0), 1e-11)
        self.assertEqual(trees_in(World([Mesh(vertices, faces)])), 1)

    def test_a_small_part_leaves_a_cracked_machine_whole_and_closed(self):
        cracks = np.random.default_rng(1).uniform(-1e-8, 1e-8, (36, 3))
        vertices = np.r_[10 * CORNERS[FACES.ravel()] + cracks, CORNERS * 2.5e-5 + 5]
        mesh = Mesh(vertices, np.r_[np.arange(36).reshape(-1, 3), FACES + 36])
        self.assertEqual((trees_in(World([mesh])), mesh.closed), (1, True))

    def test_stray_faces_do_not_keep_a_mesh_from_merging(self):
        meshes = [Mesh(*with_stray_face(*terrain(10), (5, 5, 2), size))
                  for size in (1, 5e-5, 1e-8, 1e-12)]
        world = World([(mesh, shifted(0, 0, -i)) for i, mesh in enumerate(meshes)])
        for _ in range(2):
            world.count(np.tile([5, 5, 9], (50_000, 1)), [0, 0, -1])
        self.assertEqual(trees_in(world), 1)

    def test_thin_plates_have_an_inside(self):
        hills, slopes = terrain(20)
        hills = (hills - 10) * [20_000, 20_000, 100]
        faces = cubes_at(PLACES)[1]
        for places, half in (PLACES / 200, 1e-5), (PLACES, 5e-4):
            vertices = (CORNERS * [0.005, 0.005, half] + places[:, None]).reshape(-1, 3)
            self.assertTrue(World([Mesh(vertices, faces)]).contains(places).all())
        world = World([Mesh(np.r_[vertices, hills], np.r_[faces, slopes + len(vertices)])])
        assert_allclose(world.winding_number(PLACES) - world.winding_number(PLACES + [0, 0, 0.02]),
                        1, atol=0.01)

    def test_cavities(self):
        vertices, faces = cubes_at(PLACES)
        inner = (CUBE / 2 + PLACES[:, None]).reshape(-1, 3)
        world = World([Mesh(np.r_[vertices, inner], np.r_[faces, faces[:, ::-1] + len(vertices)])])
        away = np.abs(self.points).max(axis=1)
        in_wall = (away > 0.0025) & (away < 0.005)
        for place in PLACES:
            assert_array_equal(world.contains(self.points + place), in_wall)

    def test_float32_is_never_refused(self):
        corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
        dust = np.random.default_rng(1).random((150_000, 1, 3)) + corners * 4e-7
        apart = np.r_[corners * 1e-3, corners * -1e-3, corners * 2e-7 + [0, 0, 1e6]]
        for vertices in dust.reshape(-1, 3).astype("f4"), apart.astype("f4"):
            world = World([Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))])
            assert_allclose(world.closest(vertices[:3]).distance, 0, atol=1e-6)

    def test_what_chunks_cannot_hold_is_refused(self):
        with self.assertRaisesRegex(ValueError, "over 65,536 separate shapes.*several meshes"):
            Mesh.spheres(np.random.default_rng(1).random((80_000, 3)), 1e-9)
        with self.assertRaisesRegex(ValueError, "1e12 times its size.*world of its own"):
            Mesh(*cubes_at(np.array([[0, 0, 0], [5e10, 0, 0]])))


if __name__ == "__main__":
    unittest.main()
