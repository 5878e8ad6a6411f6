"""The prior Ber(ε)."""

from functools import cache

import numpy as np
import sympy
from mpmath import mp
from sympy import S, Symbol, exp, sqrt

import rsnum
from rsnum import Prior
from verify.claims.cases import itself
from verify.claims.proofs import midpoint, proved
from verify.engine.claim import Case, Claim, Findings, Listed, at_gamma, check, priors, wrong
from verify.engine.compare import CHANNEL, SOLVER, close, identical, same
from verify.oracle import Real
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.formulas import over_noise
from verify.oracle.law import components
from verify.oracle.solution import critical_point
from verify.report.records import Evidence
from verify.symbolic import channel, evaluate
from verify.symbolic.derivation import Expr, step
from verify.symbolic.replica import X, Z, gamma

eps = Symbol("epsilon", positive=True)
_ATOMS = {S.Zero: 1 - eps, S.One: eps}


@check(Evidence.SYMBOLIC, wrong("γ in place of γ/2", share=1))
def partition_function(case: Case, share: Expr = S.Half) -> Findings:
    """Sum the exponent over x = 0 and 1."""
    derived = channel.partition_function(_ATOMS)
    yield step("ψ is the expected log of this sum.", r"\mathcal{Z}", derived)
    yield identical("𝒵", derived, 1 - eps + eps * exp(sqrt(gamma) * Z + gamma * X - share * gamma))
    yield identical("m₂", channel.finite_moments(_ATOMS)[2], eps)


@check(
    Evidence.NUMERIC,
    wrong("the truth always 0", planted=0),
    Listed(
        at_gamma("bernoulli(0.3)", 2) + at_gamma("bernoulli(0.02)", 9),
        near=lambda prior: at_gamma(prior.spec, 0.5, 9),
    ),
)
def free_energy(case: Case, planted: int = 1) -> Findings:
    """The derived sum, averaged over X and Z, against the oracle's ψ; and rsnum against it."""
    log_sum = sympy.lambdify(
        [eps, gamma, X, Z], sympy.log(channel.partition_function(_ATOMS)), "mpmath"
    )
    weight, snr = components(case.prior)[-1].weight, mp.mpf(case.gamma)
    digits = case.digits + 2 - 2 * int(mp.log10(weight))  # the two terms cancel to order ε²

    def averaged(truth: int) -> Real:
        return over_noise(lambda z: log_sum(weight, snr, truth, z), digits)

    derived = (1 - weight) * averaged(0) + weight * averaged(planted)
    expected = oracle.values(case.prior, case.gamma, case.digits + 2).free_energy
    yield close("ψ", derived, expected, case.tolerance)
    yield close("rsnum's ψ", rsnum.channel(case.prior, case.gamma).free_energy, derived, CHANNEL)


@cache
def critical_weight() -> Real:
    """Where the two turning points of γ/G merge: G = γG′ and G″ = 0."""
    derived = [channel.overlap_derivative(order).result for order in range(3)]
    derived[2] += derived[0]  # G″ alone vanishes at the root, and so has no relative accuracy

    def equations(snr: Real, weight: Real) -> list[Real]:
        prior = rsnum.prior("bernoulli", eps=weight)
        overlap, slope, bend = evaluate.expectation(derived, prior, snr, 12)
        return [snr * slope / overlap - 1, bend / overlap - 1]

    return critical_point(equations, 3, 0.04)


@check(
    Evidence.NUMERIC,
    wrong("ε* = 0.04", stated=0.04),
    Listed(),
)
def critical_value(case: Case, stated: float = 0.0413916) -> Findings:
    """The oracle's ε*; rsnum finds it, with a jump 1e-6 below and none 1e-6 above."""
    critical = float(critical_weight())
    yield same("ε* to seven places", round(critical, 7), stated)
    onsets = rsnum.critical_values("bernoulli(t)", 0.01, 0.99).first_order
    yield same("the number of critical values", len(onsets), 1)
    yield from (close("rsnum's ε*", each, critical, SOLVER) for each in onsets)
    for factor, count in ((1 - 1e-6, 1), (1 + 1e-6, 0)):
        jumps = rsnum.thresholds(rsnum.prior("bernoulli", eps=factor * critical)).jumps
        yield same(f"the number of jumps at {factor}·ε*", len(jumps), count)


@check(
    Evidence.NUMERIC,
    wrong("uniqueness from ε = 0.02 on", priors("bernoulli(0.03)"), critical=0.02),
    Listed(
        priors(*(f"bernoulli({weight})" for weight in (1e-4, 0.03, 0.041, 0.042, 0.1, 0.5, 0.95))),
        near=itself,
    ),
    applies=lambda prior: abs(prior.mean - 0.0413916) > 1e-4,
)
def uniqueness(case: Case, critical: float = 0.0413916) -> Findings:
    """On a dense scan, γ/G is monotone just when ε > ε*; rsnum agrees."""
    dense = Dense(case.prior)
    strengths = np.geomspace(0.1, 100, 300)
    curve = strengths / [dense.mean_squared + dense.values(snr).excess for snr in strengths]
    expected = case.prior.mean > critical
    yield same("γ/G is monotone", bool((np.diff(curve) > 0).all()), expected)
    yield same(
        "rsnum finds one branch", rsnum.thresholds(case.prior).lambda_spinodal is None, expected
    )


@check(
    Evidence.CERTIFIED,
    wrong("uniqueness from ε = 0.04 on", critical=0.04),
    Listed(priors("bernoulli(0.0413)"), full=priors("bernoulli(0.001)"), near=itself),
    applies=lambda prior: prior.mean < 0.0413915,
)
def proved_jump(case: Case, critical: float = 0.0413916) -> Findings:
    """Below ε*, q* has a jump, so the fixed point is not unique; its ball holds rsnum's value."""
    balls = proved(rsnum.certify_thresholds, case.prior, 15).jumps
    yield same("the number of jumps", len(balls), int(case.prior.mean < critical))
    for jump, ball in zip(rsnum.thresholds(case.prior).jumps, balls, strict=True):
        yield close("the jump", jump, midpoint(ball), SOLVER)


def _is_bernoulli(prior: Prior) -> bool:
    # Below ε = 1e-28 it counts as centred, and is then another prior.
    return prior.is_finite and prior.means.tolist() == [0, 1] and not prior.is_centred


BERNOULLI_PRIOR = Claim(
    id="bernoulli-prior",
    title="The Bernoulli prior",
    source="Lelarge–Miolane, Prop. 3 and §2.2",
    statement=(
        r"\psi = \mathbb{E} \log\left(1 - \epsilon"
        r" + \epsilon\, e^{\sqrt{\gamma} Z + \gamma X - \gamma / 2}\right), \quad m_2 = \epsilon",
        r"\epsilon > \epsilon^* \approx 0.0413916 \implies \text{a unique fixed point}",
    ),
    hypotheses="X = 1 with probability ε, else 0. The value of ε* is not in the paper.",
    checks=(partition_function, free_energy, critical_value, uniqueness, proved_jump),
    applies=_is_bernoulli,
)
