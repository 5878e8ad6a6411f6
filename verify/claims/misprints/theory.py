"""Slips in the printed text. The control of each check is the printed form."""

from collections.abc import Callable

from mpmath import mp

import rsnum
from verify.claims.cases import LOPSIDED
from verify.claims.potential.two_point import CRITICAL_WEIGHT
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Listed,
    at_lam,
    check,
    no_prior,
    priors,
    wrong,
)
from verify.engine.compare import SOLVER, close, identical, same
from verify.oracle import channel as oracle
from verify.oracle.law import moments_of
from verify.oracle.solution import critical_lambda, stable_points
from verify.report.records import Evidence
from verify.symbolic import channel, potential
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.potential import q

Formula = Callable[[list[Expr]], Expr]


def _squared_variance(m: list[Expr]) -> Expr:
    return (m[2] - m[1] ** 2) ** 2


_PRINTED_SLOPE = wrong("Var(X²), as printed", formula=lambda m: m[4] - m[2] ** 2)


@check(Evidence.SYMBOLIC, _PRINTED_SLOPE)
def slope_derived(case: Case, formula: Formula = _squared_variance) -> Findings:
    """The derived G′ at γ = 0."""
    derived = channel.at_zero(channel.overlap_derivative(1).result)
    yield identical("G′(0)", derived, formula([prior_moment(order) for order in range(5)]))


@check(Evidence.NUMERIC, _PRINTED_SLOPE, Listed(priors("rademacher", LOPSIDED)))
def slope_by_differences(case: Case, formula: Formula = _squared_variance) -> Findings:
    """A difference quotient of the oracle's G at γ = 0."""
    weak, exact = mp.mpf("1e-16"), moments_of(case.prior, 4)
    quotient = (oracle.values(case.prior, weak, 32).overlap - exact[1] ** 2) / weak
    yield close("G′(0)", formula(exact), quotient, 1e-14)


MISPRINT_1 = Claim(
    id="misprint-1",
    title="The slope of G at 0",
    source="Lelarge–Miolane, §2.6",
    printed=r"G'(0) = \mathrm{Var}(X^2)",
    statement=(r"G'(0) = (\mathrm{Var}\, X)^2",),
    hypotheses="m₄ < ∞.",
    checks=(slope_derived, slope_by_differences),
    applies=no_prior,
)

_PRINTED_LIMITS = wrong("q* for q*², as printed", power=1)


@check(Evidence.SYMBOLIC, _PRINTED_LIMITS)
def limit_derived(case: Case, power: int = 2) -> Findings:
    """The derived φ′."""
    yield identical("φ′", potential.envelope_slope().result, q**power / 4)


@check(Evidence.NUMERIC, _PRINTED_LIMITS, Listed(at_lam("gaussian", 2) + at_lam("rademacher", 2)))
def limit_by_differences(case: Case, power: int = 2) -> Findings:
    """Differences in λ of the oracle's φ, and of its information, whose slope is MMSE/4."""
    width = mp.mpf("1e-7")
    below, at, above = (stable_points(case.prior, case.lam + k * width)[-1] for k in (-1, 0, 1))
    slope = (above.mutual_information - below.mutual_information) / (2 * width)
    yield close("the MMSE", case.prior.second_moment**2 - at.q**power, 4 * slope, SOLVER)
    yield close("φ′", at.q**power / 4, (above.potential - below.potential) / (2 * width), SOLVER)


MISPRINT_2 = Claim(
    id="misprint-2",
    title="The limits in the proof of the MMSE formula",
    source="Lelarge–Miolane, proof of Cor. 17",
    printed=r"F_n' \to \frac{q^*}{4}, \quad \mathrm{MMSE}_n \to m_2^2 - q^*",
    statement=(r"F_n' \to \frac{(q^*)^2}{4}, \quad \mathrm{MMSE}_n \to m_2^2 - (q^*)^2",),
    hypotheses="λ ∈ D. The corollary itself is stated correctly.",
    checks=(limit_derived, limit_by_differences),
    applies=no_prior,
)


@check(
    Evidence.NUMERIC,
    wrong("no upper limit on p, as printed", highest=1),
    Listed(priors("two_point(0.9)", "two_point(0.7)", "two_point(0.3)")),
)
def range_of_p(case: Case, highest: float = 1 - CRITICAL_WEIGHT) -> Findings:
    """The oracle's λ_c on both sides of p = ½."""
    critical, p = critical_lambda(case.prior), case.prior.params["p"]
    if CRITICAL_WEIGHT <= p <= highest:
        yield close("λ_c", 1, critical, SOLVER)
    else:
        yield same("λ_c < 1", critical < 1, True)
    yield close("rsnum's λ_c", rsnum.thresholds(case.prior).lambda_c, critical, SOLVER)


MISPRINT_6 = Claim(
    id="misprint-6",
    title="The range of p with no hard phase",
    source="Lelarge–Miolane, §2.4",
    printed=r"p \geq p^* \implies \lambda_c = 1",
    statement=(r"p^* \leq p \leq 1 - p^* \implies \lambda_c = 1",),
    hypotheses="The two-point prior.",
    checks=(range_of_p,),
    applies=no_prior,
)
