"""The look of the figures, and their axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, finite_list

BLUE, GREEN, RED, INK, GREY = "#1f5fa8", "#2b8a5a", "#c0392b", "#1d2430", "#7a828e"
PHASES = {"easy": "#dff0e5", "hard": "#fbe3bd", "impossible": "#e6e8ec"}
SIZE = 5.2, 3.7
# The look of the commands' figures. From Python: `with matplotlib.rc_context(STYLE): ...`
STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-3, 5),
    "legend.frameon": False,
    "legend.fontsize": 11,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "rsnum",  # fixed element ids, so that the same data give the same file
}
POINTS = 600


def layers(columns: list[tuple[Any, ...]], shape: tuple[int, ...]) -> Floats:
    """The first entry of every column, then the second, and so on; NaN where it has no more."""
    layers = np.full((max(map(len, columns)), len(columns), *shape), np.nan)
    for k, column in enumerate(columns):
        layers[: len(column), k] = np.reshape(column, (-1, *shape))
    return layers


def span(name: str, values: ArrayLike, slow: bool = False) -> tuple[Floats, str]:
    """A fine grid over the values; logarithmic if they crowd towards a small end."""
    checked = finite_list(name, values)
    count = POINTS // 4 if slow else POINTS
    low, high = checked.min(), checked.max()
    if low == high:
        raise ValueError(f"{name} must have at least two different values to be plotted")
    if 0 < 100 * low <= high and (len(checked) == 2 or np.median(checked) < high / 5):
        return np.geomspace(low, high, count), "log"
    return np.linspace(low, high, count), "linear"


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=SIZE, layout="constrained")[1]
