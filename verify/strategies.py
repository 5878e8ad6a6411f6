"""Hypothesis strategies for priors, and for strengths that lie near their transitions.

Every draw is an integer below 100 in size. Hypothesis mixes larger constants from the loaded
modules into its draws, which would make a seed's examples depend on what has been imported.
"""

from contextlib import suppress
from decimal import Decimal
from functools import cache

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

import rsnum
from rsnum import Prior
from verify.scales import extent, lambda_unit

_SIGNS = st.sampled_from([1, -1])


@cache
def _decimals(lowest: int, highest: int) -> SearchStrategy[Decimal]:
    """Positive numbers of two digits at most, from 10^lowest to just under 10^(highest + 1)."""
    return st.builds(
        lambda units, tenths, power: Decimal(10 * units + tenths).scaleb(power - 1).normalize(),
        st.integers(1, 9),
        st.integers(0, 9),
        st.integers(lowest, highest),
    )


def _signed(lowest: int, highest: int) -> SearchStrategy[Decimal]:
    return st.builds(lambda size, sign: sign * size, _decimals(lowest, highest), _SIGNS)


def _discrete(atoms: list[tuple[Decimal | int, Decimal | int]]) -> Prior:
    values, weights = ([f"{Decimal(x):f}" for x in column] for column in zip(*atoms, strict=True))
    return rsnum.prior("discrete", values=values, weights=weights)


def _atoms(
    values: SearchStrategy[Decimal | int],
    weights: SearchStrategy[Decimal | int],
    fewest: int,
    most: int,
) -> SearchStrategy[list[tuple[Decimal | int, Decimal | int]]]:
    pairs = st.tuples(values, weights)
    return st.lists(pairs, min_size=fewest, max_size=most, unique_by=lambda atom: atom[0])


def plain_priors() -> SearchStrategy[Prior]:
    """Two to five small integers with comparable weights."""
    return _atoms(st.integers(-9, 9), st.integers(1, 9), 2, 5).map(_discrete)


def sparse_priors() -> SearchStrategy[Prior]:
    """Mostly 0, with up to three rare values. Most have a hard phase."""
    rare = _atoms(_signed(0, 0), _decimals(-6, -2), 1, 3)
    return rare.map(lambda atoms: _discrete([(0, 1), *atoms]))


def skewed_priors() -> SearchStrategy[Prior]:
    """Two or three values, with weights that fall steeply towards one side."""

    def build(sign: int, ratio: Decimal, steps: list[Decimal]) -> Prior:
        count = len(steps) + 1
        return _discrete([(sum(sign * step for step in steps[:k]), ratio**k) for k in range(count)])

    steps = st.lists(_decimals(0, 0), min_size=1, max_size=2)
    return st.builds(build, _SIGNS, _decimals(-3, -1), steps)


def layered_priors() -> SearchStrategy[Prior]:
    """0 with two or three layers of ever rarer, larger values. Most jump once for each layer."""

    def build(weight: Decimal, layers: list[Decimal]) -> Prior:
        rare = [(size * 10**k, weight / 10 ** (3 * k)) for k, size in enumerate(layers)]
        return _discrete([(0, 1), *rare])

    return st.builds(build, _decimals(-3, -3), st.lists(_signed(0, 0), min_size=2, max_size=3))


def multiscale_priors() -> SearchStrategy[Prior]:
    """Values over seven orders of magnitude, and weights down to 1e-12."""
    atoms = _atoms(_signed(-3, 3), _decimals(-12, -1), 1, 3)
    return st.builds(lambda bulk, rest: _discrete([(bulk, 1), *rest]), st.integers(-1, 1), atoms)


def coincident_priors() -> SearchStrategy[Prior]:
    """An atom with a twin that lies 1e-2 to 1e-10 away, among other atoms."""

    def build(atoms: list[tuple[Decimal | int, Decimal | int]], gap: Decimal) -> Prior:
        return _discrete([*atoms, (atoms[0][0] + gap, atoms[0][1])])

    atoms = _atoms(st.integers(-9, 9), _decimals(-3, 0), 2, 3)
    return st.builds(build, atoms, _decimals(-10, -3))


def centred(priors: SearchStrategy[Prior]) -> SearchStrategy[Prior]:
    """The same priors, less their means."""
    return priors.map(lambda prior: rsnum.prior(f"centred({prior.spec})"))


