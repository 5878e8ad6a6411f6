"""`rsnum.certify`."""

import reprlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log2
from numbers import Integral
from typing import Any

import numpy as np
from flint import arb, ctx

from rsnum.arrays import Values, shaped
from rsnum.certified.balls import Balls, ball
from rsnum.certified.channel import Effort
from rsnum.certified.exact import Exact
from rsnum.certified.landscape import Landscape
from rsnum.certified.search import maximiser
from rsnum.errors import AccuracyError
from rsnum.priors.prior import PriorLike, as_prior
from rsnum.priors.spec import number
from rsnum.rank_one.potential import checked_lam

MAX_DIGITS = 300
_LOCK = threading.RLock()  # flint has one precision for all threads


@dataclass(frozen=True, eq=False, repr=False)
class Certificate(Balls):
    """`flint.arb` balls that contain the true values. Their radii are below 10^−digits of them."""

    q_star: Values
    mutual_information: Values
    matrix_mmse: Values
    lam: Values  # the exact λ that they are for, as a Fraction


def certify(prior: PriorLike, lam: Any, digits: int = 30) -> Certificate:
    """Prove enclosures of q*, the mutual information and the matrix MMSE.

    λ is taken exactly: give a Fraction, or text such as "4/3". A float stands for the decimal
    that it prints as.

    >>> certify("rademacher", 2, digits=20).q_star.str(20, radius=False)
    '0.61844750934882291261'
    """
    prior, given = as_prior(prior), np.asarray(lam, dtype=object if type(lam) is list else None)
    prior.require_scalar("a certificate")
    exact, lambdas = Exact(prior), [_exact_lam(each) for each in given.ravel()]
    checked_lam(prior, np.array(lambdas, dtype=object))
    with working(digits) as bits:
        rows = [(*_balls(exact, each, bits, Effort()), each) for each in lambdas]
    columns = np.array(rows, dtype=object).reshape(-1, 4).T
    return Certificate(digits, *(shaped(column, given.shape) for column in columns))


@contextmanager
def working(digits: int) -> Iterator[int]:
    """The bits that these digits need. The caller's precision comes back afterwards."""
    if isinstance(digits, bool) or not (isinstance(digits, Integral) and 1 <= digits <= MAX_DIGITS):
        raise ValueError(f"digits must be a whole number from 1 to {MAX_DIGITS}, got {digits!r}")
    bits = ceil(digits * log2(10)) + 2
    with _LOCK, ctx.workprec(2 * most_bits(bits)):
        yield bits


def most_bits(bits: int) -> int:
    return 2 * bits + 400


def _exact_lam(given: object) -> Fraction:
    try:
        return given if isinstance(given, Fraction) else number(str(given))
    except ValueError:
        raise ValueError(
            f"lam must be a finite number, such as 0.8 or '4/3', got {reprlib.repr(str(given))}"
        ) from None


def _balls(prior: Exact, lam: Fraction, bits: int, effort: Effort) -> tuple[arb, arb, arb]:
    if not (lam and prior.variance):
        blind = prior.second_moment**2 - prior.mean_squared**2
        return ball(prior.mean_squared), arb(0), ball(blind)
    landscape = Landscape(prior, lam, most_bits(bits), effort)
    peak, working_bits = maximiser(landscape), bits + 8
    while working_bits <= landscape.most_bits:
        left, right = peak = peak.narrowed(landscape, working_bits)
        q = ball(prior.mean_squared + left.excess).union(ball(prior.mean_squared + right.excess))
        found = q, peak.cost(lam), left.mmse.union(right.mmse) * (ball(prior.second_moment) + q)
        if (lacking := bits - min(each.rel_accuracy_bits() for each in found)) <= 0:
            return found
        working_bits += min(lacking + 8, working_bits)
    raise AccuracyError("the enclosures could not be made as tight as was asked")
