"""The commands about the papers' claims: `run`, `list` and `explain`."""

from pathlib import Path

import click

from rsnum.cli.shell import processes, progress, user_input, worker_options
from verify.cli.reports import deliver, out_option

_DIGITS = {False: 30, True: 50}


@click.command()
@click.argument("claims", nargs=-1, metavar="[ID or GLOB]...")
@click.option("--full", is_flag=True, help="50 digits, more cases, and n up to 1,000,000.")
@click.option(
    "--seed", type=int, default=0, show_default=True, help="For examples and simulations."
)
@click.option("--prior", metavar="SPEC", help="Run the claims that apply on this prior.")
@click.option("--lam", type=float, help="With --prior: the λ for every check that takes one.")
@click.option("--gamma", type=float, help="With --prior: the γ for every check that takes one.")
@out_option
@worker_options
def run(
    claims: tuple[str, ...],
    full: bool,
    seed: int,
    prior: str | None,
    lam: float | None,
    gamma: float | None,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
) -> int:
    """Check the claims and write report.html, report.md, report.json and junit.xml.

    \b
    Examples:
      rsverify run
      rsverify run 'q-star-*' threshold --seed 7
      rsverify run --prior 'discrete(values=[0,1,5],weights=[100,2,1])'
    """
    import rsnum
    from rsnum.arrays import non_negative

    with user_input():
        prior = None if prior is None else rsnum.prior(prior).spec
        for name, strength in (("--lam", lam), ("--gamma", gamma)):
            if strength is not None:
                non_negative(name, strength)
                if prior is None:
                    raise ValueError(f"{name} needs --prior")

    from verify.claims import select
    from verify.engine import suite
    from verify.report import files, terminal
    from verify.report.records import Settings

    with user_input():
        select(claims)
        files.prepare(out)
    settings = Settings(
        claims=claims, seed=seed, full=full, digits=_DIGITS[full], prior=prior, lam=lam, gamma=gamma
    )
    with user_input(), progress("Checking") as advance:
        report = suite.run(settings, processes(jobs), advance, scheduler)
    return deliver(report, out, terminal.show_report)


@click.command("list")
def list_claims() -> None:
    """List the claims."""
    from verify.claims import BY_ID
    from verify.report import terminal

    rows = terminal.table("Claim", "Source", "Title")
    for claim in BY_ID.values():
        rows.add_row(claim.id, claim.source, claim.title)
    terminal.console().print(rows, soft_wrap=False)


@click.command()
@click.argument("claim", metavar="ID")
def explain(claim: str) -> int:
    """Show a claim's statement, its checks, and the steps of its derivation."""
    from verify.claims import select
    from verify.engine import suite
    from verify.report import terminal
    from verify.report.records import Status

    with user_input():
        chosen = select([claim])
    results = [suite.derive(each) for each in chosen]
    for result in results:
        terminal.show_claim(result)
    return int(any(result.status in (Status.FAIL, Status.ERROR) for result in results))
