"""Which benchmarks changed between two runs; docs/benchmarks.md gives the method."""

import math
import statistics
import warnings
from dataclasses import dataclass
from typing import NamedTuple

from .history import Failure, Run

LEAST_REPETITIONS = 5
SIGNIFICANCE = 0.05  # The chance of any false verdict among all the benchmarks.
SLOWER, FASTER, SAME, TOO_FEW = "slower", "faster", "no change shown", "too few repetitions"


class Change(NamedTuple):
    name: str
    factor: float  # The new time over the old, with the drift taken out.
    p: float | None
    verdict: str


@dataclass
class Comparison:
    drift: float  # The controls' new time over their old.
    margin: float  # The factor that a change must be shown to pass.
    controls: int
    changes: list[Change]

    def having(self, verdict: str) -> list[Change]:
        return [change for change in self.changes if change.verdict == verdict]

    def summary(self) -> str:
        counts = ", ".join(f"{len(self.having(verdict))} {verdict}"
                           for verdict in (SLOWER, FASTER, SAME, TOO_FEW) if self.having(verdict))
        drift = (f"The machine's drift, from {self.controls} controls, was {self.drift - 1:+.1%}."
                 if self.controls else "With no controls, the machine's drift is unknown.")
        few = (f" The test needs {LEAST_REPETITIONS} repetitions on each side."
               if self.having(TOO_FEW) else "")
        return (f"Of {len(self.changes)} benchmarks: {counts}. {drift} "
                f"A change counts if it is shown to pass {self.margin - 1:.1%}.{few}")


def is_control(name: str) -> bool:
    """Whether a benchmark runs none of raylane's code."""
    parts = name.split("/")
    return parts[0] == "yardstick" or parts[-1].startswith("embree")


def compare(old: Run, new: Run, threshold: float) -> Comparison:
    # Imported here, so that the other commands start fast and work without it.
    from scipy import stats  # type: ignore[import]

    if old.processor != new.processor:
        raise Failure(f"the runs are from two processors: {old.processor!r} and {new.processor!r}")
    # Noise multiplies times, so the test is on their logarithms.
    logs = {name: [[math.log(time) for time in run.benchmarks[name].samples["seconds"]]
                   for run in (old, new)]
            for name in new.benchmarks if name in old.benchmarks}
    ours = [name for name in logs if not is_control(name)]
    if not ours:
        raise Failure("the runs have none of raylane's benchmarks in common")

    shifts = [statistics.median(after) - statistics.median(before)
              for name, (before, after) in logs.items()
              if is_control(name) and old.benchmarks[name].label == new.benchmarks[name].label
              and (old.peer == new.peer or name.startswith("yardstick"))]
    drift = statistics.median(shifts or [0.0])
    scatter = float(stats.median_abs_deviation(shifts or [0.0], scale="normal"))
    margin = math.log1p(threshold) + 2 * scatter

    def judge(name: str) -> Change:
        before, after = logs[name]
        shift = statistics.fmean(after) - statistics.fmean(before) - drift
        if min(len(before), len(after)) < LEAST_REPETITIONS:
            return Change(name, math.exp(shift), None, TOO_FEW)
        null = drift + math.copysign(margin, shift)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About samples that do not vary.
            welch = stats.ttest_ind([time - null for time in after], before, equal_var=False,
                                    alternative="greater" if shift > 0 else "less")
        p = min(1.0, float(welch.pvalue) * 2 * len(ours))  # Bonferroni, for both directions.
        verdict = SAME if p >= SIGNIFICANCE else SLOWER if shift > 0 else FASTER
        return Change(name, math.exp(shift), p, verdict)

    return Comparison(math.exp(drift), math.exp(margin), len(shifts), list(map(judge, ours)))
