"""What the commands of `rsnum` share: how a result is asked for, printed and drawn."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from rsnum.cli.output import Row, show
from rsnum.cli.shell import progress, user_input
from rsnum.errors import suggest

Advance = Callable[[int, int], None]
_PICTURES = (".png", ".svg", ".pdf")
GRID_HELP = "A list such as 0.5,1,4/3, or start:stop:count, or start:stop:count:log."


class Result(NamedTuple):
    rows: Sequence[Row]
    draw: Callable[[Any], object]  # given the axes


def calculator(name: str, plotted: str) -> Callable[[Callable[..., Result]], click.Command]:
    """Make a command of a function that takes `advance(done, total)` and its own options."""

    def decorate(work: Callable[..., Result]) -> click.Command:
        @wraps(work)
        def run(form: str, columns: str | None, plot: Path | None, **options: Any) -> None:
            with user_input():
                _check_picture(plot)
                with progress("Working") as advance:
                    rows, draw = work(advance, **options)
                rows = _chosen(rows, columns)
                try:
                    show(rows, form)
                finally:  # also if the reader of a pipe has left
                    if plot:
                        _save(draw, plot)

        command = click.command(name)(run)
        forms = click.Choice(["table", "csv", "json"], case_sensitive=False)
        command.params += [
            click.Option(["--format", "form"], type=forms, default="table", show_default=True),
            click.Option(["--columns"], metavar="NAME,...", help="Print only these."),
            click.Option(
                ["--plot"],
                type=click.Path(dir_okay=False, path_type=Path),
                help=f"Draw {plotted} to a .png, .svg or .pdf file.",
            ),
        ]
        return command

    return decorate


def _check_picture(path: Path | None) -> None:
    if path and path.suffix.lower() not in _PICTURES:
        raise ValueError(f"--plot {path}: the name must end in .png, .svg or .pdf")
    if path and not path.parent.is_dir():
        raise ValueError(f"--plot {path}: there is no folder {path.parent}")


def _chosen(rows: Sequence[Row], columns: str | None) -> Sequence[Row]:
    if columns is None or not rows:
        return rows
    names = [name.strip().lower().replace("-", "_") for name in columns.split(",")]
    known = {key.lower(): key for key in rows[0]}
    for name in names:
        if name not in known:
            raise ValueError(f"--columns: there is no {name!r}; {suggest(name, known)}")
    return [{known[name]: row[known[name]] for name in names} for row in rows]


def _save(draw: Callable[[Any], object], path: Path) -> None:
    import io

    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from rsnum import plots

    with rc_context(plots.STYLE):
        figure, picture = Figure(figsize=plots.SIZE, layout="constrained"), io.BytesIO()
        draw(figure.subplots())
        figure.savefig(picture, format=path.suffix[1:].lower())
    path.write_bytes(picture.getvalue())  # an older picture survives a failure to draw
