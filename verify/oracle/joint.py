"""The joint law of the signal and the data of a small model, as a table, and its averages.

Everything is analytic in the likelihoods, so a complex step in a parameter gives a derivative.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from rsnum.arrays import Floats

_STEP = 1e-40


def slope(function: Callable[[Any], Any], at: float) -> Any:
    step = _STEP * (abs(at) or 1)
    return np.imag(function(at + 1j * step)) / step


def all_states(values: Floats, weights: Floats, n: int) -> tuple[Floats, Floats]:
    """Each x, with the first site varying slowest, and its prior weight."""
    choices = np.array(list(product(range(len(values)), repeat=n)))
    return values[choices], weights[choices].prod(axis=1)


def _log(array: Any) -> Any:
    """For use beside a factor that vanishes with the argument."""
    return np.log(np.where(array == 0, 1, array))


class Joint:
    """P(x, y) = P₀(x)·likelihood[x, y]·measure[y]."""

    def __init__(
        self, values: Floats, weights: Floats, n: int, likelihood: Any, measure: Floats
    ) -> None:
        self.n, self.weights, self.likelihood, self.measure = n, weights, likelihood, measure
        self.states, self.prior = all_states(values, weights, n)
        self.partition = self.prior @ likelihood
        self.chances = measure * self.partition  # of each y

    @cached_property
    def posterior(self) -> Any:
        return self.prior[:, None] * self.likelihood / np.where(self.chances, self.partition, 1)

    def free_energy(self, revealed: int = 0) -> Any:
        """E log 𝒵/n, with so many sites set to their true values inside the likelihood."""
        pinned = self.prior.reshape(len(self.weights) ** revealed, -1)
        rest = self.likelihood.reshape(*pinned.shape, -1)
        partitions = pinned.sum(axis=0) @ rest
        return pinned.sum(axis=1) @ (partitions * _log(partitions)) @ self.measure / self.n

    def marginal(self, sites: int) -> Any:
        """P(x₁, …, x_sites, y), with an axis for each site and the last for y."""
        table = (self.posterior * self.chances).reshape(*[len(self.weights)] * self.n, -1)
        return table.sum(axis=tuple(range(sites, self.n)))

    def entropy(self, sites: int) -> Any:
        """H(X₁, …, X_sites | Y)."""
        table = self.marginal(sites)
        return -np.sum(table * (_log(table) - _log(self.chances)))

    def information(self) -> Any:
        """I(X; Y)/n, as the entropy that the data remove."""
        return -self.weights @ np.log(self.weights) - self.entropy(self.n) / self.n

    def mmse(self) -> Any:
        products = np.atleast_3d(self.states)[:, :2].prod(axis=1).sum(axis=1)
        misses = products[:, None] - products @ self.posterior
        return self.prior @ (self.likelihood * misses**2) @ self.measure

    def with_truth(self, function: Callable[[Floats], Floats]) -> Any:
        """E⟨f⟩ for a function of the products xᵢXᵢ, which lie along its last axis."""
        pairs = (self.prior[:, None] * self.likelihood * self.measure) @ self.posterior.T
        return np.sum(pairs * function(self.states[:, None] * self.states))
