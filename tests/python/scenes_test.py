"""Scene files from Python: the program's pictures, and worlds of the same shapes."""

import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import raylane
from program import BALL, SCENES, SETTING, ProgramTest, png_rows
from shapes import CORNERS, FACES

CUBE = "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS) + "".join(
    f"f {a} {b} {c}\n" for a, b, c in FACES + 1)


class Scenes(ProgramTest):
    def assert_as_the_program(self, file, *flags, **options):
        self.raylane("render", file, "-o", "out.png", "--size", "64x40", *flags)
        picture = raylane.load_scene(file).render((64, 40), **options)
        self.assertEqual(picture.dtype, np.uint8)
        self.assertGreater(len(np.unique(picture)), 3)
        assert_array_equal(picture, png_rows("out.png"))

    def test_pictures_are_the_program_s(self):
        file = SCENES / "extension_mirror_spheres.rt"
        self.assert_as_the_program(file)
        self.assert_as_the_program(file, "--aov", "normal", aov="normal")
        self.assert_as_the_program(file, "--samples", 3, "--ao", 2, "--mirror-depth", 1,
                                   "--light-radius", 2, samples=3, ao_rays=2, mirror_depth=1,
                                   light_radius=2)

    def test_depths_in_floats_from_another_camera(self):
        scene = raylane.load_scene(self.write("ball.rt", BALL + "R 33 21\n"))
        assert_array_equal(scene.camera.position, [0, 0, -15])
        depth = scene.render(linear=True, aov="depth", samples=1,
                             camera=raylane.Camera([10, 0, 0], [-7, 0, 0], fov=90))
        self.assertEqual((depth.shape, depth.dtype), ((21, 33, 3), np.float32))
        assert_allclose(depth[[10, 0], [16, 0], 0], [7, np.inf], rtol=1e-5)

    def test_a_world_has_every_shape_but_planes(self):
        self.write("cube.obj", CUBE)
        scene = raylane.load_scene(self.write("all.rt", SETTING + """
            co 50,0,0 0,1,0 4 4 9,9,9
            cy 40,0,0 0,0,1 2 6 9,9,9
            sp 30,0,0 5 9,9,9
            pl 0,-9,0 0,1,0 9,9,9
            tr 19,-1,1 21,-1,1 20,1,1 9,9,9
            obj cube.obj 0,0,0 1 9,9,9
            obj cube.obj 10,0,0 2 9,9,9
            """))
        with self.assertWarnsRegex(UserWarning, "planes: 1 left out"):
            world = scene.world()
        hits = world.intersect([[x, 0, -10] for x in range(0, 60, 10)], [0, 0, 1])
        assert_array_equal(hits.instance, range(6))
        assert_allclose(hits.distance, [9, 8, 11, 7.5, 7, 9], rtol=1e-5)

        first, (vertices, faces, matrix) = scene.meshes()
        self.assertIs(vertices, first[0])
        assert_array_equal(vertices[faces], CORNERS[FACES])
        assert_array_equal(matrix, [[2, 0, 0, 10], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]])

    def test_faults_name_their_cause(self):
        with self.assertRaises(FileNotFoundError):
            raylane.load_scene("absent.rt")
        Path("bad.rt").write_bytes(BALL.encode() + b"sp \xff\n")
        with self.assertRaisesRegex(ValueError, r"line 5 \(sp\)"):
            raylane.load_scene("bad.rt")
        odd = self.write("odd.rt", BALL + "zz 1 2 3\n")
        with self.assertWarnsRegex(UserWarning, "line 5"):
            scene = raylane.load_scene(odd, mode="lenient")
        for cause, options in [("pixels", {"size": (10**6, 10**6)}), ("side", {"size": (-1, -1)}),
                               ("a side", {"size": (40000, 1)}), ("samples", {"samples": 0}),
                               ("samples", {"samples": 2**40}), ("phong", {"shading": "flat"}),
                               ("camera", {"camera": raylane.Camera([0, 0, 0], [0, 0, 0])})]:
            with self.subTest(options), self.assertRaisesRegex(ValueError, cause):
                scene.render(**options)


if __name__ == "__main__":
    unittest.main()
