"""Writing a report from a command, and the command `render`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rsnum.cli.shell import user_input

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports/latest",
    show_default=True,
    help="The folder for the report.",
)


def deliver(report: Any, out: Path, show: Callable[[Any], None]) -> int:
    """The results are shown even if the files cannot be written."""
    from verify.report import files

    try:
        with user_input():
            files.write(report, out)
    finally:
        show(report)
    click.echo(f"Report: {out / 'report.html'}")
    return report.exit_code


@click.command()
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
    with user_input():
        report = files.read(source)
        files.write(report, folder, source)
    click.echo(f"{wording.summary(report)}\nReport: {folder / 'report.html'}")
    return report.exit_code
