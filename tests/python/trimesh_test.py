"""TrimeshIntersector. Debian has no trimesh: `.ci/portability trimesh` runs all the cases."""

import copy
import importlib.util
import pickle
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import raylane
from shapes import CORNERS, FACES


class Arrays:
    """All that the intersector asks of a mesh."""

    def __init__(self, vertices, faces):
        self.vertices, self.faces = vertices, faces
        self.ray = raylane.TrimeshIntersector(self)

    def __hash__(self):
        return hash((self.vertices.tobytes(), self.faces.tobytes()))


class Alone(unittest.TestCase):
    RAYS = [[9, 9, 9], [0.5, 0.25, -5.1]], [[0, 0, 1], [0, 0, 3]]

    def test_each_query(self):
        ray = Arrays(CORNERS, FACES).ray
        assert_array_equal(ray.intersects_first(*self.RAYS), [-1, 9])
        assert_array_equal(ray.intersects_any(*self.RAYS), [False, True])
        assert_array_equal(ray.intersects_id(*self.RAYS), [[9, 10], [1, 1]])
        assert_array_equal(ray.intersects_id(*self.RAYS, max_hits=1), [[9], [1]])
        places, rays, faces = ray.intersects_location(*self.RAYS, multiple_hits=False)
        assert_allclose(places, [[0.5, 0.25, -1]], rtol=1e-14)
        assert_array_equal([rays, faces], [[1], [9]])
        self.assertEqual(ray.intersects_location([[9, 9, 9]], [[0, 0, 1]])[0].shape, (0, 3))

    def test_it_follows_a_mesh_that_changes_or_is_copied(self):
        mesh, points = Arrays(CORNERS.copy(), FACES), [[0, 0, 0], [5, 5, 5]]
        assert_array_equal(mesh.ray.contains_points(points), [True, False])
        mesh.vertices += 5
        for each in mesh, copy.deepcopy(mesh), pickle.loads(pickle.dumps(mesh)):
            assert_array_equal(each.ray.contains_points(points), [False, True])

    def test_a_mesh_with_a_hole_still_contains(self):
        ray = Arrays(CORNERS, FACES[1:]).ray
        assert_array_equal(ray.contains_points([[0.1, 0, 0], [-2, 0, 0.5]]), [True, False])


@unittest.skipUnless(importlib.util.find_spec("trimesh"), "needs trimesh")
class AgainstTrimesh(unittest.TestCase):
    def setUp(self):
        self.trimesh = importlib.import_module("trimesh")
        self.theirs = self.trimesh.creation.torus(2, 0.7)
        self.theirs.apply_transform(self.trimesh.transformations.euler_matrix(1, 2, 3))
        self.ours = self.theirs.copy()
        self.theirs.ray = self.trimesh.ray.ray_triangle.RayMeshIntersector(self.theirs)
        self.ours.ray = raylane.TrimeshIntersector(self.ours)
        random = np.random.default_rng(2)
        self.points = random.uniform(-2.5, 2.5, (500, 3))
        self.rays = self.points, random.normal(size=(500, 3))

    def both(self, ask):
        return ask(self.ours), ask(self.theirs)

    def test_it_has_every_method(self):
        names = {name for name in dir(self.theirs.ray) if not name.startswith("_")}
        self.assertEqual(names - set(dir(self.ours.ray)), set())

    def test_rays(self):
        for method in "intersects_first", "intersects_any":
            ours, theirs = self.both(lambda mesh: getattr(mesh.ray, method)(*self.rays))
            assert_array_equal(ours, theirs)
            self.assertEqual(ours.dtype, theirs.dtype)
        for multiple in True, False:
            def table(mesh):
                places, rays, faces = mesh.ray.intersects_location(
                    ray_origins=self.rays[0], ray_directions=self.rays[1], multiple_hits=multiple)
                return np.column_stack([rays, faces, places])[np.lexsort([faces, rays])]
            self.assertGreater(len(table(self.ours)), 100)
            assert_allclose(*self.both(table), atol=1e-10)

    def test_what_trimesh_builds_on_them(self):
        proximity, centres = self.trimesh.proximity, self.theirs.triangles_center[::20]
        for ask in [lambda mesh: mesh.contains(self.points),
                    lambda mesh: proximity.signed_distance(mesh, self.points[:100]),
                    lambda mesh: proximity.thickness(mesh, centres, method="ray"),
                    lambda mesh: mesh.voxelized(0.37, method="ray").matrix]:
            assert_allclose(*self.both(ask), atol=1e-9)

    def test_a_mesh_that_changes(self):
        before = self.ours.contains(self.points)
        for mesh in self.ours, self.theirs:
            mesh.vertices[:, 0] += 1
        ours, theirs = self.both(lambda mesh: mesh.contains(self.points))
        assert_array_equal(ours, theirs)
        self.assertTrue((ours != before).any())
        assert_array_equal(pickle.loads(pickle.dumps(self.ours)).contains(self.points), ours)


if __name__ == "__main__":
    unittest.main()
