"""The parameters of a block model."""

from dataclasses import dataclass
from math import inf, isclose, sqrt

import numpy as np

from rsnum.arrays import Floats, single
from rsnum.priors.prior import Prior, as_prior


@dataclass(frozen=True)
class Model:
    """Vertices i and j are joined with probability (d/n)·(1 + ε·XᵢXⱼ).

    A vertex is in the first class with probability p. X is its value under `two_point(p)`, or for
    a single community under `bernoulli(p)`.
    """

    p: float
    d: float
    eps: float
    single: bool = False

    def __post_init__(self) -> None:
        _check(self.p, self.d)
        lowest, highest = _range(self.p, self.single)
        if not (lowest * (1 + 1e-12) <= self.eps <= highest * (1 + 1e-12) and self.eps < inf):
            most = self.d * (lowest if self.eps < 0 else highest) ** 2
            raise ValueError(
                f"at this p, eps must lie from {lowest:.6g} to {highest:.6g}, got {self.eps:.6g}; "
                f"so at this d, lam can be at most {most:.6g}"
            )

    @property
    def lam(self) -> float:
        """The λ of the matrix model that this one approaches as d grows."""
        return self.d * self.eps**2

    @property
    def prior(self) -> Prior:
        return as_prior(f"{'bernoulli' if self.single else 'two_point'}({float(self.p)!r})")

    @property
    def values(self) -> Floats:
        """X in the first class, and in the second."""
        odds = sqrt((1 - self.p) / self.p)
        return np.array([1.0, 0.0] if self.single else [odds, -1 / odds])

    @property
    def rates(self) -> Floats:
        """n times the probability of an edge, for each pair of classes: d·[[a, b], [b, c]]."""
        return self.d * np.maximum(1 + self.eps * np.outer(self.values, self.values), 0)

    def check_fits(self, n: int) -> None:
        if self.rates.max() > n * (1 + 1e-12):
            raise ValueError(
                f"n must be at least {self.rates.max():.6g} for this model, or an edge's "
                f"probability exceeds 1; got {n}"
            )


def _check(p: float, d: float) -> None:
    if not 0 < single("p", p) < 1:
        raise ValueError(f"p must lie in (0, 1), got {p}")
    if not single("d", d):
        raise ValueError("d must be positive, got 0")


def _range(p: float, alone: bool) -> tuple[float, float]:
    return (-1, inf) if alone else (-min(p / (1 - p), (1 - p) / p), 1)


def _eps(p: float, lam: float, d: float, assortative: bool) -> float:
    _check(p, d)
    return sqrt(single("lam", lam) / d) * (1 if assortative else -1)


def two_communities(p: float, lam: float, d: float, *, assortative: bool = True) -> Model:
    """Classes of relative sizes p and 1 − p, both of mean degree d."""
    return Model(p, d, _eps(p, lam, d, assortative))


def one_community(p: float, lam: float, d: float, *, assortative: bool = True) -> Model:
    """A denser community of relative size p, in a graph that otherwise has the rate d."""
    return Model(p, d, _eps(p, lam, d, assortative), single=True)


def largest_lam(p: float, d: float, *, assortative: bool = True) -> float:
    """The λ at which one of the rates of `two_communities` reaches 0."""
    _check(p, d)
    return d * _range(p, alone=False)[assortative] ** 2


def from_rates(p: float, first: float, between: float, second: float) -> Model:
    """From n times the edge probabilities within the first class, between, and in the second."""
    first, between, second = (single("each rate", rate) for rate in (first, between, second))
    degree, other = p * first + (1 - p) * between, p * between + (1 - p) * second
    _check(p, degree)
    if isclose(degree, other, rel_tol=1e-9):
        return Model(p, degree, 1 - between / degree)
    if between and isclose(between, second, rel_tol=1e-9):
        return Model(p, between, first / between - 1, single=True)
    raise ValueError(
        f"the classes must have equal mean degrees, here {degree:.10g} and {other:.10g}, or else "
        "the last two rates must be equal and positive"
    )
