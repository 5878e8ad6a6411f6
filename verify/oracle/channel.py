"""The scalar channel in mpmath: averages over y of functions of the posterior."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from mpmath import mp

import rsnum
from rsnum import Prior
from verify.oracle import Undecided, breakpoints
from verify.oracle.law import Component, Real, components, moments, summary
from verify.oracle.quadrature import EXTRA_DIGITS, integrate

MAX_COMPONENTS = 40
_NEGLIGIBLE = "1e-330"
# Central differences for the derivatives 1 to 4.
_STENCILS = ((0, -0.5, 0, 0.5, 0), (0, 1, -2, 1, 0), (-0.5, 1, 0, -1, 0.5), (1, -4, 6, -4, 1))


class Posterior:
    """What is known of X once Y = y has been seen, by Bayes' rule."""

    def __init__(self, model: "_Model", y: Real) -> None:
        self.y = y
        offsets = [y - term.centre for term in model.terms]
        joint = [
            peak * mp.exp(decay * offset * offset)
            for (peak, decay), offset in zip(model.shapes, offsets, strict=True)
        ]
        self.density = mp.fsum(joint)
        self.parts = [
            Component(share / self.density, part.mean + pull * offset if pull else part.mean, rest)
            for share, part, (pull, rest), offset in zip(
                joint, model.parts, model.updates, offsets, strict=True
            )
        ]

    def moments(self, highest: int) -> list[Real]:
        """⟨xʲ⟩ for j = 0, …, highest."""
        return moments(self.parts, highest)

    def mean_and_variance(self) -> tuple[Real, Real]:
        # Measured from the likeliest component, a variance of 1e-200 keeps its digits.
        origin = max(self.parts).mean
        first = second = 0
        for weight, mean, variance in self.parts:
            distance = mean - origin
            first += weight * distance
            second += weight * (distance * distance + variance)
        return origin + first, second - first * first


class _Model:
    def __init__(self, parts: Sequence[Component], gamma: Real) -> None:
        self.parts, self.terms = parts, breakpoints.bumps(parts, gamma)
        self.shapes = [(mp.exp(term.height), -1 / (2 * term.variance)) for term in self.terms]
        self.updates = [
            (mp.sqrt(gamma) * part.variance / term.variance, part.variance / term.variance)
            for part, term in zip(parts, self.terms, strict=True)
        ]


Observable = Callable[[Posterior], Sequence[Real]]


class Values(NamedTuple):
    mmse: Real
    overlap: Real
    scalar_information: Real
    free_energy: Real
    overlap_slope: Real  # E Var(X | Y)², which the claim g-prime shows to be G′


def _definitions(posterior: Posterior) -> list[Real]:
    mean, variance = posterior.mean_and_variance()
    log_density = mp.log(posterior.density)
    # ∫exp(√γ·y·x − γx²/2)dP₀ is the density of y over that of pure noise.
    log_noise = -(posterior.y**2 + _log_two_pi(mp.prec)) / 2
    entropy_gain = -log_density - (1 + _log_two_pi(mp.prec)) / 2
    return [variance, mean * mean, entropy_gain, log_density - log_noise, variance * variance]


@lru_cache
def _log_two_pi(precision: int) -> Real:
    return mp.log(2 * mp.pi)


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
    if len(prior.law.counts) > MAX_COMPONENTS:
        raise Undecided(f"the mpmath oracle takes priors of up to {MAX_COMPONENTS} components")
    size = 1 + mp.mpf(gamma) * (max(abs(prior.means)) ** 2 + max(prior.variances))
    weakness = min(mp.mpf(gamma) * prior.variance, 1) or 1
    # The digits that cancel between large terms, in a weak signal, and beside a rare component.
    cancelled = ceil(
        (1 + order) * mp.log10(size / weakness) - mp.log10(weakness * min(prior.weights))
    )
    step_digits = digits // 2 + 4 + ceil(mp.log10(size))
    guard = ceil(degree * mp.log10(size / weakness))
    with mp.workdps(digits + cancelled + order * step_digits + guard + 8):
        with mp.extradps(EXTRA_DIGITS):
            parts, step = components(prior), mp.mpf(gamma) / 10**step_digits
            half = len(stencils[0]) // 2
            models = [_Model(parts, gamma + k * step) for k in range(-half, half + 1)]
            scaled = [
                [weight / step**power for weight in stencil]
                for power, stencil in enumerate(stencils, start=min(order, 1))
            ]

        def integrand(y: Real) -> list[Real]:
            posteriors = [Posterior(model, y) for model in models]
            rows = [[each.density * value for value in observable(each)] for each in posteriors]
            if not order:
                return rows[0]
            columns = list(zip(*rows, strict=True))
            return [mp.fdot(stencil, column) for stencil in scaled for column in columns]

        terms = models[half].terms
        # The mmse comes from halfway between the closest components, however far out that is.
        gap = min((b.centre - a.centre for a, b in pairwise(terms)), default=0)
        depth = mp.log(10) * (digits + cancelled + 5 + 2 * order) + min(gap * gap / 8, 1500)
        floor = mp.mpf(_NEGLIGIBLE)
        return integrate(integrand, breakpoints.intervals(terms, depth), digits, floor)
