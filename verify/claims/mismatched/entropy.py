"""The cross entropy of the true law of the data and the receiver's, at every N."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from verify.claims.mismatched.spins import FEW_SPINS, SPARSE_SIGNAL, exactly
from verify.claims.small import SIZES, equal, few_atoms, moment
from verify.engine.claim import Case, Claim, Findings, Listed, at_mu, check, no_prior, wrong
from verify.engine.compare import at_least, at_most, identical
from verify.oracle import small_matrix
from verify.oracle.joint import slope
from verify.oracle.small_mismatched import Spins
from verify.report.records import Evidence
from verify.symbolic import mismatched
from verify.symbolic.channel import prior_moment
from verify.symbolic.mismatched import M_SQUARED, PRESSURE, Q_SQUARED, N, mu

_NO_REMAINDER = wrong("the term in m₄ − m₂² left out", remainder=0)
_M2, _M4 = prior_moment(2), prior_moment(4)


def _power(m2: Any, m4: Any, size: Any, remainder: int) -> Any:
    """The mean of (ξᵢξⱼ)² over all entries."""
    return m2**2 + remainder * (m4 - m2**2) / size


def _own_power(case: Case, size: int, remainder: int) -> float:
    return _power(moment(case.prior, 2), moment(case.prior, 4), size, remainder)


def _slope(case: Case, size: int, number: Callable[[Spins], Any]) -> float:
    """In μ, with ν = μ."""

    def at(order: int) -> Any:
        return slope(lambda mu: number(Spins(case.prior, mu, mu, 0, size, order)), case.mu)

    return small_matrix.settled(at)


@check(Evidence.SYMBOLIC, _NO_REMAINDER)
def entropy_derived(case: Case, remainder: int = 1) -> Findings:
    """Split the log of the receiver's density into the Gibbs exponent and the rest."""
    derived = mismatched.cross_entropy()
    yield from derived.steps
    stated = N / 2 * (sympy.log(2) + sympy.log(sympy.pi) + 1) + sympy.log(2) - PRESSURE
    yield identical("𝓗", derived.result, stated + mu / 4 * (_power(_M2, _M4, N, remainder) + 1))


@check(Evidence.EXACT, _NO_REMAINDER, FEW_SPINS, applies=few_atoms)
def entropy_summed(case: Case, remainder: int = 1) -> Findings:
    """The cross entropy from the normal densities, against the pressure from the Hamiltonian."""
    for size in SIZES:
        entropy, pressure = exactly(case, size, lambda at: [at.cross_entropy(), at.pressure()])
        stated = size / 2 * np.log(2 * np.pi * math.e) + np.log(2) - pressure
        stated += case.mu / 4 * (_own_power(case, size, remainder) + 1)
        yield equal(f"𝓗 at N = {size}", entropy, stated)


CROSS_ENTROPY = Claim(
    id="cross-entropy",
    title="The cross entropy is the pressure",
    source="Camilli–Contucci–Mingione, (28) and (29), with the exact remainder",
    statement=(
        r"\mathcal{H} = \frac{N}{2} \log 2\pi e + \frac{\mu}{4} \left( m_2^2 + 1"
        r" + \frac{m_4 - m_2^2}{N} \right) + \log 2 - p_N(\mu, \mu, 0)",
    ),
    hypotheses="m₄ < ∞, and any N. 𝓗 is per spin.",
    checks=(entropy_derived, entropy_summed),
)


def _error_derived(case: Case, remainder: int = 1, nishimori: bool = False) -> Findings:
    """The replica algebra without its Nishimori step."""
    derived = mismatched.cross_entropy_slope(nishimori)
    yield from derived.steps
    yield identical("𝓗′", derived.result, mismatched.squared_error())
    stated = (_power(_M2, _M4, N, remainder) - 2 * M_SQUARED + Q_SQUARED) / 4
    yield identical("the MSE", derived.result, stated)


def _error_summed(case: Case, remainder: int = 1, sizes: tuple[int, ...] = SIZES) -> Findings:
    """The slope of the cross entropy, the error itself, and the moments of m and q."""
    for size in sizes:
        error, m2, q2 = exactly(case, size, lambda at: [at.mse(), at.m_squared(), at.q_squared()])
        yield equal(f"𝓗′ at N = {size}", _slope(case, size, Spins.cross_entropy), error)
        stated = (_own_power(case, size, remainder) - 2 * m2 + q2) / 4
        yield equal(f"the MSE at N = {size}", error, stated)


