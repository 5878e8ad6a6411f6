"""The matrix model at n ≤ 3: every state, and Gauss-Hermite quadrature for the noise."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from scipy.special import logsumexp, roots_hermitenorm

from rsnum import Prior
from rsnum.arrays import Floats
from verify.oracle import Undecided
from verify.oracle.joint import Joint, all_states

TOLERANCE = 1e-8
_AGREEMENT, _ROUNDING = 1e-9, 1e-14
_MAX_TABLE, _MAX_ORDER, _MAX_SIGNAL = 2**24, 300, 3


def _products(states: Floats) -> Floats:
    sites = np.atleast_3d(states).swapaxes(0, 1)
    return np.array([(first * second).sum(axis=1) for first, second in combinations(sites, 2)])


def _rule(order: int, signals: Any) -> tuple[Floats, Floats]:
    """For signals with a row for each dimension of the noise, and a column for each state."""
    dimensions, states = np.shape(signals)
    # A strong signal lies beyond the nodes of every order, which would then agree on nothing.
    too_strong = np.abs(signals).max() > _MAX_SIGNAL
    if too_strong or order > _MAX_ORDER or states * order**dimensions > _MAX_TABLE:
        raise Undecided("the quadrature over the noise does not settle at this strength")
    nodes, masses = roots_hermitenorm(order)
    return nodes, reduce(np.kron, [masses / masses.sum()] * dimensions)


def grid(order: int, signals: Any) -> tuple[Floats, Floats]:
    """The points of that rule, a column each, and their measure."""
    nodes, measure = _rule(order, signals)
    return nodes[np.indices([order] * len(signals)).reshape(len(signals), -1)], measure


def settled(compute: Callable[[int], Any]) -> Any:
    """The numbers that `compute(order)` gives, once two orders of the rule agree on them."""
    order, before = 7, np.asarray(compute(7))
    while True:
        order += 1 + order // 8 if order < 12 else order // 3
        found = np.asarray(compute(order))
        if np.allclose(found, before, _AGREEMENT, _ROUNDING):
            return found[()]
        before = found


def joint(prior: Prior, lam: Any, n: int, order: int, gamma: Any = None) -> Joint:
    """The likelihood is e^H, and the measure pure noise. γ adds a scalar channel on each site."""
    states, _ = all_states(prior.means, prior.weights, n)
    signals = [*np.sqrt(lam / n) * _products(states)]
    signals += [] if gamma is None else [*np.sqrt(gamma) * states.T]
    nodes, measure = _rule(order, signals)
    likelihood = np.ones((len(states), 1))
    for signal in signals:
        factor = np.exp(signal[:, None] * nodes - signal[:, None] ** 2 / 2)
        likelihood = (factor[:, :, None] * likelihood[:, None, :]).reshape(len(states), -1)
    return Joint(prior.means, prior.weights, n, likelihood, measure)


def log_partitions(prior: Prior, lam: float, n: int, order: int) -> tuple[Floats, Floats, Floats]:
    """P₀(X), the measure of the noise Z, and for each X and Z the log of Σₓ P₀(x)·e^H."""
    states, weights = all_states(prior.means, prior.weights, n)
    signals = np.sqrt(lam / n) * _products(states).T
    noise, measure = grid(order, signals.T)
    with np.errstate(divide="ignore"):  # a product of rare weights may be 0
        base = signals @ noise + (np.log(weights) - np.sum(signals**2, axis=1) / 2)[:, None]
    rows = [logsumexp(base + (signals @ truth)[:, None], axis=0) for truth in signals]
    return weights, measure, np.array(rows)


def bayes(prior: Prior, lam: float, matrix: Floats, side: Floats, gamma: float) -> Joint:
    """For one outcome: the normal densities of the data given x, over those of pure noise."""
    n = len(matrix)
    states, _ = all_states(prior.means, prior.weights, n)
    seen = np.append(matrix[np.triu_indices(n, 1)], side)
    means = np.column_stack(
        [np.sqrt(lam / n) * _products(states).T, np.sqrt(gamma) * states.reshape(len(states), -1)]
    )
    log_density = scipy.stats.norm.logpdf
    logs = (log_density(seen, means) - log_density(seen)).sum(axis=1, keepdims=True)
    if logs.max() > 600:
        raise Undecided("the densities overflow at this strength")
    return Joint(prior.means, prior.weights, n, np.exp(logs), np.ones(1))
