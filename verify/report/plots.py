"""The report's figures, drawn from their recorded data as SVG."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from verify.report.records import Figure

Columns = dict[str, tuple[float, ...]]

_BLUE, _GREEN, _RED, _INK = "#1f5fa8", "#2b8a5a", "#c0392b", "#1d2430"
_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.hashsalt": "rsnum",  # fixed element ids, so that the same data give the same file
}


class Plot(NamedTuple):
    name: str
    caption: str
    svg: bytes


def _mmse_against_pca(axes: Axes, data: Columns) -> None:
    axes.plot(data["lam"], data["mse_pca"], color=_GREEN, linestyle="--", label="PCA")
    axes.plot(data["lam"], data["matrix_mmse"], color=_BLUE, label=r"MMSE, $1 - (q^*)^2$")
    axes.set(xlabel=r"$\lambda$", ylabel="matrix mean square error", ylim=(0, 1.04), xmargin=0)
    axes.legend()


def _phase_diagram(axes: Axes, data: Columns) -> None:
    p, critical, stability = data["p"], data["lambda_c"], data["lambda_stability"]
    axes.fill_between(p, 0, critical, color="#eceef1", linewidth=0)
    axes.fill_between(p, critical, stability, color="#fbe3bd", linewidth=0)
    axes.fill_between(p, stability, 1.3, color="#dff0e5", linewidth=0)
    axes.plot(p, stability, color=_BLUE, label="Kesten–Stigum bound")
    axes.plot(p, data["lambda_spinodal"], color=_RED, linewidth=1, label=r"spinodal $\lambda_{sp}$")
    axes.plot(p, critical, color=_INK, linestyle=":", label=r"threshold $\lambda_c$")
    for name, *position in (
        ("easy", 0.25, 1.13),
        ("hard", 0.036, 0.85),
        ("impossible", 0.25, 0.66),
    ):
        axes.annotate(name, (position[0], position[1]), ha="center", style="italic")
    below = [weight for weight, value in zip(p, critical, strict=True) if value < 1]
    if below:
        axes.annotate("$p^*$", (max(below), 1), (0, -24), textcoords="offset points", ha="center",
                      arrowprops={"arrowstyle": "-", "linewidth": 0.6})  # fmt: skip
    axes.set(xlabel="$p$", ylabel=r"$\lambda$", xlim=(0, 0.5), ylim=(0, 1.3))
    axes.legend(loc="lower right")


_FIGURES: dict[str, tuple[Callable[[Axes, Columns], None], str]] = {
    "mmse-pca": (
        _mmse_against_pca,
        "Figure 1 of the paper, recomputed. For the prior ±1, PCA leaves the trivial error at "
        "the optimal point λ = 1, but stays above the MMSE from there on.",
    ),
    "phase-diagram": (
        _phase_diagram,
        "Figure 2 of the paper, recomputed. With a community of relative size p < p*, detection "
        "is possible below the Kesten–Stigum bound, where state evolution stays at 0.",
    ),
}


def draw(figure: Figure) -> Plot:
    paint, caption = _FIGURES[figure.id]
    with matplotlib.rc_context(_STYLE):
        canvas = Canvas(figsize=(5.2, 3.7), layout="constrained")
        try:
            paint(canvas.subplots(), figure.columns)
        except KeyError as missing:
            raise ValueError(f"the figure {figure.id} has no column {missing}") from None
        buffer = io.BytesIO()
        canvas.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return Plot(f"figure-{figure.id}.svg", caption, buffer.getvalue())
