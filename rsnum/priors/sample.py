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
_HOLDS_NUMBER = re.compile(r"(?<!\w)\d")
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
    cells = (line.rstrip(" \t;,").strip(" \t;\"'").replace("−", "-") for line in lines)
    rows = [
        (row, cell)
        for row, cell in enumerate(cells, start=1)
        if cell[:1] not in "#%" or _MISSING.fullmatch(cell)
    ]
    start = next((k for k, (_, cell) in enumerate(rows) if _NUMBER.fullmatch(cell)), None)
    if start is None:
        raise ValueError("the file must hold one column of numbers, and nothing beside it")
    header = rows[start - 1][1] if start else ""
    # A header that holds a number may be a spoilt first entry.
    spoilt = [each for each in rows[:start] if _MISSING.fullmatch(each[1]) or _is_data(each[1])]
    spoilt += rows[start - 1 : start] if _HOLDS_NUMBER.search(header) else []
    for row, cell in (*spoilt, *rows[start:]):
        if not _NUMBER.fullmatch(cell):
            raise ValueError(
                f"row {row} is {cell[:40]!r}, which is not one number; start a comment with #"
            )
    numbers = [cell for _, cell in rows[start:]]
    if numbers[0] == "0" and not start and len(numbers) > 20 and all("." in x for x in numbers[1:]):
        raise ValueError("the first row, 0, may be a header; remove it, or write it as 0.0")
    commas = [cell for cell in numbers if "," in cell]
    two_names = re.fullmatch(r"[^,]*,\S[^,]*", header)
    if commas and (two_names or "." in "".join(numbers) or all(map(_THOUSANDS.fullmatch, commas))):
        raise ValueError(
            f"{commas[0]!r} may be one number or two, or have a thousands separator; give one "
            "column, with decimal points"
        )
    return [cell.replace(",", ".") for cell in numbers]


def _is_data(cell: str) -> bool:
    return all(map(_NUMBER.fullmatch, re.split(r"[\s;,]+", cell)))
