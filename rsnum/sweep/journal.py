"""A sweep's CSV file, which is also what it resumes from."""

import csv
import io
import os
from collections.abc import Callable, Iterable
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from rsnum.sweep.run import Run
from rsnum.text import read_text

_HEADER = [field.name for field in fields(Run)]
_READERS: dict[Any, Callable[[str], Any]] = {
    bool: lambda cell: bool(["false", "true"].index(cell.lower())),
    int | None: lambda cell: int(cell) if cell else None,
    float | None: lambda cell: float(cell) if cell else None,
}


def read(path: Path) -> list[Run]:
    if not (path.exists() and path.stat().st_size):
        return []
    text = read_text(path)
    # A last line without its end was being written when the sweep stopped.
    rows = list(csv.reader(io.StringIO(text[: text.rfind("\n") + 1], newline="")))
    if rows[:1] != [_HEADER]:
        raise ValueError(f"{path} does not start with the header of a sweep; give another name")
    runs = []
    for number, row in enumerate(rows[1:], start=2):
        try:
            if any(row):
                cells = zip(fields(Run), row, strict=True)
                runs.append(Run(*(_READERS.get(f.type, f.type)(cell) for f, cell in cells)))  # type: ignore[operator]
        except ValueError:
            raise ValueError(f"{path}: row {number} is damaged; remove it to go on") from None
    return runs


def _text(rows: Iterable[Iterable[Any]]) -> bytes:
    lines = io.StringIO()
    cells = ([str(x).lower() if type(x) is bool else x for x in row] for row in rows)
    csv.writer(lines, lineterminator="\n").writerows(cells)
    return lines.getvalue().encode()


def write(path: Path, runs: Iterable[Run]) -> None:
    """The file is whole at every moment."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(_text([_HEADER, *map(astuple, runs)]))
    draft.replace(path)


def append(path: Path, run: Run) -> None:
    with path.open("ab") as file:
        file.write(_text([astuple(run)]))
