"""Rows of results on standard output. Every format keeps every digit."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import numpy as np

Row = Mapping[str, object]


def rows_of(columns: dict[str, Any]) -> list[Row]:
    lists = [np.asarray(column).tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def show(rows: Sequence[Row], form: str) -> None:
    if form == "json":
        sys.stdout.write("[\n" + ",\n".join(map(_as_json, rows)) + "\n]\n")
    elif rows:
        cells = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
        if form == "csv":
            csv.writer(sys.stdout, lineterminator="\n").writerows(cells)
        else:
            _aligned(list(zip(*cells, strict=True)) if len(rows) == 1 else cells)


def _as_json(row: Row) -> str:
    # JSON has no number for infinity.
    return json.dumps({key: "Infinity" if value == inf else value for key, value in row.items()})


def _cell(value: object) -> str:
    if type(value) is float:
        return repr(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _aligned(lines: Sequence[Sequence[str]]) -> None:
    """Never cut or wrapped to the terminal's width, which would cost digits."""
    form = "  ".join(f"{{:{max(map(len, column))}}}" for column in zip(*lines, strict=True))
    sys.stdout.writelines(
        form.format(*(cell or "-" for cell in line)).rstrip() + "\n" for line in lines
    )
