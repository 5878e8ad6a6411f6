"""The mismatched model on two or three spins: every signal, every state, and quadrature.

Of the N² noises, only (zᵢⱼ + zⱼᵢ)/√2 for i < j bear on the state. All is analytic in μ, so a
complex step in it gives a derivative.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from rsnum import Prior
from verify.oracle import small_matrix
from verify.oracle.joint import all_states


class Spins:
    """Arrays have the axes signal, state and noise."""

    def __init__(self, signal: Prior, mu: Any, nu: Any, field: float, n: int, order: int) -> None:
        self.n, self.mu = n, mu
        self.signals, self.weights = all_states(signal.means, signal.weights, n)
        self.states = all_states(np.array([-1.0, 1.0]), np.ones(2), n)[0]
        self._first, self._second = np.array(list(combinations(range(n), 2))).T
        pairs = np.sqrt(mu / n) * self._pairs(self.states).T
        self.noise, self.measure = small_matrix.grid(order, np.tile(pairs, len(self.weights)))
        self.m = (self.signals @ self.states.T / n)[:, :, None]
        energies = pairs.T @ self.noise + n * (nu * self.m**2 / 2 + field * self.m)
        self._top = energies.real.max(axis=1, keepdims=True)
        self._factors = np.exp(energies - self._top)
        self.gibbs = self._factors / self._factors.sum(axis=1, keepdims=True)

    def _pairs(self, rows: Any) -> Any:
        return rows[:, self._first] * rows[:, self._second]

    def _mean(self, values: Any) -> Any:
        return self.weights @ values @ self.measure

    def pressure(self) -> Any:
        return self._mean(self._top[:, 0] + np.log(self._factors.sum(axis=1))) / self.n

    def m_squared(self) -> Any:
        return self._mean(np.sum(self.gibbs * self.m**2, axis=1))

    def q_squared(self) -> Any:
        squares = (self.states @ self.states.T / self.n) ** 2
        return self._mean(np.sum(self.gibbs * (squares @ self.gibbs), axis=1))

    def mse(self) -> Any:
        """E‖ξξᵀ − ⟨σσᵀ⟩‖²/4N²."""
        truth, spins = (
            np.einsum("si,sj->sij", x, x).reshape(len(x), -1) for x in (self.signals, self.states)
        )
        misses = truth[:, :, None] - spins.T @ self.gibbs
        return self._mean(np.sum(misses**2, axis=1)) / (4 * self.n**2)

    def cross_entropy(self) -> Any:
        """−E log of the receiver's density of y, over N, from the normal densities themselves."""
        n, root = self.n, np.sqrt(self.mu / self.n)
        apart = root * (self._pairs(self.signals)[:, None] - self._pairs(self.states))
        exponents = -np.square(apart[..., None] + self.noise).sum(axis=2) / 2
        heard = -self._mean(np.log(np.exp(exponents).mean(axis=1)))
        diagonal = self.weights @ (1 + root**2 / 2 * (self.signals**2 - 1) ** 2).sum(axis=1) / 2
        antisymmetric = len(self.noise) / 2
        return (n * n / 2 * np.log(2 * np.pi) + heard + diagonal + antisymmetric) / n


def averaged(
    numbers: Callable[[Spins], Any], signal: Prior, mu: float, nu: float, field: float, n: int
) -> Any:
    return small_matrix.settled(lambda order: numbers(Spins(signal, mu, nu, field, n, order)))
