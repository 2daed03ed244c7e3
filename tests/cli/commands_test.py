"""The commands other than `render`, from the command line to their output."""

import json
import os
import unittest
from pathlib import Path

from program import BALL, QUICK, SCENES, SETTING, SMOKE, ProgramTest, png_size


class Check(ProgramTest):
    def test_when_all_is_well_there_is_only_a_summary(self):
        scenes = sorted(SCENES.glob("*.rt"))
        done = self.raylane("check", *scenes)
        self.assertEqual((done.stdout, done.stderr),
                         (f"{len(scenes)} scenes checked: {len(scenes)} valid, 0 invalid\n", ""))

    def test_every_file_is_checked_and_one_error_fails_the_run(self):
        done = self.raylane("check", self.write("empty.rt", SETTING), SMOKE, "none.rt", status=1)
        self.assertRegex(done.stderr, r"(?s)^Error: Missing required element: Object\n.*none\.rt")
        self.assertEqual(done.stdout, "3 scenes checked: 1 valid, 2 invalid\n")

    def test_the_three_modes(self):
        extended = self.write("extended.rt", BALL + "R 20 10\n")
        dialect = self.write("dialect.rt", BALL + "teapot 1\n")
        for mode, valid in [(["--strict"], 0), ([], 1), (["--lenient"], 2)]:
            done = self.raylane("check", *mode, extended, dialect, status=int(valid < 2))
            self.assertIn(f": {valid} valid", done.stdout)

    def test_warnings_and_notes_leave_the_status_alone(self):
        far = self.write("far.rt", BALL + "sp 1e300,0,0 1 255,0,0\n")
        self.assertRegex(self.raylane("check", far).stderr, "^Warning: line 5")
        done = self.raylane("check", self.write("behind.rt", SETTING + "sp 0,0,-40 6 255,0,0\n"))
        self.assertRegex(done.stderr, "^Note: ")
        self.assertEqual(done.stdout, "1 scene checked: 1 valid, 0 invalid, 1 note\n")

    def test_json(self):
        name = os.fsdecode(b"caf\xe9 \x1b.rt")
        done = self.raylane("check", "--json", SMOKE, self.write(name, BALL + "sp 0,0,0 0 0,0,0\n"),
                            status=1)
        good, bad = json.loads(done.stdout)["scenes"]
        self.assertEqual(good, {"file": str(SMOKE), "valid": True, "objects": 2, "lights": 1,
                                "triangles": 0, "diagnostics": []})
        self.assertEqual((bad["file"], bad["valid"], done.stderr), ("caf\ufffd \x1b.rt", False, ""))
        self.assertEqual([(d["severity"], d["code"], d["line"], d["column"], d["element"])
                          for d in bad["diagnostics"]], [("error", "PARSE_ERR_RANGE", 5, 10, "sp")])


class Generate(ProgramTest):
    def test_each_kind_writes_a_scene_that_its_seed_decides(self):
        for kind in ["few", "flake", "cloud", "lattice"]:
            for name, seed in [("a.rt", 7), ("b.rt", 7), ("c.rt", 8)]:
                self.raylane("generate", kind, "-o", name, "--count", 50, "--seed", seed)
            a, b, c = (Path(name).read_text() for name in ["a.rt", "b.rt", "c.rt"])
            self.assertTrue(a == b != c, kind)
            scene, = json.loads(self.raylane("check", "--json", "a.rt").stdout)["scenes"]
            self.assertEqual((scene["objects"], scene["diagnostics"]), (50, []))


class Raster(ProgramTest):
    def grid(self, words):
        return self.raylane("raster", *words.split()).stdout.split("\n")

    def test_a_line_and_a_fill_with_the_highest_y_first(self):
        self.assertEqual(self.grid("line 0,0 3,1 --size 4x3"), ["xxxx", "xxoo", "ooxx", ""])
        self.assertEqual(self.grid("fill 0,0 3,0 0,3 --size 4x3"), ["oxxx", "ooxx", "ooox", ""])

    def test_far_and_negative_points_are_clipped_to_the_default_grid(self):
        self.assertEqual(self.grid("line -1000000000,-1000000000 1000000000,1000000000"),
                         ["x" * y + "o" + "x" * (99 - y) for y in range(99, -1, -1)] + [""])


class Info(ProgramTest):
    def test_text_and_json_agree(self):
        facts, text = self.info(), self.raylane("info").stdout
        self.assertEqual({b["name"]: b["lanes"] for b in facts["backends"]},
                         {"reference": 1, "scalar": 1, "sse4.2": 4, "avx2": 8, "avx512": 16,
                          "neon": 4})
        self.assertIn(facts["processor"], text)
        self.assertRegex(text, rf"\n{facts['auto']} +\d+ +yes \(auto\)\n")


class Study(ProgramTest):
    def test_it_writes_a_page_and_its_figures(self):
        done = self.raylane("study", SMOKE, "-o", "out.html", "--json", "out.json",
                            "--size", "64x40", "--seconds", "0.1")
        self.assertRegex(done.stdout, r"\nout.html: studied in [\d.]+ s\n$")
        self.assertIn(SMOKE.name, Path("out.html").read_text())
        lanes = json.loads(Path("out.json").read_text())["lane_utilisation"]
        self.assertTrue(0 < lanes["primary"] <= 1 and lanes["secondary"] is None)


class View(ProgramTest):
    """tests/viewer drives a real window. These are about reaching the viewer at all."""

    def setUp(self):
        super().setUp()
        hidden = ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"]
        self.headless = {name: value for name, value in os.environ.items() if name not in hidden}
        self.headless["XDG_RUNTIME_DIR"] = os.getcwd()  # Without it, libwayland complains first.

    def test_view_is_the_default_command(self):
        reason = "No display" if self.info()["viewer"] else "This build has no viewer"
        for words in [[], [SMOKE], ["--samples", "1", SMOKE], ["view"], ["view", SMOKE]]:
            self.assertIn(reason, self.error(*words, status=1, env=self.headless))

    def test_a_bad_scene_gets_the_reader_s_message(self):
        if not self.info()["viewer"]:
            self.skipTest("built without the viewer")
        self.assertEqual(self.error(self.write("scene.txt", BALL), status=1, env=self.headless),
                         "Error: Invalid file extension (expected .rt)")

    def test_frames_and_screenshot(self):
        if not self.info()["viewer"]:
            self.skipTest("built without the viewer")
        done = self.raylane(SMOKE, *QUICK, "--size", "320x200", "--frames", "2",
                            "--screenshot", "shot.png", env=self.headless)
        self.assertIn("FPS", done.stdout)
        self.assertEqual(png_size("shot.png"), (320, 200))


if __name__ == "__main__":
    unittest.main()
