"""Builds and runs raylane-bench."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from .history import VERSION, Failure, write_atomically

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = "bench/raylane-bench"


def build(folder: Path) -> None:
    steps = [["ninja", "-C", str(folder), PROGRAM]]
    if not (folder / "build.ninja").exists():
        steps.insert(0, ["meson", "setup", str(folder), str(ROOT)])
    for step in steps:
        if subprocess.run(step, stdout=sys.stderr).returncode != 0:
            raise Failure("cannot build the benchmarks; tools/deps installs what they need")


def commit() -> str:
    if not (ROOT / ".git").exists():
        return "unknown"
    return subprocess.check_output(["git", "describe", "--always", "--dirty", "--exclude=*"],
                                   cwd=ROOT, text=True).strip()


class Suite:
    """The program in a build folder, where it also remembers Embree's fastest forms."""

    def __init__(self, folder: Path, options: list[str]) -> None:
        self.command = [str(folder / PROGRAM), *options]
        self.winners_file = folder / "bench/embree-winners.txt"

    def names(self) -> list[str]:
        listing = subprocess.run([*self.command, "--benchmark_list_tests"], stdout=subprocess.PIPE,
                                 text=True)
        if listing.returncode != 0:
            raise Failure("the benchmarks refuse these options")
        return listing.stdout.splitlines()

    def run(self, names: list[str], repetitions: int, seconds: float, calibrate: bool) -> Any:
        """Google Benchmark's JSON for `names`, interleaved, with the version and commit added."""
        if not names:
            raise Failure("no benchmark matches")
        winners = self.winners()
        given = [] if calibrate else [word for name in names if name in winners
                                      for word in ("--winner", name, winners[name])]
        pattern = "|".join("".join(f"\\{c}" if c in r".[]()*+?{}|^$\\" else c for c in name)
                           for name in names)
        print(f"Running {len(names)} benchmarks {repetitions} times each", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "run.json")
            process = subprocess.run(
                [*self.command, *given, f"--benchmark_filter=^({pattern})$",
                 f"--benchmark_repetitions={repetitions}", f"--benchmark_min_time={seconds}",
                 "--benchmark_enable_random_interleaving=true", f"--benchmark_out={out}"],
                stdout=subprocess.DEVNULL)
            if process.returncode != 0:
                raise Failure(f"the benchmarks failed with status {process.returncode}")
            document: Any = {"version": VERSION, **json.loads(out.read_bytes())}
        document["context"]["commit"] = commit()
        winners |= {row["name"]: row["label"] for row in document["benchmarks"]
                    if row["name"].startswith("trace") and row["name"].endswith("/embree")}
        write_atomically(self.winners_file, "".join(f"{n} {w}\n" for n, w in winners.items()))
        return document

    def winners(self) -> dict[str, str]:
        words = self.winners_file.read_text().split() if self.winners_file.exists() else []
        return dict(zip(words[::2], words[1::2]))
