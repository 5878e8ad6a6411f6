"""Figures of the Bayes-optimal theory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

import rsnum
from rsnum.plots.style import BLUE, GREEN, GREY, INK, PHASES, POINTS, RED, axes_or_new, layers, span
from rsnum.priors.prior import PriorLike, as_prior
from rsnum.rank_one.diagram import PhaseDiagram

_SYMBOLS = {"rho": "ρ", "eps": "ε", "nu": "ν", "mu": "μ"}


def mmse(prior: PriorLike, lam: ArrayLike, ax: Axes | None = None) -> Axes:
    """The matrix MMSE over the range of `lam`, beside the algorithmic, PCA and dummy errors."""
    prior = as_prior(prior)
    found, (grid, scale) = rsnum.thresholds(prior), span("lam", lam, prior.is_vector)
    doubt = max(3 * getattr(found, "error", 0), 1e-9)
    beside = np.outer([*found.jumps, *found.alg_jumps], [1 - doubt, 1 + doubt])
    grid = np.union1d(grid, beside[(grid[0] < beside) & (beside < grid[-1])])
    solution, ax = rsnum.solve(prior, grid), axes_or_new(ax)
    ax.plot(grid, solution.matrix_mmse, color=BLUE, linewidth=2.2, label="MMSE")
    ax.plot(grid, solution.mse_alg, color=RED, linewidth=1.3, dashes=(4, 2.5), label="AMP")
    ax.plot(grid, solution.mse_pca, color=GREEN, linewidth=1.3, linestyle="-.", label="PCA")
    ax.plot(
        grid, solution.dmse, color=GREY, linewidth=1.3, linestyle=":", label="no data", zorder=1
    )
    label = "hard phase"
    for start, end in found.hard_intervals:
        if start < grid[-1] and end > grid[0]:
            ax.axvspan(start, end, color=PHASES["hard"], linewidth=0, label=label, zorder=0)
            label = "_"
    ax.set(xlabel=r"$\lambda$", ylabel="matrix mean square error", xscale=scale)
    ax.set(xlim=(grid[0], grid[-1]), ylim=(0, None))
    ax.legend()
    return ax


def potential(prior: PriorLike, lam: float, ax: Axes | None = None) -> Axes:
    """𝓕(λ, q) against q, with its stable and unstable fixed points and its maximiser."""
    prior = as_prior(prior)
    points, best = rsnum.fixed_points(prior, lam), rsnum.solve(prior, lam)
    first, last = prior.mean**2, points[-1].q
    # Far past the last fixed point the potential falls so low that the peaks would look flat.
    q = np.linspace(first, first + (1.5 * (last - first) or prior.variance or 1), POINTS)
    q = np.union1d(q, [point.q for point in points])
    values, heights = rsnum.potential(prior, lam, q), [point.potential for point in points]
    lowest = min(values[q <= last].min(), *heights)
    if rise := max(heights) - lowest:
        shown = (q <= last) | (values >= lowest - rise / 2)
        q, values = q[shown], values[shown]
    ax = axes_or_new(ax)
    ax.plot(q, values, color=BLUE, linewidth=1.8)
    for stable, label, face in ((True, "stable", INK), (False, "unstable", "white")):
        if chosen := [(point.q, point.potential) for point in points if point.stable == stable]:
            ax.plot(*zip(*chosen, strict=True), "o", color=INK, markerfacecolor=face, label=label)
    ax.plot(
        best.q_star, best.potential, "o", color=RED, fillstyle="none", markersize=13, label="$q^*$"
    )
    ax.set(xlabel="$q$", ylabel=rf"$\mathcal{{F}}(\lambda, q)$ at $\lambda$ = {lam:.10g}")
    ax.margins(0.04, 0.08)
    ax.legend()
    return ax


def channel(prior: PriorLike, gamma: ArrayLike, ax: Axes | None = None) -> Axes:
    """The scalar mmse over the range of `gamma`, beside the error of the linear estimator."""
    prior = as_prior(prior)
    grid, scale = span("gamma", gamma, prior.is_vector)
    errors, ax = rsnum.channel(prior, grid).mmse, axes_or_new(ax)
    variances = np.linalg.eigvalsh(np.atleast_2d(prior.variance))
    linear = (variances / (1 + np.outer(grid, variances))).sum(axis=1)
    errors = np.einsum("nii->n", errors) if prior.is_vector else errors
    ax.plot(grid, errors, color=BLUE, linewidth=2.2, label="mmse")
    ax.plot(grid, linear, color=GREEN, linewidth=1.3, linestyle="-.", label="linear estimator")
    ax.set(xlabel=r"$\gamma$", ylabel="mean square error", xscale=scale)
    ax.set(xlim=(grid[0], grid[-1]), ylim=(0, None))
    ax.legend()
    return ax


def phase_diagram(diagram: PhaseDiagram, ax: Axes | None = None) -> Axes:
    """The easy, hard and impossible regions of a result of `rsnum.phase_diagram`."""
    grid, scale = span("values", diagram.values)
    order = np.argsort(diagram.values)
    x, critical = diagram.values[order], diagram.lambda_c[order]
    stability, spinodal = diagram.lambda_stability[order], diagram.lambda_spinodal[order]
    hard = layers([diagram.thresholds[k].hard_intervals for k in order], (2,))
    jumps = layers([diagram.thresholds[k].jumps for k in order], ())
    tops = np.fmax.reduce([stability, *hard[..., 1], *jumps])
    tops = tops[np.isfinite(tops) & (tops > 0)]
    top = 1.3 * tops.max() if len(tops) else 1.0
    bottom = np.fmin.reduce([*spinodal, *tops]) / 1.5 if len(tops) and top > 40 * tops.min() else 0

    ax = axes_or_new(ax)
    ax.fill_between(x, bottom, top, color=PHASES["easy"], linewidth=0, label="easy")
    for k, layer in enumerate(hard):
        ax.fill_between(x, *layer.T, color=PHASES["hard"], linewidth=0, label="_" * k + "hard")
    if (critical > 0).any():
        ax.fill_between(
            x, bottom, critical, color=PHASES["impossible"], linewidth=0, label="impossible"
        )
    for lines, label, style in (
        ([critical], r"$\lambda_c$", {"color": INK, "linewidth": 1.8}),
        (
            np.where(jumps == critical, np.nan, jumps),
            "jump of $q^*$",
            {"color": INK, "linewidth": 1},
        ),
        (
            [stability],
            "stability of $q = 0$",
            {"color": BLUE, "linewidth": 1.3, "dashes": (4, 2.5)},
        ),
        ([spinodal], "spinodal", {"color": RED, "linewidth": 1.3, "linestyle": ":"}),
    ):
        for k, line in enumerate(line for line in lines if np.isfinite(line).any()):
            ax.plot(x, line, label="_" * k + label, **style)  # type: ignore[arg-type]
    ax.set(xscale=scale, yscale="log" if bottom else "linear", ylabel=r"$\lambda$")
    ax.set(xlim=(grid[0], grid[-1]), ylim=(bottom, top))
    ax.set_xlabel(
        _SYMBOLS.get(diagram.parameter, diagram.parameter), style="italic", parse_math=False
    )
    ax.legend(frameon=True, framealpha=1, edgecolor="none", fontsize="small")
    return ax


def simulation(prior: PriorLike, runs: Sequence["rsnum.Run"], ax: Axes | None = None) -> Axes:
    """The mean error of the runs of `rsnum.simulate`, with standard errors, beside the theory.

    It is drawn against λ, or against n if there is only one λ.
    """
    from rsnum.sweep.simulate import summary

    points, ax = summary(runs), axes_or_new(ax)
    lambdas, sizes = (sorted({point[name] for point in points}) for name in ("lam", "n"))
    if len(lambdas) > 1:
        margin = (lambdas[-1] - lambdas[0]) / 30
        mmse(prior, [max(lambdas[0] - margin, 0), lambdas[-1] + margin], ax)
        groups = [("lam", f"$n$ = {n:,}", [p for p in points if p["n"] == n]) for n in sizes]
    else:
        ax.axhline(runs[0].theory_mse, color=RED, linewidth=1.3, dashes=(4, 2.5), label="limit")
        ax.set(xlabel="$n$", ylabel="matrix mean square error")
        ax.set_xscale("log" if sizes[-1] >= 10 * sizes[0] else "linear")
        groups = [("n", runs[0].method.upper().replace("EXACT", "exact"), points)]
    for k, (axis, label, group) in enumerate(groups):
        x, y, error = ([p[name] for p in group] for name in (axis, "mse", "mse_error"))
        face = str(round(0.1 + 0.9 * (len(groups) - 1 - k) / max(len(groups) - 1, 1), 2))
        style: dict[str, Any] = {
            "color": INK,
            "markerfacecolor": face,
            "elinewidth": 0.8,
            "markersize": 5,
        }
        ax.errorbar(x, y, np.array(error, dtype=float), fmt="osD^v"[k % 5], label=label, **style)
    ax.autoscale(axis="y")
    ax.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), borderaxespad=0.3)
    return ax
