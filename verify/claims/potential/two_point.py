"""The two-point prior of the asymmetric two-community model."""

from math import sqrt

import sympy
from sympy import Interval, S, Symbol

import rsnum
from verify.claims.cases import itself
from verify.claims.proofs import informative_at_one
from verify.engine.claim import Case, Claim, Findings, Listed, check, priors, wrong
from verify.engine.compare import SOLVER, close, identical, same
from verify.oracle.solution import critical_lambda, first_lambda
from verify.report.records import Evidence
from verify.symbolic import channel
from verify.symbolic.derivation import Expr, step
from verify.symbolic.replica import gamma

CRITICAL_WEIGHT = 1 / 2 - 1 / sqrt(12)


@check(Evidence.SYMBOLIC, wrong("√8 in place of √12", root=sympy.sqrt(8)))
def critical_value(case: Case, root: Expr = sympy.sqrt(12)) -> Findings:  # noqa: B008
    """Where the γ² term of G is positive, φ > 0 a little below λ = 1; solve for that range of p."""
    p, odds = Symbol("p", positive=True), Symbol("r", positive=True)
    # In terms of r = √((1 − p)/p) the moments are rational, and only its square remains.
    moments = channel.finite_moments({odds: 1 / (1 + odds**2), -1 / odds: odds**2 / (1 + odds**2)})
    series = channel.series_for(moments)
    terms = [
        sympy.factor(sympy.cancel(series.coeff(gamma, order)).subs(odds**2, (1 - p) / p))
        for order in range(channel.ORDERS + 1)
    ]
    positive = sympy.solveset(terms[2] > 0, p, Interval.open(0, 1))
    lower, upper = sorted(positive.boundary - {0, 1})
    at_critical = sum(
        sympy.simplify(term.subs(p, lower)) * gamma**n for n, term in enumerate(terms)
    )
    yield step("The γ² term of the derived series.", "c", terms[2])
    yield step("Then 𝓕(1, q) ≈ cq³/6, which is positive on", r"\{p : c > 0\}", positive)
    yield step("At the end of that range.", "G", at_critical)
    yield identical("p*", lower, S.Half - 1 / root)
    yield identical("the upper end", upper, S.Half + 1 / root)
    yield same("p = ½ lies in the range", positive.contains(S.Half), False)
    yield identical("G at p*", at_critical, gamma - 3 * gamma**3 + 12 * gamma**4)


@check(
    Evidence.NUMERIC,
    wrong("p* = 0.2", priors("two_point(0.21)"), stated=0.2),
    Listed(
        priors(
            *(f"two_point({p})" for p in (0.1, 0.21, 0.2113, 0.2114, 0.22, 0.3, 0.5, 0.78, 0.79))
        ),
        full=priors(*(f"two_point({p / 100})" for p in (1, 5, 15, 20, *range(23, 50, 2), 99))),
        near=itself,
    ),
    # Nearer to p* than this, 1 − λ_c is below the resolution of the dense search.
    applies=lambda prior: abs(min(prior.weights) - CRITICAL_WEIGHT) > 2e-5,
)
def either_side(case: Case, stated: float = CRITICAL_WEIGHT) -> Findings:
    """The oracle's G stays below γ, so that λ_c = 1, unless min(p, 1 − p) < p*; rsnum agrees."""
    found, first = rsnum.thresholds(case.prior), first_lambda(case.prior)
    expected = bool(case.prior.weights.min() < stated)
    yield same("G exceeds γ somewhere", first < 1, expected)
    yield same("rsnum's λ_c < 1", found.lambda_c != 1, expected)
    yield close("rsnum's λ_first", found.lambda_spinodal or 1, first, SOLVER)
    if first < 0.999:
        yield close("rsnum's λ_c", found.lambda_c, critical_lambda(case.prior), SOLVER)


@check(Evidence.NUMERIC, wrong("p* = 0.2113", stated=0.2113))
def searched(case: Case, stated: float = CRITICAL_WEIGHT) -> Findings:
    """rsnum's search of the family finds p* and 1 − p*, both for the jump and for λ_c < 1."""
    for name, values in vars(rsnum.critical_values("two_point(t)", 0.05, 0.95)).items():
        yield same(f"the number of values in {name}", len(values), 2)
        for found, expected in zip(values, (stated, 1 - stated), strict=False):
            yield close(name, found, expected, SOLVER)


@check(
    Evidence.CERTIFIED,
    wrong("p* = 0.2113", stated=0.2113),
    Listed(
        priors("two_point(0.21132486)", "two_point(0.21132487)"),
        full=priors(*(f"two_point({p})" for p in (0.01, 0.25, 0.4, 0.78867513, 0.78867514))),
        near=itself,
    ),
    applies=lambda prior: abs(min(prior.weights) - CRITICAL_WEIGHT) > 1e-15,
)
def proved_sides(case: Case, stated: float = CRITICAL_WEIGHT) -> Findings:
    """λ_c < 1 just when min(p, 1 − p) < p*, at values of p that are 1e-8 apart."""
    yield same("λ_c < 1", informative_at_one(case.prior), bool(case.prior.weights.min() < stated))


P_STAR = Claim(
    id="p-star",
    title="The critical asymmetry of two communities",
    source="Lelarge–Miolane, §2.4",
    statement=(r"\lambda_c < 1 \iff \min(p, 1 - p) < p^* = \frac{1}{2} - \frac{1}{\sqrt{12}}",),
    hypotheses=(
        "X = √((1 − p)/p) with probability p, else −√(p/(1 − p)). “If” is derived; "
        "“only if” is checked numerically."
    ),
    checks=(critical_value, searched, either_side, proved_sides),
    applies=lambda prior: prior.name == "two_point",
)
