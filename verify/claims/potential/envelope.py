"""How the maximum and the maximiser depend on λ."""

import numpy as np
from mpmath import mp

import rsnum
from verify.claims.cases import IN_HARD_PHASE, LOPSIDED, SPARSE, TWO_JUMPS, itself
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Generated,
    Listed,
    check,
    priors,
    varies,
    wrong,
)
from verify.engine.compare import CHANNEL, SOLVER, at_least, at_most, close, identical, same
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.oracle.solution import stable_points
from verify.report.records import Evidence
from verify.symbolic import potential
from verify.symbolic.potential import q

_BESIDE = 1e-11  # from a jump: outside the tie, and too near to change the potential


@check(Evidence.SYMBOLIC, wrong("q*²/2", divisor=2))
def slope_along_a_branch(case: Case, divisor: int = 4) -> Findings:
    """The derivative of the potential along a branch of stationary points."""
    derived = potential.envelope_slope()
    yield from derived.steps
    yield identical("φ′", derived.result, q**2 / divisor)


@check(
    Evidence.PROPERTY,
    wrong("φ′ = q*/4", IN_HARD_PHASE, power=1),
    Generated("lam", 80),
)
def convex(case: Case, power: int = 2) -> Findings:
    """Each chord of rsnum's φ has a slope between the values of q*²/4 at its ends."""
    for width in (1e-6, 1e-3, 0.3):
        ends = case.lam * np.array([1 - width, 1 + width])
        found = rsnum.solve(case.prior, ends)
        least, most = np.diff(ends)[0] * found.q_star**power / 4
        rise, slack = np.diff(found.potential)[0], CHANNEL * ends[1] * found.q_star[1] ** 2
        yield at_least(f"the rise of φ over λ(1 ± {width})", rise, least, SOLVER, slack)
        yield at_most(f"the rise of φ over λ(1 ± {width})", rise, most, SOLVER, slack)


@check(
    Evidence.PROPERTY,
    wrong("the tie placed where q_alg jumps", IN_HARD_PHASE, listed="alg_jumps"),
    Generated("lam", 60),
)
def ties(case: Case, listed: str = "jumps") -> Findings:
    """The maximiser is unique off the jumps; on them an independent potential ties."""
    dense, jumps = Dense(case.prior), getattr(rsnum.thresholds(case.prior), listed)
    distance = min((abs(case.lam / jump - 1) for jump in jumps), default=1)
    unique = rsnum.solve(case.prior, case.lam).unique
    yield same("unique, unless on a jump", unique or distance < _BESIDE, True)
    for jump in jumps:
        found = rsnum.solve(case.prior, jump * np.array([1 - _BESIDE, 1, 1 + _BESIDE]))
        yield same("unique below, on and above a jump", found.unique.tolist(), [True, False, True])
        below, on, above = found.q_star
        yield same("the larger maximiser is given", above - on < on - below, True)
        left, right = (dense.cost(jump, overlap - dense.mean_squared) for overlap in (below, above))
        yield close("λm₂²/4 − 𝓕 on each side", left, right, SOLVER, dense.information_error(right))


@check(
    Evidence.NUMERIC,
    wrong("each jump moved by 1e-8", shift=1e-8),
    Listed(
        priors(SPARSE, "two_point(0.2113)", TWO_JUMPS),
        full=priors("gauss_bernoulli(0.1)", "bernoulli(0.04)", "sparse_rademacher(1e-8)"),
        near=itself,
    ),
    applies=lambda prior: bool(rsnum.thresholds(prior).jumps),
)
def jump_positions(case: Case, shift: float = 0) -> Findings:
    """rsnum's jumps against the λ at which the oracle's two best potentials cross."""
    for jump in rsnum.thresholds(case.prior).jumps:
        guesses = rsnum.solve(case.prior, jump * np.array([1 - _BESIDE, 1 + _BESIDE])).q_star
        points = sorted(
            stable_points(case.prior, jump, guesses), key=lambda point: -point.potential
        )
        yield same("two maxima coexist", len(points) > 1, True)
        if len(points) > 1:
            first, second = points[:2]
            crossing = jump - 4 * (first.potential - second.potential) / (first.q**2 - second.q**2)
            yield close("a jump", jump * (1 + shift), crossing, SOLVER)


