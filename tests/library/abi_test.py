"""A public struct keeps its layout for as long as the libraries keep their soversion.

To record the layouts, after adding a struct or raising the soversion in src/meson.build:

    python3 tests/library/abi_test.py --record

It refuses to replace other layouts of the same soversion, unless `--unreleased` follows.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
SOVERSION = re.search(r"soversion = '(\d+)'", (ROOT / "src/meson.build").read_text())[1]
RECORDS = ROOT / "tests/library/abi"
RECORD = RECORDS / f"{SOVERSION}.xml"


def output(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def trim(file):
    """Most of abidw's record is the insides of std's types. Their names and sizes do."""
    tree = ElementTree.parse(file)
    for std in tree.iterfind(".//namespace-decl[@name='std']"):
        for kind in std.findall(".//class-decl"):
            kind[:] = kind.findall("member-type")
    types = {each.get("id"): each for each in tree.iter() if each.get("id")}
    used, waiting = set(), tree.findall(".//function-decl[@elf-symbol-id]")
    while waiting:
        if (each := waiting.pop()) not in used:
            used.add(each)
            waiting += [child for child in each if child.tag != "member-type"]
            waiting += [types[each.get("type-id")]] if each.get("type-id") else []

    def prune(parent):
        parent[:] = [child for child in parent if prune(child)]
        return parent in used or len(parent) > 0

    for unit in tree.iter("abi-instr"):
        prune(unit)
    ElementTree.indent(tree, "")
    tree.write(file)


def probe(folder):
    """Describes a library that has a function for each type of the headers in `folder`/include."""
    source = ""
    for header in sorted((folder / "include/raylane").iterdir()):
        text = header.read_text()
        space = re.search(r"namespace ([\w:]+) {", text)[1]
        source += f'#include "raylane/{header.name}"\n'
        for name in re.findall(r"(?m)(?<!>\n)^(?:struct|class|enum class) (\w+) [{:]", text):
            source += f'extern "C" void {space.replace("::", "_")}_{name}({space}::{name}*) {{}}\n'
    (folder / "probe.cpp").write_text(source)
    output("g++", "-std=c++20", "-g", "-shared", "-fPIC", "-Iinclude", "probe.cpp", "-oprobe.so",
           cwd=folder)
    output("abidw", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed",
           "--type-id-style", "hash", "--out-file", "probe.xml", "probe.so", cwd=folder)
    trim(folder / "probe.xml")
    return folder / "probe.xml"


def differences(folder):
    done = subprocess.run(["abidiff", "--no-added-syms", RECORD, probe(folder)],
                          capture_output=True, text=True)
    return done.stdout + done.stderr + f"status {done.returncode}" if done.returncode else ""


def copy_of_headers(folder):
    shutil.copytree(ROOT / "include", Path(folder) / "include")
    return Path(folder)


def record(unreleased):
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_of_headers(scratch)
        if RECORD.exists() and not unreleased and (changes := differences(folder)):
            sys.exit(f"{changes}\nSoversion {SOVERSION} is taken by other layouts.")
        layouts = probe(folder).read_text()
    shutil.rmtree(RECORDS, ignore_errors=True)
    RECORDS.mkdir()
    RECORD.write_text(layouts + "\n")


@unittest.skipUnless(re.search(r"(?s)Target: x86_64.*gcc version 12\.",
                               output("g++", "-v", stderr=subprocess.STDOUT)),
                     "the layouts are recorded with g++ 12 on x86-64")
class Layouts(unittest.TestCase):
    def setUp(self):
        self.folder = copy_of_headers(self.enterContext(tempfile.TemporaryDirectory()))

    def test_they_are_those_of_this_soversion(self):
        found = differences(self.folder)
        self.assertFalse(bool(found), f"{found}\nA changed layout needs a new soversion.")

    def test_changes_that_keep_a_size_are_noticed(self):
        for header, old, new in [
                ("tracing", r"(?s)(struct Backend {.*?\n)};", r"\1char in_padding;};"),
                ("query", r"std::span<float> distance", "std::span<double> distance"),
                ("renderer", r"int x = 0, y = 0,", "int y = 0, x = 0,")]:
            file = self.folder / f"include/raylane/{header}.hpp"
            file.write_text(re.sub(old, new, file.read_text(), count=1))
        found = differences(self.folder)
        for name in "char in_padding", "span<double", "struct raylane::Region":
            self.assertIn(name, found)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--record"]:
        record(sys.argv[2:] == ["--unreleased"])
    else:
        unittest.main()
