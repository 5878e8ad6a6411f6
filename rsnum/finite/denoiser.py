"""The posterior of X given a field γX + √γ·Z, for many fields at once."""

from math import sqrt
from typing import Any, NamedTuple, cast

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.continuous import Continuous
from rsnum.priors.mixture import Mixture
from rsnum.priors.prior import Prior
from rsnum.scalar import smooth, thinning

_FEW = 32  # components, up to which every field is worked out in full
_BATCH = 32_768  # posterior weights at once; they fit in cache
_STEP, _REACH = 1 / 16, 12  # in widths of the noise


class Beliefs(NamedTuple):
    mean: Floats
    variance: Floats
    log_evidence: Floats  # of the field, up to a term that is even in it


def denoise(prior: Prior, field: Floats, gamma: Any) -> Beliefs:
    """γ may differ between the fields; a density or a large sample then takes the largest."""
    if prior.is_vector:
        from rsnum.rank_k.denoiser import denoise as of_vector

        return of_vector(prior, field, gamma)
    strength, deviation = gamma * prior.variance, sqrt(prior.variance)
    if not np.max(strength) > 1e-200:
        return Beliefs(*np.outer([prior.mean, prior.variance, 0], np.ones(len(field))))
    standard, tilt = prior.standard, (field - gamma * prior.mean) * deviation
    if isinstance(standard, Mixture) and (standard.widest or len(standard.means) <= _FEW):
        widths = standard.variances if standard.widest else None
        found = _in_full(standard.means, standard.weights, widths, tilt, strength)
    else:
        found = _interpolated(prior, tilt, np.max(strength))
    mean, variance, log_evidence = found
    return Beliefs(prior.mean + deviation * mean, prior.variance * variance, log_evidence)


def _in_full(
    means: Floats, weights: Floats, widths: Floats | None, tilt: Floats, strength: Any
) -> Floats:
    found, centres = np.empty((3, len(tilt))), means[:, None]
    level = np.log(np.maximum(weights, 1e-300))[:, None]
    size = max(_BATCH // len(means), 1)
    for start in range(0, len(tilt), size):
        field = tilt[start : start + size]
        gamma = strength[start : start + size] if np.ndim(strength) else strength
        exponent, estimates, rest = (
            centres * field + (level - gamma * centres**2 / 2),
            centres,
            None,
        )
        if widths is not None:
            excess = gamma * widths[:, None]
            rest, surprise = widths[:, None] / (1 + excess), field - gamma * centres
            exponent += (rest * surprise**2 - np.log1p(excess)) / 2
            estimates = centres + rest * surprise
        top = exponent.max(axis=0)
        shares = np.exp(np.maximum(exponent - top, -700))
        total = shares.sum(axis=0)
        mean = (shares * estimates).sum(axis=0) / total
        spread = np.square(estimates - mean) if rest is None else (estimates - mean) ** 2 + rest
        variance = (shares * spread).sum(axis=0) / total
        found[:, start : start + size] = mean, variance, top + np.log(total)
    return found


def _interpolated(prior: Prior, tilt: Floats, gamma: float) -> Floats:
    """Work out a fine grid where the fields lie, against the atoms that are within reach."""
    from scipy.interpolate import CubicHermiteSpline

    root, standard = sqrt(gamma), prior.standard
    cells = np.unique(np.floor(tilt / root / _STEP))
    y = np.union1d(cells, cells + 1) * _STEP
    if isinstance(standard, Mixture):
        few = thinning.thinned(standard, thinning.level(gamma))
        atoms, weights = few.means, few.weights
    else:
        atoms, weights = smooth.atoms_near(cast(Continuous, standard), gamma, y, _REACH)
    parts = []
    for block in np.split(y, np.flatnonzero(np.diff(y // _REACH)) + 1):
        ends = np.clip(block[[0, -1]] / root, atoms[0], atoms[-1])
        first, last = atoms.searchsorted(ends + np.array([-_REACH, _REACH]) / root)
        near = slice(max(first - 1, 0), last + 1)
        parts.append(_in_full(atoms[near], weights[near], None, block * root, gamma))
    mean, variance, log_evidence = np.concatenate(parts, axis=1)
    curve = CubicHermiteSpline(y * root, mean, variance)
    return np.stack(
        [curve(tilt), np.maximum(curve(tilt, 1), 0), np.interp(tilt, y * root, log_evidence)]
    )