def finite_priors() -> SearchStrategy[Prior]:
    """All the finite kinds above, each as it is or centred."""
    kinds = plain_priors() | sparse_priors() | skewed_priors() | layered_priors()
    kinds |= multiscale_priors() | coincident_priors()
    return st.one_of(kinds, centred(kinds))


def moderate_priors() -> SearchStrategy[Prior]:
    """Finite priors that ask for no special care: one scale, and no weight below 1e-4."""
    kinds = (plain_priors() | sparse_priors() | skewed_priors()).filter(
        lambda prior: prior.weights.min() >= 1e-4
    )
    return st.one_of(kinds, centred(kinds))


def mixture_priors() -> SearchStrategy[Prior]:
    """An atom or a Gaussian, with one or two rarer Gaussians."""

    def build(variance: int, others: list[tuple[int, Decimal, Decimal]]) -> Prior:
        means, variances, weights = zip((0, variance, 1), *others, strict=True)
        return rsnum.prior("gaussian_mixture", means=means, variances=variances, weights=weights)

    other = st.tuples(st.integers(-5, 5), _decimals(-2, 2), _decimals(-4, -1))
    return st.builds(build, st.integers(0, 1), st.lists(other, min_size=1, max_size=2))


def priors() -> SearchStrategy[Prior]:
    """Finite priors, and now and then a Gaussian mixture."""
    return finite_priors() | mixture_priors()


def plane_priors() -> SearchStrategy[Prior]:
    """Two to five points of ℤ², one of them perhaps far likelier than the rest; centred or not."""

    def build(atoms: list[tuple[tuple[int, int], int]], bulk: int) -> Prior:
        values, weights = zip(*atoms, strict=True)
        return rsnum.prior("discrete", values=values, weights=[bulk * weights[0], *weights[1:]])

    atom = st.tuples(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), st.integers(1, 9))
    atoms = st.lists(atom, min_size=2, max_size=5, unique_by=lambda atom: atom[0])
    kinds = st.builds(build, atoms, st.sampled_from([1, 10, 60]))
    return st.one_of(kinds, centred(kinds))


def product_priors() -> SearchStrategy[Prior]:
    """Two independent factors of mean 0 and variance 1, whose transitions lie close together."""
    factor = (skewed_priors() | sparse_priors()).filter(lambda prior: prior.weights.min() >= 1e-3)
    return st.builds(
        lambda a, b: rsnum.prior(f"standardized(product({a.spec},{b.spec}))"), factor, factor
    )


def _rounded(value: float) -> float:
    return float(f"{value:.13g}")


@st.composite
def gammas(draw: DrawFn, prior: Prior) -> float:
    """Strengths γ, mostly between the first component's standing out and γ·Var X = 100."""
    unit = draw(st.sampled_from([prior.variance or 1.0, extent(prior) / 10 or 0.1]))
    return _rounded(float(draw(_decimals(-2, 1) | _decimals(-8, 2))) / unit)


@st.composite
def lambdas(draw: DrawFn, prior: Prior, closest: int = 8) -> float:
    """Strengths λ, mostly 0.1 to 10^−closest from a transition of the prior, or between two."""
    marks = [lambda_unit(prior)]
    # If the solver fails here it will fail in the test too, which then shows the prior.
    with suppress(Exception):
        # Those of bare atoms on ℝᵏ would take seconds for each example.
        if not prior.is_vector or (prior.factors and prior.is_centred):
            found = rsnum.thresholds(prior)
            spinodal = [found.lambda_spinodal] if found.lambda_spinodal else []
            marks = [*found.jumps, *spinodal, *found.alg_jumps] or marks
    mark, other = (marks[draw(st.integers(0, 59)) % len(marks)] for _ in range(2))
    manner = draw(st.sampled_from(["beside", "between", "beside", "anywhere"]))
    if manner == "anywhere":
        return _rounded(mark * 1.01 * float(draw(_decimals(-2, 1))))
    if manner == "between" and abs(other - mark) > 1e-7 * mark:
        return _rounded(mark + (other - mark) * draw(st.integers(1, 9)) / 10)
    return _rounded(mark * (1 + draw(_SIGNS) * 10.0 ** -draw(st.integers(1, closest))))


def problems(of: SearchStrategy[Prior] | None = None) -> SearchStrategy[tuple[Prior, float]]:
    """Pairs of a prior, finite unless `of` says otherwise, and a λ steered to its transitions."""
    chosen = finite_priors() if of is None else of
    return chosen.flatmap(lambda prior: st.tuples(st.just(prior), lambdas(prior)))
