"""The `rsverify` command. Heavy modules load inside the commands, so that --help is quick."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

_BAD_INPUT, _INTERRUPTED = 2, 130
_DIGITS = {False: 30, True: 50}


@contextmanager
def _user_input() -> Iterator[None]:
    """Errors in here are the user's to fix, and get one line with no traceback."""
    try:
        yield
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error.filename}: {error.strerror}") from None


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rsnum")
def rsverify() -> None:
    """Verify the replica-symmetric theory of low-rank matrix estimation.

    Exit codes: 0 passed, 1 a failure or an error, 2 bad input, 3 inconclusive.
    """


@rsverify.command()
@click.argument("claims", nargs=-1, metavar="[ID or GLOB]...")
@click.option("--full", is_flag=True, help="50 digits, more cases and ten times the examples.")
@click.option("--seed", type=int, default=0, show_default=True, help="For the generated examples.")
@click.option("--prior", metavar="SPEC", help="Run the claims that apply on this prior.")
@click.option("--lam", type=float, help="With --prior: the λ for every check that takes one.")
@click.option("--gamma", type=float, help="With --prior: the γ for every check that takes one.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports/latest",
    show_default=True,
    help="The folder for the report.",
)
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes.  [default: the cores, up to 8]"
)
def run(
    claims: tuple[str, ...],
    full: bool,
    seed: int,
    prior: str | None,
    lam: float | None,
    gamma: float | None,
    out: Path,
    jobs: int | None,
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

    with _user_input():
        prior = None if prior is None else rsnum.prior(prior).spec
        for name, strength in (("--lam", lam), ("--gamma", gamma)):
            if strength is not None:
                non_negative(name, strength)
                if prior is None:
                    raise ValueError(f"{name} needs --prior")

    from joblib import cpu_count
    from rich.console import Console
    from rich.progress import Progress

    from verify.claims import select
    from verify.engine import suite
    from verify.report import files, terminal
    from verify.report.records import Settings

    with _user_input():
        select(claims)
        files.prepare(out)
    settings = Settings(
        claims=claims, seed=seed, full=full, digits=_DIGITS[full], prior=prior, lam=lam, gamma=gamma
    )
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Checking", total=None)
        report = suite.run(
            settings,
            jobs or min(cpu_count(), 8),
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    try:
        with _user_input():
            files.write(report, out)
    finally:
        terminal.show_report(report)
    click.echo(f"Report: {out / 'report.html'}")
    return report.exit_code


@rsverify.command("list")
def list_claims() -> None:
    """List the claims."""
    from verify.claims import BY_ID
    from verify.report import terminal

    rows = terminal.table("Claim", "Source", "Title")
    for claim in BY_ID.values():
        rows.add_row(claim.id, claim.source, claim.title)
    terminal.console().print(rows, soft_wrap=False)


@rsverify.command()
@click.argument("claim", metavar="ID")
def explain(claim: str) -> int:
    """Show a claim's statement, its checks, and the steps of its derivation."""
    from verify.claims import select
    from verify.engine import suite
    from verify.report import terminal
    from verify.report.records import Status

    with _user_input():
        chosen = select([claim])
    results = [suite.derive(each) for each in chosen]
    for result in results:
        terminal.show_claim(result)
    return int(any(result.status in (Status.FAIL, Status.ERROR) for result in results))


@rsverify.command()
@click.argument("source", metavar="REPORT.json", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the files.  [default: that of REPORT.json]",
)
def render(source: Path, out: Path | None) -> int:
    """Write a saved report's files again. The exit code is that of its run."""
    from verify.report import files, wording

    folder = out or source.parent
    with _user_input():
        report = files.read(source)
        files.write(report, folder, source)
    click.echo(f"{wording.summary(report)}\nReport: {folder / 'report.html'}")
    return report.exit_code


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = rsverify.main(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        code = _BAD_INPUT
    except click.ClickException as error:
        click.echo(f"rsverify: {' '.join(error.format_message().split())}", err=True)
        code = _BAD_INPUT
    except click.Abort:
        click.echo("rsverify: interrupted", err=True)
        code = _INTERRUPTED
    sys.exit(code)
