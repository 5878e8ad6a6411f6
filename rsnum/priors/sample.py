"""The spec of an empirical prior, from an array or from a file with one column."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rsnum.text import read_text

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_MISSING = re.compile(r"[-+]?(nan|inf(inity)?|n/?a|null|none|#\S+[!?]|#n/a)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def from_array(values: ArrayLike) -> str:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or not array.size or np.ma.is_masked(values):
        raise ValueError("a sample must hold one or more real numbers")
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"a sample must have one column, got shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"entry {np.argmin(np.isfinite(array))} of the sample is not finite")
    return _spec(map(repr, (array.ravel() + 0).tolist()))


def from_file(path: Path) -> str:
    try:
        if path.suffix.lower() == ".npy":
            return from_array(np.load(path))
        return _spec(_numbers(read_text(path).splitlines()))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: {error}") from None


def _spec(numbers: Iterable[str]) -> str:
    counts = Counter(numbers)
    weights = f",weights=[{','.join(map(str, counts.values()))}]" * (counts.total() > len(counts))
    return f"discrete(values=[{','.join(counts)}]{weights})"


def _numbers(lines: list[str]) -> list[str]:
    """Text above the first number is a title or a header; below it, a mistake."""
    numbers, first_comma = [], 0
    for row, line in enumerate(lines, start=1):
        cell = line.rstrip(" \t;,").strip(" \t;\"'").replace("−", "-")
        if _NUMBER.fullmatch(cell):
            numbers.append(cell)
            first_comma = first_comma or row * ("," in cell)
        elif _MISSING.fullmatch(cell) or (cell[:1] not in "#%" and (numbers or _is_data(cell))):
            raise ValueError(f"row {row} is {cell[:40]!r}, which is not one finite number")
        elif not numbers and not first_comma and re.fullmatch(r"[^#%,]*\w,\S[^,]*", cell):
            first_comma = -row  # a header of two names
    if not numbers:
        raise ValueError("the file holds no column of numbers")
    commas = [cell for cell in numbers if "," in cell]
    if commas and (
        first_comma < 0 or "." in "".join(numbers) or all(map(_THOUSANDS.fullmatch, commas))
    ):
        raise ValueError(
            f"{commas[0]!r} may be one number or two, or have a thousands separator; give one "
            "column, with decimal points"
        )
    return [cell.replace(",", ".") for cell in numbers]


def _is_data(cell: str) -> bool:
    return all(map(_NUMBER.fullmatch, re.split(r"[\s;,]+", cell)))
