"""The scalar channel in mpmath: averages over y of functions of the posterior."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple, Protocol

from mpmath import mp

import rsnum
from rsnum import Prior
from verify.oracle import Real, Undecided
from verify.oracle.law import summary
from verify.oracle.mixtures import MixtureModel
from verify.oracle.quadrature import EXTRA_DIGITS, integrate
from verify.oracle.ramps import RampModel
from verify.scales import extent

_NEGLIGIBLE, _HALF = "1e-330", mp.mpf(0.5)
# Central differences for the derivatives 1 to 4.
_STENCILS = ((0, -0.5, 0, 0.5, 0), (0, 1, -2, 1, 0), (-0.5, 1, 0, -1, 0.5), (1, -4, 6, -4, 1))


class Posterior(Protocol):
    """What is known of X once Y = y has been seen, by Bayes' rule."""

    y: Real
    density: Real

    def moments(self, highest: int) -> list[Real]:
        """⟨xʲ⟩ for j = 0, …, highest."""

    def mean_and_variance(self) -> tuple[Real, Real]: ...


Observable = Callable[[Posterior], Sequence[Real]]


class Values(NamedTuple):
    mmse: Real
    overlap: Real
    scalar_information: Real
    free_energy: Real
    overlap_slope: Real  # E Var(X | Y)², which the claim g-prime shows to be G′


def _definitions(posterior: Posterior) -> list[Real]:
    mean, variance = posterior.mean_and_variance()
    level = mp.ln(posterior.density * _root_two_pi(mp.prec))
    # ∫exp(√γ·y·x − γx²/2)dP₀ is the density of y over that of pure noise.
    log_ratio = level + _HALF * posterior.y * posterior.y
    return [variance, mean * mean, -(level + _HALF), log_ratio, variance * variance]


@lru_cache
def _root_two_pi(precision: int) -> Real:
    return mp.sqrt(2 * mp.pi)


def values(prior: Prior, gamma: Real, digits: int) -> Values:
    """The mmse, G, i (as the entropy of Y less that of Z) and ψ, each from its definition."""
    return _values(prior.spec, gamma, digits)


@lru_cache(maxsize=1024)
def _values(spec: str, gamma: Real, digits: int) -> Values:
    prior = rsnum.prior(spec)
    mean_squared, variance, *_ = summary(prior)
    if not (gamma and variance):  # Y says nothing, and the posterior is the prior
        with mp.workdps(digits + EXTRA_DIGITS):
            return Values(variance, mean_squared, mp.zero, gamma * mean_squared / 2, variance**2)
    return Values(*average(prior, gamma, digits, _definitions))


def average(
    prior: Prior, gamma: Real, digits: int, observable: Observable, degree: int = 0
) -> list[Real]:
    """E f(Y) for each entry f of the observable, whose terms have at most this degree in x."""
    return _combine(prior, gamma, digits, observable, [[1]], 0, degree)


def derivatives(prior: Prior, gamma: Real, digits: int) -> list[Values]:
    """The first four derivatives in γ of `values`, by differences; no identity is used."""
    if not gamma:
        raise Undecided("central differences need γ > 0")
    if gamma * prior.mean**2 > 1e33:
        raise Undecided("beside so large a mean, differences in γ cancel beyond the quadrature")
    return _derivatives(prior.spec, gamma, digits)


@lru_cache(maxsize=64)
def _derivatives(spec: str, gamma: Real, digits: int) -> list[Values]:
    flat = _combine(rsnum.prior(spec), gamma, digits, _definitions, _STENCILS, 4)
    width = len(Values._fields)
    return [Values(*flat[start : start + width]) for start in range(0, len(flat), width)]


def _combine(
    prior: Prior,
    gamma: Real,
    digits: int,
    observable: Observable,
    stencils: Sequence[Sequence[float]],
    order: int,
    degree: int = 0,
) -> list[Real]:
    """Averages of the observable, or its derivatives 1 to `order` under the integral sign."""
    kind, lightest = (MixtureModel, min(prior.weights)) if prior.is_mixture else (RampModel, 1)
    size = 1 + mp.mpf(gamma) * (prior.mean**2 + extent(prior))
    weakness = min(mp.mpf(gamma) * prior.variance, 1) or 1
    # The digits that cancel between large terms, in a weak signal, and beside a rare component.
    cancelled = ceil((1 + order) * mp.log10(size / weakness) - mp.log10(weakness * lightest))
    step_digits = digits // 2 + 4 + ceil(mp.log10(size))
    guard = ceil(degree * mp.log10(size / weakness))
    with mp.workdps(digits + cancelled + order * step_digits + guard + 8):
        with mp.extradps(EXTRA_DIGITS):
            step = mp.mpf(gamma) / 10**step_digits
            half = len(stencils[0]) // 2
            models = [kind(prior, gamma + k * step) for k in range(-half, half + 1)]
            scaled = [
                [weight / step**power for weight in stencil]
                for power, stencil in enumerate(stencils, start=min(order, 1))
            ]

        def integrand(y: Real) -> list[Real]:
            posteriors = [model.posterior(y) for model in models]
            rows = [[each.density * value for value in observable(each)] for each in posteriors]
            if not order:
                return rows[0]
            columns = list(zip(*rows, strict=True))
            return [mp.fdot(stencil, column) for stencil in scaled for column in columns]

        depth = mp.log(10) * (digits + cancelled + 5 + 2 * order)
        floor = mp.mpf(_NEGLIGIBLE)
        return integrate(integrand, models[half].intervals(depth), digits, floor)
