"""Runs the program as a user does, in a folder of its own. Meson names it in $RAYLANE."""

import json
import os
import resource
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENES = ROOT / "scenes/valid"
SMOKE = SCENES / "valid_smoke_simple.rt"
RAYLANE = str(Path(os.environ.get("RAYLANE", ROOT / "build/raylane")).resolve())

SETTING = "A 0.2 255,255,255\nC 0,0,-15 0,0,1 70\nL 0,8,-8 0.7 255,255,255\n"
BALL = SETTING + "sp 0,0,0 6 255,0,0\n"
QUICK = ["--size", "64x40", "--samples", "1"]
HOURS = ["--size", "4000x4000", "--samples", "65536"]

needs_plain_build = unittest.skipIf(os.environ.get("SANITIZER", "none") != "none",
                                    "sanitizers reserve terabytes of address space")


def limit(kind, value):
    """A `preexec_fn` that sets one of the resource limits."""
    return lambda: resource.setrlimit(kind, (value, value))


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.02)


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def png_size(file):
    data = Path(file).read_bytes()
    assert data.startswith(b"\x89PNG") and data.endswith(b"IEND\xaeB`\x82"), "not a whole PNG"
    return struct.unpack(">II", data[16:24])


def png_rows(file):
    """The (r, g, b) pixels of one of raylane's PNG files, which are unfiltered."""
    (width, height), data = png_size(file), Path(file).read_bytes()
    packed, at = b"", 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    raw, stride = zlib.decompress(packed), 3 * width + 1
    assert len(raw) == height * stride and not any(raw[::stride])
    return [list(struct.iter_unpack("BBB", raw[at + 1:at + stride]))
            for at in range(0, len(raw), stride)]


def fields(value, path=""):
    """Every path into a JSON value, with the kind of thing that is there."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in fields(item, f"{path}[]")}
    return {f"{path}: {type(value).__name__}"}


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def raylane(self, *words, status=0, program=(RAYLANE,), **options):
        """Runs it to its end, and checks the exit status."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        done = subprocess.run([*program, *map(str, words)], timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def error(self, *words, status, **options):
        """The first line of the message, from a run that must fail and print nothing else."""
        done = self.raylane(*words, status=status, **options)
        self.assertFalse(done.stdout)
        self.assertRegex(done.stderr, "^Error: ")
        return done.stderr.splitlines()[0]

    def start(self, *words, program=(RAYLANE,), **options):
        options = {"stderr": subprocess.PIPE, "text": True, **options}
        process = subprocess.Popen([*program, *map(str, words)], **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def stats(self, *words, **options):
        """Renders out.png, and returns what --stats wrote."""
        self.raylane("render", "-o", "out.png", "--stats", "stats.json", *words, **options)
        return json.loads(Path("stats.json").read_text())

    def info(self, **options):
        return json.loads(self.raylane("info", "--json", **options).stdout)

    def write(self, name, text):
        Path(name).write_text(text)
        return name

    def assert_folder_is(self, files):
        """That these files, with this text, are all that there is."""
        self.assertEqual({file.name: file.read_text() for file in Path().iterdir()}, files)

    def assert_keeps_fields(self, stored, today):
        """That today's JSON has every field of a file in tests/library/stored."""
        promised = json.loads((ROOT / "tests/library/stored" / stored).read_text())
        self.assertEqual(fields(promised) - fields(today), set())
        self.assertEqual(promised["version"], today["version"])
