"""The commands for the mismatched model."""

from typing import Any

import click
import numpy as np

import rsnum
from rsnum.cli.grids import MAX_COUNT, grid
from rsnum.cli.options import GRID_HELP, Advance, Result, calculator
from rsnum.cli.output import rows_of

_FIELDS = "pressure", "magnetization", "q_ea", "q2", "mse", "phase", "gap"


@calculator(
    "mismatched",
    "the MSE against μ if ν = μ, the phases if both vary, and otherwise the Parisi measure",
)
@click.argument("signal")
@click.option("--mu", required=True, metavar="VALUES", help=GRID_HELP)
@click.option("--nu", metavar="VALUES", help="Likewise.  [default: mu]")
@click.option("--field", default="0", metavar="VALUES", show_default=True, help="Likewise.")
@click.option("--steps", type=int, help="Approximate: 0 is replica-symmetric, 1 is one-step, …")
def mismatched(
    advance: Advance, signal: str, mu: str, nu: str | None, field: str, steps: int | None
) -> Result:
    """The Parisi solution for a receiver who takes the signal to be ±1, at each combination.

    \b
    Examples:
      rsnum mismatched gaussian --mu 4 --nu 2.5 --plot measure.pdf
      rsnum mismatched 'sparse_rademacher(0.1)' --mu 0.5:3:6 --plot price.pdf
      rsnum mismatched rademacher --mu 4 --nu 0 --steps 1
    """
    prior = rsnum.prior(signal)
    axes = grid("--mu", mu), [0.0] if nu is None else grid("--nu", nu), grid("--field", field)
    if np.prod(list(map(len, axes))) > MAX_COUNT:
        raise ValueError(f"--mu, --nu and --field may have {MAX_COUNT:,} combinations")
    mus, nus, fields = (each.ravel() for each in np.meshgrid(*axes, indexing="ij"))
    nus = mus if nu is None else nus
    found = rsnum.solve_mismatched(prior, mus, nus, fields, steps=steps, progress=advance)
    columns = {"mu": mus, "nu": nus, "field": fields} | {k: getattr(found, k) for k in _FIELDS}
    columns["q_min"] = [measure.support[0] for measure in found.measure]

    def draw(ax: Any) -> object:
        if np.ptp(mus) and not fields.any() and steps is None:
            if nu is None:
                return rsnum.plots.mismatched_mse(prior, mus, ax)
            if np.ptp(nus):
                return rsnum.plots.mismatched_diagram(prior, axes[0], axes[1], ax)
        labels = [
            f"μ = {a:.3g}, ν = {b:.3g}, field = {c:.3g}"
            for a, b, c in zip(mus, nus, fields, strict=True)
        ]
        return rsnum.plots.parisi_measure(found, ax, labels if len(labels) <= 8 else ())

    return Result(rows_of(columns), draw)


@calculator("mismatched-diagram", "the four phases")
@click.argument("signal")
@click.option("--mu", required=True, metavar="VALUES", help=GRID_HELP)
@click.option("--nu-max", type=float, help="How far to look.  [default: 1.5·max(mu, 1)/E ξ²]")
def diagram(advance: Advance, signal: str, mu: str, nu_max: float | None) -> Result:
    """At each μ, the ν above which the mismatched model is magnetised, and is replica-symmetric.

    \b
    Examples:
      rsnum mismatched-diagram gaussian --mu 0:6:100 --plot phases.pdf
    """
    prior, values = rsnum.prior(signal), grid("--mu", mu)
    prior.require_scalar("the mismatched model")
    top = 1.5 * max(*values, 1) / (prior.second_moment or 1) if nu_max is None else nu_max
    found = rsnum.mismatched_diagram(prior, values, top)
    stable = [lines[0] if lines else None for lines in found.instabilities]
    rows = rows_of({"mu": values, "nu_magnetized": found.nu_magnetized, "nu_stable": stable})
    return Result(rows, lambda ax: rsnum.plots.mismatched_diagram(prior, values, [0, top], ax))
