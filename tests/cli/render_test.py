"""`raylane render`: that each flag reaches the picture, and what is printed."""

import json
import os
import platform
import pty
import resource
import shutil
import signal
import unittest
from pathlib import Path

from program import (BALL, HOURS, QUICK, RAYLANE, SCENES, SETTING, SMOKE, ProgramTest, limit,
                     needs_plain_build, png_rows, png_size)


class Render(ProgramTest):
    def picture(self, *words):
        self.raylane("render", "-o", "out.png", *QUICK, *words)
        return png_rows("out.png")

    def test_the_smallest_scene_is_a_red_ball_on_black(self):
        rows = self.picture(self.write("ball.rt", BALL))
        self.assertEqual(rows[0][0], (0, 0, 0))
        self.assertGreater(rows[20][32][0], 100)
        self.assertEqual(rows[20][32][1:], (0, 0))

    def test_with_no_scene_it_renders_the_showcase(self):
        self.assertEqual(self.picture(), self.picture(SCENES / "showcase.rt"))

    def test_size_comes_from_the_flag_then_the_scene_then_the_default(self):
        plain, sized = self.write("plain.rt", BALL), self.write("sized.rt", BALL + "R 33 17\n")
        for words, size in [([plain], (1440, 900)), ([sized], (33, 17)),
                            ([sized, "--size", "5x7"], (5, 7))]:
            self.raylane("render", "-o", "out.png", "--samples", "1", *words)
            self.assertEqual(png_size("out.png"), size)

    def test_stats_and_the_last_line_give_the_same_rays(self):
        done = self.raylane("render", SMOKE, "-o", "out.png", "--size", "33x17", "--threads", "1",
                            "--stats", "stats.json")
        stats = json.loads(Path("stats.json").read_text())
        self.assertEqual((stats["backend"], stats["threads"]), (self.info()["auto"], 1))
        self.assertEqual((stats["rays"]["primary"], stats["rays"]["secondary"]), (33 * 17 * 16, 0))
        self.assertTrue(all(seconds > 0 for seconds in stats["seconds"].values()))
        rays = sum(stats["rays"].values())
        self.assertRegex(done.stdout, rf"^out.png: .*: [\d.]+ s, {rays} rays, [\d.]+ Mrays/s\n$")
        self.assertEqual(done.stderr, "")

    def test_each_back_end_is_the_one_asked_for(self):
        for backend in filter(lambda b: b["available"], self.info()["backends"]):
            stats = self.stats(SMOKE, *QUICK, "--backend", backend["name"])
            self.assertEqual([stats["backend"], stats["lanes"]],
                             [backend["name"], backend["lanes"]])

    def test_each_traversal_draws_the_same_picture(self):
        usual = sum(self.picture(SMOKE), [])
        for name in ["auto", "tiles", "packets", "streams", "single", "brute"]:
            forced = sum(self.picture(SMOKE, "--traversal", name), [])
            apart = [max(abs(x - y) for x, y in zip(a, b)) > 2 for a, b in zip(usual, forced)]
            self.assertLessEqual(sum(apart), len(usual) / 1000, name)

    @needs_plain_build
    def test_the_traversal_is_the_one_asked_for(self):
        # Only the work tells them apart: brute force makes a thousand times as many tests.
        self.raylane("generate", "cloud", "--count", "50000", "-o", "cloud.rt")
        render = ["render", "cloud.rt", "-o", "out.png", "--size", "1000x1000", "--threads", "1",
                  "--aov", "depth", "--samples", "1"]
        self.raylane(*render, preexec_fn=limit(resource.RLIMIT_CPU, 3))
        self.raylane(*render, "--traversal", "brute", preexec_fn=limit(resource.RLIMIT_CPU, 3),
                     status=-signal.SIGKILL)

    def test_each_flag_changes_the_picture(self):
        scene = SCENES / "extension_mirror_spheres.rt"
        flags = ["", "--samples 4", "--samples 4 --light-radius 0", "--ao 2", "--mirror-depth 0",
                 "--aov depth", "--aov normal", "--aov object"]
        self.assertEqual(len({str(self.picture(scene, *f.split())) for f in flags}), len(flags))

    def test_mirror_flips_left_and_right(self):
        scene = self.write("aside.rt", SETTING + "sp 5,0,0 4 255,0,0\n")
        for words, lit, dark in [([], 16, 47), (["--mirror"], 47, 16)]:
            row = self.picture(scene, *words)[20]
            self.assertEqual((row[lit] != (0, 0, 0), row[dark]), (True, (0, 0, 0)))

    def test_warnings_of_the_reader_and_the_tracer_are_printed(self):
        scene = self.write("odd.rt", BALL + "teapot 1\n" + "sp 1e300,0,0 1 255,0,0\n")
        done = self.raylane("render", scene, "-o", "out.png", *QUICK, "--lenient")
        self.assertRegex(done.stderr, r"(?s)^Warning: line 5.*\nWarning: line 6")

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        self.start("render", SMOKE, "-o", "out.png", "--size", "4000x4000", "--samples", "1024",
                   stderr=theirs)
        os.close(theirs)
        self.assertRegex(os.read(ours, 200).decode(), r"^\r\[[#.]{30}\] +\d+% +\d+:\d\d left")

    @needs_plain_build
    def test_under_a_4_gib_cap(self):
        capped = {"preexec_fn": limit(resource.RLIMIT_AS, 4 << 30)}
        self.stats(SMOKE, *QUICK, **capped)
        self.stats(SMOKE, "--size", "1024x1024", "--samples", "1", "--threads", "1024", **capped)
        self.error("render", "-o", "out.png", "--size", "32768x32768", status=2, **capped)
        huge = self.write("huge.rt", BALL + "R 100000 100000\n")
        self.assertIn("line 5 (R)", self.error("render", huge, "-o", "out.png", status=1, **capped))
        os.truncate(huge, 64 << 30)  # Sparse: it takes no room.
        self.assertIn("large", self.error("render", huge, "-o", "out.png", status=1, **capped))

    @needs_plain_build
    def test_running_out_of_memory_is_an_error_like_any_other(self):
        line = self.error("render", "-o", "out.png", *HOURS, "--size", "16384x16384", status=1,
                          preexec_fn=limit(resource.RLIMIT_AS, 1 << 30))
        self.assertEqual(line, "Error: Out of memory")

    @needs_plain_build
    @unittest.skipUnless(platform.machine() == "x86_64" and shutil.which("qemu-x86_64"), "no qemu")
    def test_on_a_processor_without_avx(self):
        old = {"program": ["qemu-x86_64", "-cpu", "Nehalem", RAYLANE]}
        line = self.error("render", "-o", "out.png", "--backend", "avx2", status=2, **old)
        self.assertIn("cannot run on this processor", line)
        for scene in ["showcase", "extension_mesh_smooth", "valid_bump_shapes"]:
            words = [SCENES / f"{scene}.rt", *QUICK, "--samples", "2", "--ao", "1"]
            self.assertEqual(self.stats(*words, **old)["backend"], "sse4.2")
            self.assertEqual(png_rows("out.png"), self.picture(*words, "--backend", "sse4.2"))


if __name__ == "__main__":
    unittest.main()
