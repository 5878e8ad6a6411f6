"""The comparisons that checks yield. A NaN never passes any of them."""

from math import log10, nan

import sympy
from mpmath import mp

from verify.oracle import Real
from verify.report.records import Measurement
from verify.symbolic.derivation import Expr

# The accuracy that rsnum states. Below TINY it is absolute.
CHANNEL = 1e-12
SOLVER = 1e-10
TINY = 1e-300


def close(
    quantity: str, found: Real, expected: Real, tolerance: float, slack: Real = 0
) -> Measurement:
    """found = expected, to a relative tolerance plus an absolute slack."""
    return _measure(quantity, found, expected, "", tolerance, slack)


def at_most(
    quantity: str, found: Real, bound: Real, tolerance: float = CHANNEL, slack: Real = 0
) -> Measurement:
    """found ≤ bound; the error is the amount by which it is exceeded."""
    return _measure(quantity, found, bound, "≤ ", tolerance, slack)


def at_least(
    quantity: str, found: Real, bound: Real, tolerance: float = CHANNEL, slack: Real = 0
) -> Measurement:
    return _measure(quantity, found, bound, "≥ ", tolerance, slack)


def same(quantity: str, found: object, expected: object) -> Measurement:
    """An exact equality of counts, labels or truth values."""
    return _exact(quantity, found, expected, bool(found == expected))


def identical(quantity: str, derived: Expr, stated: Expr) -> Measurement:
    """A derived expression against the one that the claim states."""
    difference = sympy.expand(derived - stated)
    equal = difference == 0 or sympy.cancel(difference) == 0
    # Cancelling decides a ratio of polynomials; only functions and roots can hide a zero.
    roots = (not power.exp.is_Integer for power in difference.atoms(sympy.Pow))
    if not equal and (difference.has(sympy.Function) or any(roots)):
        equal = sympy.simplify(difference) == 0
    return _exact(quantity, derived, stated, equal)


def _exact(quantity: str, found: object, expected: object, equal: bool) -> Measurement:
    texts = (str(side).replace("**", "^") for side in (found, expected))
    shown = [text if len(text) <= 200 else text[:199] + "…" for text in texts]
    return Measurement(
        quantity=quantity, found=shown[0], expected=shown[1], error=float(not equal), tolerance=0
    )


def _measure(
    quantity: str, found: Real, expected: Real, relation: str, tolerance: float, slack: Real
) -> Measurement:
    value, target = mp.mpf(found), mp.mpf(expected)
    excess = {"": abs(value - target), "≤ ": value - target, "≥ ": target - value}[relation]
    scale = max(abs(target), TINY) + mp.mpf(slack) / tolerance
    finite = mp.isfinite(value) and mp.isfinite(scale) and mp.isfinite(target)
    digits = max(17, 3 - int(log10(tolerance)))
    return Measurement(
        quantity=quantity,
        found=mp.nstr(value, digits),
        expected=relation + mp.nstr(target, digits),
        error=float(max(excess, 0) / scale) if finite else nan,
        tolerance=tolerance,
    )
