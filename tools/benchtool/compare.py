"""What changed between two runs; docs/benchmarks.md gives the method."""

import math
import statistics
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from .history import Failure, Run, is_control, is_threaded

LEAST_REPETITIONS = 5
SIGNIFICANCE = 0.05  # The chance of any false verdict among all the benchmarks.
GROUP_SIGNIFICANCE = 0.01  # The same among the whole and its families.
COUNT_MARGIN = 0.01
SLOWER, FASTER, SAME, TOO_FEW = "slower", "faster", "no change shown", "too few repetitions"
WHOLE = "everything"

Logs = dict[str, list[list[float]]]  # For each benchmark, the logarithms of its old and new times.


class Change(NamedTuple):
    name: str
    factor: float  # The new time over the old, with the drift taken out.
    p: float | None
    verdict: str


class Group(NamedTuple):
    """The whole, or a family: the geometric mean of its factors, in an interval."""

    name: str
    benchmarks: int
    factor: float
    low: float
    high: float
    verdict: str


class CountChange(NamedTuple):
    name: str
    figure: str
    old: float
    new: float

    @property
    def verdict(self) -> str:
        if abs(self.new - self.old) <= COUNT_MARGIN * self.old:
            return SAME
        return SLOWER if self.new > self.old else FASTER

    def __str__(self) -> str:
        factor = f"{self.new / self.old - 1:+7.1%}" if self.old else f"0 to {self.new:.3g}"
        return f"{factor} {self.figure.replace('_per_', ' a ')}  {self.name}"


