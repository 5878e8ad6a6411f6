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
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    table = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [
        (table.line_num, [cell.strip() for cell in row]) for row in table if "".join(row).strip()
    ]
    header = [name.lower() for name in rows[0][1]] if rows else []
    # The file will be written again, which would lose anything else that it holds.
    if odd := [
        name for name in (*header, *_HEADER) if name and (name in header) != (name in _HEADER)
    ]:
        cause = f"has {odd[0][:40]!r}" if odd[0] in header else f"lacks {odd[0]!r}"
        raise ValueError(f"{path}: its first row {cause}, unlike the header of a sweep")
    runs = []
    for number, row in rows[1:]:
        try:
            cells = dict(zip(header, row, strict=True))
            runs.append(Run(*(_READERS.get(f.type, f.type)(cells[f.name]) for f in fields(Run))))  # type: ignore[operator]
        except ValueError:
            # A last line without its end was being written when the sweep stopped.
            if number < rows[-1][0] or text.endswith(("\n", "\r")):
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
