"""The spec of an empirical prior, from an array or from a file with one column."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rsnum.priors.law import MAX_COMPONENTS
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
    return _spec(Counter(map(repr, (array.ravel() + 0).tolist())))


def from_file(path: Path) -> str:
    try:
        if path.suffix.lower() == ".npy":
            return from_array(np.load(path))
        return _spec(_numbers(read_text(path).splitlines()))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: {error}") from None


def _spec(counts: Counter[str]) -> str:
    if len(counts) > MAX_COMPONENTS:
        raise ValueError(
            f"a sample may have {MAX_COMPONENTS:,} distinct entries, got {len(counts):,}; round it"
        )
    weights = f",weights=[{','.join(map(str, counts.values()))}]" * (counts.total() > len(counts))
    return f"discrete(values=[{','.join(counts)}]{weights})"


def _numbers(lines: list[str]) -> Counter[str]:
    """Text above the first number is a title or a header; below it, a mistake."""
    start = next((k for k, line in enumerate(lines) if _NUMBER.fullmatch(_cell(line))), None)
    if start is None:
        raise ValueError("the file must hold one column of numbers, and nothing beside it")
    above = [
        (row, cell) for row, line in enumerate(lines[:start], start=1) if (cell := _cell(line))
    ]
    header = above[-1][1] if above else ""
    for row, cell in above:
        # A header that holds a number may be a spoilt first entry.
        suspect = row == above[-1][0] and _HOLDS_NUMBER.search(cell)
        if suspect or _MISSING.fullmatch(cell) or _is_data(cell):
            raise _not_a_number(row, cell)
    counts: Counter[str] = Counter()
    for line, count in Counter(islice(lines, start, None)).items():
        if cell := _cell(line):
            if not _NUMBER.fullmatch(cell):
                raise _not_a_number(lines.index(line, start) + 1, cell)
            counts[cell] += count
    whole = sum(count for cell, count in counts.items() if "." not in cell)
    if _cell(lines[start]) == "0" and not above and counts.total() > 20 and whole == 1:
        raise ValueError("the first row, 0, may be a header; remove it, or write it as 0.0")
    commas = [cell for cell in counts if "," in cell]
    two_names = re.fullmatch(r"[^,]*,\S[^,]*", header)
    if commas and (two_names or whole < counts.total() or all(map(_THOUSANDS.fullmatch, commas))):
        raise ValueError(
            f"{commas[0]!r} may be one number or two, or have a thousands separator; give one "
            "column, with decimal points"
        )
    return Counter({cell.replace(",", "."): count for cell, count in counts.items()})


def _cell(line: str) -> str:
    """Empty for a comment."""
    cell = line.rstrip(" \t;,").strip(" \t;\"'").replace("−", "-")
    return cell if cell[:1] not in "#%" or _MISSING.fullmatch(cell) else ""


def _not_a_number(row: int, cell: str) -> ValueError:
    return ValueError(
        f"row {row} is {cell[:40]!r}, which is not one number; start a comment with #"
    )


def _is_data(cell: str) -> bool:
    return all(map(_NUMBER.fullmatch, re.split(r"[\s;,]+", cell)))
