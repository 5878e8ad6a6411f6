"""The main theorems, as n grows: each posterior is enumerated, and the instances are random.

An allowance covers the bias at finite n. `benchmarks/seeds.py` measures how much of it is used.
"""

from collections.abc import Callable

import numpy as np

import rsnum
from verify.claims.simulated import Limit, enumerated_sizes, limit
from verify.claims.small import moment
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import SOLVER, at_most, close
from verify.engine.statistics import estimated
from verify.report.records import Evidence
from verify.simulations import matrices

_CASES = Listed(
    at_lam("rademacher", 4),
    full=at_lam("two_point(0.3)", 3) + at_lam("rademacher", 0.5),
)


@check(Evidence.SIMULATION, wrong("the potential at q = 0", trivial=True), _CASES)
def information_limit(case: Case, trivial: bool = False) -> Findings:
    """The information and the free energy of exact posteriors."""
    theory = limit(case.prior.spec, case.lam)
    gain = 0 if trivial else theory.free_energy
    for n, count in enumerated_sizes(case):
        found = matrices.posteriors(case.seed, case.prior.spec, case.lam, n, count)
        information = theory.information + theory.free_energy - gain
        yield estimated("Iₙ", found["information"], information, (0.35 * case.lam + 0.2) / n, n)
        yield estimated("Fₙ", found["free_energy"], gain, 0.6 / n, n)


@check(Evidence.NUMERIC, wrong("convex in place of concave", sign=-1), _CASES)
def information_concave(case: Case, sign: int = 1) -> Findings:
    """rsnum's limit of Iₙ is the oracle's, and is concave in λ."""
    found = rsnum.solve(case.prior, case.lam * np.linspace(0, 1, 41)).mutual_information
    yield close("the limit", found[-1], limit(case.prior.spec, case.lam).information, SOLVER)
    yield at_most("a second difference", np.max(sign * np.diff(found, 2)), 0, SOLVER, SOLVER)


RS_FORMULA = Claim(
    id="rs-formula",
    title="The replica-symmetric formula",
    source="Lelarge–Miolane, Thms 1 and 13, Cor. 14",
    statement=(r"F_n \to \varphi, \quad I_n \to \frac{\lambda m_2^2}{4} - \varphi",),
    hypotheses="m₂ < ∞.",
    checks=(information_limit, information_concave),
    applies=no_prior,
)


@check(
    Evidence.SIMULATION,
    wrong("m₂ − q* in place of m₂² − q*²", formula=lambda theory: 1 - theory.q_star),
    Listed(at_lam("rademacher", 2), full=[*_CASES.cases, *_CASES.full]),
)
def error_limit(case: Case, formula: Callable[[Limit], float] = lambda at: at.mmse) -> Findings:
    """The error of the exact posterior mean."""
    expected = formula(limit(case.prior.spec, case.lam))
    for n, count in enumerated_sizes(case):
        found = matrices.posteriors(case.seed, case.prior.spec, case.lam, n, count)
        yield estimated("MMSEₙ", found["mmse"], expected, 1.3 * moment(case.prior, 4) ** 2 / n, n)


MMSE_LIMIT = Claim(
    id="mmse-limit",
    title="The limit of the MMSE",
    source="Lelarge–Miolane, Thm 1 and Cor. 17",
    statement=(r"\mathrm{MMSE}_n \to m_2^2 - (q^*)^2",),
    hypotheses="m₂ < ∞ and λ ∈ D.",
    checks=(error_limit,),
    applies=no_prior,
)


@check(
    Evidence.SIMULATION,
    wrong("x·X itself concentrates on q*", power=1),
    Listed(at_lam("rademacher", 4), full=at_lam("rademacher", 0.5, 2)),
)
def square_concentrates(case: Case, power: int = 2) -> Findings:
    """From the moments of the overlap under exact posteriors."""
    level = limit(case.prior.spec, case.lam).q_star ** power
    for n, count in enumerated_sizes(case):
        moments = matrices.overlap_moments(case.seed, case.prior.spec, case.lam, n, count // 4)
        squares = moments[:, 2 * power] - 2 * level * moments[:, power] + level**2
        yield estimated("E⟨((x·X)² − q*²)²⟩", squares, 0, 3 / n, n)


OVERLAP_CONCENTRATION = Claim(
    id="overlap-concentration",
    title="The squared overlap concentrates",
    source="Lelarge–Miolane, Thms 2 and 20",
    statement=(r"\mathbb{E}\langle ((x \cdot X)^2 - (q^*)^2)^2 \rangle \to 0",),
    hypotheses="P₀ is bounded and λ ∈ D. For a symmetric prior the overlap itself is ±q*.",
    checks=(square_concentrates,),
    applies=no_prior,
)
