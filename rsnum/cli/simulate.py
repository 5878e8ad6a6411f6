"""The command `rsnum simulate`."""

from dataclasses import asdict
from typing import Any

import click

import rsnum
from rsnum.cli.grids import grid
from rsnum.cli.options import GRID_HELP, Advance, Result, calculator
from rsnum.cli.shell import processes, worker_options


@calculator("simulate", "the mean errors over the theory")
@click.argument("prior")
@click.option("--lam", required=True, metavar="VALUES", help=GRID_HELP)
@click.option("--n", required=True, metavar="VALUES", help="The sizes, likewise.")
@click.option("--seeds", default=10, show_default=True, help="Instances at each λ and n.")
@click.option(
    "--method",
    type=click.Choice(["amp", "pca", "exact", "bp"], case_sensitive=False),
    default="amp",
    show_default=True,
    help="bp is belief propagation on the block model.",
)
@click.option("--degree", type=float, help="For bp: the mean degree d.")
@click.option("--start", default="auto", help="auto, spectral, mean, random or informed.")
@click.option("--steps", type=int, help="The most that a run may take.")
@click.option("--seed", "rng", default=0, show_default=True, help="For the whole sweep.")
@click.option("--out", metavar="FILE", help="Keep each run in this CSV file, and resume from it.")
@click.option("--summary", "averaged", is_flag=True, help="Print means over the seeds.")
@worker_options
def simulate(
    advance: Advance, prior: str, lam: str, n: str, averaged: bool, jobs: int | None, **rest: Any
) -> Result:
    """Run an algorithm on random instances, beside the theory.

    \b
    Examples:
      rsnum simulate rademacher --lam 0.5:3:6 --n 500,5000 --seeds 4 --summary --plot amp.pdf
      rsnum simulate 'two_point(0.3)' --lam 2 --n 8:20:4 --method exact --out runs.csv
      rsnum simulate rademacher --lam 2 --n 1e4 --seeds 2 --method bp --degree 10
    """
    from rsnum.sweep.simulate import summary

    chosen, sizes = rsnum.prior(prior), grid("--n", n)
    sizes = list(map(round, sizes)) if ":" in n else sizes
    runs = rsnum.simulate(
        chosen, grid("--lam", lam), sizes, jobs=processes(jobs), progress=advance, **rest
    )
    rows = summary(runs) if averaged else list(map(asdict, runs))
    return Result(rows, lambda axes: rsnum.plots.simulation(chosen, runs, axes))
