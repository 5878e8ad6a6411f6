"""The block model on at most 5 vertices, summed over every graph."""

from itertools import combinations
from typing import Any

import numpy as np

from rsnum import Prior
from verify.oracle.joint import Joint, all_states


def joint(prior: Prior, lam: Any, d: float, n: int, without: int | None = None) -> Joint:
    """An edge has probability (d/n)(1 + √(λ/d)·xᵢxⱼ). The pair numbered `without` is not seen."""
    states, _ = all_states(prior.means, prior.weights, n)
    likelihood = np.ones((len(states), 1))
    for number, (first, second) in enumerate(combinations(states.T, 2)):
        if number != without:
            edge = edge_chance(first * second, lam, d, n)[:, None]
            likelihood = np.hstack([likelihood * (1 - edge), likelihood * edge])
    return Joint(prior.means, prior.weights, n, likelihood, np.ones(likelihood.shape[1]))


def edge_chance(product: Any, lam: Any, d: float, n: int) -> Any:
    chance = d / n * (1 + np.sqrt(lam / d) * product)
    if not np.all((np.real(chance) >= 0) & (np.real(chance) <= 1)):
        raise ValueError(f"λ = {lam}, d = {d} and n = {n} are outside the model")
    return chance
