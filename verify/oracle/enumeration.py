"""Posterior averages for a model with few states, by listing them and integrating over the noise.

The noise is integrated separately for each value of the truth, on different points of y. So the
truth and a replica play different parts, and any symmetry between them is found, not built in.
"""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.special import roots_hermitenorm, softmax

from rsnum.arrays import Floats


class Averages(NamedTuple):
    """Joint laws over pairs of states; the second state is a replica in both."""

    with_truth: Floats
    with_replica: Floats


def pair_laws(
    signals: Floats, weights: Floats, assumed: Floats, noise: Floats, measure: Floats
) -> tuple[Averages, Averages]:
    """For Y = signal + noise: the joint laws, and the same weighted by cos(Y₁)."""
    laws = np.zeros((2, 2, len(signals), len(signals)))
    # Subtracting the true signal first keeps the exponent small wherever the posterior is not.
    for truth, (signal, weight) in enumerate(zip(signals, weights, strict=True)):
        apart = signals - signal
        exponent = noise @ apart.T - (apart**2).sum(axis=1) / 2
        posterior = softmax(exponent + np.log(assumed), axis=1)
        for law, factor in zip(laws, (1, np.cos(signal[0] + noise[:, 0])), strict=True):
            mass = weight * measure * factor
            law[0, truth] = mass @ posterior
            law[1] += (posterior.T * mass) @ posterior
    return Averages(*laws[0]), Averages(*laws[1])


def scalar_laws(
    values: Floats, weights: Floats, assumed: Floats, gamma: float
) -> tuple[Averages, Averages]:
    noise = np.linspace(-12, 12, 601)
    measure = np.exp(-(noise**2) / 2)
    signals = np.sqrt(gamma) * values[:, None]
    return pair_laws(signals, weights, assumed, noise[:, None], measure / measure.sum())


def matrix_laws(
    values: Floats, weights: Floats, assumed: Floats, lam: float, size: int
) -> tuple[Floats, Averages, Averages]:
    """The states of the matrix model with n = `size`, and the laws over them; for moderate λ."""
    choices = np.array(list(product(range(len(values)), repeat=size)))
    states = values[choices]
    pairs = list(combinations(range(size), 2))
    signals = np.sqrt(lam / size) * np.stack(
        [states[:, i] * states[:, j] for i, j in pairs], axis=1
    )
    nodes, masses = roots_hermitenorm(32 if len(pairs) > 1 else 150)
    grid = np.array(list(product(range(len(nodes)), repeat=len(pairs))))
    measure = (masses / masses.sum())[grid].prod(axis=1)
    true, believed = weights[choices].prod(axis=1), assumed[choices].prod(axis=1)
    return states, *pair_laws(signals, true, believed, nodes[grid], measure)
