"""Our speed over Embree's, from one run."""

import statistics
from typing import NamedTuple

from .history import Run, Spread

RATE = "rays_per_second"


class Cell(NamedTuple):
    """One kind of ray in one scene."""

    scene: str
    rays: str
    form: str
    peer: Spread
    ours: dict[str, Spread]  # By back end.

    def ratio(self, backend: str) -> Spread:
        return self.ours[backend].over(self.peer)


def cells(run: Run, family: str) -> list[Cell]:
    """Every FAMILY/SCENE/RAYS for which Embree ran."""
    groups: dict[tuple[str, str], dict[str, Spread]] = {}
    for name, benchmark in run.benchmarks.items():
        match name.split("/"):
            case [first, scene, rays, tracer] if first == family and RATE in benchmark.samples:
                groups.setdefault((scene, rays), {})[tracer] = benchmark.spread(RATE)
    return [Cell(scene, rays, run.benchmarks[f"{family}/{scene}/{rays}/embree"].label,
                 rates["embree"],
                 {name: rate for name, rate in rates.items() if not name.startswith("embree")})
            for (scene, rays), rates in groups.items() if "embree" in rates]


def backends(table: list[Cell]) -> list[str]:
    """Those that ran in every cell."""
    return [name for name in (table[0].ours if table else [])
            if all(name in cell.ours for cell in table)]


def geometric_mean(ratios: list[Spread]) -> Spread:
    return Spread(*map(statistics.geometric_mean, zip(*ratios)))


def mean_ratio(table: list[Cell], backend: str) -> Spread:
    return geometric_mean([cell.ratio(backend) for cell in table])


def aligned(rows: list[list[str]]) -> str:
    """A Markdown table whose head is the first row."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled)


def markdown(table: list[Cell]) -> str:
    def times(ratio: Spread) -> str:
        return f"**{ratio.middle:.2f}** ({ratio.low:.2f}–{ratio.high:.2f})"

    def mrays(rate: Spread) -> str:
        return f"{rate.middle / 1e6:.{1 if rate.middle < 1e8 else 0}f}"

    ours = backends(table)
    rows = [["Scene", "Rays", "Embree, Mrays/s",
             *(text for name in ours for text in (f"`{name}`, Mrays/s", "Ratio")),
             "Embree's best form"]]
    rows += [[f"`{cell.scene}`", cell.rays, mrays(cell.peer),
              *(text for name in ours
                for text in (mrays(cell.ours[name]), times(cell.ratio(name)))),
              cell.form.removeprefix("embree-")] for cell in table]
    rows.append(["Geometric mean", "", "",
                 *(text for name in ours for text in ("", times(mean_ratio(table, name)))), ""])
    return aligned(rows)
