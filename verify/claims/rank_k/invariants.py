"""How the solution on ℝᵏ relates to that of other priors."""

from functools import lru_cache
from typing import Any

import numpy as np

import rsnum
from rsnum import Prior
from verify import strategies
from verify.claims.cases import IN_HARD_PHASE, SPARSE, TRIANGLE, TWO_JUMPS
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Generated,
    Listed,
    at_lam,
    check,
    no_prior,
    priors,
    wrong,
)
from verify.engine.compare import at_least, at_most, close
from verify.oracle.vector import TOLERANCE
from verify.report.records import Evidence
from verify.scales import dummy_error


@lru_cache(maxsize=4)  # a control then finds the tables built for its check
def _mapped(spec: str, stretch: float = 1) -> Prior:
    """Turned by a fixed rotation, as bare components that show none of its structure."""
    prior = rsnum.prior(spec)
    size = prior.dimension
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(size, size))).Q
    turn[0] *= stretch
    spreads = turn @ prior.variances @ turn.T
    turned = rsnum.prior(
        "gaussian_mixture", means=prior.means @ turn.T, variances=spreads, weights=prior.weights
    )
    return rsnum.prior("centred", prior=turned) if prior.is_centred else turned


def _integrable(prior: Prior) -> bool:
    return prior.is_mixture and prior.dimension <= 8


@check(
    Evidence.PROPERTY,
    wrong("invariance under a stretch too", on=at_lam(TRIANGLE, 8), stretch=1.1),
    Generated("lam", 10, strategies.plane_priors(), closest=2),
    applies=_integrable,
)
def rotation(case: Case, stretch: float = 1) -> Findings:
    """A rotation of X changes neither the information nor ‖q*‖."""
    first: Any = rsnum.solve(case.prior, case.lam)
    second: Any = rsnum.solve(_mapped(case.prior.spec, stretch), case.lam)
    for name, error in (("mutual_information", "information_error"), ("q_norm_sq", "norm_error")):
        slack = getattr(first, error) + getattr(second, error)
        yield close(name, getattr(second, name), getattr(first, name), 1e-11, slack)


@check(
    Evidence.PROPERTY,
    wrong(
        "the limit from 0⁺ as q*", on=at_lam(f"product(rademacher,{SPARSE})", 0.9), field="q_alg"
    ),
    Generated("lam", 8, strategies.product_priors(), closest=3),
    applies=lambda prior: bool(prior.factors) and _integrable(prior),
)
def factors(case: Case, field: str = "q_star") -> Findings:
    """Given as bare atoms and turned, a product has at least its factors' total potential."""
    bare = _mapped(case.prior.spec)
    found: Any = rsnum.solve(bare, case.lam)
    total = sum(rsnum.solve(factor, case.lam).potential for factor in case.prior.factors)
    height = rsnum.potential(bare, case.lam, getattr(found, field))
    yield at_least("φ", found.potential, total, TOLERANCE, found.information_error + 1e-10)
    yield close(
        "𝓕(q*)", height, found.potential, TOLERANCE, 3 * found.information_error + TOLERANCE
    )


@check(
    Evidence.PROPERTY,
    wrong("q_alg for q*", on=IN_HARD_PHASE, field="q_alg"),
    Generated("lam", 15, strategies.moderate_priors(), closest=4),
    applies=no_prior,
)
def one_dimension(case: Case, field: str = "q_star") -> Findings:
    """At k = 1 the search over matrices finds what the rank-one solver does."""
    prior, expected = case.prior, rsnum.solve(case.prior, case.lam)
    column = rsnum.prior("discrete", values=prior.values[:, None], weights=prior.weights)  # type: ignore[index]
    found = rsnum.solve(
        rsnum.prior("centred", prior=column) if prior.is_centred else column, case.lam
    )
    for name, other in (("q_star", field), ("q_alg", "q_alg"), ("q_informed", "q_informed")):
        value = getattr(found, name).item()
        yield close(name, value, getattr(expected, other), 1e-13, TOLERANCE * prior.variance)
    yield close("I", found.mutual_information, expected.mutual_information, TOLERANCE, TOLERANCE)
    slack = TOLERANCE * dummy_error(prior)
    yield close("the MMSE", found.matrix_mmse, expected.matrix_mmse, TOLERANCE, slack)


@check(
    Evidence.NUMERIC,
    wrong("the factors at 1.05λ", stretch=1.05),
    Listed(
        at_lam(f"product({TWO_JUMPS})", 8000)
        + at_lam("product(rademacher,two_point(0.3),two_point(0.3),bernoulli(0.5))", 2)
    ),
    applies=no_prior,
)
def hidden_factors(case: Case, stretch: float = 1) -> Findings:
    """A maximum between two others, and a sampled prior in four dimensions, within their errors."""
    found: Any = rsnum.solve(_mapped(case.prior.spec), case.lam)
    parts = [rsnum.solve(factor, stretch * case.lam) for factor in case.prior.factors]
    for name, error in (
        ("mutual_information", found.information_error),
        ("q_norm_sq", found.norm_error),
    ):
        total = sum(getattr(part, name) for part in parts)
        yield close(name, getattr(found, name), total, TOLERANCE, error)
    yield at_most("the error", found.error, 0.01)


@check(
    Evidence.NUMERIC,
    wrong("the spinodal as λ_c", critical="lambda_spinodal"),
    Listed(priors("product(two_point(0.1))", "product(sparse_rademacher(0.09))")),
    applies=no_prior,
)
def scanned_thresholds(case: Case, critical: str = "lambda_c") -> Findings:
    """The scan over λ finds the thresholds that the rank-one solver does."""
    found, expected = (
        rsnum.thresholds(_mapped(case.prior.spec)),
        rsnum.thresholds(case.prior.factors[0]),
    )
    pairs = [
        (found.lambda_c, getattr(expected, critical)),
        *zip(found.hard_intervals[0], expected.hard_intervals[0], strict=True),
    ]
    for value, stated in (*pairs, (found.lambda_spinodal, expected.lambda_spinodal)):
        yield close("a threshold", value, stated, TOLERANCE)


RANK_K_INVARIANTS = Claim(
    id="rank-k-invariants",
    title="Rotations, products and one dimension",
    source="Our addition",
    statement=(
        r"\varphi_{OX} = \varphi_X \quad (O^\top O = I)",
        r"\varphi_{(X, X')} \geq \varphi_X + \varphi_{X'}",
    ),
    hypotheses="X and X′ are independent. With two means the inequality can be strict.",
    checks=(rotation, factors, one_dimension, hidden_factors, scanned_thresholds),
    on_vectors=True,
)
