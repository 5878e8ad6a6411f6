"""Between Arb balls and exact numbers or text."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq


def ball(number: Fraction | int) -> arb:
    return arb(fmpq(*number.as_integer_ratio()))


def middle(number: arb) -> Fraction:
    mantissa, exponent = map(int, number.mid().man_exp())
    # So far below any tolerance, a number would only make the fraction huge.
    return mantissa * Fraction(2) ** exponent if exponent > -100_000 else Fraction(0)


def log2(number: arb) -> float:
    return float(number.mid().log_base(2))


def decimal(number: arb, digits: int) -> tuple[str, str]:
    """A midpoint and a radius that, as printed, still enclose the ball."""
    centre, _, radius = number.str(digits + 3, more=True).strip("[]").partition(" +/- ")
    if radius or "e" in centre or "." not in centre:
        return centre, radius or "0"
    return centre.rstrip("0").rstrip("."), "0"


@dataclass(frozen=True, eq=False, repr=False)
class Balls:
    """A record that prints its balls in full, whatever flint's precision is."""

    digits: int

    def __repr__(self) -> str:
        shown = (f"{name}={self._written(value)}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(shown)})"

    def _written(self, value: Any) -> str:
        if isinstance(value, tuple | np.ndarray):
            return f"({', '.join(map(self._written, value))})"
        if isinstance(value, arb):
            return "[{} +/- {}]".format(*decimal(value, self.digits))
        return str(value)
