"""What the simulations share: their sizes, and the limits that the oracle predicts."""

from functools import lru_cache
from typing import NamedTuple

import rsnum
from verify.engine.claim import Case
from verify.oracle.solution import stable_points


class Limit(NamedTuple):
    q_star: float
    q_lowest: float
    free_energy: float
    information: float
    mmse: float


@lru_cache
def limit(spec: str, lam: float) -> Limit:
    prior = rsnum.prior(spec)
    points = stable_points(prior, lam)
    best = max(points, key=lambda point: point.potential)
    error = best.vector_mmse * (prior.second_moment + best.q)
    return Limit(*map(float, (best.q, points[0].q, best.potential, best.mutual_information, error)))


def enumerated_sizes(case: Case) -> list[tuple[int, int]]:
    """Pairs of n and a number of instances, for a prior on two values."""
    if case.full:
        return [(5, 2000), (10, 2000), (20, 2000), (27, 500)]
    return [(5, 150), (10, 150), (20, 560)]


def lazy_sizes(case: Case) -> list[tuple[int, int]]:
    return [(2000, 16), (30_000, 12), *[(1_000_000, 12)] * case.full]