ENVELOPE = Claim(
    id="envelope",
    title="The free energy is convex, with slope q*²/4",
    source="Lelarge–Miolane, Prop. 15",
    statement=(
        r"\lambda \in D \iff q^* \text{ is unique}",
        r"\varphi'(\lambda) = \frac{q^*(\lambda)^2}{4} \quad (\lambda \in D)",
    ),
    hypotheses="m₂ < ∞. D is the set of λ > 0 at which the convex function φ is differentiable.",
    checks=(slope_along_a_branch, convex, ties, jump_positions),
)


@check(
    Evidence.PROPERTY,
    wrong("Δ = 1/λ in place of λ", IN_HARD_PHASE, power=-1),
    Generated("lam", 80),
)
def never_decreases(case: Case, power: int = 1) -> Findings:
    """rsnum's q* never falls, on a sweep that crowds in on λ from 1e-10 to a factor of 10 away."""
    steps = np.geomspace(1e-10, 2.3, 100)
    sweep = case.lam * np.exp(power * np.concatenate([-steps[::-1], [0], steps]))
    overlaps = rsnum.solve(case.prior, sweep).q_star
    k = (np.diff(overlaps) / (overlaps[:-1] + overlaps[1:] + 1e-300)).argmin()
    yield at_least("q* at the next λ", overlaps[k + 1], overlaps[k])


Q_STAR_MONOTONE = Claim(
    id="q-star-monotone",
    title="The overlap never decreases with λ",
    source="Lelarge–Miolane, Prop. 19(i)",
    statement=(r"\lambda \leq \lambda' \implies q^*(\lambda) \leq q^*(\lambda')",),
    hypotheses="m₂ < ∞, with λ and λ′ in D.",
    checks=(never_decreases,),
)


@check(
    Evidence.PROPERTY,
    wrong("q* → 0, right only for centred priors", priors(LOPSIDED), start=0),
    Generated(None, 40),
    varies,
)
def weak_limit(case: Case, start: int = 1) -> Findings:
    """As λ → 0, q* nears m₁² at the rate that G′ ≤ E(X − m₁)⁴ allows."""
    exact = summary(case.prior)
    for small in (1e-3, 1e-8, 1e-14, 0):
        lam = small * exact.variance / (exact.second_moment * exact.fourth_central)
        found, slack = rsnum.solve(case.prior, float(lam)), small * exact.variance
        limit = start * exact.mean_squared
        yield at_least("q*", found.q_star, limit)
        yield at_most("q*", found.q_star, limit + slack)
        dummy = exact.variance * (exact.second_moment + exact.mean_squared)
        yield at_most("the MMSE", found.matrix_mmse, dummy)
        yield at_least("the MMSE", found.matrix_mmse, dummy - 2 * exact.second_moment * slack)


@check(
    Evidence.PROPERTY,
    wrong("q* → Var X, right only for centred priors", priors(LOPSIDED), end="variance"),
    Generated(None, 30),
    varies,
)
def strong_limit(case: Case, end: str = "second_moment") -> Findings:
    """As λ → ∞, q* nears m₂ at least as fast as for a centred Gaussian of the same variance."""
    exact = summary(case.prior)
    for large in (mp.mpf(1e2), mp.mpf(1e5)):
        found = rsnum.solve(case.prior, float(large / exact.variance**2))
        limit, slack = getattr(exact, end), exact.variance / large
        yield at_most("q*", found.q_star, limit)
        yield at_least("q*", found.q_star, limit - slack)
        yield at_most("the MMSE", found.matrix_mmse, 2 * exact.second_moment * slack)


Q_STAR_LIMITS = Claim(
    id="q-star-limits",
    title="The overlap for very weak and very strong signals",
    source="Lelarge–Miolane, Prop. 19(iii) and (iv)",
    statement=(r"\lim_{\lambda \to 0} q^* = m_1^2, \quad \lim_{\lambda \to \infty} q^* = m_2",),
    hypotheses="m₂ < ∞. So the limiting MMSE runs from the dummy error to 0.",
    checks=(weak_limit, strong_limit),
)
