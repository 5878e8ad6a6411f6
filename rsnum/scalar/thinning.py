"""Fewer atoms that give the same channel, for a prior that has many within a width of the noise."""

from fractions import Fraction
from math import ceil, log2

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from rsnum.arrays import Floats, Indices
from rsnum.priors.law import mixture
from rsnum.priors.mixture import Mixture

FEWEST = 200  # atoms that are worth thinning
_KEPT = 10  # in each cell; their Gauss rule keeps its first 19 moments


def level(gamma: float) -> int:
    """Cells of 2^−level standard deviations are no wider than the noise."""
    return ceil(log2(gamma) / 2)


def thinned(prior: Mixture, level: int) -> Mixture:
    """The prior with each crowded cell replaced by a Gauss rule, if that saves enough."""
    if (thinned, level) not in prior.derived:
        prior.derived[thinned, level] = _built(prior, 2.0**level)
    return prior.derived[thinned, level] or prior


def _built(prior: Mixture, density: float) -> Mixture | None:
    # A cell also stays within an octave, so that a tail's weights are alike in each.
    octaves = np.copysign(np.floor(np.log2(np.maximum(np.abs(prior.means), 1))), prior.means)
    cuts = np.flatnonzero(np.diff(np.floor(prior.means * density)) + np.diff(octaves)) + 1
    counts = np.diff(cuts, prepend=0, append=len(prior.means))
    # Far finer cells than this would show the rounding of the atoms.
    if 2 * np.minimum(counts, _KEPT).sum() > len(prior.means) or density > 1e3:
        return None
    rules = gauss_rules(prior.means, prior.weights, cuts)
    values, weights = (list(map(Fraction, each.tolist())) for each in rules)
    return Mixture(mixture(values, [Fraction(0)] * len(values), weights))


def gauss_rules(atoms: Floats, weights: Floats, cuts: Indices) -> tuple[Floats, Floats]:
    """Ascending atoms, with those between two cuts replaced by their Gauss rule."""
    rules = map(_gauss_rule, np.split(atoms, cuts), np.split(weights, cuts))
    nodes, shares = map(np.concatenate, zip(*rules, strict=True))
    return nodes, shares


def _gauss_rule(atoms: Floats, weights: Floats) -> tuple[Floats, Floats]:
    middle, half = (atoms[0] + atoms[-1]) / 2, (atoms[-1] - atoms[0]) / 2
    if len(atoms) <= _KEPT or half < 1e-9:
        return atoms, weights
    x = (atoms - middle) / half
    basis = np.linalg.qr(chebvander(x, _KEPT - 1) * np.sqrt(weights)[:, None]).Q
    nodes, vectors = np.linalg.eigh((basis.T * x) @ basis)
    shares = weights.sum() * vectors[0] ** 2
    return (middle + half * nodes)[shares > 1e-280], shares[shares > 1e-280]
