"""Scene files from Python: the program's pictures, and worlds of the same shapes."""

import base64
import json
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

    def test_paths_are_the_program_s(self):
        self.assert_as_the_program(SCENES / "extension_mirror_spheres.rt", "--shading", "path",
                                   "--bounces", 2, "--exposure", 1, shading="path", bounces=2,
                                   exposure=1)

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

    def test_a_model_opens_by_itself(self):
        file = Path(self.write("würfel.obj", CUBE))
        self.assertTrue(raylane.load_scene(file).world().contains([0.1, 0.2, 0.3]))
        self.assert_as_the_program(file)

    def test_a_gltf_s_nodes_are_instances(self):
        corners = base64.b64encode(np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]])).decode()
        file = self.write("two.GLTF", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 2], "scale": [-2, 1, 1]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36,
                         "uri": "data:application/octet-stream;base64," + corners}]}))
        scene = raylane.load_scene(file)
        hits = scene.world().intersect([[0.2, 0.2, 9], [4, 0.2, 9], [5.2, 0.2, 9]], [0, 0, -1])
        assert_array_equal(hits.instance, [0, 1, -1])
        assert_allclose(hits.distance, [9, 7, np.inf], rtol=1e-6)
        self.assertIs(*(vertices for vertices, _, _ in scene.meshes()))
        upright = raylane.load_scene(file, up="z").world()
        assert_allclose(upright.intersect([4, 9, -0.2], [0, -1, 0]).distance, 7, rtol=1e-6)

    def test_paths_in_floats_are_linear_light(self):
        scene = raylane.load_scene(self.write("glow.rt", """
            A 0 0,0,0
            C 0,0,0 0,0,1 60
            L 0,99,0 0 0,0,0
            sp 0,0,0 4 255,255,255 emit:3
            """))
        light = scene.render((8, 8), shading="path", bounces=1, samples=256, linear=True)
        assert_allclose(light.mean(), 6, rtol=0.02)

    def test_faults_name_their_cause(self):
        with self.assertRaises(FileNotFoundError):
            raylane.load_scene("absent.rt")
        with self.assertRaisesRegex(ValueError, "for a model"):
            raylane.load_scene(SCENES / "showcase.rt", up="z")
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
