"""The iteration q ← G(λq), and the thresholds at which its limits jump."""

import numpy as np

import rsnum
from verify.claims.cases import IN_HARD_PHASE, SPARSE, TWO_JUMPS, itself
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
    varies,
    wrong,
)
from verify.engine.compare import CHANNEL, SOLVER, at_least, at_most, close, identical, same
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.report.records import Evidence
from verify.symbolic import channel
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import step
from verify.symbolic.potential import lam

_STEPS = 12
_BESIDE = 1e-13  # from a spinodal, in λ


@check(Evidence.SYMBOLIC, wrong("λm₂ in place of λm₂²", power=1))
def near_zero(case: Case, power: int = 2) -> Findings:
    """The map q ↦ G(λq) and its multiplier at q = 0."""
    image = channel.at_zero(channel.overlap().result)
    multiplier = lam * channel.at_zero(channel.overlap_derivative(1).result).subs(
        prior_moment(1), 0
    )
    yield step("Zero is fixed only if this vanishes.", "G(0)", image)
    yield step("The multiplier there, for m₁ = 0.", r"\lambda\, G'(0)", multiplier)
    yield identical("G(0)", image, prior_moment(1) ** 2)
    yield identical("λG′(0)", multiplier, lam * prior_moment(2) ** power)


@check(
    Evidence.PROPERTY,
    wrong("q* taken for the limit from 0", IN_HARD_PHASE, answer="q_star"),
    Generated("lam", 50),
    varies,
)
def limits(case: Case, answer: str = "q_alg") -> Findings:
    """An independent iteration is monotone, and nothing stops it short of rsnum's limits.

    A monotone iteration converges to the first fixed point in its way, so the sign of G(λq) − q
    on a dense grid settles its limit, however slowly it gets there.
    """
    dense, found = Dense(case.prior), rsnum.solve(case.prior, case.lam)
    grid = dense.grid(case.lam)
    drifts, errors = (
        dense.drifts(case.lam, grid),
        dense.excess_error(grid) + 1e-15 * dense.mean_squared,
    )
    for name, sign, start in ((answer, 1, 0.0), ("q_informed", -1, dense.variance)):
        overlap = getattr(found, name)
        at, limit = dense.values(case.lam * overlap), overlap - dense.mean_squared
        error = dense.excess_error(at.excess) + 1e-15 * dense.mean_squared
        yield close(f"G at {name}", overlap, dense.mean_squared + at.excess, SOLVER, error)
        yield at_most(f"the multiplier at {name}", case.lam * at.overlap_slope, 1, 1e-9)
        if len(path := np.flatnonzero(sign * (limit - grid) > 0)):
            k = path[(sign * drifts / errors)[path].argmin()]
            yield at_least(f"the flow towards {name}", sign * drifts[k], 0, SOLVER, errors[k])
        excess = start or min(1e-3 * grid[0], max(limit, 0) / 2)
        for _ in range(_STEPS):
            drift = dense.drift(case.lam, excess)
            slack = dense.excess_error(excess) + error
            yield at_least(f"a step towards {name}", sign * drift, 0, SOLVER, slack)
            excess += drift
        yield at_least(f"the distance left to {name}", sign * (limit - excess), 0, SOLVER, slack)


@check(
    Evidence.PROPERTY,
    wrong("zero stable up to λ_c only", IN_HARD_PHASE, field="lambda_c"),
    Generated("lam", 80),
    varies,
)
def phases(case: Case, field: str = "lambda_stability") -> Findings:
    """Zero is fixed just when m₁ = 0, and stable below 1/m₂²; the hard intervals are as listed."""
    found, solution = rsnum.thresholds(case.prior), rsnum.solve(case.prior, case.lam)
    lowest, exact = rsnum.fixed_points(case.prior, case.lam)[0], summary(case.prior)
    yield same("zero is fixed", lowest.q == 0, exact.mean_squared == 0)
    if exact.mean_squared:
        yield same(
            "no threshold for leaving zero", (found.lambda_c, found.lambda_stability), (None, None)
        )
    else:
        yield close("where zero turns unstable", getattr(found, field), exact.variance**-2, CHANNEL)
        if abs(load := case.lam * exact.variance**2 - 1) > CHANNEL:
            yield same("zero is stable", (lowest.stable, solution.q_alg == 0), (load < 0, load < 0))
    hard = solution.q_alg < solution.q_star
    yield same("the phase is hard", solution.phase == "hard", hard)
    if all(abs(case.lam / end - 1) > CHANNEL for ends in found.hard_intervals for end in ends):
        yield same(
            "λ is in a hard interval", any(a < case.lam < b for a, b in found.hard_intervals), hard
        )


@check(
    Evidence.NUMERIC,
    wrong("the jumps of q* taken for those of q_alg", field="jumps"),
    Listed(
        priors(SPARSE, "two_point(0.1)", "sparse_rademacher(0.09)", "bernoulli(0.005)", TWO_JUMPS),
        full=priors("gauss_bernoulli(0.1)", "sparse_rademacher(1e-4)", "two_point(0.2113)"),
        near=itself,
    ),
    applies=lambda prior: bool(rsnum.thresholds(prior).jumps),
)
def spinodals(case: Case, field: str = "alg_jumps") -> Findings:
    """rsnum's spinodal and the jumps of its q_alg are turning points of the oracle's γ/G."""
    found = rsnum.thresholds(case.prior)
    ends = [("lambda_spinodal", found.lambda_spinodal, 1, "q_informed")]
    ends += [("a jump of q_alg", jump, -1, "q_alg") for jump in getattr(found, field)]
    for name, turn, side, branch in ends:
        beside = (turn or 0) * (1 + side * _BESIDE)
        gamma = beside * getattr(rsnum.solve(case.prior, beside), branch)
        at = oracle.values(case.prior, gamma, 20)
        yield close(name, turn, gamma / at.overlap if gamma else 1 / at.overlap_slope, SOLVER)
        # So near a turning point, the slope is of the order of the root of the distance.
        yield close(f"λG′ at {name}", beside * at.overlap_slope, 1, 100 * _BESIDE**0.5)


@check(
    Evidence.NUMERIC,
    wrong("a start at m₂ in place of 0⁺", start=1),
    Listed(at_lam(SPARSE, 0.8) + at_lam("two_point(0.05)", 0.65)),
    applies=no_prior,
)
def stuck_at_zero(case: Case, start: float = 1e-3) -> Findings:
    """Between λ_c and 1, the oracle's iteration from a small q decays, although q* > 0."""
    found, overlap = rsnum.solve(case.prior, case.lam), start
    for _ in range(4):
        overlap, before = oracle.values(case.prior, case.lam * overlap, 12).overlap, overlap
        yield at_most("the contraction", overlap / before, (1 + case.lam) / 2)
    yield same("q_alg = 0 < q*", (found.q_alg, found.q_star > 0), (0, True))


STATE_EVOLUTION = Claim(
    id="state-evolution",
    title="State evolution and the hard phase",
    source="Lelarge–Miolane, (22) and §2.6",
    statement=(
        r"q_{t+1} = G(\lambda q_t) \text{ is monotone}, \quad"
        r" \tilde{q} = \lim_{q_0 \to 0} \lim_{t \to \infty} q_t",
        r"m_1 = 0, \; \lambda_c < \lambda < 1 / m_2^2 \implies \tilde{q} = 0 < q^*",
    ),
    hypotheses="m₄ < ∞. Zero is a fixed point just when m₁ = 0, and is then stable for λm₂² < 1.",
    checks=(near_zero, limits, phases, spinodals, stuck_at_zero),
)
