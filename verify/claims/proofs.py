"""What the certified checks share."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from mpmath import mp

import rsnum
from rsnum import Prior
from rsnum.certified.exact import Exact
from verify.oracle import Real, Undecided

Proof = TypeVar("Proof")


def proved(prove: Callable[..., Proof], prior: Prior, *arguments: Hashable) -> Proof:
    """A proof that is not found says nothing against the claim. One that is serves its control."""
    if (key := (prove, *arguments)) not in prior.derived:
        try:
            prior.derived[key] = prove(prior, *arguments)
        except rsnum.AccuracyError as reason:
            raise Undecided(str(reason)) from None
    return prior.derived[key]


def is_exactly_centred(prior: Prior) -> bool:
    """Also that it is a prior which can be certified."""
    try:
        return not Exact(prior).mean_squared
    except ValueError:
        return False


def midpoint(ball: Any) -> Real:
    return mp.ldexp(*map(int, ball.mid().man_exp()))


def informative_at_one(prior: Prior) -> bool:
    """Whether λ_c < 1, for a standardized prior: just then is q* > 0 at λ = 1."""
    q_star = proved(rsnum.certify, prior, 1, 5).q_star
    if not (q_star > 0 or q_star == 0):
        raise Undecided("the ball of q* neither is 0 nor excludes it")
    return bool(q_star > 0)
