"""`raylane study` as a user runs it: the JSON, and the page in a browser."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))
from browser import CHROMIUM, Page  # noqa: E402

RAYLANE = Path(sys.argv.pop(1)).resolve()
SHOWCASE = (HERE.parents[1] / "scenes/valid/showcase.rt").read_text()
NOTHING_IN_VIEW = "A 0.2 255,255,255\nC 0,0,0 0,0,1 70\nL 0,9,0 1 255,255,255\nsp 0,0,-9 1 9,9,9\n"
ONLY_A_PLANE = NOTHING_IN_VIEW.replace("sp 0,0,-9 1", "pl 0,-1,0 0,1,0")
needs_browser = unittest.skipUnless(CHROMIUM, "Chromium is not installed")


def fields(value, path=""):
    """Each field's path and type. A list's items share a path, and null may be any number."""
    if isinstance(value, dict):
        return {f for key, item in value.items() for f in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f for item in value for f in fields(item, path + "[]")}
    return {(path, {str: "text", bool: "flag"}.get(type(value), "number"))}


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.page = self.folder / "report.html"

    def raylane(self, *words):
        subprocess.run([RAYLANE, *words, "--size", "161x99"], cwd=self.folder, check=True,
                       stdout=subprocess.DEVNULL)

    def study(self, scene, *options, name="scene.rt"):
        (self.folder / name).write_text(scene)
        self.raylane("study", name, "-o", self.page, "--json", "s.json", "--seconds", "1", *options)
        return json.loads((self.folder / "s.json").read_text())

    def test_json_keeps_the_fields_of_version_1(self):
        stored = json.loads((HERE / "study-v1.json").read_text())
        self.assertEqual(fields(stored) - fields(self.study(SHOWCASE)), set())

    def test_the_counted_frame_is_the_one_that_render_draws(self):
        study = self.study(SHOWCASE, "--ao", "2")
        self.raylane("render", "scene.rt", "-o", "s.png", "--stats", "stats.json", "--ao", "2",
                     "--samples", "1")
        rays = json.loads((self.folder / "stats.json").read_text())["rays"]
        self.assertEqual(rays["primary"], 161 * 99)
        for kind, counters in study["counters"].items():
            self.assertEqual(counters["rays"], rays[kind])
            # The floor stops some rays before they reach the BVH.
            self.assertTrue(rays[kind] / 2 < sum(counters["by_traversal"].values()) <= rays[kind])
            self.assertEqual(sum(lanes["active"] for lanes in counters["by_type"].values()),
                             counters["by_stage"]["primitive"]["active"])
            self.assertTrue(0 < study["lane_utilisation"][kind] <= 1)

    def test_one_lane_is_never_idle_and_absent_rays_are_null(self):
        study = self.study(ONLY_A_PLANE, "--backend", "scalar")
        self.assertEqual(study["lane_utilisation"], {"primary": 1, "shadow": 1, "secondary": None})

    @needs_browser
    def test_the_page_shows_the_json(self):
        study = self.study(SHOWCASE)
        with Page(self.page) as page:
            self.assertEqual(page.faults(), [])
            self.assertEqual(page.evaluate("study"), study)
            self.assertEqual(page.evaluate("Object.keys(Chart.instances).length"), 11)
            drawn = page.evaluate("Chart.instances[0].data.datasets[0].data")
            self.assertEqual(drawn, [rung["rays_per_second"]["median"] * 1e-6
                                     for rung in study["ladder"]])
            widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
            self.assertEqual((len(widths), widths[0], min(widths) > 0), (9, 161, True))
            text = page.evaluate("document.body.innerText")
        for sentence in study["findings"]:
            self.assertIn(sentence, text)

    @needs_browser
    def test_scenes_with_little_to_count(self):
        for scene, options in [(NOTHING_IN_VIEW, []), (ONLY_A_PLANE, ["--threads", "1"])]:
            self.study(scene, *options)
            with self.subTest(scene), Page(self.page) as page:
                self.assertEqual(page.faults(), [])
                text = page.evaluate("document.body.innerText")
                text = text.replace("-fsanitize=address,undefined", "")  # Among the build's flags.
                self.assertNotRegex(text, "NaN|undefined|null|Infinity|∞")

    @needs_browser
    def test_a_name_stays_text(self):
        for name, shown in [("<img src=x onerror=f()>.rt", None),
                            ("<!--<script>\"'{data}&amp; é.rt", None),
                            ("latin\udce9.rt", "latin\\xE9.rt")]:
            self.study(ONLY_A_PLANE, name=name)
            with self.subTest(ascii(name)), Page(self.page) as page:
                self.assertEqual(page.faults(), [])
                heading = page.evaluate("document.querySelector('h1').textContent")
                self.assertEqual(heading.lower(), (shown or name).lower())


unittest.main()
