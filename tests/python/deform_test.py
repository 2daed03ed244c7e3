"""Deformed meshes answer as meshes that are built from the same vertices."""

import threading
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from raylane import Mesh, World, study
from shapes import CORNERS, FACES, shifted, terrain

REST, TRIANGLES = terrain(40)
RANDOM = np.random.default_rng(1)


def waved(phase, vertices=REST):
    return vertices + np.sin(vertices[:, [1, 0, 0]] / 3 + phase) * (0.3, 0.3, 1)


def was_refitted(deformed, vertices, faces):
    """Building is repeatable. So a tree that was built again does the same work as a new one."""
    random = np.random.default_rng(2)
    targets = vertices[random.integers(0, len(vertices), 300)]
    origins = targets + random.normal(size=targets.shape) * 5
    nodes, new_nodes = (study(World([mesh]), origins, targets - origins, traversal="single").nodes
                        for mesh in (deformed, Mesh(vertices, faces)))
    return not np.array_equal(nodes, new_nodes)


class AgainstFreshMeshes(unittest.TestCase):
    def check(self, mesh, vertices, faces=TRIANGLES):
        """With a beam from a point, a parallel one and scattered rays, which each go their way."""
        worlds = World([mesh]), World([Mesh(vertices, faces)])
        size = np.ptp(vertices[faces.ravel()], axis=0).max()
        a, b, c = vertices[faces.T].astype(float)
        with_area = np.flatnonzero(np.cross(b - a, c - a).any(axis=1))  # At the rest, faces tie.
        corners = vertices[faces[RANDOM.choice(with_area, 3000)]]
        aims = (corners * RANDOM.dirichlet([3, 3, 3], 3000)[..., None]).sum(axis=1)
        away = RANDOM.normal(size=(3000, 3)) * size
        for rays in [(aims[0] + away[0], aims - aims[0] - away[0]), (aims + away[0], -away[0]),
                     (aims + away, -away)]:
            found, right = (world.intersect(*rays) for world in worlds)
            self.assertGreater((right.face >= 0).mean(), 0.5)
            assert_array_equal(found.face, right.face)
            assert_allclose(found.distance, right.distance, rtol=1e-4)
            assert_allclose(found.normal, right.normal, atol=1e-4)
            assert_array_equal(*(world.count(*rays) for world in worlds))
            assert_array_equal(worlds[0].occluded(*rays), right.face >= 0)

    def test_a_chain_of_poses_leaves_the_earlier_ones(self):
        first = mesh = Mesh(REST, TRIANGLES)
        for phase in range(5):
            mesh = mesh.deformed(waved(phase).astype("f4" if phase % 2 else "f8"))
            self.check(mesh, waved(phase).astype("f4" if phase % 2 else "f8"))
        self.check(first, REST)

    def test_poses_far_from_the_first(self):
        mesh = Mesh(REST, TRIANGLES)
        for pose in [REST + (500000.25, 4000000.1, 0), REST * 1e-12, REST * 1e12, -REST,
                     REST[:, ::-1], REST * (1, 50, 1), RANDOM.permutation(REST), waved(1)]:
            self.check(mesh.deformed(pose), pose)

    def test_faces_lose_and_gain_their_areas(self):
        pinched, halved = REST.copy(), REST.copy()
        pinched[5::37] = REST[6::37]
        halved[:800] = REST[0]
        for first in REST, pinched, halved, REST * 0:
            for second in REST, pinched, halved:
                self.check(Mesh(first, TRIANGLES).deformed(second), second)
        nothing = Mesh(REST, TRIANGLES).deformed(REST * (1, 0, 0))
        self.assertFalse(World([nothing]).occluded(REST * (1, 0, 0) + (0, 0, 1), [0, 0, -1]).any())
        self.check(nothing.deformed(REST), REST)

    def test_threads_deform_one_mesh(self):
        mesh, poses = Mesh(REST, TRIANGLES), [waved(0), RANDOM.permutation(REST), waved(1), -REST]
        made = {}
        threads = [threading.Thread(target=lambda i=i: made.update({i: mesh.deformed(poses[i])}))
                   for i in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        for index, pose in enumerate(poses):
            self.check(made[index], pose)

    def test_a_mesh_that_opens_is_no_longer_closed(self):
        soup, faces = CORNERS[FACES.ravel()], np.arange(36).reshape(12, 3)
        mesh = Mesh(soup, faces)
        self.assertTrue(mesh.closed)
        soup[0] *= 1.1
        self.assertFalse(mesh.deformed(soup).closed)


class Refitting(unittest.TestCase):
    def test_a_gentle_pose_is_refitted(self):
        pose = waved(0)
        self.assertTrue(was_refitted(Mesh(REST, TRIANGLES).deformed(pose), pose, TRIANGLES))

    def test_a_small_part_far_from_the_origin_is_refitted(self):
        rest, faces = terrain(150)
        vertices = np.r_[rest, CORNERS * 0.005 + [75, 75, 3]] + [10_000, 0, 0]
        faces = np.r_[faces, FACES + len(rest)]
        pose = np.r_[waved(0, rest), CORNERS * 0.005 + [75, 75, 3]] + [10_001, 2, 3]
        deformed = Mesh(vertices, faces).deformed(pose)
        self.assertTrue(was_refitted(deformed, pose, faces))
        hits = World([deformed]).intersect([10_075.9, 77.001, 6], [1, 0, 0])
        assert_allclose(hits.distance, 0.095, atol=2e-5)

    def test_a_pose_that_has_chunks_is_built_and_the_next_is_refitted(self):
        faces = np.r_[TRIANGLES, FACES + len(REST)]
        mesh = Mesh(np.r_[REST, CORNERS * 0.005], faces)
        apart, near = np.r_[waved(0), CORNERS * 0.005 + 1e6], np.r_[waved(0), CORNERS * 0.005]
        self.assertFalse(was_refitted(mesh.deformed(apart), apart, faces))
        self.assertTrue(was_refitted(mesh.deformed(near), near, faces))

    def test_a_poor_tree_is_built_again(self):
        soup = REST[TRIANGLES]
        faces = np.arange(soup.size // 3).reshape(-1, 3)
        # The same triangles in another order: refitted, every box would span them all.
        mesh, pose = Mesh(soup.reshape(-1, 3), faces), RANDOM.permutation(soup).reshape(-1, 3)
        self.assertFalse(was_refitted(mesh.deformed(pose), pose, faces))


class InWorlds(unittest.TestCase):
    def test_moved_takes_a_matrix_a_mesh_or_both(self):
        cube = Mesh(CORNERS, FACES)
        large = cube.deformed(2 * CORNERS)
        before = World((cube, shifted(10 * i, 0, 1)) for i in range(4))
        origins = [[10 * i + 0.5, 0.25, -9] for i in range(4)]
        before.intersect(np.tile(origins, (50_000, 1)), [0, 0, 1])  # So that it has merged.
        after = before.moved({0: shifted(0, 0, 3), 1: large, 2: (large, shifted(20, 0, 5))})
        assert_allclose(after.intersect(origins, [0, 0, 1]).distance, [11, 8, 12, 9], rtol=1e-6)
        assert_allclose(before.intersect(origins, [0, 0, 1]).distance, 9, rtol=1e-6)

    def test_each_fault_names_its_cause(self):
        cube, flat = Mesh(CORNERS, FACES), Mesh(CORNERS * (1, 1, 0), FACES[:1])
        for cause, call in [
                ("number of vertices", lambda: cube.deformed(CORNERS[:7])),
                (r"\(n, 3\)", lambda: cube.deformed(CORNERS.T)),
                ("triangles", lambda: Mesh.spheres(CORNERS, 1).deformed(CORNERS)),
                ("out of range", lambda: World([cube]).moved({1: cube})),
                (r"instance 0 .* \(4, 4\)", lambda: World([cube]).moved({0: (cube, np.eye(3))})),
                *(("vertex 3, which is not finite", lambda mesh=mesh, bad=bad: mesh.deformed(
                    np.where(np.arange(24).reshape(8, 3) == 10, bad, CORNERS)))
                  for mesh in (cube, flat) for bad in (np.nan, np.inf))]:
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                call()

    def test_a_vertex_that_no_face_uses_may_be_anything(self):
        spare = np.vstack([CORNERS, [np.nan] * 3])
        world = World([Mesh(spare, FACES).deformed(2 * spare)])
        assert_allclose(world.intersect([0.5, 0.25, -5], [0, 0, 1]).distance, 3, rtol=1e-6)


if __name__ == "__main__":
    unittest.main()
