"""tools/deps on other releases of Debian and Ubuntu, with a made-up apt and dpkg."""

import os
import shutil
import unittest
from pathlib import Path

from program import ROOT, ProgramTest


@unittest.skipUnless(shutil.which("dpkg"), "needs dpkg to compare versions")
class Deps(ProgramTest):
    def deps(self, *purposes, offers, commands=(), status=0):
        """Runs it where nothing is installed, and apt's lists are empty until they are updated."""
        Path("bin").mkdir()
        for name in ["bash", "env", "sed", "grep", "dirname", "dpkg", "echo"]:
            os.symlink(shutil.which(name), f"bin/{name}")
        cases = "".join(f"{name}) v={version};; " for name, version in offers.items())
        for name, text in {
            "sudo": 'exec "$@"',
            "dpkg-query": "exit 1",
            "apt-get": 'echo "$*" >>calls',
            "apt-cache": f'v="(none)"; [ -f calls ] && case $2 in {cases}esac; '
                         'echo "  Candidate: $v"',
            **dict(commands),
        }.items():
            os.chmod(self.write(f"bin/{name}", f"#!/bin/sh\n{text}\n"), 0o755)
        done = self.raylane(*purposes, program=[ROOT / "tools/deps"], status=status,
                            env={"PATH": os.path.abspath("bin")})
        calls = Path("calls").read_text()
        return done.stderr, calls.partition("--no-remove")[2].split()

    def test_without_clang_16_it_takes_the_next(self):
        _, installed = self.deps("lint", "fuzz", offers={"clang-17": "1:17", "clang-19": "1:19"})
        self.assertEqual({name for name in installed if "clang" in name},
                         {"clang-17", "clang-format-17", "clang-tidy-17", "libclang-rt-17-dev"})

    def test_an_old_meson_is_named_before_anything_is_installed(self):
        message, installed = self.deps(offers={"meson": "0.61.2-1"}, status=1)
        self.assertIn("meson is 0.61.2-1, and 1.0 or later is needed", message)
        self.assertEqual(installed, [])

    def test_a_newer_meson_from_elsewhere_will_do(self):
        _, installed = self.deps(offers={"meson": "0.61.2-1"}, commands={"meson": "echo 1.4.0"})
        self.assertIn("ninja-build", installed)
        self.assertNotIn("meson", installed)


if __name__ == "__main__":
    unittest.main()
