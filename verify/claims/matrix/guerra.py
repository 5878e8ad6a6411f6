"""Guerra's interpolation between n scalar channels and the matrix model."""

from functools import partial
from typing import Any

import numpy as np

import rsnum
from verify import strategies
from verify.claims.small import SIZES, SMALL_MODELS, averaged, equal, few_atoms, moment, reach
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Generated,
    Listed,
    at_lam,
    check,
    no_prior,
    wrong,
)
from verify.engine.compare import SOLVER, at_least, at_most, identical
from verify.oracle import Undecided, small_matrix
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.joint import Joint, slope
from verify.oracle.solution import stable_points
from verify.report.records import Evidence
from verify.symbolic import matrix
from verify.symbolic.matrix import DEVIATION, DIAGONAL, n
from verify.symbolic.potential import lam, q

_NO_DIAGONAL = wrong("the term of order 1/n left out", diagonal=0)


@check(Evidence.SYMBOLIC, _NO_DIAGONAL)
def path_derived(case: Case, diagonal: int = 1) -> Findings:
    """The replica algebra, applied to each pair and each site."""
    derived = matrix.interpolation_slope()
    yield from derived.steps
    yield identical("u′", derived.result, lam / 4 * (DEVIATION - q**2 - diagonal * DIAGONAL / n))


def _on_path(case: Case, size: int, overlap: float, order: int, t: Any) -> Joint:
    return small_matrix.joint(case.prior, case.lam * t, size, order, (1 - t) * case.lam * overlap)


def _slope_and_terms(case: Case, size: int, overlap: float, t: float, order: int) -> list[float]:
    path = partial(_on_path, case, size, overlap, order)
    found, law = slope(lambda t: path(t).free_energy(), t), path(t)
    deviation = law.with_truth(lambda products: (products.mean(axis=-1) - overlap) ** 2)
    own = law.with_truth(lambda products: products[..., 0] ** 2)
    return [found, case.lam * deviation, case.lam * own]


def _slopes(case: Case, size: int, overlap: float, t: float, diagonal: int) -> Findings:
    found, deviation, own = small_matrix.settled(partial(_slope_and_terms, case, size, overlap, t))
    stated = (deviation - case.lam * overlap**2 - diagonal * own / size) / 4
    yield equal(f"u′({t}) at n = {size}", found, stated)


@check(Evidence.EXACT, _NO_DIAGONAL, SMALL_MODELS, applies=few_atoms)
def path_of_two(case: Case, diagonal: int = 1) -> Findings:
    """At n = 2: the two ends of the path, and its derivative at two points."""
    overlap = reach(case.prior) ** 2 / 5
    start, end = small_matrix.settled(
        lambda order: [_on_path(case, 2, overlap, order, t).free_energy() for t in (0, 1)]
    )
    yield equal("u(0)", start, oracle.values(case.prior, case.lam * overlap, 16).free_energy)
    yield equal("u(1)", end, averaged(case, 2, Joint.free_energy))
    for t in (0.3, 0.8):
        yield from _slopes(case, 2, overlap, t, diagonal)


@check(Evidence.EXACT, _NO_DIAGONAL, Listed(at_lam("bernoulli(0.3)", 0.4)), applies=no_prior)
def path_of_three(case: Case, diagonal: int = 1) -> Findings:
    """The derivative at n = 3, with six dimensions of noise."""
    yield from _slopes(case, 3, 0.35, 0.5, diagonal)


GUERRA_DERIVATIVE = Claim(
    id="guerra-derivative",
    title="The derivative along Guerra's interpolation",
    source="Lelarge–Miolane, (25), in exact form",
    statement=(
        r"u(0) = \psi(\lambda q), \quad u(1) = F_n",
        r"\frac{4}{\lambda} u' = \mathbb{E}\langle (x \cdot X - q)^2 \rangle - q^2"
        r" - \frac{1}{n} \mathbb{E}\langle x_1^2 X_1^2 \rangle",
    ),
    hypotheses="u(t) is the free energy at strength λt, with a scalar channel of strength "
    "(1 − t)λq on each site.",
    checks=(path_derived, path_of_two, path_of_three),
)

_UNCORRECTED = "the bound of the limit, Fₙ ≥ φ"


@check(
    Evidence.EXACT,
    wrong(_UNCORRECTED, at_lam("bernoulli(0.2)", 2), correction=0),
    SMALL_MODELS,
    applies=few_atoms,
)
def bound_summed(case: Case, correction: int = 1) -> Findings:
    """Fₙ at n = 2 and 3 against the oracle's φ."""
    limit = max(point.potential for point in stable_points(case.prior, case.lam))
    for size in SIZES:
        bound = limit - correction * case.lam * moment(case.prior, 4) / (4 * size)
        found = averaged(case, size, Joint.free_energy)
        yield at_least(f"F at n = {size}", found, bound, small_matrix.TOLERANCE)


@check(
    Evidence.PROPERTY,
    wrong(_UNCORRECTED, at_lam("rademacher", 4), correction=0),
    Generated("lam", 30, strategies.moderate_priors()),
    applies=lambda prior: prior.is_finite and len(prior.weights) <= 8,
)
def bound_of_two(case: Case, correction: int = 1) -> Findings:
    """rsnum's φ against F₂, which is half the scalar free energy of X₁X₂ at γ = λ/2."""
    unit = reach(case.prior) or 1
    values, weights = (
        np.outer(a, a).ravel() for a in (case.prior.means / unit, case.prior.weights)
    )
    try:
        products = Dense(rsnum.prior("discrete", values=values, weights=weights))
    except ValueError:
        raise Undecided("the law of X₁X₂ is past the limits on a prior") from None
    # In terms of the information, so that a large mean does not cancel.
    spare = correction * moment(case.prior, 4) - moment(case.prior, 2) ** 2
    bound = rsnum.solve(case.prior, case.lam).mutual_information + case.lam * spare / 8
    found = products.values(case.lam * unit**4 / 2).scalar_information / 2
    yield at_most("I₂", found, bound, SOLVER, 1e-15 * case.lam * moment(case.prior, 4))


GUERRA_BOUND = Claim(
    id="guerra-bound",
    title="Guerra's bound at every n",
    source="Lelarge–Miolane, Prop. 21, in exact form",
    statement=(r"F_n \geq \varphi - \frac{\lambda m_4}{4n}",),
    hypotheses="m₄ < ∞, and any n. So the lower limit of Fₙ is at least φ.",
    checks=(bound_summed, bound_of_two),
)
