"""Models, cameras and EXR files, from the command line."""

import json
import math
import struct
import unittest
from pathlib import Path

from program import BALL, QUICK, SETTING, ProgramTest, png_rows

# Red on the left and blue on the right, as seen from +Z.
FLAG = """mtllib flag.mtl
v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0
usemtl red\nf 1 2 3 4\nusemtl blue\nf 2 5 6 3
"""
MATERIALS = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n"


def exr_pixel(file):
    """The (r, g, b) of an OpenEXR file of one pixel, which is too small to be compressed."""
    data = Path(file).read_bytes()
    assert data.startswith(b"v/1\x01") and struct.unpack("<i", data[-16:-12]) == (12,)
    return struct.unpack("<3f", data[-12:])[::-1]


class Models(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("flag.OBJ", FLAG)
        self.write("flag.mtl", MATERIALS)

    def picture(self, *words):
        done = self.raylane("render", "-o", "out.png", *QUICK, *words)
        self.assertEqual(done.stderr, "")
        return png_rows("out.png")

    def sides(self, *words):
        """The strongest channel to the left of the middle and to its right."""
        row = self.picture(*words)[20]
        self.assertGreater(min(max(row[28]), max(row[35])), 100)
        return "".join("rgb"[row[x].index(max(row[x]))] for x in [28, 35])

    def pixel(self, *words):
        self.raylane("render", "-o", "out.EXR", "--size", "1x1", "--samples", "1", *words)
        return exr_pixel("out.EXR")

    def test_a_model_is_framed_and_lit_in_its_own_colours(self):
        for words in [[], ["--backend", "reference"], ["--shading", "path", "--samples", "16"]]:
            self.assertEqual(self.sides("flag.OBJ", *words), "rb", words)

    def test_camera_and_up(self):
        self.assertEqual(self.sides("flag.OBJ", "--camera", "0,0,-5:0,0,0:40"), "br")
        above = ["flag.OBJ", "--camera", "0,5,0.1:0,0,0:40"]
        self.assertEqual(self.sides(*above, "--up", "z"), "rb")
        self.assertEqual(self.picture(*above)[20][28], (80, 80, 80), "the backdrop, past its edge")
        for words in ["--camera 1,2,3", "--camera 0,0,0:0,0,0", "--camera 0,0,1:0,0,0:180",
                      "--up x"]:
            self.error("render", "-o", "out.png", "flag.OBJ", *words.split(), status=2)
        self.error("render", "-o", "out.png", "flag.OBJ", "--camera", "2", status=1)

    def test_a_line_s_colour_wins_over_the_file_s(self):
        for ending, sides in [("-", "rb"), ("- turn:0,180,0", "br"), ("0,255,0", "gg")]:
            scene = self.write("a.rt", f"{SETTING}obj flag.OBJ 0,0,0 4 {ending}\n")
            self.assertEqual(self.sides(scene, "--mirror"), sides)

    def test_check_counts_every_triangle_that_is_placed(self):
        scene = self.write("a.rt", BALL + "obj flag.OBJ 0,0,0 1 -\n" * 2 +
                           "tr 0,0,0 1,0,0 0,1,0 1,1,1\n")
        found = json.loads(self.raylane("check", "--json", scene, "flag.OBJ").stdout)["scenes"]
        self.assertEqual([each["triangles"] for each in found], [9, 4])

    def test_a_model_is_never_overwritten(self):
        for name in ["flag.OBJ", "flag.mtl", "other.glb"]:
            self.error("render", "flag.OBJ", "-o", name, status=2)
        self.assert_folder_is({"flag.OBJ": FLAG, "flag.mtl": MATERIALS})

    def test_a_texture_is_never_overwritten(self):
        self.raylane("render", "flag.OBJ", "-o", "flag.png", *QUICK)
        self.write("flag.mtl", MATERIALS + "map_Kd flag.png\n")
        self.write("flag.OBJ", FLAG + "vt 0 0\nf 2/1 5/1 6/1\n")
        self.write("a.rt", f"{SETTING}obj flag.OBJ 0,0,0 4 -\n")
        texture = Path("flag.png")
        before = texture.read_bytes()
        for words in [["render", "flag.OBJ", "-o", "flag.png"],
                      ["render", "a.rt", "-o", "./flag.png"],
                      ["render", "a.rt", "-o", "other.png", "--stats", "flag.png"],
                      ["study", "flag.OBJ", "-o", "flag.png"]]:
            self.assertIn("would overwrite a file that a model uses", self.error(*words, status=2))
        self.assertEqual(texture.read_bytes(), before)

    def test_an_exr_holds_true_depths_and_normals(self):
        wall = [self.write("wall.rt", SETTING + "pl 0,0,985 0,0,-1 255,0,0\n"), "--aov"]
        self.assertAlmostEqual(self.pixel(*wall, "depth")[0], 1000, delta=0.01)
        self.assertEqual(self.pixel(*wall, "normal"), (0, 0, -1))
        self.assertEqual(self.pixel(*wall, "depth", "--camera", "0,0,0:0,0,-1")[0], math.inf)

    def test_an_exr_holds_light_unclipped_and_exposure_doubles_it(self):
        lamp = [self.write("lamp.rt", SETTING + "sp 0,0,0 20 255,0,0 emit:50\n"),
                "--shading", "path", "--bounces", "0"]
        self.assertEqual(self.pixel(*lamp), (50, 0, 0))
        self.assertEqual(self.pixel(*lamp, "--exposure", "-1"), (25, 0, 0))

    def test_each_flag_of_the_path_tracer_reaches_it(self):
        room = [self.write("room.rt", BALL + "pl 0,-3,0 0,1,0 200,200,200\n"), "--shading", "path"]
        flags = ["", "--shading phong", "--bounces 1", "--exposure 0.5", "--tone-curve"]
        self.assertEqual(len({str(self.picture(*room, *f.split())) for f in flags}), len(flags))
        for words in ["--bounces 65", "--bounces -1", "--exposure nan", "--shading flat"]:
            self.error("render", "-o", "out.png", *words.split(), status=2)

    def test_anchors_move_cylinders_and_cones(self):
        def scene(y, axis):
            return self.write("a.rt", f"{SETTING}cy 4,{y},0 0,1,0 2 4 255,0,0\n"
                                      f"co -4,{y},0 0,{axis},0 2 4 255,0,0\n")
        self.assertEqual(self.picture(scene(0, 1), "--cylinder-at", "base", "--cone-at", "apex"),
                         self.picture(scene(2, -1)))


if __name__ == "__main__":
    unittest.main()