@check(Evidence.EXACT, wrong("the wrong prior does better", compare=at_most), FEW_SPINS, few_atoms)
def never_better(case: Case, compare: Any = at_least) -> Findings:
    """At N = 2 the true posterior mean, from all four entries, has the smaller error."""
    law = np.outer(case.prior.weights, case.prior.weights).ravel()
    first, second = (each.ravel() for each in np.meshgrid(case.prior.means, case.prior.means))
    entries = np.array([first**2, second**2, 2**0.5 * first * second])
    signals = np.sqrt(case.mu / 4) * entries

    def least(order: int) -> float:
        noise, measure = small_matrix.grid(order, signals)
        joint = law[:, None] * np.exp(signals.T @ noise - np.sum(signals**2, axis=0)[:, None] / 2)
        misses = entries[:, :, None] - (entries @ joint / joint.sum(axis=0))[:, None]
        return np.sum(joint * misses**2, axis=(0, 1)) @ measure / 16

    yield compare("the MSE", exactly(case, 2, Spins.mse), small_matrix.settled(least), 1e-8)


MISMATCHED_I_MSE = Claim(
    id="mismatched-i-mse",
    title="The slope of the cross entropy is the receiver's error",
    source="Camilli–Contucci–Mingione, (30), corrected",
    statement=(
        r"\partial_\mu \mathcal{H} = \mathrm{MSE} = \frac{1}{4} \left( m_2^2"
        r" + \frac{m_4 - m_2^2}{N} - 2\, \mathbb{E}\langle m^2 \rangle"
        r" + \mathbb{E}\langle q^2 \rangle \right) \geq \mathrm{MMSE}",
    ),
    hypotheses="m₄ < ∞, ν = μ, h = 0, and any N. MSE = E‖ξξᵀ − ⟨σσᵀ⟩‖²/4N².",
    checks=(
        check(Evidence.SYMBOLIC, wrong("the Nishimori step taken", nishimori=True))(_error_derived),
        check(Evidence.EXACT, _NO_REMAINDER, FEW_SPINS, few_atoms)(_error_summed),
        never_better,
    ),
)

_AS_PRINTED = wrong("no term in m₄ − m₂², as printed", remainder=0)


@check(Evidence.EXACT, _AS_PRINTED, Listed(at_mu(SPARSE_SIGNAL, 1)))
def remainder_summed(case: Case, remainder: int = 1) -> Findings:
    """Two spins, with a signal that is 0 half of the time."""
    return _error_summed(case, remainder, (2,))


MISPRINT_20 = Claim(
    id="misprint-20",
    title="The diagonal in the mismatched error",
    source="Camilli–Contucci–Mingione, (30)",
    printed=r"4\, \mathrm{MSE} = m_2^2 - 2\, \mathbb{E}\langle m^2 \rangle"
    r" + \mathbb{E}\langle q^2 \rangle",
    statement=(
        r"4\, \mathrm{MSE} = m_2^2 + \frac{m_4 - m_2^2}{N} - 2\, \mathbb{E}\langle m^2 \rangle"
        r" + \mathbb{E}\langle q^2 \rangle",
    ),
    hypotheses="Any N. The two agree in the limit.",
    checks=(check(Evidence.SYMBOLIC, _AS_PRINTED)(_error_derived), remainder_summed),
    applies=no_prior,
)


@check(
    Evidence.EXACT,
    wrong("𝓗 itself is concave", on=at_mu("scaled(rademacher,0.5)", 0.3), allowed=0),
    FEW_SPINS,
    applies=few_atoms,
)
def curvature_summed(case: Case, allowed: int = 1) -> Findings:
    """𝓗″, as the slope of the MSE, against the sharper bound, which is below (μ·log μ)″ = 1/μ."""
    for size in SIZES:
        bound = allowed * (1 - exactly(case, size, Spins.q_squared)) / (8 * case.mu)
        yield at_most(f"𝓗″ at N = {size}", _slope(case, size, Spins.mse), bound, 1e-8, 1e-12)


CROSS_ENTROPY_CONCAVITY = Claim(
    id="cross-entropy-concavity",
    title="The cross entropy less μ·log μ is concave",
    source="Camilli–Contucci–Mingione, (31); the sharper bound is our addition",
    statement=(
        r"\partial_\mu^2 \mathcal{H} \leq \frac{1 - \mathbb{E}\langle q^2 \rangle}{8\mu}"
        r" < \frac{1}{\mu}",
    ),
    hypotheses="m₄ < ∞, and any N. 𝓗 itself need not be concave: more signal can raise the error.",
    checks=(curvature_summed,),
)
