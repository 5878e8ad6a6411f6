"""The maximiser is a fixed point, and the best of them."""

from collections.abc import Callable
from itertools import pairwise
from math import log, sqrt

import numpy as np
from sympy import S

import rsnum
from verify.claims.cases import GENERIC_CHANNELS, HARD_PROBLEMS, IN_HARD_PHASE, SPARSE
from verify.engine.claim import Case, Claim, Findings, Generated, at_lam, check, varies, wrong
from verify.engine.compare import SOLVER, at_least, at_most, close, identical, same
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.oracle.solution import stable_points
from verify.report.records import Evidence
from verify.symbolic import evaluate, potential
from verify.symbolic.derivation import Expr
from verify.symbolic.potential import G, lam, q

_ROUNDING = 1e-15  # ten times the rounding of an input


@check(Evidence.SYMBOLIC, wrong("the factor ½ lost", share=1))
def gradient(case: Case, share: Expr = S.Half) -> Findings:
    """Differentiate the potential, with the derived ψ′."""
    derived = potential.gradient()
    yield from derived.steps
    yield identical("∂𝓕/∂q", derived.result, share * lam * (G(lam * q) - q))


@check(Evidence.NUMERIC, wrong("the mmse in place of G", field="mmse"), GENERIC_CHANNELS, varies)
def gradient_by_differences(case: Case, field: str = "overlap") -> Findings:
    """The derived gradient against differences of the oracle's potential."""
    at = oracle.values(case.prior, case.gamma, case.digits + 2)
    overlap = at.overlap / 2
    strength = case.gamma / overlap
    slope = oracle.derivatives(case.prior, case.gamma, case.digits + 2)[0].free_energy
    known = {G(lam * q): getattr(at, field), lam: strength, q: overlap}
    found = evaluate.value(potential.gradient().result, known)
    yield close("∂𝓕/∂q", found, strength * (slope - overlap / 2), case.tolerance)


@check(
    Evidence.PROPERTY,
    wrong("√λ in place of λ", at_lam("rademacher", 2), snr=sqrt),
    Generated("lam", 80),
)
def maximiser_is_fixed(case: Case, snr: Callable[[float], float] = float) -> Findings:
    """rsnum's q* solves the equation for an independent channel, and lies in [0, m₂]."""
    dense, found = Dense(case.prior), rsnum.solve(case.prior, case.lam)
    at = dense.values(snr(case.lam) * found.q_star)
    yield close(
        "q*", found.q_star, dense.mean_squared + at.excess, SOLVER, dense.excess_error(at.excess)
    )
    yield close("m₂ − q*", found.vector_mmse, at.mmse, SOLVER, 1e-12 * dense.variance)
    yield at_least("q*", found.q_star, 0)
    yield at_most("q*", found.q_star, dense.second_moment)


@check(
    Evidence.PROPERTY,
    wrong(
        "only the lowest fixed point listed",
        IN_HARD_PHASE,
        listed=lambda prior, lam: rsnum.fixed_points(prior, lam)[:1],
    ),
    Generated("lam", 50),
)
def all_fixed_points(
    case: Case, listed: Callable[..., tuple[rsnum.FixedPoint, ...]] = rsnum.fixed_points
) -> Findings:
    """rsnum lists every fixed point: between them an independent G(λq) − q keeps its sign."""
    dense, points = Dense(case.prior), listed(case.prior, case.lam)
    excesses = np.array([max(point.q - dense.mean_squared, 0) for point in points])
    yield same("the highest is stable", points[-1].stable, True)
    yield same("stability alternates", all(a.stable != b.stable for a, b in pairwise(points)), True)
    for point in points:
        at = dense.values(case.lam * point.q)
        error = dense.excess_error(at.excess)
        yield close("a fixed point", point.q, dense.mean_squared + at.excess, SOLVER, error)
        expected = rsnum.potential(case.prior, case.lam, point.q)
        yield close("its potential", point.potential, expected, SOLVER)

    # The flow runs up towards a stable point and down towards an unstable one.
    upward = np.array([*(point.stable for point in points), False])
    grid = dense.grid(case.lam, (excesses[1:] + excesses[:-1]) / 2)
    flow = np.where(upward[excesses.searchsorted(grid)], 1, -1) * dense.drifts(case.lam, grid)
    errors = dense.excess_error(grid) + _ROUNDING * dense.mean_squared
    k = (flow / errors).argmin() if len(grid) else None
    if k is not None:
        yield at_least("the flow towards the next stable point", flow[k], 0, SOLVER, errors[k])


