"""The gain u(γ) of a standard prior: how much better than a Gaussian it can be estimated.

It is defined by G/mmse = γ·eᵘ. As G + mmse = 1, this one number gives both of them to full
relative accuracy, however close to 0 either is. It is 0 for a Gaussian and positive otherwise.
"""

from bisect import bisect_left
from itertools import groupby
from math import exp, log
from typing import cast

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.communities import Communities
from rsnum.priors.continuous import Continuous
from rsnum.priors.families import rademacher
from rsnum.priors.mixture import Mixture
from rsnum.priors.standard import Standard
from rsnum.scalar import grid, pairs, piecewise, posterior, simplex, smooth, thinning

_BATCH = 24_000  # posterior weights computed at once; they fit in cache
_UNDERFLOW = 750


def onset(prior: Standard) -> float:
    """A strength below which no component stands out, so that u is close to a polynomial."""
    if isinstance(prior, Communities):
        return 0.25 / prior.count
    if not isinstance(prior, Mixture):
        return cast(Continuous, prior).onset
    return 0.5 / ((prior.highest - prior.lowest) ** 2 + 8 * prior.widest)


def settled(prior: Standard, smallness: float | None = None) -> float:
    """A strength beyond which u may be held constant.

    For atoms, the mmse is by then below exp(−smallness); by default it underflows in the units
    of X. For other priors it has become a constant over γ.
    """
    if isinstance(prior, Communities):
        return 4 * ((smallness or _UNDERFLOW) + 2 * log(prior.count)) / prior.count
    if not isinstance(prior, Mixture):
        return min(prior.ceiling, 1e28)
    if prior.widest:
        return max(8 * (_UNDERFLOW + prior.rarity) / prior.closest**2, 1e40 / prior.finest)
    if smallness is None:
        largest = prior.variance * max(1, 2 * (prior.variance + prior.mean_squared))
        smallness = _UNDERFLOW + log(max(largest, 1))
    # Each pair of atoms at distance d adds at most √(w·w′)·d²·exp(−γd²/8)/2 to the mmse.
    roots = np.sqrt(prior.weights)
    return 8 * (smallness + log(roots.sum() * (roots @ prior.means**2))) / prior.closest**2


def single_mmse(prior: Standard, gamma: float) -> float | None:
    """The mmse at one strength, with none of the cost of arrays; None if that needs panels."""
    if not isinstance(prior, Mixture) or len(prior.means) > thinning.FEWEST:
        return None
    if gamma < 1e-100:
        return None
    if (rule := grid.rule(prior, gamma)) is None:
        # An mmse that underflows here might not in the units of X.
        if pairs.start(prior) <= gamma < 1e100:
            log_mmse = pairs.log_between(prior, np.array([gamma]))[0] - log(gamma)
            return exp(log_mmse) if log_mmse > -700 else None
        return None
    mmse = float(grid.Sample(prior, gamma, rule).between()) / gamma
    if prior.widest:
        mmse += float(posterior.within(gamma, prior.variances, prior.weights))
    return min(mmse, 1 / (1 + gamma))


def initial_slope(prior: Standard) -> float:
    """u′(0)."""
    if isinstance(prior, Continuous) and prior.blur:
        return _unblurred(prior, np.array([prior.blur]))[0] / prior.blur
    return prior.skewness_squared / 2


def gain(prior: Standard, gamma: Floats) -> Floats:
    """u at ascending strengths, by quadrature."""
    if isinstance(prior, Continuous) and prior.blur:
        return _unblurred(prior, gamma + prior.blur) * (gamma / (gamma + prior.blur))
    return _unblurred(prior, gamma)


