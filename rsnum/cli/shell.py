"""How a command meets its terminal: errors in one line, progress, and exit codes."""

import gc
import io
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from rsnum.errors import AccuracyError

_BAD_INPUT, _INCONCLUSIVE, _INTERRUPTED = 2, 3, 130
_PATIENCE = 0.4  # seconds before a bar appears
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
    """A function of (done, total). If the work is long, a terminal shows it as a bar."""
    counts: list[int | None] = [0, None]
    finished = threading.Event()

    def advance(done: int, total: int) -> None:
        counts[:] = done, total

    def draw() -> None:
        if finished.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=None)
            while not finished.wait(0.1):
                bar.update(task, completed=counts[0], total=counts[1])

    drawer = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield advance
    finally:
        finished.set()
        if drawer.is_alive():
            drawer.join()


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    jobs = click.option(
        "--jobs", type=click.IntRange(1, 256), help="Processes.  [default: the cores, up to 8]"
    )
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    return jobs(scheduler(command))


def processes(jobs: int | None) -> int:
    from joblib import cpu_count

    return jobs or min(cpu_count(), 8)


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
    except AccuracyError as error:
        click.echo(f"{group.name}: {error}", err=True)
        code = _INCONCLUSIVE
    except click.Abort:
        click.echo(f"{group.name}: interrupted", err=True)
        code = _INTERRUPTED
    gc.freeze()  # or the interpreter would search them all once more as it ends
    sys.exit(code)
