"""The posterior of a Gaussian mixture, atoms included."""

from itertools import pairwise

from mpmath import mp

from rsnum import Prior
from verify.oracle import Real, Undecided, breakpoints
from verify.oracle.law import Component, components, moments

MAX_COMPONENTS = 40


class MixtureModel:
    def __init__(self, prior: Prior, gamma: Real) -> None:
        if len(prior.weights) > MAX_COMPONENTS:
            raise Undecided(f"the mpmath oracle takes priors of up to {MAX_COMPONENTS} components")
        self.parts = components(prior)
        self.terms = breakpoints.bumps(self.parts, gamma)
        self.shapes = [(mp.exp(term.height), -1 / (2 * term.variance)) for term in self.terms]
        self.updates = [
            (mp.sqrt(gamma) * part.variance / term.variance, part.variance / term.variance)
            for part, term in zip(self.parts, self.terms, strict=True)
        ]

    def posterior(self, y: Real) -> "MixturePosterior":
        return MixturePosterior(self, y)

    def intervals(self, depth: Real) -> list[tuple[Real, Real]]:
        # The mmse comes from halfway between the closest components, however far out that is.
        gap = min((b.centre - a.centre for a, b in pairwise(self.terms)), default=0)
        return breakpoints.intervals(self.terms, depth + min(gap * gap / 8, 1500))


class MixturePosterior:
    def __init__(self, model: MixtureModel, y: Real) -> None:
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
