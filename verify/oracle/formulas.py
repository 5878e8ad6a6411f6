"""Averages over the noise of a formula that a claim states."""

from collections.abc import Callable
from itertools import pairwise

from mpmath import mp

from verify.oracle import Real
from verify.oracle.quadrature import integrate


def over_noise(function: Callable[[Real], Real], digits: int) -> Real:
    """E f(Z), for an f that grows no faster than a polynomial."""
    with mp.workdps(2 * digits + 15):
        reach = mp.sqrt(2 * mp.log(10) * (digits + 10))
        intervals = pairwise(mp.linspace(-reach, reach, 7))
        return integrate(lambda z: [mp.npdf(z) * function(z)], intervals, digits)[0]
