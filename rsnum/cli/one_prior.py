"""The commands for one prior."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

import click
import numpy as np

import rsnum
from rsnum.cli.grids import grid
from rsnum.cli.options import GRID_HELP, Advance, Result, calculator
from rsnum.cli.output import Row, rows_of
from rsnum.scalar.channel import QUANTITIES


def _at_lambdas(prior: rsnum.Prior, values: Sequence[float]) -> Callable[[Any], object]:
    if len(set(values)) == 1 and prior.is_vector:
        return lambda axes: rsnum.plots.mmse(prior, [0, 2 * values[0] or 1], axes)
    if len(set(values)) == 1:
        return lambda axes: rsnum.plots.potential(prior, values[0], axes)
    return lambda axes: rsnum.plots.mmse(prior, values, axes)


def _around_thresholds(prior: rsnum.Prior) -> Callable[[Any], object]:
    def draw(axes: Any) -> None:
        found = rsnum.thresholds(prior)
        unit = prior.dimension / (float(np.sum(prior.variance * prior.second_moment)) or 1)
        last = max((*found.jumps, *found.alg_jumps), default=2 * unit)
        floored = any(
            not each.is_vector and each.standard.floor for each in (prior, *prior.factors)
        )
        rsnum.plots.mmse(prior, [last / 10 if floored else 0, 2 * last], axes)

    return draw


@calculator("channel", "the mmse against γ")
@click.argument("prior")
@click.option("--gamma", required=True, metavar="VALUES", help=GRID_HELP)
def channel(advance: Advance, prior: str, gamma: str) -> Result:
    """The scalar channel Y = √γ X + Z: mmse, overlap, information and free energy.

    \b
    Examples:
      rsnum channel rademacher --gamma 50
      rsnum channel 'laplace(1)' --gamma 1e-3:1e3:61:log --format csv
    """
    values, chosen = grid("--gamma", gamma), rsnum.prior(prior)
    found = rsnum.channel(chosen, values)
    names = *QUANTITIES, *["error"] * chosen.is_vector
    rows = rows_of({"gamma": values} | {name: getattr(found, name) for name in names})
    return Result(rows, lambda axes: rsnum.plots.channel(chosen, values, axes))


@calculator("solve", "the errors against λ, or the potential at a single λ,")
@click.argument("prior")
@click.option("--lam", required=True, metavar="VALUES", help=GRID_HELP)
def solve(advance: Advance, prior: str, lam: str) -> Result:
    """The global maximiser q*, the mutual information, the errors and the phase.

    \b
    Examples:
      rsnum solve rademacher --lam 2
      rsnum solve 'two_point(0.05)' --lam 0.5:2:200 --format csv --plot mmse.pdf
      rsnum solve sample.csv --lam 0.5,1,2 --columns lam,q_star,phase
      rsnum solve 'communities(5)' --lam 0.9:1.1:21 --columns lam,q_norm_sq,phase
    """
    values, chosen = grid("--lam", lam), rsnum.prior(prior)
    found = rsnum.solve(chosen, values)
    columns = {"lam": values} | vars(found)
    if chosen.is_vector:
        # The numbers first: the matrices make long cells.
        columns |= {"search": [columns["search"]] * len(values)}
        columns = {"lam": values, "q_norm_sq": found.q_norm_sq} | dict(
            sorted(columns.items(), key=lambda column: np.ndim(column[1]))
        )
    return Result(rows_of(columns), _at_lambdas(chosen, values))


@calculator("fixed-points", "the potential at a single λ, or the errors against λ,")
@click.argument("prior")
@click.option("--lam", required=True, metavar="VALUES", help=GRID_HELP)
def fixed_points(advance: Advance, prior: str, lam: str) -> Result:
    """Every fixed point of state evolution, with its potential and stability.

    \b
    Examples:
      rsnum fixed-points 'sparse_rademacher(0.05)' --lam 0.8 --plot potential.svg
    """
    values, chosen = grid("--lam", lam), rsnum.prior(prior)
    rows: list[Row] = []
    for done, value in enumerate(values, start=1):
        rows += [{"lam": value} | asdict(point) for point in rsnum.fixed_points(chosen, value)]
        advance(done, len(values))
    return Result(rows, _at_lambdas(chosen, values))


@calculator("thresholds", "the errors against λ")
@click.argument("prior")
def thresholds(advance: Advance, prior: str) -> Result:
    """λ_c, the stability threshold, the spinodal, every jump and the hard phase.

    \b
    Examples:
      rsnum thresholds 'sparse_rademacher(0.05)'
      rsnum thresholds 'scipy.stats.logistic' --format json
    """
    chosen = rsnum.prior(prior)
    return Result([asdict(rsnum.thresholds(chosen))], _around_thresholds(chosen))


@calculator("certify", "the same as solve or thresholds")
@click.argument("prior")
@click.option("--lam", metavar="VALUES", help=f"{GRID_HELP} Without it, the thresholds.")
@click.option("--digits", type=int, default=30, show_default=True)
def certify(advance: Advance, prior: str, lam: str | None, digits: int) -> Result:
    """Proved digits of q*, the mutual information and the MMSE, or of the thresholds.

    Each true value is within its radius of the number that is printed.

    \b
    Examples:
      rsnum certify rademacher --lam 4/3 --digits 100
      rsnum certify 'two_point(0.1)'
    """
    from rsnum.certified.balls import decimal

    def columns(name: str, ball: Any) -> dict[str, str]:
        return dict(zip((name, f"{name}_radius"), decimal(ball, digits), strict=True))

    chosen = rsnum.prior(prior)
    if lam is None:
        found = rsnum.certify_thresholds(chosen, digits)
        balls = [("lambda_c", found.lambda_c), *(("jump", jump) for jump in found.jumps)]
        if len(balls) == 1 and found.lambda_c is None:
            raise ValueError("this prior is not centred and has no jump; give --lam")
        named = [{"threshold": k} | columns("lam", ball) for k, ball in balls if ball is not None]
        return Result(named, _around_thresholds(chosen))
    values, rows = grid("--lam", lam, Fraction), []
    for value in values:
        proof = rsnum.certify(chosen, value, digits)
        plain = repr(float(value))
        row = {"lam": plain if Fraction(plain) == value else str(value)}
        for name in ("q_star", "mutual_information", "matrix_mmse"):
            row |= columns(name, getattr(proof, name))
        rows.append(row)
        advance(len(rows), len(values))
    return Result(rows, _at_lambdas(chosen, list(map(float, values))))
