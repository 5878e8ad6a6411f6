"""The `rsverify` command. Heavy modules load inside the commands, so that --help is quick."""

import click

from rsnum.cli import shell
from verify.cli import claims, implementations, reports


@click.group(
    commands=[
        claims.run,
        claims.list_claims,
        claims.explain,
        implementations.check,
        implementations.cases,
        reports.render,
    ],
    context_settings=shell.CONTEXT,
)
@click.version_option(package_name="rsnum")
def rsverify() -> None:
    """Verify the replica-symmetric theory of low-rank matrix estimation, or a program for it.

    Exit codes: 0 passed, 1 a failure or an error, 2 bad input, 3 inconclusive.
    """


def main() -> None:
    shell.execute(rsverify)
