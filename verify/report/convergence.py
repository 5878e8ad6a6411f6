"""How the estimates of each simulation approach their limit, as one figure."""

from collections import defaultdict
from math import ceil
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from rsnum.plots import style as look
from verify.report.pages import Plot
from verify.report.plots import as_svg
from verify.report.records import CheckResult, Estimate, RunReport

_COLUMNS = 3
_COLOURS = look.BLUE, look.RED, look.GREEN, look.GREY
_CAPTION = (
    "The simulations, as the size n or the degree d grows. A point is a mean over instances, with "
    "two standard errors on each side. A dashed line is the limit, and the band about it the "
    "allowance for bias; a dotted line is an upper bound."
)
Series = dict[str, list[Estimate]]


def draw(report: RunReport) -> list[Plot]:
    panels = [
        (result.id, check.estimates[0].quantity, series)
        for result in report.results
        for check in result.checks
        if (series := _series(check))
    ]
    if not panels:
        return []
    rows = ceil(len(panels) / _COLUMNS)
    # The text font lacks subscripts and angle brackets.
    style: dict[Any, Any] = {"font.family": ["STIXGeneral", "DejaVu Sans"], "font.size": 11}
    with matplotlib.rc_context(look.STYLE | style):
        canvas = Canvas(figsize=(12, 2.9 * rows))
        margins = {"left": 0.07, "right": 0.99, "bottom": 0.17 / rows, "top": 1 - 0.11 / rows}
        grid = canvas.add_gridspec(rows, _COLUMNS, wspace=0.27, hspace=0.45, **margins)
        for number, (name, quantity, series) in enumerate(panels):
            axes = canvas.add_subplot(grid[number])
            axes.set_title(name, loc="left", fontsize=12, fontweight="bold", parse_math=False)
            axes.set_ylabel(quantity, parse_math=False)
            _panel(axes, series)
        return [Plot("figure-convergence.svg", _CAPTION, as_svg(canvas), wide=True)]


def _series(check: CheckResult) -> Series:
    """A check's first quantity, for each case that has it at several sizes."""
    found = defaultdict(list)
    for each in check.estimates:
        if each.estimate and each.quantity == check.estimates[0].quantity:
            found[str(each.input)].append(each.estimate)
    return {case: points for case, points in found.items() if len(points) > 1}


def _panel(axes: Axes, series: Series) -> None:
    for number, (case, points) in enumerate(series.items()):
        colour, sizes = _COLOURS[number % len(_COLOURS)], [p.degree or p.n for p in points]
        limit, room = np.array([(p.limit, p.allowance) for p in points]).T
        errors = [2 * point.standard_error for point in points]
        axes.fill_between(sizes, limit - room, limit + room, color=colour, alpha=0.1, linewidth=0)
        axes.plot(sizes, limit, "--" if points[0].relation == "=" else ":", color=colour, lw=1)
        axes.errorbar(sizes, [p.value for p in points], errors, fmt="o", ms=4, c=colour, label=case)
    axes.set(xscale="log", xlabel="$d$" if points[0].degree else "$n$")
    axes.set_xticks(sizes, [f"{size:,.0f}" for size in sizes])
    axes.minorticks_off()
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + (high - low) * 0.14 * len(series))
    for text in axes.legend(loc="upper right", fontsize=9, borderaxespad=0, labelspacing=0.1).texts:
        text.set_parse_math(False)
