"""raylane-bench on small images: its names, its counters and its checks, but never its speed."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])


def bench(*words):
    return subprocess.run([BUILD / "bench/raylane-bench", "--benchmark_min_time=1e-9", *words],
                          capture_output=True, text=True)


NAMES = bench("--benchmark_list_tests").stdout.split()
needs_embree = unittest.skipUnless("trace/few/primary/embree" in NAMES, "needs Embree")


class Program(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def rows(self, pattern, *words):
        result = bench(f"--benchmark_filter={pattern}", "--benchmark_format=json", *words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return {row["name"]: row for row in json.loads(result.stdout)["benchmarks"]}

    def test_promised_names(self):
        for name in ["trace/cloud/bounce/scalar", "build/cloud/scalar", "kernel/cone/scalar",
                     "frame/valid_scene_comprehensive/scalar/1", "file-to-image/1000000"]:
            self.assertIn(name, NAMES)

    def test_every_tracer_finds_the_same_hits(self):
        # Naming a winner skips the race of Embree's forms.
        scenes, form = ["few", "flake", "lattice", "bunny"], "embree-user-avx2-bvh8-8"
        winners = [word for scene in scenes for rays in ["primary", "shadow", "bounce"]
                   for word in ["--winner", f"trace-256/{scene}/{rays}/embree", form]]
        rows = self.rows(f"^(trace|traversal|api)-256/({'|'.join(scenes)})/|^kernel/", "--size=256",
                         *winners)
        self.assertGreater(len(rows), 50)
        for name, row in rows.items():
            self.assertIn("tests_per_second" if "kernel" in name else "rays_per_second", row)

    def test_idle_slots_are_not_counted(self):
        rows = self.rows("^trace-256/flake/.*/scalar", "--size=256")
        primary, shadow, bounce = (row["rays"] for row in rows.values())
        self.assertEqual(primary, 256 * 256)
        self.assertAlmostEqual(bounce / primary, 0.49, delta=0.015)
        self.assertLess(shadow, bounce)

    def test_frames_of_a_given_file(self):
        scene = self.folder / "mine.rt"
        scene.write_text("A 1 9,9,9\nC 0,0,0 0,0,1 70\nL 0,9,0 1 9,9,9\nsp 0,0,9 1 9,9,9\n")
        self.assertIn("frame/mine/scalar/1", self.rows("mine/scalar/1$", "--scene", scene))
        scene.write_text("nonsense")
        self.assertEqual(bench("--benchmark_filter=mine/", "--scene", scene).returncode, 1)

    def test_bad_usage(self):
        for word in ["--size=100", "--size=x", "--backend=z80", "--what", "--benchmark_filter=z80"]:
            self.assertEqual(bench(word).returncode, 2, word)

    @needs_embree
    def test_every_form_of_embree_finds_the_same_hits(self):
        rows = self.rows("^trace-128/flake/.*/embree-", "--size=128", "--every-form")
        self.assertIn("trace-128/flake/shadow/embree-user-avx2-bvh4-8-coherent-reversed", rows)

    @needs_embree
    def test_different_hits_fail(self):
        # Of coincident faces we promise the first, and Embree takes whichever it meets first.
        mesh = self.folder / "stack.obj"
        mesh.write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\n" + "f 1 2 3\n" * 99)
        result = bench("--size=64", "--bunny", mesh, "--benchmark_filter=bunny/primary/scalar")
        self.assertEqual(result.returncode, 1)
        self.assertIn("the hits differ", result.stderr)

    def tool(self, *words):
        result = subprocess.run([sys.executable, ROOT / "tools/bench", *words, "--build", BUILD,
                                 "--no-build", "--repetitions=2"], capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_tool_stores_a_run(self):
        self.tool("--filter=kernel/sphere/scalar", "--history", self.folder)
        run, page = sorted(self.folder.iterdir())
        self.assertIn("commit", json.loads(run.read_text())["context"])
        self.assertIn("kernel/sphere/scalar", page.read_text())

    @needs_embree
    def test_tool_prints_ratios(self):
        table = self.tool("ratios", "--size=64", "--filter=few/(primary|bounce)")
        self.assertRegex(table, r"`few` +\| primary .*\n.*`few` +\| bounce .*\n\| Geometric mean")


if __name__ == "__main__":
    unittest.main()
