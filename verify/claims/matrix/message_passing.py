"""Approximate message passing, on lazily drawn matrices."""

import rsnum
from verify.claims.cases import SPARSE
from verify.claims.simulated import lazy_sizes, limit
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import SOLVER, close
from verify.engine.statistics import estimated
from verify.oracle.dense import Dense
from verify.report.records import Evidence
from verify.simulations import matrices

_STEPS = 6


def _trajectory(case: Case, power: int = 1) -> list[float]:
    dense = Dense(case.prior)
    found = [dense.mean_squared or dense.second_moment]
    for _ in range(_STEPS):
        found.append(dense.mean_squared + dense.values(case.lam * found[-1] ** power).excess)
    return found


_CASES = Listed(at_lam("rademacher", 2) + at_lam("bernoulli(0.3)", 10))
_SQUARED = wrong("G(λq²) in place of G(λq)", power=2)


@check(Evidence.NUMERIC, _SQUARED, _CASES)
def recursion(case: Case, power: int = 1) -> Findings:
    """rsnum's trajectory against an independent iteration."""
    expected = _trajectory(case, power)
    found = rsnum.state_evolution(case.prior, case.lam, _STEPS, expected[0])
    for step, value in enumerate(expected):
        yield close(f"q at step {step}", found[step], value, SOLVER)


@check(Evidence.SIMULATION, _SQUARED, _CASES)
def follows(case: Case, power: int = 1) -> Findings:
    """The overlap of AMP, from the prior's mean or, if that is 0, from the signal."""
    expected, start = _trajectory(case, power), "informed" if case.prior.is_centred else "mean"
    for n, count in lazy_sizes(case):
        found = matrices.iterations(case.seed, case.prior.spec, case.lam, n, count, start, _STEPS)
        for step in (_STEPS, 2):
            yield estimated(f"x·X at step {step}", found[:, step], expected[step], 20 / n, n)


AMP_TRAJECTORY = Claim(
    id="amp-trajectory",
    title="AMP follows state evolution",
    source="Lelarge–Miolane, (22) and §2.6",
    statement=(r"x^t \cdot X \to q_t, \quad q_{t+1} = G(\lambda q_t)",),
    hypotheses="Bayes-optimal AMP, from a start with overlap q₀ that is independent of the noise.",
    checks=(recursion, follows),
    applies=no_prior,
)


@check(
    Evidence.SIMULATION,
    wrong("AMP reaches q* by itself", reached="q_star"),
    Listed(at_lam(SPARSE, 0.9), full=at_lam(SPARSE, 0.6, 1.5)),
)
def two_ends(case: Case, reached: str = "q_lowest") -> Findings:
    """Where AMP ends from its own start, and from the signal."""
    theory = limit(case.prior.spec, case.lam)
    for n, count in [(n, count) for n, count in lazy_sizes(case) if n > 10_000]:
        for start, name, expected in (
            ("auto", "its own start", getattr(theory, reached)),
            ("informed", "the signal", theory.q_star),
        ):
            found = matrices.iterations(case.seed, case.prior.spec, case.lam, n, count, start, 25)
            yield estimated(f"|x·X| from {name}", found[:, -1], expected, 3 / n**0.5, n)


HARD_PHASE = Claim(
    id="hard-phase",
    title="In the hard phase AMP finds nothing",
    source="Lelarge–Miolane, §2.6",
    statement=(r"\lambda_c < \lambda < 1 \implies x^t \cdot X \to 0 < q^*",),
    hypotheses="m₁ = 0 and m₂ = 1. From the signal, AMP stays at q*. That no efficient method does "
    "better is a conjecture, and is not tested.",
    checks=(two_ends,),
    applies=no_prior,
)
