"""The mmse of atoms that lie so far apart that only neighbours are ever mistaken for each other.

Two atoms at distance D = √γ·gap, with weights w and w′ and δ = log(w/w′), add
D·√(ww′)·exp(−D²/8)·∫ φ((s + δ)/D)/(2·cosh(s/2)) ds to γ·mmse. What a third atom changes is of
the size that atoms at distance 2D add, which is less by exp(−3D²/8).
"""

from math import inf, pi, sqrt

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.mixture import Mixture

_MOST_ATOMS = 50  # among more, panels gain by skipping the pairs that do not matter
# The poles lie at ±iπ, and |δ| ≤ D²/8 leaves a decay of exp(−3|s|/8).
_NODES = np.arange(-228, 229) * 0.46
_MEASURE = 0.46 / (2 * np.cosh(_NODES / 2)) / sqrt(2 * pi)


def start(prior: Mixture) -> float:
    """The strength from which this holds to rounding."""
    if prior.widest or len(prior.means) > _MOST_ATOMS:
        return inf
    return 8 * (16 + prior.rarity) / prior.closest**2


def log_between(prior: Mixture, gamma: Floats) -> Floats:
    """The log of γ times the mmse."""
    logs = np.log(prior.weights)
    squares = np.multiply.outer(gamma, prior.gaps * prior.gaps)
    shifted = _NODES + (logs[1:] - logs[:-1])[:, None]
    areas = np.exp(shifted * shifted / (-2 * squares[:, :, None])) @ _MEASURE
    terms = np.log(areas * np.sqrt(squares)) + (logs[1:] + logs[:-1]) / 2 - squares / 8
    return np.logaddexp.reduce(terms, axis=1)
