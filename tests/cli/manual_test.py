"""The manual, the man page and the completion keep up with the program's flags."""

import re
import unittest
from pathlib import Path

from program import RAYLANE, ROOT, ProgramTest

COMMANDS = ["view", "render", "study", "compare", "check", "generate", "raster line", "raster fill",
            "info"]
FLAG = r"--[a-z][a-z-]*"


class Manual(ProgramTest):
    def flags(self, command):
        text = self.raylane(*command.split(), "--help").stdout
        return set(re.findall(rf"(?m)^  (?:-\w,)?({FLAG})", text))

    def complete(self, line):
        script = """source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                    _raylane "$1" "${@: -1}" "${@: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}" """
        done = self.raylane(ROOT / "packaging/raylane.bash", RAYLANE, *line.split(" "),
                            program=["bash", "-c", script, "bash"])
        return set(done.stdout.splitlines()) - {""}

    def test_both_pages_have_exactly_the_program_s_flags(self):
        flags = {"--version"}.union(*map(self.flags, COMMANDS))
        for page in ["docs/commands.md", "packaging/raylane.1"]:
            text = (ROOT / page).read_text().replace("\\-", "-")
            self.assertEqual(set(re.findall(FLAG, text)), flags, page)

    def test_completion(self):
        for name in ["a b.rt", "a.png", "B.RT"]:
            Path(name).touch()
        for command in COMMANDS:
            self.assertEqual(self.complete(f"{command} --"), self.flags(command))
        runnable = {b["name"] for b in self.info()["backends"] if b["available"]}
        for line, offered in {"r": {"render", "raster"}, "check ": {"a b.rt", "B.RT"},
                              "render -o ": {"a.png"}, "raster ": {"line", "fill"},
                              "render --samples ": set(), "generate f": {"few", "flake"},
                              "--backend ": {"auto", *runnable}}.items():
            self.assertEqual(self.complete(line), offered, line)

    def test_completion_offers_the_choices_that_the_program_takes(self):
        for words in ["render --traversal", "render --aov", "generate"]:
            choices = self.error(*words.split(), "?", status=2).partition("one of ")[2]
            self.assertEqual(self.complete(words + " "), set(choices.split(", ")))


if __name__ == "__main__":
    unittest.main()
