"""Derived expressions as functions that the oracle can average."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import sympy
from mpmath import mp

from rsnum import Prior
from verify.oracle import Real
from verify.oracle import channel as oracle
from verify.symbolic.derivation import Expr
from verify.symbolic.replica import Moment, moment


@cache
def _compiled(polynomials: tuple[Expr, ...]) -> tuple[int, Callable[..., Sequence[Real]]]:
    highest = max(symbol.number for f in polynomials for symbol in f.atoms(Moment))
    plain = {moment(order): sympy.Dummy() for order in range(1, highest + 1)}
    body = [f.xreplace(plain) for f in polynomials]
    return highest, sympy.lambdify(list(plain.values()), body, "mpmath", cse=True)


def expectation(polynomials: Sequence[Expr], prior: Prior, gamma: Real, digits: int) -> list[Real]:
    """E f(⟨x⟩, ⟨x²⟩, …) for each polynomial f in the posterior moments."""
    highest, function = _compiled(tuple(polynomials))
    return oracle.average(
        prior,
        gamma,
        digits,
        lambda posterior: function(*posterior.moments(highest)[1:]),
        2 * highest,
    )


def value(expression: Expr, known: Mapping[Expr, Real]) -> Real:
    """A closed form at the working precision, given the values of its symbols or other parts."""
    numbers = {part: sympy.Float(mp.mpf(number), mp.dps) for part, number in known.items()}
    return mp.mpf(sympy.N(expression.xreplace(numbers), mp.dps))