def _unblurred(prior: Standard, gamma: Floats) -> Floats:
    result = gamma * (prior.skewness_squared / 2)
    start = gamma.searchsorted(1e-20 * onset(prior))
    if len(gamma := gamma[start:]):
        log_mmse, nonlinearity = _integrals(prior, gamma)
        # Whichever of G and the mmse is the smaller is the one that was integrated.
        weak = nonlinearity >= 0
        lift = nonlinearity[weak] * (1 + gamma[weak])
        log_mmse[weak] = -1
        values = np.log(-np.expm1(log_mmse) / gamma) - log_mmse
        values[weak] = np.log1p(lift / gamma[weak]) - np.log1p(-lift)
        result[start:] = np.maximum(values, 0)
    return result


def _integrals(prior: Standard, gamma: Floats) -> tuple[Floats, Floats]:
    """log mmse where it is below ½; elsewhere G − γ/(1 + γ), which is otherwise left at −1."""
    if isinstance(prior, Communities):
        return _of_communities(prior.count, gamma)
    if not isinstance(prior, Mixture):
        rows = [smooth.integrals(cast(Continuous, prior), each) for each in gamma.tolist()]
        mmse, nonlinearity = np.array(rows).T
        return np.log(mmse), np.where((mmse > 0.5) & (gamma < 1), nonlinearity, -1)
    if prior.widest or len(prior.means) <= thinning.FEWEST:
        return _of_mixture(prior, gamma)
    parts = [
        _of_mixture(thinning.thinned(prior, level), np.array(list(group)))
        for level, group in groupby(gamma.tolist(), thinning.level)
    ]
    log_mmse, nonlinearity = np.concatenate(parts, axis=1)
    return log_mmse, nonlinearity


def _of_communities(count: int, gamma: Floats) -> tuple[Floats, Floats]:
    log_mmse, nonlinearity = np.full((2, len(gamma)), -1.0)
    far = gamma * count > simplex.PAIRS_FROM
    for k, strength in enumerate(gamma[~far].tolist()):
        mmse, overlap = simplex.mmse_and_overlap(count, strength)
        log_mmse[k] = log(mmse)
        if mmse > 0.5:
            nonlinearity[k] = max(overlap - strength / (1 + strength), 0)
    if far.any():
        one_pair = _of_mixture(Mixture(rademacher()), gamma[far] * count / 2)[0]
        log_mmse[far] = one_pair + log(count / 2)
    return log_mmse, nonlinearity


def _of_mixture(prior: Mixture, gamma: Floats) -> tuple[Floats, Floats]:
    log_between, nonlinearity = np.full((2, len(gamma)), -1.0)
    strengths = gamma.tolist()
    on_grid = bisect_left(strengths, True, key=lambda g: grid.rule(prior, g) is None)
    end = on_grid
    while end and (rule := grid.rule(prior, strengths[end - 1])):
        rows = slice(max(end - max(_BATCH // (len(rule[0]) * len(prior.means)), 1), 0), end)
        sample = grid.Sample(prior, gamma[rows, None], rule)
        between = sample.between()
        with np.errstate(divide="ignore"):
            log_between[rows] = np.log(between / gamma[rows])
        if strengths[rows.start] < 1 and (prior.widest or between[0] > strengths[rows.start] / 3):
            nonlinearity[rows] = sample.nonlinearity()
        end = rows.start
    rest = np.ones(len(gamma), dtype=bool)
    rest[end:on_grid] = False
    if rest.any():
        apart = gamma >= pairs.start(prior)
        for method, chosen in ((piecewise, rest & ~apart), (pairs, rest & apart)):
            if len(some := gamma[chosen]):
                log_between[chosen] = method.log_between(prior, some) - np.log(some)
    log_mmse = log_between
    if prior.widest:
        log_mmse = np.log(
            np.exp(log_mmse) + posterior.within(gamma, prior.variances, prior.weights)
        )
    weak = (log_mmse > log(0.5)) & (gamma < 1)
    if (missing := weak & (nonlinearity < 0)).any():
        nonlinearity[missing] = piecewise.nonlinearity(prior, gamma[missing])
    nonlinearity[~weak] = -1
    return log_mmse, nonlinearity
