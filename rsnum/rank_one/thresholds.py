"""`rsnum.thresholds`."""

from dataclasses import dataclass

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.prior import PriorLike, as_prior
from rsnum.priors.standard import Standard
from rsnum.rank_one.branches import Branches, Selection


@dataclass(frozen=True)
class Thresholds:
    """The values of λ at which the solution changes character."""

    lambda_c: float | None  # sup{λ: q* = 0}; None unless the prior is centred
    lambda_stability: float | None  # where q = 0 turns unstable; None unless centred
    lambda_spinodal: float | None  # the least λ at which a higher stable branch appears
    jumps: tuple[float, ...]  # of q*, ascending
    alg_jumps: tuple[float, ...]  # of q_alg, ascending
    hard_intervals: tuple[tuple[float, float], ...]  # where q_alg < q*


def thresholds(prior: PriorLike) -> Thresholds:
    """Every threshold of a prior.

    >>> found = thresholds("two_point(0.1)")
    >>> round(found.lambda_c, 10), round(found.lambda_spinodal, 10), found.alg_jumps
    (0.8474954617, 0.8363424324, (1.0,))
    """
    prior = as_prior(prior)
    if prior.is_vector:
        from rsnum.rank_k.thresholds import thresholds as of_vector

        return of_vector(prior)
    return of_standard(prior.standard)


def of_standard(prior: Standard) -> Thresholds:
    unit = prior.lambda_unit
    stability = None if prior.mean else 0.0 if prior.always_unstable else unit
    if not prior.variance:
        return Thresholds(stability, stability, None, (), (), ())

    def lambdas(levels: Floats) -> tuple[float, ...]:
        return tuple((unit * np.exp(levels)).tolist())

    branches = Branches.of(prior)
    jumps, lowest = lambdas(branches.jumps), branches.algorithmic
    changes = np.sort(np.concatenate([branches.jumps, lowest.steps]))
    hard = lowest.at(changes) < Selection(branches.jumps, branches.optimal.branches).at(changes)
    ends = lambdas(changes[hard != np.append(False, hard[:-1])])
    return Thresholds(
        lambda_c=None if stability is None else min((stability, *jumps)),
        lambda_stability=stability,
        lambda_spinodal=min(lambdas(branches.births[1:]), default=None),
        jumps=jumps,
        alg_jumps=lambdas(lowest.steps),
        hard_intervals=tuple(zip(ends[::2], ends[1::2], strict=True)),
    )
