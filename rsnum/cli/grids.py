"""Numbers on the command line: `0.5,1,2`, `start:stop:count` or `start:stop:count:log`."""

import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from rsnum.priors.spec import number

MAX_COUNT = 1_000_000


def grid(option: str, text: str, divide: Callable[[int, int], Any] = int.__truediv__) -> list[Any]:
    """Each value is exact until `divide` rounds it, so that 0.1:0.3:3 holds 0.2."""
    try:
        if ":" not in text:
            parts = text.strip().removesuffix(",").split(",")
            return [divide(*number(part).as_integer_ratio()) for part in parts]
        return _range(text.lower().split(":"), divide)
    except (ValueError, OverflowError) as error:
        cause = "a number is too large" if isinstance(error, OverflowError) else error
        raise ValueError(f"{option} {reprlib.repr(text)}: {cause}") from None


def _range(parts: list[str], divide: Callable[[int, int], Any]) -> list[Any]:
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise ValueError("a range is start:stop:count, or start:stop:count:log")
    start, stop, count = map(number, parts[:3])
    if count.denominator > 1 or not 1 + (start != stop) <= count <= MAX_COUNT:
        raise ValueError(
            f"the count, which comes last, must be a whole number from 2 to {MAX_COUNT:,}"
        )
    if parts[3:]:
        if min(start, stop) <= 0:
            raise ValueError("a logarithmic range must have positive ends")
        values = np.geomspace(float(start), float(stop), int(count))
        exact = divide is Fraction
        return [Fraction(f"{x:.15g}") if exact else float(f"{x:.15g}") for x in values.tolist()]
    steps, common = max(int(count) - 1, 1), start.denominator * stop.denominator
    first, last = int(start * common), int(stop * common)
    return [divide(first * steps + (last - first) * k, common * steps) for k in range(int(count))]


def named(option: str, text: str) -> tuple[str, str]:
    name, equals, values = text.partition("=")
    if not equals:
        raise ValueError(f"{option} must name the parameter, as in t={text[:40]}")
    return name.strip(), values