@dataclass
class Comparison:
    threshold: float
    drift: float = 1  # The controls' new time over their old.
    margin: float = 1  # The factor that one benchmark must be shown to pass.
    controls: int = 0
    changes: list[Change] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)  # The whole comes first.
    counts: list[CountChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def having(self, verdict: str) -> list[Change]:
        return [change for change in self.changes if change.verdict == verdict]

    def parts(self, verdict: str) -> list[str]:
        """What has this verdict, in words."""
        families = [f"the {group.name} family by about {abs(group.factor - 1):.0%}"
                    for group in self.groups[1:] if group.verdict == verdict]
        benchmarks = len(self.having(verdict))
        counts = [count for count in self.counts if count.verdict == verdict]
        most = max((abs(count.new / count.old - 1) for count in counts if count.old), default=0)
        return [*families,
                *[f"{benchmarks} of {len(self.changes)} benchmarks"] * bool(benchmarks),
                *[f"{len(counts)} of {len(self.counts)} counts, by up to {most:.1%}"]
                * bool(counts)]

    def verdict(self) -> str:
        """One for the whole run. Whatever is slower outweighs what is faster."""
        for verdict in (SLOWER, FASTER):
            if self.parts(verdict) or (self.groups and self.groups[0].verdict == verdict):
                return verdict
        return TOO_FEW if self.having(TOO_FEW) and not self.groups else SAME

    def headline(self) -> str:
        verdict = self.verdict()
        if verdict == TOO_FEW:
            return "Too few repetitions to judge"
        whole = self.groups[0] if self.groups else None
        if verdict == SAME:
            margins = [f"{COUNT_MARGIN:.0%} in counts"] * bool(self.counts)
            if whole:
                reach = max(whole.high - 1, 1 - whole.low, self.threshold)
                margins.insert(0, f"{math.ceil(round(100 * reach, 6))}% in time")
            return f"No change beyond {' or '.join(margins)}" if margins else "No change shown"
        if whole and whole.verdict == verdict:
            return f"{verdict.capitalize()} by about {abs(whole.factor - 1):.0%}"
        gains = "; faster in others" if verdict == SLOWER and self.parts(FASTER) else ""
        return f"{verdict.capitalize()} in {' and '.join(self.parts(verdict))}{gains}"

    def summary(self) -> str:
        sentences = []
        if self.changes:
            counts = ", ".join(f"{len(self.having(verdict))} {verdict}" for verdict in
                               (SLOWER, FASTER, SAME, TOO_FEW) if self.having(verdict))
            sentences += [
                f"Of {len(self.changes)} benchmarks: {counts}.",
                f"The machine's drift, from {self.controls} controls, was {self.drift - 1:+.1%}."
                if self.controls else "With no controls, the machine's drift is unknown.",
                f"One benchmark's change counts if it is shown to pass {self.margin - 1:.1%}."]
        if self.having(TOO_FEW):
            sentences.append(f"The test needs {LEAST_REPETITIONS} repetitions on each side.")
        if self.counts:
            moved = sum(count.verdict != SAME for count in self.counts)
            sentences.append(
                f"Of {len(self.counts)} counts, {moved} moved by over {COUNT_MARGIN:.0%}.")
        return " ".join(sentences + self.notes)


def judge_benchmark(name: str, logs: Logs, drift: float, margin: float, among: int) -> Change:
    from scipy import stats  # type: ignore[import]

    before, after = logs[name]
    shift = statistics.fmean(after) - statistics.fmean(before) - drift
    if min(len(before), len(after)) < LEAST_REPETITIONS:
        return Change(name, math.exp(shift), None, TOO_FEW)
    null = drift + math.copysign(margin, shift)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About samples that do not vary.
        welch = stats.ttest_ind([time - null for time in after], before, equal_var=False,
                                alternative="greater" if shift > 0 else "less")
    p = min(1.0, float(welch.pvalue) * 2 * among)  # Bonferroni, for both directions.
    verdict = SAME if p >= SIGNIFICANCE else SLOWER if shift > 0 else FASTER
    return Change(name, math.exp(shift), p, verdict)


def winsorised(samples: list[list[float]], least: float) -> list[list[float]]:
    """Draws each shift to within three robust deviations of its sample's median, or `least`. Else
    one wild benchmark would widen every interval."""
    residuals = [abs(shift - statistics.median(sample))
                 for sample in samples if len(sample) > 1 for shift in sample]
    reach = max(least, 3 * 1.4826 * statistics.median(residuals or [0.0]))
    return [[statistics.median([shift, statistics.median(sample) - reach,
                                statistics.median(sample) + reach]) for shift in sample]
            for sample in samples]


def judge_groups(shifts: dict[str, float], controls: list[float], threshold: float) -> list[Group]:
    """An analysis of variance, in which each benchmark's shift is one observation."""
    from scipy import stats

    families: dict[str, list[float]] = {}
    for name, shift in shifts.items():
        families.setdefault(name.split("/")[0], []).append(shift)
    least = math.log1p(threshold)
    controls, *ours = winsorised([controls, *families.values()], least)
    samples = [sample for sample in (*ours, controls) if sample]
    freedom = sum(len(sample) - 1 for sample in samples)
    if not families or freedom == 0:
        return []
    variance = sum(statistics.pvariance(sample) * len(sample) for sample in samples) / freedom
    groups = [(WHOLE, [shift for sample in ours for shift in sample]),
              *(zip(families, ours) if len(families) > 1 else [])]
    quantile = float(stats.t.isf(GROUP_SIGNIFICANCE / 2 / len(groups), freedom))

    def judge(name: str, sample: list[float]) -> Group:
        shift = statistics.fmean(sample) - statistics.fmean(controls or [0])
        reach = quantile * math.sqrt(variance * sum(1 / len(s) for s in (sample, controls) if s))
        shown = abs(shift) > least and abs(shift) - reach > least / 2
        verdict = SAME if not shown else SLOWER if shift > 0 else FASTER
        return Group(name, len(sample), math.exp(shift), math.exp(shift - reach),
                     math.exp(shift + reach), verdict)

    return [judge(*group) for group in groups]


def compare_times(old: Run, new: Run, comparison: Comparison) -> None:
    busy = old.busy or new.busy
    figure = "processor_seconds" if busy else "seconds"
    # Noise multiplies times, so the tests are on their logarithms.
    logs = {name: [[math.log(time) for time in run.benchmarks[name].samples[figure]]
                   for run in (old, new)]
            for name in new.benchmarks if name in old.benchmarks
            and not (busy and is_threaded(name))
            and all(figure in run.benchmarks[name].samples for run in (old, new))}
    ours = [name for name in logs if not is_control(name)]
    if not ours:
        return
    # Imported here, so that the other commands start fast and work without it.
    from scipy import stats

    shifts = {name: statistics.median(after) - statistics.median(before)
              for name, (before, after) in logs.items()}
    controls = [shifts[name] for name in logs
                if is_control(name) and old.benchmarks[name].label == new.benchmarks[name].label
                and (old.peer == new.peer or name.startswith("yardstick"))]
    drift = statistics.median(controls or [0.0])
    scatter = float(stats.median_abs_deviation(controls or [0.0], scale="normal"))
    margin = math.log1p(comparison.threshold) + 2 * scatter

    comparison.drift, comparison.margin = math.exp(drift), math.exp(margin)
    comparison.controls = len(controls)
    comparison.changes = [judge_benchmark(name, logs, drift, margin, len(ours)) for name in ours]
    comparison.groups = judge_groups(
        {change.name: shifts[change.name] for change in comparison.changes
         if change.verdict != TOO_FEW}, controls, comparison.threshold)
    if busy:
        comparison.notes.append("Other programs were running, so these are processor times, and "
                                "benchmarks on several threads are left out.")


def compare_counts(old: Run, new: Run, comparison: Comparison) -> None:
    if not (old.counts and new.counts):
        return
    if old.counted_on != new.counted_on:
        comparison.notes.append(f"Counts on {old.counted_on} and on {new.counted_on} "
                                "are not comparable.")
        return
    if old.compiler != new.compiler:
        comparison.notes.append(f"The compiler changed from {old.compiler} to {new.compiler}.")
    comparison.counts = [CountChange(name, figure, old.counts[name][figure], value)
                         for name, figures in new.counts.items()
                         for figure, value in figures.items() if figure in old.counts.get(name, {})]


def compare(old: Run, new: Run, threshold: float) -> Comparison:
    if old.processor != new.processor:
        raise Failure(f"the runs are from two processors: {old.processor!r} and {new.processor!r}")
    comparison = Comparison(threshold)
    compare_times(old, new, comparison)
    compare_counts(old, new, comparison)
    if not comparison.changes and not comparison.counts:
        raise Failure(" ".join(["the runs have none of raylane's benchmarks in common",
                                *(f"({note})" for note in comparison.notes)]))
    return comparison


def run_before(new: Run, earlier: list[Run]) -> Run | None:
    """The last of `earlier` on the same processor that measured something of the same."""
    ours = {name for name in new.benchmarks if not is_control(name)}
    same = [run for run in earlier if run.processor == new.processor and not run.raced]
    alike = [run for run in same if ours & run.benchmarks.keys() or (run.counts and new.counts)]
    return next(reversed(alike or same), None)
