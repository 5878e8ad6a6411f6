"""Slips in the printed text about the models at finite n. Each control is the printed form."""

from collections.abc import Callable

import numpy as np
from sympy import sqrt

import rsnum
from verify.claims.block.information import information_slope
from verify.claims.simulated import limit
from verify.claims.small import SIZES, averaged, equal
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
from verify.engine.compare import SOLVER, at_least, at_most, close, identical
from verify.oracle import small_graphs, small_matrix
from verify.oracle.dense import Dense
from verify.oracle.joint import Joint
from verify.report.records import Evidence, Measurement
from verify.symbolic import matrix
from verify.symbolic.matrix import Y, n, s
from verify.symbolic.potential import lam

_NO_QUARTER = wrong("no factor ¼, as printed", factor=1)


def _integral(function: Callable[[float], float], low: float, high: float) -> float:
    nodes, weights = np.polynomial.legendre.leggauss(10)
    points = low + (high - low) * (nodes + 1) / 2
    return (high - low) / 2 * float(weights @ [function(point) for point in points.tolist()])


@check(Evidence.NUMERIC, _NO_QUARTER, Listed(at_lam("two_point(0.5)", 0.5, 1.5)))
def integral_in_the_limit(case: Case, factor: float = 0.25) -> Findings:
    """The integral of the limiting MMSE, against the oracle's λ/4 − φ."""
    dense, kink = Dense(case.prior), min(case.lam, 1)

    def error(at: float) -> float:
        return 1 - dense.stable_points(at)[-1] ** 2

    total = _integral(error, 0, kink) + (_integral(error, kink, case.lam) if case.lam > 1 else 0)
    yield close("λ/4 − φ", factor * total, limit(case.prior.spec, case.lam).information, SOLVER)


@check(Evidence.EXACT, _NO_QUARTER, Listed(at_lam("two_point(0.5)", 0.02)))
def integral_over_graphs(case: Case, factor: float = 0.25) -> Findings:
    """All graphs at n = 5 and d = ½, where (n − 1)/(n − d) is the leading correction."""
    total = _integral(lambda at: small_graphs.joint(case.prior, at, 0.5, 5).mmse(), 0, case.lam)
    found = small_graphs.joint(case.prior, case.lam, 0.5, 5).information()
    yield close("I(X; A)/n", found, factor * total * 4 / 4.5, case.lam / 0.5)


MISPRINT_3 = Claim(
    id="misprint-3",
    title="The integral of the block model's MMSE",
    source="Lelarge–Miolane, (55)",
    printed=r"\int_0^\lambda \mathrm{MMSE}^A \to \frac{\lambda}{4} - \varphi",
    statement=(r"\frac{1}{4} \int_0^\lambda \mathrm{MMSE}^A \to \frac{\lambda}{4} - \varphi",),
    hypotheses="n → ∞ and then d → ∞.",
    checks=(integral_in_the_limit, integral_over_graphs),
    applies=no_prior,
)

_UNSCALED = wrong("√λ for √(λ/n), as printed", power=0)


@check(Evidence.SYMBOLIC, _UNSCALED)
def coupling_derived(case: Case, power: int = 1) -> Findings:
    """The coefficient of Y·xᵢxⱼ in the derived exponent."""
    yield identical("it", matrix.pair_exponent().result.diff(Y, s), sqrt(lam / n**power))


@check(Evidence.EXACT, _UNSCALED, Listed(at_lam("rademacher", 1)))
def coupling_summed(case: Case, power: int = 1) -> Findings:
    """⟨x₁x₂⟩ at n = 2 and Y = 1, from Bayes' rule and from rsnum."""
    seen, stated = 1 - np.eye(2), np.tanh((case.lam / 2**power) ** 0.5)
    law = small_matrix.bayes(case.prior, case.lam, seen, np.zeros(2), 0)
    yield equal("⟨x₁x₂⟩", law.states.prod(axis=1) @ law.posterior[:, 0], stated)
    found = rsnum.exact_posterior(seen, case.prior, case.lam)
    yield equal("rsnum's ⟨x₁x₂⟩", found.correlations[0, 1], stated)


MISPRINT_4 = Claim(
    id="misprint-4",
    title="The scale of the likelihood",
    source="Lelarge–Miolane, §2.1",
    printed=r"\log L = -\frac{1}{2} \sum_{i<j} (Y_{ij} - \sqrt{\lambda}\, x_i x_j)^2",
    statement=(r"\log L = -\frac{1}{2} \sum_{i<j} (Y_{ij} - \sqrt{\lambda / n}\, x_i x_j)^2",),
    hypotheses="Up to a constant.",
    checks=(coupling_derived, coupling_summed),
    applies=no_prior,
)


@check(
    Evidence.EXACT,
    wrong("a lower bound, as printed", compare=at_least),
    Listed(at_lam("rademacher", 1, 2)),
)
def direction(case: Case, compare: Callable[..., Measurement] = at_most) -> Findings:
    """The information at n = 2 and 3 against the formula."""
    for size in SIZES:
        found = averaged(case, size, Joint.information)
        yield compare(f"I at n = {size}", found, limit(case.prior.spec, case.lam).information)


MISPRINT_5 = Claim(
    id="misprint-5",
    title="The direction of Guerra's bound",
    source="Lelarge–Miolane, §2.7",
    printed=r"I_n \geq \frac{\lambda m_2^2}{4} - \varphi",
    statement=(r"I_n \leq \frac{\lambda m_2^2}{4} - \varphi",),
    hypotheses="Up to λ(m₄ − m₂²)/4n, which is 0 for the prior ±1. The text calls it a lower bound "
    "on the information; it bounds the free energy from below.",
    checks=(direction,),
    applies=no_prior,
)


@check(Evidence.EXACT, wrong("a bounded slope, as printed", growth=0), Listed(priors("rademacher")))
def slope_diverges(case: Case, growth: int = 1) -> Findings:
    """At d = 1 the slope grows like log 1/(1 − λ), as edges between the classes vanish."""
    for size in (4, 5):
        near, nearer = (information_slope(case, 1 - 2.0**-k, 1, size) for k in (24, 32))
        expected = growth * (size - 1) / (8 * size)
        yield close(f"the coefficient at n = {size}", (nearer - near) / np.log(256), expected, 1e-4)


MISPRINT_9 = Claim(
    id="misprint-9",
    title="The range of the block model's I-MMSE bound",
    source="Lelarge–Miolane, Prop. 62",
    printed=r"\partial_\lambda I / n \leq C \quad (d \geq 1)",
    statement=(
        r"\frac{\partial_\lambda I}{n} \simeq \frac{n - 1}{8n} \log \frac{1}{1 - \lambda}"
        r" \quad (d = 1)",
    ),
    hypotheses="p = ½ and λ ↑ 1. The proposition needs b = 1 − ε to stay away from 0.",
    checks=(slope_diverges,),
    applies=no_prior,
)
