"""The uniform and Laplace priors, whose posteriors are made of truncated Gaussians."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from mpmath import mp

from rsnum import Prior
from rsnum.priors.continuous import Spread, double_exponential, flat
from verify.oracle import Real, Undecided


class Ramp(NamedTuple):
    """The density height·exp(slope·x) for x from `low` to `high`."""

    height: Real
    slope: Real
    low: Real
    high: Real


def ramps(prior: Prior) -> tuple[Real, list[Ramp]]:
    """E X, and the density of X − E X."""
    law = prior.law
    if not isinstance(law, Spread) or law.shape not in (flat, double_exponential):
        raise Undecided("the oracle knows no density but the uniform and the Laplace")
    square, variance = (mp.mpf(x.numerator) / x.denominator for x in law[1:3])
    mean = mp.zero if prior.is_centred else mp.sign(square) * mp.sqrt(abs(square))
    if law.shape is flat:
        half = mp.sqrt(3 * variance)
        return mean, [Ramp(1 / (2 * half), 0, -half, half)]
    rate = mp.sqrt(2 / variance)
    return mean, [Ramp(rate / 2, rate, -mp.inf, 0), Ramp(rate / 2, -rate, 0, mp.inf)]


def shifted(moments: Sequence[Real], by: Real) -> list[Real]:
    """The moments of X + by."""
    return [
        mp.fsum(mp.binomial(order, k) * moments[k] * by ** (order - k) for k in range(order + 1))
        for order in range(len(moments))
    ]


def central_moments(parts: Sequence[Ramp], highest: int) -> list[Real]:
    def one(part: Ramp, order: int) -> Real:
        if part.slope:
            return mp.factorial(order) / abs(part.slope) / (-part.slope) ** order
        return (part.high ** (order + 1) - part.low ** (order + 1)) / (order + 1)

    return [mp.fsum(part.height * one(part, k) for part in parts) for k in range(highest + 1)]


class RampModel:
    def __init__(self, prior: Prior, gamma: Real) -> None:
        self.mean, self.parts = ramps(prior)
        self.gamma, self.root = gamma, mp.sqrt(gamma)
        # Each order of the recurrence for the moments cancels this many digits.
        self.loss = 1 + 2 * abs(mp.log10(gamma * prior.variance))

    def posterior(self, y: Real) -> "RampPosterior":
        return RampPosterior(self, y)

    def intervals(self, depth: Real) -> list[tuple[Real, Real]]:
        corners = {x for part in self.parts for x in (part.low, part.high) if mp.isfinite(x)}
        tail = self.root * depth / abs(self.parts[0].slope) if self.parts[0].slope else 0
        end = self.root * max(corners) + mp.sqrt(2 * depth) + tail
        steps = [0, *(2 ** (k + 1) for k in range(ceil(mp.log(2 * end, 2))))]
        marks = {self.root * x + side * step for x in corners for step in steps for side in (-1, 1)}
        kept = [-end]
        for y in sorted(marks):
            if kept[-1] + 1 < y < end - 1:
                kept.append(y)
        return list(pairwise(y + self.root * self.mean for y in [*kept, end]))

    def joint(self, y: Real, highest: int) -> list[Real]:
        """∫(x − E X)ʲ·p(x, y)dx for j = 0, …, highest."""
        totals = [mp.zero] * (highest + 1)
        y -= self.root * self.mean
        for height, slope, low, high in self.parts:
            # In widths of the noise, the joint density is a unit Gaussian about this.
            peak = y + slope / self.root
            factor = height / self.root * mp.exp((peak * peak - y * y) / 2)
            a, b = self.root * low - peak, self.root * high - peak
            ends = [(x, sign * mp.npdf(z)) for x, z, sign in ((low, a, 1), (high, b, -1))]
            before, current = 0, mp.ncdf(-a) - mp.ncdf(-b) if a > 0 else mp.ncdf(b) - mp.ncdf(a)
            for order in range(highest + 1):
                totals[order] += factor * current
                boundary = sum(x**order * value for x, value in ends if mp.isfinite(x))
                following = (peak * current + boundary) / self.root + order * before / self.gamma
                before, current = current, following
        return totals


class RampPosterior:
    def __init__(self, model: RampModel, y: Real) -> None:
        self.y, self._model = y, model
        self.density, self._first = self._normalised(2)

    def _normalised(self, highest: int) -> tuple[Real, list[Real]]:
        with mp.extradps(ceil((highest + 1) * self._model.loss) + 5):
            joint = self._model.joint(self.y, highest)
            return joint[0], [each / joint[0] for each in joint]

    def moments(self, highest: int) -> list[Real]:
        return shifted(self._normalised(highest)[1], self._model.mean)

    def mean_and_variance(self) -> tuple[Real, Real]:
        _, first, second = self._first
        return self._model.mean + first, second - first * first
