"""A column of printed numbers: its values, and how finely they were printed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import strings

from rsnum.arrays import Floats
from verify.conformance.replies import NOT_FINITE

_LONGEST = 400
_SPELLINGS = str.maketrans({",": ".", "−": "-", "D": "e", "d": "e", "E": "e"})
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,4})?", re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Printed(NamedTuple):
    values: Floats  # NaN where blank or not finite
    blank: np.ndarray
    unit: Floats  # of the last digit that the column's format prints
    digits: float  # the most significant digits in any cell; inf if all are 0


def check_commas(columns: dict[str, Sequence[str]], rows: Sequence[int], delimiter: str) -> None:
    """Commas in numbers are decimal marks, unless something says that they may group thousands."""
    if not any("," in "".join(column) for column in columns.values()):
        return
    cells = [
        (row, name, cell.strip())
        for name, column in columns.items()
        for row, cell in zip(rows, column, strict=True)
    ]
    commas = [each for each in cells if "," in each[2]]
    points = [each for each in cells if "." in each[2]]
    doubtful = delimiter != ";" and all(_THOUSANDS.fullmatch(cell) for *_, cell in commas)
    if points or doubtful:
        row, name, cell = min(points or commas, commas, key=len)[0]
        raise ValueError(
            f"row {row}: {name} is {cell[:40]!r}, but it is unclear which mark is the decimal one; "
            "write every number with a decimal point and no thousands separator"
        )


def parse(name: str, cells: Sequence[str], rows: Sequence[int]) -> Printed:
    tidy = [cell.strip() for cell in "\0".join(cells).translate(_SPELLINGS).split("\0")]
    if len(tidy) != len(cells):
        raise ValueError(f"the column {name} holds binary data")
    blank = np.array([not cell for cell in tidy])
    numeric = np.array([len(cell) <= _LONGEST and bool(_NUMBER.fullmatch(cell)) for cell in tidy])
    for k in np.flatnonzero(~numeric).tolist():
        if tidy[k] and not NOT_FINITE.fullmatch(cells[k].strip()):
            raise ValueError(f"row {rows[k]}: {name} is {cells[k][:40]!r}, which is not a number")
        tidy[k] = "0"
    values = np.where(numeric, np.array(list(map(float, tidy))), np.nan)

    mantissa, _, exponent = strings.partition(np.array(tidy, dtype="S"), b"e")
    point = strings.find(mantissa, b".")
    decimals = np.where(point < 0, 0, strings.str_len(mantissa) - point - 1)
    last = np.where(exponent == b"", b"0", exponent).astype(int) - decimals
    sized = np.isfinite(values) & (values != 0)
    if not numeric.any():
        return Printed(values, blank, np.zeros(len(values)), np.inf)
    first = np.floor(
        np.log10(np.abs(values), where=sized, out=np.full(len(values), -np.inf)) + 1e-12
    )
    digits = (first - last + 1)[sized].max() if sized.any() else np.inf
    # Right both for a fixed count of decimals and for one of significant digits, with or
    # without trailing zeros.
    place = np.maximum(last[numeric].min(), first - min(digits, 99) + 1)
    return Printed(values, blank, 10.0 ** np.minimum(place, 300), float(digits))


def _is_rounded_grid(points: Floats, unit: Floats) -> bool:
    """Whether many points lie within their rounding of an even grid, linear or logarithmic."""
    if len(points) < 10:
        return False
    spaces = (np.linspace, np.geomspace) if points[0] > 0 else (np.linspace,)
    misses = [np.abs(space(points[0], points[-1], len(points)) - points) for space in spaces]
    return any(miss.max() > 0 and (miss <= 0.51 * unit).all() for miss in misses)


def input_error(column: Printed, value_digits: float) -> tuple[Floats, bool]:
    """How far each input may lie from its text, and whether the column itself looks rounded.

    A grid such as 0.5, 1, 1.5 is exact, and ±0.05 would excuse any error. So a column counts as
    rounded only if it is unevenly spaced, and either long or close to an even grid. Any other is
    taken to be printed as finely as the values.
    """
    distinct, place = np.unique(column.values[np.isfinite(column.values)], return_index=True)
    unit = column.unit[np.isfinite(column.values)][place]
    steps = np.diff(distinct)
    even = len(steps) > 1 and np.ptp(steps) <= 1e-9 * steps.max()
    full = np.round(distinct / np.maximum(unit, 1e-300)) % 10 != 0
    long = column.digits >= min(4, max(value_digits, 3)) and 2 * full.sum() > len(full)
    if not even and (long or _is_rounded_grid(distinct, unit)):
        return column.unit / 2, column.digits < 13
    finest = np.abs(column.values) * 10.0 ** (1 - max(value_digits, 4))
    return np.minimum(column.unit, finest) / 2, False
