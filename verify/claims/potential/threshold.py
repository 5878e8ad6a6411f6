"""The information-theoretic threshold of a centred prior."""

from fractions import Fraction
from typing import cast

import numpy as np
from flint import arb

import rsnum
from rsnum import Prior
from rsnum.certified.balls import middle
from verify import strategies
from verify.claims.cases import SPARSE, itself
from verify.claims.proofs import is_exactly_centred, midpoint, proved
from verify.engine.claim import Case, Claim, Findings, Generated, Listed, check, priors, wrong
from verify.engine.compare import CHANNEL, SOLVER, at_most, close, same
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.report.records import Evidence

_CENTRED = Generated(None, 40, strategies.centred(strategies.priors()))


def is_centred(prior: Prior) -> bool:
    return prior.is_centred and prior.variance > 0


@check(
    Evidence.PROPERTY,
    wrong("the spectral threshold taken for λ_c", priors(SPARSE), field="lambda_stability"),
    _CENTRED,
)
def either_side(case: Case, field: str = "lambda_c") -> Findings:
    """rsnum's λ_c is at most 1/m₂², with φ = q* = 0 at 1e-8 below it and q* > 0 at 1e-8 above."""
    critical = getattr(rsnum.thresholds(case.prior), field)
    yield at_most("λ_c", critical, Dense(case.prior).variance ** -2)
    found = rsnum.solve(case.prior, critical * np.array([0.5, 1 - 1e-8, 1 + 1e-8, 2]))
    yield same("q* > 0", (found.q_star > 0).tolist(), [False, False, True, True])
    yield same("φ > 0", (found.potential > 0).tolist(), [False, False, True, True])
    yield same("phase", found.phase[:2].tolist(), ["impossible"] * 2)


@check(
    Evidence.PROPERTY,
    wrong("the spinodal taken for λ_c", priors(SPARSE), field="lambda_spinodal"),
    _CENTRED,
)
def infima(case: Case, field: str = "lambda_c") -> Findings:
    """On an independent scan γ²/4ψ and γ/G stay above rsnum's λ_c and λ_first, and reach them."""
    dense, found = Dense(case.prior), rsnum.thresholds(case.prior)
    critical, unit = getattr(found, field), dense.variance**-2
    first = min(unit, found.lambda_spinodal or unit)
    yield at_most("λ_first", first, critical)
    for gamma in dense.strengths(60):
        at = dense.values(gamma)
        free_energy = gamma * dense.variance / 2 - at.scalar_information
        error = dense.information_error(at.scalar_information)
        yield at_most("ψ against γ²/4λ_c", free_energy, gamma**2 / (4 * critical), SOLVER, error)
        yield at_most(
            "G against γ/λ_first", at.excess, gamma / first, SOLVER, dense.excess_error(at.excess)
        )

    # An infimum of 1/m₂² is the limit γ → 0; a lower one is reached where the solver says.
    if critical < unit * (1 - CHANNEL):
        gamma = critical * rsnum.solve(case.prior, critical * (1 + CHANNEL)).q_informed
        spent = dense.values(gamma).scalar_information
        reached = gamma * dense.variance / 2 - gamma**2 / (4 * critical)
        yield same("λ_c is reached at γ > 0", gamma > 0, True)
        yield close(
            "i where λ_c is reached", reached, spent, SOLVER, dense.information_error(spent)
        )
    if first < unit * (1 - CHANNEL):
        gamma = first * rsnum.solve(case.prior, first * (1 + CHANNEL)).q_informed
        excess = dense.values(gamma).excess
        yield same("λ_first is reached at γ > 0", gamma > 0, True)
        yield close(
            "G where λ_first is reached", gamma / first, excess, SOLVER, dense.excess_error(excess)
        )


@check(
    Evidence.CERTIFIED,
    wrong("the spectral threshold taken for λ_c", field="lambda_stability"),
    Listed(
        priors(SPARSE, "two_point(0.1)", "rademacher", "sparse_rademacher(0.09)"),
        full=priors("gauss_bernoulli(0.1)", "two_point(0.21)", "sparse_rademacher(1e-4)"),
        near=itself,
    ),
    is_exactly_centred,
)
def enclosure(case: Case, field: str = "lambda_c") -> Findings:
    """Balls for λ_c and each jump hold rsnum's values; q* = 0 at 1e-20 below λ_c, and not above."""
    found, balls = rsnum.thresholds(case.prior), proved(rsnum.certify_thresholds, case.prior, 25)
    yield close("λ_c", getattr(found, field), midpoint(balls.lambda_c), SOLVER)
    yield at_most("λ_c", midpoint(balls.lambda_c), summary(case.prior).variance ** -2, 1e-24)
    for jump, ball in zip(found.jumps, balls.jumps, strict=True):
        yield close("a jump", jump, midpoint(ball), SOLVER)
    sides = [middle(cast(arb, balls.lambda_c)) * (1 + Fraction(side, 10**20)) for side in (-1, 1)]
    below, above = proved(rsnum.certify, case.prior, tuple(sides), 5).q_star
    yield same("q* = 0 below and q* > 0 above", [below == 0, above > 0], [True, True])


THRESHOLD = Claim(
    id="threshold",
    title="The threshold for non-trivial estimation",
    source="Lelarge–Miolane, (16) and Prop. 4",
    statement=(
        r"\varphi = 0 \text{ below } \lambda_c \leq 1, \quad q^* > 0 \text{ above}",
        r"\inf_\gamma \frac{\gamma}{G} = \lambda_{\text{first}}"
        r" \leq \lambda_c = \inf_\gamma \frac{\gamma^2}{4\psi}",
    ),
    hypotheses=(
        "m₁ = 0 and m₂ = 1; for another variance, 1 becomes 1/m₂². The two infima are not in "
        "the paper."
    ),
    checks=(either_side, infima, enclosure),
    applies=is_centred,
)
