"""The commands for a family of priors."""

from dataclasses import asdict

import click
import numpy as np

import rsnum
from rsnum.cli.grids import grid, named
from rsnum.cli.options import GRID_HELP, Advance, Result, calculator


@calculator("phase-diagram", "the easy, hard and impossible regions")
@click.argument("family")
@click.option("--over", required=True, metavar="NAME=VALUES", help=GRID_HELP)
def phase_diagram(advance: Advance, family: str, over: str) -> Result:
    """The thresholds of a spec with a free parameter, at each value of it.

    \b
    Examples:
      rsnum phase-diagram 'two_point(t)' --over t=0.01:0.5:200 --plot phases.pdf
      rsnum phase-diagram 'discrete([-1,0,1],[t,1-2*t,t])' --over t=1e-3:0.4:50:log
    """
    name, text = named("--over", over)
    values = grid("--over", text)
    found = rsnum.phase_diagram(family, values, name, progress=advance)
    rows = [{name: x} | asdict(each) for x, each in zip(values, found.thresholds, strict=True)]
    return Result(rows, lambda axes: rsnum.plots.phase_diagram(found, axes))


@calculator("critical", "the phase diagram with these values")
@click.argument("family")
@click.option("--over", required=True, metavar="NAME=LOW:HIGH[:SCAN]", help="Where to search.")
def critical(advance: Advance, family: str, over: str) -> Result:
    """Where, in a family, a jump first appears and where λ_c falls below 1/m₂².

    \b
    Examples:
      rsnum critical 'sparse_rademacher(rho)' --over rho=0.01:1
    """
    name, text = named("--over", over)
    values = grid("--over", text + ":33" * (text.count(":") == 1))
    low, high = min(values), max(values)
    found = rsnum.critical_values(family, low, high, name, scan=max(len(values), 2))

    def draw(axes: object) -> None:
        from rsnum.plots.style import GREY

        diagram = rsnum.phase_diagram(family, np.linspace(low, high, 200), name)
        ax = rsnum.plots.phase_diagram(diagram, axes)  # type: ignore[arg-type]
        for value in {*found.first_order, *found.below_stability}:
            ax.axvline(value, color=GREY, linewidth=0.6)

    return Result([asdict(found)], draw)
