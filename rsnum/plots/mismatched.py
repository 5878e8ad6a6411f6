"""Figures of the mismatched model."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

import rsnum
from rsnum.plots.style import BLUE, GREEN, GREY, INK, PHASES, POINTS, RED, axes_or_new, layers, span
from rsnum.priors.prior import PriorLike, as_prior

_FERROMAGNET, _BROKEN, _PARAMAGNET = PHASES["easy"], PHASES["hard"], PHASES["impossible"]
_GLASS = "#f3cfca"
_SOLVED = 40  # values of μ on a curve that needs the Parisi equation


def mismatched_diagram(
    signal: PriorLike, mu: ArrayLike, nu: ArrayLike, ax: Axes | None = None
) -> Axes:
    """The four phases without a field, over the ranges of `mu` and `nu`."""
    (x, x_scale), (y, y_scale) = span("mu", mu, slow=True), span("nu", nu)
    x = np.union1d(x, np.clip([1, 1 + 1e-6], x[0], x[-1]))
    # Beyond the frame, so that the line leaves it and does not stop short.
    top = 1.5 * y[-1]
    found, ax = rsnum.mismatched_diagram(signal, x, top), axes_or_new(ax)
    onset, cold = found.nu_magnetized, x >= 1
    ax.fill_between(x, onset, top, color=_FERROMAGNET, linewidth=0, label="ferromagnetic")
    ax.fill_between(x, 0, onset, where=x <= 1, color=_PARAMAGNET, linewidth=0, label="paramagnetic")
    ax.fill_between(x, 0, onset, where=cold, color=_GLASS, linewidth=0, label="spin glass")
    edges = [
        (start, *lines, top)[: (len(lines) + 2) // 2 * 2] if at > 1 else (start, start)
        for at, start, lines in zip(x, onset, found.instabilities, strict=True)
    ]
    for k, layer in enumerate(layers([tuple(np.reshape(e, (-1, 2))) for e in edges], (2,))):
        ax.fill_between(x, *layer.T, color=_BROKEN, linewidth=0, label="_" * k + "mixed")
    ax.plot(x, onset, color=INK, linewidth=1.5)
    ax.vlines(1, 0, onset.min(), color=INK, linewidth=1.5)
    for k, line in enumerate(layers(list(found.instabilities), ())):
        label = "_" * k + "de Almeida–Thouless"
        ax.plot(x, line, color=RED, linewidth=1.3, dashes=(4, 2.5), label=label)
    ax.plot(x, x, color=GREY, linewidth=1, linestyle=":", label=r"inference, $\nu = \mu$")
    ax.set(xlabel=r"$\mu$", ylabel=r"$\nu$", xscale=x_scale, yscale=y_scale)
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    ax.legend(frameon=True, framealpha=1, edgecolor="none", fontsize="x-small", loc="upper left")
    return ax


def parisi_measure(
    solution: "rsnum.MismatchedSolution", ax: Axes | None = None, labels: Sequence[str] = ()
) -> Axes:
    """The distribution function of each measure in a solution. An atom shows as a jump."""
    ax, measures = axes_or_new(ax), np.ravel(solution.measure)
    for k, measure in enumerate(measures):
        low, high = measure.support
        q = np.union1d(
            [0, 1, *np.linspace(low, high, POINTS)], [measure.atoms, measure.atoms - 1e-12]
        )
        shade = 0.3 + 0.7 * (k + 1) / len(measures)
        ax.plot(q, measure.cdf(q), color=BLUE, alpha=shade, linewidth=1.8, clip_on=False)
    if labels:
        ax.legend(ax.lines[-len(measures) :], labels, fontsize="small")
    ax.set(xlabel="$q$", ylabel=r"$\chi^*([0, q])$", xlim=(0, 1), ylim=(0, 1))
    return ax


def mismatched_mse(signal: PriorLike, mu: ArrayLike, ax: Axes | None = None) -> Axes:
    """The price of the wrong prior: the MSE at ν = μ, beside a quarter of the matrix MMSE."""
    grid, scale = span("mu", mu)
    signal = as_prior(signal)
    signal.require_scalar("the mismatched model")
    few = grid[np.linspace(0, len(grid) - 1, _SOLVED).astype(int)]
    power = signal.second_moment or 1
    kinks = np.array([1, 1 / power, power**-2])
    few = np.union1d(few, kinks[(grid[0] < kinks) & (kinks < grid[-1])])
    found, ax = rsnum.solve_mismatched(signal, few), axes_or_new(ax)
    ax.plot(few, found.mse, color=RED, linewidth=2, label="assuming ±1")
    if (broken := np.isin(found.phase, ["spin_glass", "mixed"])).any():
        ax.plot(few[broken], found.mse[broken], ".", color=INK, label="symmetry broken")
    best = rsnum.solve(signal, grid)
    ax.plot(grid, best.matrix_mmse / 4, color=BLUE, linewidth=1.5, label="Bayes-optimal")
    ax.plot(grid, best.dmse / 4, color=GREEN, linewidth=1.2, linestyle=":", label="no data")
    ax.set(xlabel=r"$\mu$", ylabel="mean square error", xscale=scale)
    ax.set(xlim=(grid[0], grid[-1]), ylim=(0, None))
    ax.legend()
    return ax
