"""The commands about other implementations: `check` and `cases`."""

from pathlib import Path
from typing import Any

import click

from rsnum.cli.shell import progress, user_input
from verify.cli.reports import deliver, out_option

_priors = click.option(
    "--prior", "priors", metavar="SPEC", multiple=True, help="Only this prior. Repeatable."
)


@click.command()
@click.argument("target", required=False)
@click.option("--command", metavar='"..."', help="A program that speaks JSON lines.")
@_priors
@click.option(
    "--tier",
    "tiers",
    metavar="T",
    multiple=True,
    help="core, hard, extreme or all. Repeatable.  [default: core and hard]",
)
@click.option("--digits", type=int, default=6, show_default=True, help="Needed to pass, up to 12.")
@click.option(
    "--convention",
    "conventions",
    metavar="NAME",
    multiple=True,
    help="bits, inverse-snr (Δ = 1/λ) or sqrt-snr (√λ), if yours uses it. Repeatable.",
)
@click.option("--case", "cases", metavar="ID", multiple=True, help="Only this case. Repeatable.")
@click.option("--fuzz", type=int, default=0, metavar="N", help="Also try N generated priors.")
@click.option("--seed", type=int, default=0, show_default=True, help="For fuzzing and sampling.")
@click.option(
    "--baseline",
    metavar="REPORT.json",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Fail only on what is worse than in this report.",
)
@click.option(
    "--timeout", type=float, default=30, show_default=True, help="Seconds to wait for an answer."
)
@click.option("--allow-skips", is_flag=True, help="Skipped cases of an offered quantity are meant.")
@out_option
def check(target: str | None, baseline: Path | None, out: Path, **options: Any) -> int:
    """Check another implementation, and say what is wrong with it.

    TARGET is file.py or a module, optionally with :object, or a CSV, TSV or JSON table. It offers
    any of mmse, overlap, scalar_information and free_energy, of (prior, gamma); q_star, q_alg,
    mutual_information and matrix_mmse, of (prior, lam); potential(prior, lam, q); lambda_c(prior).
    For a prior on ℝᵏ, from --prior or a table, q_norm_sq(prior, lam) stands for q_star. The
    mismatched model has pressure and mse, of (signal, mu, nu, field).

    \b
    Examples:
      rsverify check mine.py
      rsverify check --command "julia mine.jl" --fuzz 100
      rsverify check curve.csv --prior 'sparse_rademacher(0.05)'
      rsverify check mine.py --baseline old/report.json
    """
    from verify.conformance import runner, settings
    from verify.report import files, terminal

    with user_input(), progress("Checking") as advance:
        chosen = settings.settings_for(target, **options)
        files.prepare(out)
        report = runner.run(chosen, baseline, advance)
    return deliver(report, out, terminal.show_check)


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["csv", "json"]), default="csv", show_default=True
)
@_priors
@click.option("--tier", "tiers", metavar="T", multiple=True, help="Only this tier. Repeatable.")
@click.option(
    "--regenerate",
    is_flag=True,
    help="Compute every value afresh in mpmath; exit 1 if one differs from the stored one.",
)
def cases(form: str, priors: tuple[str, ...], tiers: tuple[str, ...], regenerate: bool) -> int:
    """Print the cases of `check`, with their true values."""
    from rsnum.cli.output import show
    from verify.conformance import listing, settings

    with user_input():
        chosen = settings.selected(priors, settings.tiers_named(tiers or ["all"]))
        with progress("Computing") as advance:
            valued = listing.with_values(chosen, regenerate, advance)
    show(listing.rows(valued, with_components=form == "json"), form)
    if changed := listing.changed(chosen, valued):
        click.echo(f"rsverify: {len(changed)} values changed, first {changed[0]}", err=True)
    return int(bool(changed))
