"""The report's figures, drawn from their recorded data as SVG."""

import io
import re
from collections.abc import Callable

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from rsnum import PhaseDiagram, Thresholds, plots
from rsnum.plots import style as look
from verify.report.pages import Plot
from verify.report.records import Figure

Columns = dict[str, tuple[float, ...]]


def _mmse_against_pca(axes: Axes, data: Columns) -> None:
    axes.plot(data["lam"], data["mse_pca"], color=look.GREEN, linestyle="--", label="PCA")
    axes.plot(data["lam"], data["matrix_mmse"], color=look.BLUE, label=r"MMSE, $1 - (q^*)^2$")
    axes.set(xlabel=r"$\lambda$", ylabel="matrix mean square error", ylim=(0, 1.04), xmargin=0)
    axes.legend()


def _phase_diagram(axes: Axes, data: Columns) -> None:
    def column(critical: float, stability: float, spinodal: float) -> Thresholds:
        if critical == stability:
            return Thresholds(critical, stability, None, (), (), ())
        hard = critical, stability
        return Thresholds(critical, stability, spinodal, hard[:1], hard[1:], (hard,))

    columns = map(column, data["lambda_c"], data["lambda_stability"], data["lambda_spinodal"])
    diagram = PhaseDiagram("p", np.array(data["p"]), tuple(columns))
    plots.phase_diagram(diagram, axes).set(xscale="linear", xlim=(0, 0.5))


def _comparison(canvas: Canvas, figure: Figure) -> None:
    """An implementation's values over the true curve, and below them the size of its errors."""
    data, labels = figure.columns, figure.labels
    top, bottom = canvas.subplots(2, sharex=True, height_ratios=(2, 1))
    top.plot(data["x"], data["truth"], color=look.INK, linewidth=1, label="truth")
    for name, marker, colour in (("right", "o", look.GREEN), ("wrong", "x", look.RED)):
        x, found = np.array(data[f"{name}_x"]), np.array(data[name])
        if len(x):
            style = {"color": colour, "markersize": 5 if len(x) < 40 else 2.5}
            error = np.abs(found - np.interp(x, data["x"], data["truth"]))
            top.plot(x, found, marker, label=name, **style)
            bottom.plot(x, np.log10(np.maximum(error, 1e-17)), marker, **style)
    if 0 < 20 * min(data["x"]) < max(data["x"]):
        top.set_xscale("log")
        # Typeset powers and minor ticks take most of the time of a figure.
        top.xaxis.set_major_formatter("{x:g}")
        top.minorticks_off()
    top.set_ylabel(labels["y"], parse_math=False)
    bottom.set(xlabel="γ" if labels["x"] == "gamma" else "λ", ylabel="log error, base 10")
    bottom.yaxis.label.set_fontsize(10)
    top.legend()
    canvas.subplots_adjust(left=0.17, right=0.97, top=0.94, bottom=0.13, hspace=0.15)


def _single(paint: Callable[[Axes, Columns], None]) -> Callable[[Canvas, Figure], None]:
    def on_canvas(canvas: Canvas, figure: Figure) -> None:
        canvas.set_layout_engine("constrained")
        paint(canvas.subplots(), figure.columns)

    return on_canvas


_FIGURES: dict[str, tuple[Callable[[Canvas, Figure], None], str]] = {
    "comparison": (_comparison, "{y} for the prior {prior}."),
    "mmse-pca": (
        _single(_mmse_against_pca),
        "Figure 1 of the paper, recomputed. For the prior ±1, PCA leaves the trivial error at "
        "the optimal point λ = 1, but stays above the MMSE from there on.",
    ),
    "phase-diagram": (
        _single(_phase_diagram),
        "Figure 2 of the paper, recomputed. With a community of relative size p < p*, detection "
        "is possible below the Kesten–Stigum bound, where state evolution stays at 0.",
    ),
}


def draw(figure: Figure) -> Plot:
    paint, caption = _FIGURES[figure.id]
    with matplotlib.rc_context(look.STYLE):
        canvas = Canvas(figsize=look.SIZE)
        try:
            paint(canvas, figure)
            caption = caption.format_map(figure.labels)
        except KeyError as missing:
            raise ValueError(f"the figure {figure.id} lacks {missing}") from None
        svg = as_svg(canvas)
    name = "-".join(["figure", figure.id, *re.findall("[a-z]+", figure.labels.get("y", ""))])
    return Plot(f"{name}.svg", caption, svg)


def as_svg(canvas: Canvas) -> bytes:
    buffer = io.BytesIO()
    canvas.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
