"""raylane-mpi under Open MPI's mpirun, on this machine's loopback."""

import json
import os
import platform
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import (BALL, HOURS, RAYLANE, ROOT, SCENES, SMOKE, ProgramTest, cpu_seconds,
                     needs_plain_build, wait_for)

PROGRAM = RAYLANE + "-mpi"
MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
          "--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "lo",
          *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
FRAME = ["--size", "601x403", "--samples", "2", "--threads", "1"]
RENDER = ["render", "-o", "out.png", "--stats", "stats.json"]
# Keeps a rank's own words in the file `errors`, apart from those of mpirun as it ends the job.
LOGGED = ["sh", "-c", 'exec "$@" 2>>errors', "sh"]

# Open MPI does not free all that it allocates.
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"


def on(ranks):
    return {"program": [*MPIRUN, "-n", str(ranks), PROGRAM]}


class Ranks(ProgramTest):
    def setUp(self):
        super().setUp()
        # A user's mpiruns share one scratch folder, which any of them may remove as it ends.
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.environ["OMPI_MCA_orte_tmpdir_base"] = scratch.name

    def assert_same_as_one_process(self, stats, words):
        picture = Path("out.png").read_bytes()
        alone = self.stats(*words)
        self.assertTrue(picture == Path("out.png").read_bytes(), "the pictures differ")
        self.assertEqual([stats["rays"], stats["backend"]], [alone["rays"], alone["backend"]])

    def with_a_second_rank(self, words, second, **options):
        """Runs two ranks, the second of them through `second`."""
        return self.raylane("-n", 1, PROGRAM, *words, ":", "-n", 1, *second, PROGRAM, *words,
                            program=MPIRUN, **options)

    def test_the_picture_is_that_of_one_process(self):
        for ranks, words in [(1, [SMOKE]), (2, ["--ao", "1"]), (3, ["--mirror", "--threads", "2"]),
                             (2, [SMOKE, "--aov", "depth"]), (3, [SMOKE, "--size", "5x3"])]:
            with self.subTest(ranks=ranks, words=words):
                stats = self.stats(*FRAME, *words, **on(ranks))
                across, down = (-(-stats[key] // stats["tile_side"]) for key in ["width", "height"])
                self.assertEqual(len(stats["tiles_per_rank"]), ranks)
                self.assertEqual(sum(stats["tiles_per_rank"]), across * down)
                self.assert_same_as_one_process(stats, [*FRAME, *words])

    def test_a_model_s_paths_are_those_of_one_process_to_the_bit(self):
        words = ["render", ROOT / "tests/fuzz/models/everything.gltf", *FRAME, "--shading", "path",
                 "--camera", "auto"]
        self.raylane(*words, "-o", "many.exr", **on(3))
        self.raylane(*words, "-o", "one.exr")
        self.assertTrue(Path("many.exr").read_bytes() == Path("one.exr").read_bytes())

    def test_stats_keep_their_fields(self):
        self.assert_keeps_fields("mpi-stats-1.json", self.stats(SMOKE, *FRAME, **on(2)))

    def test_other_ranks_need_no_files(self):
        os.symlink(SCENES, "scenes")
        os.mkdir("elsewhere")
        for scene in ["extension_mesh_smooth", "valid_bump_shapes"]:
            words = [f"scenes/{scene}.rt", *FRAME, "--size", "1200x800", "--samples", "4"]
            self.with_a_second_rank([*RENDER, *words], ["--wdir", Path("elsewhere").resolve()])
            stats = json.loads(Path("stats.json").read_text())
            self.assertGreater(min(stats["tiles_per_rank"]), 0)
            self.assert_same_as_one_process(stats, words)
        self.assertEqual(os.listdir("elsewhere"), [])

    @needs_plain_build
    @unittest.skipUnless(platform.machine() == "x86_64" and shutil.which("qemu-x86_64"), "no qemu")
    def test_mixed_processors_use_a_back_end_that_all_have(self):
        old = ["qemu-x86_64", "-cpu", "Nehalem"]
        self.with_a_second_rank([*RENDER, *FRAME], old)
        stats = json.loads(Path("stats.json").read_text())
        self.assert_same_as_one_process(stats, [*FRAME, "--backend", "sse4.2"])
        refused = self.with_a_second_rank([*RENDER, "--backend", "avx2"], LOGGED + old, status=2)
        said = refused.stderr + Path("errors").read_text()
        self.assertEqual(said.count("cannot run on this processor"), 1, said)

    def test_a_fault_gives_one_error_and_ends_every_rank(self):
        files = {"bad.rt": BALL + "teapot\n", "out.png": "old"}
        for name, text in files.items():
            self.write(name, text)
        logged = [*MPIRUN, "-n", "3", *LOGGED, PROGRAM]
        for words, status, error in [
            (["bad.rt"], 1, "line 5: Unknown element type"),
            ([*HOURS, "-o", "none/x.png"], 1, "Cannot write none/x.png: Its folder does not exist"),
            (["--ao", "x"], 2, "Invalid --ao 'x': expected a whole number from 0 to 4096"),
        ]:
            done = self.raylane(*RENDER, *words, status=status, program=logged)
            errors = re.findall("(?m)^Error: (.*)", Path("errors").read_text())
            self.assertEqual(errors, [error], done.stderr)
            os.remove("errors")
        self.assert_folder_is(files)

    def test_a_rank_that_dies_ends_the_job_and_leaves_the_old_picture(self):
        self.write("out.png", "old")
        # Each rank prints its number and its process's, and then becomes the program.
        tell = ["sh", "-c", 'echo "$OMPI_COMM_WORLD_RANK $$"; exec "$@"', "sh"]
        for victim in ["0", "2"]:
            job = self.start(*RENDER, *HOURS, "--threads", "1", stdout=subprocess.PIPE,
                             program=[*MPIRUN, "-n", "3", *tell, PROGRAM])
            pids = dict(job.stdout.readline().split() for _ in range(3))
            wait_for(lambda: cpu_seconds(pids[victim]) > 0.7, "the render never began")
            os.kill(int(pids[victim]), signal.SIGKILL)
            self.assertIn(f"rank {victim}", job.communicate(timeout=60)[1])
            self.assertNotEqual(job.returncode, 0)
            self.assert_folder_is({"out.png": "old"})


if __name__ == "__main__":
    unittest.main()
