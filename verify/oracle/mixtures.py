"""The posterior of a Gaussian mixture, atoms included."""

from functools import reduce
from itertools import pairwise
from operator import add, attrgetter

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
        self._joint = []  # each component given y, with p(k, y) for its weight
        for part, term, (peak, decay), (pull, rest) in zip(
            model.parts, model.terms, model.shapes, model.updates, strict=True
        ):
            offset = y - term.centre
            mean = part.mean + pull * offset if pull else part.mean
            self._joint.append(Component(peak * mp.exp(decay * offset * offset), mean, rest))
        self.density = reduce(add, (part.weight for part in self._joint))

    def moments(self, highest: int) -> list[Real]:
        return [each / self.density for each in moments(self._joint, highest)]

    def mean_and_variance(self) -> tuple[Real, Real]:
        # Measured from the likeliest component, a variance of 1e-200 keeps its digits.
        likeliest = max(self._joint, key=attrgetter("weight"))
        first = second = mp.zero
        for part in self._joint:
            if part is not likeliest:
                distance = part.mean - likeliest.mean
                moved = part.weight * distance
                first, second = first + moved, second + moved * distance
            if part.variance:
                second += part.weight * part.variance
        first /= self.density
        return likeliest.mean + first, second / self.density - first * first
