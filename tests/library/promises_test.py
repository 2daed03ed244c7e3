"""What a release promises: the JSON fields, the library's symbols, and the README's example.

The files in stored/ were written by released versions. Add new ones beside them; never edit one.
"""

import json
import os
import re
import unittest
from pathlib import Path

from program import BALL, QUICK, ROOT, SMOKE, ProgramTest


class Promises(ProgramTest):
    def symbols(self, which, library="LIBRARY"):
        listing = self.raylane("--dynamic", "--demangle", which, "--format=just-symbols",
                               os.environ[library], program=["nm"]).stdout
        return {re.split(r"[(\[@]", line)[0] for line in listing.splitlines()}

    def test_json_keeps_its_fields(self):
        self.assert_keeps_fields("stats-1.json", self.stats(SMOKE, *QUICK))
        self.assert_keeps_fields("info-1.json", self.info())
        done = self.raylane("check", "--json", self.write("bad.rt", BALL + "sp 0\n"), status=1)
        self.assert_keeps_fields("check-1.json", json.loads(done.stdout))
        done = self.raylane("check", "--json", ROOT / "scenes/valid/meshes/gem.obj")
        self.assert_keeps_fields("check-1.1.json", json.loads(done.stdout))

    def test_the_library_exports_nothing_that_the_headers_do_not_declare(self):
        headers = "".join(file.read_text() for file in (ROOT / "include/raylane").iterdir())
        exported = self.symbols("--defined-only")
        self.assertIn("raylane::load_scene", exported)
        for name in exported:
            self.assertRegex(name, r"^raylane::(Renderer::|query::(Mesh|World)::)?\w+$")
            self.assertIn(f" {name.rpartition(':')[2]}(", headers)

    def test_no_export_takes_a_private_type(self):
        headers = "".join(file.read_text() for file in (ROOT / "include/raylane").iterdir())
        listing = self.raylane("-DC", os.environ["LIBRARY"], program=["nm"]).stdout
        names = set(re.findall(r"raylane::(?:query::)?([A-Z]\w+)", listing))
        self.assertIn("ReadMode", names)
        self.assertEqual({name for name in names if f" {name} " not in headers}, set())

    def test_the_query_library_has_the_queries_alone(self):
        queries = {name for name in self.symbols("--defined-only") if "::query::" in name}
        self.assertIn("raylane::query::World::intersect", queries)
        self.assertEqual(self.symbols("--defined-only", "QUERY_LIBRARY"),
                         queries | {"raylane::backends"})
        header = self.raylane("-p", os.environ["QUERY_LIBRARY"], program=["objdump"]).stdout
        runtime = {"libc", "libm", "libstdc++", "libgcc_s", "libasan", "libtsan", "libubsan"}
        self.assertEqual(set(re.findall(r"NEEDED +(lib[^.]+)", header)) - runtime, {"libtbb"})

    def test_the_first_example_of_queries(self):
        done = self.raylane(program=[os.environ["QUERY_EXAMPLE"]])
        self.assertIn(f"```text\n{done.stdout}```", (ROOT / "docs/queries.md").read_text())

    def test_the_library_has_no_way_to_print_or_exit(self):
        needed = self.symbols("--undefined-only")
        self.assertIn("operator new", needed)
        self.assertEqual(needed & {"stdout", "std::cout", "std::cerr", "std::clog", "printf",
                                   "puts", "perror", "exit", "_exit", "signal"}, set())

    def test_the_readme_s_example(self):
        done = self.raylane(self.write("ball.rt", BALL), program=[os.environ["EXAMPLE"]])
        self.assertRegex(done.stdout, r"^\d+ rays on \S+; a hit at 8\n$")
        header, pixels = Path("out.ppm").read_bytes().split(b"\n", 1)
        self.assertEqual((header, len(pixels)), (b"P6 640 400 255", 3 * 640 * 400))
        red, green, blue = pixels[3 * (200 * 640 + 320):][:3]
        self.assertTrue(red > green > blue == 0, "the added sphere is not in the middle")


if __name__ == "__main__":
    unittest.main()
