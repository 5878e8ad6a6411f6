"""How a command meets its terminal: errors in one line, progress, and exit codes."""

import gc
import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

_BAD_INPUT, _INTERRUPTED = 2, 130
CONTEXT = {"help_option_names": ["-h", "--help"]}


@contextmanager
def user_input() -> Iterator[None]:
    """Errors in here are the user's to fix, and get one line with no traceback."""
    try:
        yield
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:  # click ends quietly on this
        raise
    except OSError as error:
        raise click.ClickException(f"{error.filename}: {error.strerror}") from None


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def execute(group: click.Group) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Most objects here live to the end, and searching them for cycles took a fifth of the time.
    gc.set_threshold(100_000, 50, 100)
    # Like Ctrl-C, so that child processes are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        code = group.main(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        code = _BAD_INPUT
    except click.ClickException as error:
        click.echo(f"{group.name}: {' '.join(error.format_message().split())}", err=True)
        code = _BAD_INPUT
    except click.Abort:
        click.echo(f"{group.name}: interrupted", err=True)
        code = _INTERRUPTED
    sys.exit(code)
