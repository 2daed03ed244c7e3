"""Includes point one way, from later stages to earlier ones."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# What each folder of src/ stands on. It may include those, and whatever they stand on.
BELOW = {
    "core": [],
    "io": ["core"],
    "raster": ["core"],
    "generate": ["core"],
    "bvh": ["core"],
    "geometry": ["bvh"],
    "trace": ["geometry"],
    "query": ["trace"],
    "shade": ["trace"],
    "reference": ["core"],
    "render": ["query", "shade", "reference"],
    "python": ["render", "io"],
    "study": ["render", "io"],
    "app/system": ["core"],
    "app/viewer": ["study", "raster", "app/system"],
    "app/cli": ["app/viewer", "generate"],
    "app/mpi": ["app/cli"],
}


def reach(stage):
    return {stage}.union(*map(reach, BELOW[stage]))


def stage_of(path):
    return next((stage for stage in BELOW if path.startswith(stage + "/")), None)


def includes(folder):
    """(file, opening quote or bracket, included path), with files named from `folder`."""
    found = [(str(file.relative_to(ROOT / folder)), *match)
             for file in (ROOT / folder).rglob("*.[ch]pp")
             for match in re.findall(r'(?m)^\s*#\s*include\s*(["<])(.*?)[">]', file.read_text())]
    assert found
    return found


class Layers(unittest.TestCase):
    def test_no_stage_includes_a_later_one(self):
        graphlib.TopologicalSorter(BELOW).prepare()  # Raises if the table itself has a cycle.
        for file, _, path in includes("src"):
            self.assertIsNotNone(stage_of(file), f"{file} is in no stage")
            self.assertNotIn("..", path, file)
            self.assertIn(stage_of(path), {None, *reach(stage_of(file))}, f"{file} includes {path}")

    def test_public_headers_need_only_the_standard_library(self):
        for file, quote, path in includes("include"):
            self.assertRegex(quote + path, r'^(<[a-z_]+|"raylane/\w+\.hpp)$', file)

    def test_the_command_line_renders_through_the_public_api(self):
        for file, _, path in includes("src"):
            if stage_of(file) in ("app/cli", "app/mpi"):
                self.assertNotIn(stage_of(path), reach("render") - {"core"}, file)


if __name__ == "__main__":
    unittest.main()
