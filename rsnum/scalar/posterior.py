"""The two integrands from which every channel quantity follows. Neither subtracts large terms.

Arrays have the prior's components along axis 0 and values of the observation y along the rest.
Given the component k, the mean of √γ·X is y + d/dy log p(y | k) (Tweedie's formula).
"""

import numpy as np

from rsnum.arrays import Floats


def total(weights: Floats, terms: Floats) -> Floats:
    """The weighted sum over the components."""
    if terms.ndim == 2:
        return weights.dot(terms)
    return weights.dot(terms.reshape(len(terms), -1)).reshape(terms.shape[1:])


def disagreement(weights: Floats, likelihood: Floats, slope: Floats) -> Floats:
    """p(y) times the posterior variance of √γ·E[X | k, y] over the components k.

    `likelihood` is p(y | k) and `slope` the derivative of its log. The first may lack a factor,
    and the second a term, that is the same for all components; the result then lacks that factor.
    """
    if slope.size == len(weights):  # atoms at one strength: the slopes can join the weights
        first = total(weights * slope.ravel(), likelihood)
    else:
        first = total(weights, likelihood * slope)
    deviation = slope - first / total(weights, likelihood)
    deviation *= deviation
    deviation *= likelihood
    return total(weights, deviation)


def posterior_mean(
    log_update: Floats, weights: Floats, means: Floats, shifts: Floats | None
) -> Floats:
    """E[X | y] for a centred prior, from log(posterior weight / prior weight).

    Summing the changes of the weights keeps the relative accuracy of a mean that is tiny
    because the signal is weak. `shifts` is E[X | k, y] − E[X | k], or None for atoms.
    """
    change = np.expm1(log_update)
    change *= weights * means
    if shifts is not None:
        change += np.exp(log_update) * weights * shifts
    return np.add.reduce(change)


def within(gamma: Floats | float, variances: Floats, weights: Floats) -> Floats:
    """The part of the mmse that is left when the component is known."""
    return (variances / (1 + np.multiply.outer(gamma, variances))) @ weights
