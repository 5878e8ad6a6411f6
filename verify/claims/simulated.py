"""What the simulations share: their sizes, and the limits that the oracle predicts."""

from functools import lru_cache, partial
from typing import NamedTuple

import rsnum
from verify.engine.claim import Case
from verify.oracle.dense import Dense


class Limit(NamedTuple):
    q_star: float
    q_lowest: float
    free_energy: float
    information: float
    mmse: float


@lru_cache
def limit(spec: str, lam: float) -> Limit:
    dense = Dense(rsnum.prior(spec))
    points, power = dense.stable_points(lam), dense.second_moment
    best = min(points, key=partial(dense.cost, lam))
    information, q = dense.cost(lam, best), dense.mean_squared + best
    lowest = dense.mean_squared + points[0]
    return Limit(q, lowest, lam * power**2 / 4 - information, information, power**2 - q**2)


def enumerated_sizes(case: Case) -> list[tuple[int, int]]:
    """Pairs of n and a number of instances, for a prior on two values."""
    if case.full:
        return [(5, 2000), (10, 2000), (20, 2000), (27, 500)]
    return [(5, 150), (10, 150), (20, 560)]


def lazy_sizes(case: Case) -> list[tuple[int, int]]:
    return [(2000, 16), (30_000, 12), *[(1_000_000, 12)] * case.full]
