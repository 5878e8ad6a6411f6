"""The trapezoid rule over y, for a channel that does not yet pull the components far apart.

The integrands are analytic in a strip of half-width π/d, where d is the largest difference
between the slopes of two components' log-likelihoods, so the error is about exp(−2π²/(d·step)).
"""

from functools import cache
from math import ceil, hypot, log2, pi, sqrt
from typing import Any

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.mixture import Mixture
from rsnum.scalar import posterior

Rule = tuple[Floats, Floats]

_EXTENT = 36.0  # beyond this, the normal density underflows
_COARSEST_STEP = 0.6
_STEPS_PER_OCTAVE = 8
_ONE, _MANY = np.s_[:, None], np.s_[:, None, None]  # these put the components on axis 0


@cache
def _ladder(level: int) -> tuple[Floats, Floats, float]:
    """Equally spaced nodes about 0, their weights against the normal density, and 1/step."""
    step = _COARSEST_STEP * 2 ** (-level / _STEPS_PER_OCTAVE)
    half = ceil(_EXTENT / step)
    nodes: Floats = step * np.arange(-half, half + 1.0)
    return nodes, step * np.exp(-nodes * nodes / 2) / sqrt(2 * pi), 1 / step


def rule(prior: Mixture, gamma: float) -> Rule | None:
    """Nodes and weights that serve every strength up to `gamma`; None where panels are needed."""
    root = sqrt(gamma)
    low, high = root * prior.lowest, root * prior.highest
    span = high - low
    # Past a span of 10 the mmse can be so small that the rounding of the means would show.
    if span > 10 and (span > 30 or not span / 50 < root * prior.closest < 18):
        return None
    reach = sqrt(90 + 2 * prior.rarity)
    slope = span
    if prior.widest:
        stretch = 1 + gamma * prior.widest
        slope += reach * (1 - (1 + gamma * prior.narrowest) / stretch)
        reach *= sqrt(stretch)
    if max(-low, high) + reach > _EXTENT:
        return None
    level = ceil(_STEPS_PER_OCTAVE * log2(hypot(1, 1.2 * slope)))
    nodes, weights, density = _ladder(level)
    middle = len(nodes) // 2
    window = slice(
        middle + int((low - reach) * density), middle + int((high + reach) * density) + 1
    )
    return nodes[window], weights[window]


class Sample:
    """The posterior at the nodes of a rule, for one γ or for a column of them."""

    def __init__(self, prior: Mixture, gamma: Any, rule: Rule) -> None:
        self.prior, self.gamma = prior, gamma
        self.nodes, self.measure = rule
        self.column = column = _ONE if type(gamma) is float else _MANY
        self.root = gamma**0.5
        self.slope = centre = self.root * prior.means[column]
        # The likelihood of each component, relative to that of pure noise.
        self.log_ratio = centre * (self.nodes - 0.5 * centre)
        self.shifts = None
        if prior.widest:
            excess = gamma * prior.variances[column]
            offset = self.nodes - centre
            pull = offset * (excess / (1 + excess))
            self.log_ratio += 0.5 * (pull * offset - np.log1p(excess))
            self.slope = centre + pull
            self.shifts = pull / self.root
        self.likelihood = np.exp(self.log_ratio)

    def between(self) -> Floats:
        """γ times the part of the mmse that comes from not knowing the component."""
        return posterior.disagreement(self.prior.weights, self.likelihood, self.slope).dot(
            self.measure
        )

    def nonlinearity(self) -> Floats:
        """The mean square distance from the posterior mean to the best linear estimator."""
        prior, column = self.prior, self.column
        evidence = posterior.total(prior.weights, self.likelihood)
        log_update = self.log_ratio - np.log(evidence)
        mean = posterior.posterior_mean(
            log_update, prior.weights[column], prior.means[column], self.shifts
        )
        mean -= self.nodes * (self.root / (1 + self.gamma))
        return (mean * mean * evidence).dot(self.measure)
