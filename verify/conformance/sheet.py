"""A CSV, TSV or JSON file as columns of text, however it was saved."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rsnum.text import MAX_BYTES, read_text
from verify.conformance.quantities import ARGUMENTS

MAX_ROWS = 1_000_000
_TITLE_LINES = 200
_DELIMITERS = ("\t", ";", ",", "|", " ")
# A row that starts with a spreadsheet's error is data, although it looks like a comment.
_FAILED_CELL = re.compile(r'[\s;,|"]*#(N/A|[A-Z/0]+[!?])')
_INPUTS = "prior", "gamma", "lam", "q", "mu", "nu", "field", "delta", "quantity", "value"
_NAMES = {name.replace("_", ""): name for name in (*ARGUMENTS, *_INPUTS)} | {
    "lambda": "lam", "λ": "lam", "γ": "gamma", "q*": "q_star", "λc": "lambda_c", "δ": "delta",
    "signal": "prior", "μ": "mu", "\N{MICRO SIGN}": "mu", "ν": "nu",
}  # fmt: skip


class Sheet(NamedTuple):
    headers: list[str]
    columns: list[tuple[str, ...]]
    rows: list[int]  # the line, or for JSON the position, of each row
    delimiter: str = ""


def meaning(header: str) -> str | None:
    """The name that a header stands for."""
    return _NAMES.get(re.sub(r"""[\s_\-#%"'$\\]""", "", header.lower()))


def read(path: Path) -> Sheet:
    text = read_text(path)
    sheet = _from_json(text) if path.suffix.lower() == ".json" else _from_lines(text.splitlines())
    if not sheet.rows:
        raise ValueError("the table has no rows")
    return sheet


def _split(lines: Iterator[str] | list[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.strip().expandtabs(1) for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _is_blank(line: str) -> bool:
    return line.lstrip(' \t;,|"-:')[:1] in ("", "#", "%") and not _FAILED_CELL.match(line)


def _from_lines(lines: list[str]) -> Sheet:
    if len(lines) > 2 * MAX_ROWS:
        raise ValueError(f"the table has more than {MAX_ROWS:,} rows")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    start, headers, delimiter = _header(lines)
    numbers = [
        k
        for k in range(start + 1, len(lines))
        if not _is_blank(lines[k]) and lines[k] != lines[start]
    ]
    # numpy.savetxt writes its header as given, whatever separates the numbers.
    if numbers and lines[start].lstrip()[0] in "#%":
        fits = (
            d
            for d in (delimiter, *_DELIMITERS)
            if len(next(_split([lines[numbers[0]]], d))) == len(headers)
        )
        delimiter = next(fits, delimiter)
    cells = list(_split([lines[k] for k in numbers], delimiter))
    if len(cells) != len(numbers):
        odd = next((k for k in numbers if lines[k].count('"') % 2), numbers[0])
        raise ValueError(f"row {odd + 1}: a quotation mark is not closed")
    width = len(headers)
    for number, row in zip(numbers, cells, strict=True):
        if len(row) != width:
            # With spaces between cells, a missing one would shift all that follow it.
            if any(map(str.strip, row[width:])) or (delimiter == " " and len(row) < width):
                hint = "; quote a prior or a number that has a comma" if delimiter == "," else ""
                raise ValueError(f"row {number + 1} has {len(row)} cells for {width} columns{hint}")
            row[:] = (row + [""] * width)[:width]
    return Sheet(headers, list(zip(*cells, strict=True)), [k + 1 for k in numbers], delimiter)


def _header(lines: list[str]) -> tuple[int, list[str], str]:
    """The line and the delimiter that give the most known column names."""
    best, most = None, 0.0
    for number, line in enumerate(islice(lines, _TITLE_LINES)):
        for delimiter in _DELIMITERS:
            cells = next(_split([line[:10_000].lstrip("#% ")], delimiter), [])
            known = {meaning(cell) for cell in cells} - {None}
            # A title may name a column or two; a header is made of them.
            score = len(known) + len(known) / (len(cells) + 1)
            if score > most and known & {*ARGUMENTS, "value", "gamma", "lam", "delta", "mu"}:
                best, most = (number, cells, delimiter), score
    if best is None:
        raise ValueError(
            "no header row was found; name the columns, as in lam,q_star "
            "(with numpy.savetxt, pass header='lam q_star')"
        )
    return best


def _from_json(text: str) -> Sheet:
    try:
        # Numbers stay text, so that their digits can be counted.
        data = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the file is not JSON: {error}") from None
    if isinstance(data, dict) and not any(meaning(key) in (*ARGUMENTS, "value") for key in data):
        lists = [value for value in data.values() if isinstance(value, list)]
        if {"columns", "data"} <= data.keys():
            data = [dict(zip(data["columns"], row, strict=False)) for row in data["data"]]
        elif len(lists) == 1:
            shared = {key: value for key, value in data.items() if meaning(key)}
            data = [shared | row if isinstance(row, dict) else row for row in lists[0]]
    if isinstance(data, list) and all(isinstance(row, dict) for row in data):
        headers = {key: None for row in data for key in row}
        data = {key: [row.get(key, "") for row in data] for key in headers}
    if not isinstance(data, dict):
        raise ValueError("the JSON must be a list of objects, or an object of columns")
    columns = {
        key: list(v.values()) if isinstance(v, dict) and "spec" not in v else v
        for key, v in data.items()
    }
    lengths = {len(column) for column in columns.values() if isinstance(column, list)} or {
        len(columns) and 1
    }
    if len(lengths) > 1:
        raise ValueError(f"the columns have different lengths: {sorted(lengths)}")
    (count,) = lengths
    filled = [
        column if isinstance(column, list) else [column] * count for column in columns.values()
    ]
    return Sheet(
        list(columns), [tuple(map(_cell, column)) for column in filled], list(range(1, count + 1))
    )


def _cell(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("spec", value)
    return value if isinstance(value, str) else json.dumps(value)
