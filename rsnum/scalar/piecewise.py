"""The channel integrals by Gauss-Legendre panels, in logarithms so that nothing underflows."""

from collections.abc import Callable
from math import pi

import numpy as np
from numpy.polynomial.legendre import leggauss

from rsnum.arrays import Floats
from rsnum.priors.mixture import Mixture
from rsnum.scalar import posterior
from rsnum.scalar.panels import NODES, Local, cover

_T, _WEIGHTS = (column[:, None] for column in leggauss(NODES))
_MARGIN = 46  # what lies this far, in log, below a lower bound on an integral is left out
_CELLS = 20_000  # strengths times components that are laid out at once


def log_between(prior: Mixture, gamma: Floats) -> Floats:
    """The log of γ times the part of the mmse that comes from not knowing the component."""

    def floor(gamma: Floats) -> Floats:
        # Two neighbours alone cause at least this much error, and so do the widths.
        squares = np.multiply.outer(gamma, prior.gaps**2)
        lighter = np.minimum(prior.weights[1:], prior.weights[:-1])
        pairs = np.log(lighter) + np.log(squares / (4 + squares)) - squares / 8
        widths = np.log(gamma) + np.log(posterior.within(gamma, prior.variances, prior.weights))
        return np.maximum(np.maximum(pairs.max(axis=1, initial=-np.inf), widths), -3000)

    def integrand(local: Local, gamma: Floats, log_ratio: Floats, joint: Floats) -> Floats:
        slope = (local.slope / local.half)[:, None]
        if prior.widest > prior.narrowest:
            slope = slope + (2 * local.curve / local.half)[:, None] * _T
        return posterior.disagreement(np.ones(len(joint)), joint, slope)

    return _log_integral(prior, gamma, floor, 2, integrand)


def nonlinearity(prior: Mixture, gamma: Floats) -> Floats:
    """The mean square distance from the posterior mean to the best linear estimator; γ < 1."""
    moments = prior.weights * prior.means
    before = np.concatenate([[0], np.cumsum(moments)])
    after = np.concatenate([np.cumsum(moments[::-1])[::-1], [0]])
    size = max(-prior.lowest, prior.highest) ** 2 + prior.widest

    def floor(gamma: Floats) -> Floats:
        return 2 * np.log(gamma) - np.log1p(size)

    def integrand(local: Local, gamma: Floats, log_ratio: Floats, joint: Floats) -> Floats:
        index = (local.first + np.arange(len(joint))[:, None])[:, None]
        root, step = np.sqrt(gamma), local.half * _T
        shifts = None
        if prior.widest:
            pull = root * prior.variances[index] / local.stretch[:, None]
            shifts = pull * (local.distance[:, None] + step)
        evidence = np.add.reduce(joint)
        log_update = log_ratio - (np.log(evidence) + np.log(prior.weights[local.anchor]))
        mean = posterior.posterior_mean(
            log_update, prior.weights[index], prior.means[index], shifts
        )
        mean -= before[local.first] + after[local.first + len(joint)]  # these lose all weight
        y = root * prior.means[local.anchor] + local.anchor_distance + step
        mean -= y * (root / (1 + gamma))
        return mean * mean * evidence

    return np.exp(_log_integral(prior, gamma, floor, 1, integrand))


def _log_integral(
    prior: Mixture,
    gamma: Floats,
    log_floor: Callable[[Floats], Floats],
    fewest: int,
    integrand: Callable[[Local, Floats, Floats, Floats], Floats],
) -> Floats:
    """The log of an integral whose integrand is given relative to the anchor's p(k, y)."""
    result = []
    with np.errstate(divide="ignore"):
        for part in np.array_split(
            gamma, min(len(gamma), len(gamma) * len(prior.means) // _CELLS + 1)
        ):
            rows, logs = [np.arange(len(part))], [np.full(len(part), -1e4)]
            for local in cover(prior, part, log_floor(part) - _MARGIN, fewest):
                tilt = local.slope[:, None]
                if prior.widest > prior.narrowest:
                    tilt = tilt + local.curve[:, None] * _T
                log_ratio = tilt * _T
                log_ratio += local.level[:, None]
                joint = np.exp(log_ratio + local.log_odds[:, None])
                values = integrand(local, part[local.row], log_ratio, joint)
                rows.append(local.row)
                logs.append(_log_against_anchor(prior, local, values))
            row, log = np.concatenate(rows), np.concatenate(logs)
            top = np.full(len(part), -np.inf)
            np.maximum.at(top, row, log)
            result.append(top + np.log(np.bincount(row, np.exp(log - top[row]))))
    return np.concatenate(result)


def _log_against_anchor(prior: Mixture, local: Local, values: Floats) -> Floats:
    """The log of each panel's integral of `values` times the anchor's p(k, y)."""
    distance, stretch, step = local.anchor_distance, local.anchor_stretch, local.half * _T
    shape = np.exp(-step * (distance + step / 2) / stretch)
    area = np.add.reduce(values * shape * _WEIGHTS) * local.half / np.sqrt(2 * pi * stretch)
    return np.log(area) + np.log(prior.weights[local.anchor]) - distance * distance / (2 * stretch)