FIXED_POINT = Claim(
    id="fixed-point",
    title="The maximiser solves the fixed-point equation",
    source="Lelarge–Miolane, (9) and Prop. 19(ii)",
    statement=(
        r"\partial_q \mathcal{F} = \frac{\lambda}{2}\left(G(\lambda q) - q\right)",
        r"q^* = m_2 - \mathrm{mmse}(\lambda q^*) \in [0, m_2]",
    ),
    hypotheses="m₂ < ∞ and λ > 0.",
    checks=(gradient, gradient_by_differences, maximiser_is_fixed, all_fixed_points),
)


@check(
    Evidence.NUMERIC,
    wrong("the fixed point reached from q = 0 taken for q*", answer="q_alg"),
    HARD_PROBLEMS,
)
def whole_solution(case: Case, answer: str = "q_star") -> Findings:
    """Every field of rsnum's solution against the oracle, next to jumps and in hard phases."""
    found, exact = rsnum.solve(case.prior, case.lam), summary(case.prior)
    points = stable_points(case.prior, case.lam, (found.q_alg, found.q_star, found.q_informed))
    least = min(point.mutual_information for point in points)
    tied = [point for point in points if point.mutual_information <= least * (1 + 1e-13)]
    best, lowest = min(tied, key=lambda point: abs(point.q - found.q_star)), points[0]

    # Conditioning: the solver works with log λ, so allow the effect of ten roundings of that.
    rounding = _ROUNDING * max(1, abs(log(case.lam * exact.variance**2 or 1)))

    def allowed(sensitivity: float) -> float:
        return max(SOLVER, rounding * float(sensitivity))

    for name, point in ((answer, best), ("q_alg", lowest), ("q_informed", points[-1])):
        yield close(name, getattr(found, name), point.q, allowed(point.sensitivity))
    for name, point in (("matrix_mmse", best), ("mse_alg", lowest)):
        error = point.vector_mmse * (exact.second_moment + point.q)
        yield close(name, getattr(found, name), error, allowed(point.sensitivity))
    yield close("vector_mmse", found.vector_mmse, best.vector_mmse, allowed(best.sensitivity))
    yield close("mutual_information", found.mutual_information, least, SOLVER)
    slack = rounding * case.lam * best.q**2 / 4
    yield close("potential", found.potential, best.potential, SOLVER, slack)
    spike = max(case.lam * exact.second_moment**2, 1)
    yield close("mse_pca", found.mse_pca, exact.second_moment**2 * (2 / spike - spike**-2), SOLVER)
    phase = "hard" if lowest.q < best.q else "easy" if best.q else "impossible"
    yield same("phase", found.phase, phase)


@check(
    Evidence.PROPERTY,
    wrong("the highest fixed point taken for q*", at_lam(SPARSE, 0.7427), answer="q_informed"),
    Generated("lam", 60),
)
def nothing_better(case: Case, answer: str = "q_star") -> Findings:
    """No q on an independent dense search, refined at each of its peaks, beats rsnum's q*."""
    dense, found = Dense(case.prior), rsnum.solve(case.prior, case.lam)
    outside = [-dense.mean_squared, -dense.mean_squared / 2, 0, 1.5 * dense.variance]
    rivals = [*dense.grid(case.lam), *dense.stable_points(case.lam), *outside]
    least = min(dense.cost(case.lam, excess) for excess in rivals)
    excess = dense.values(case.lam * getattr(found, answer)).excess
    cost, error = dense.cost(case.lam, excess), dense.information_error(least)
    yield at_most("λm₂²/4 − 𝓕(q*)", cost, least, SOLVER, error)
    yield close("mutual_information", found.mutual_information, cost, SOLVER, error)


GLOBAL_MAXIMUM = Claim(
    id="global-maximum",
    title="The solver finds the global maximum",
    source="Lelarge–Miolane, Thm 1",
    statement=(r"\mathcal{F}(\lambda, q^*) = \sup_{q \geq 0} \mathcal{F}(\lambda, q)",),
    hypotheses="m₂ < ∞ and λ ≥ 0.",
    checks=(whole_solution, nothing_better),
)
