"""The derivatives of the limiting pressure, and the error that follows from them."""

from functools import lru_cache
from typing import Any

import numpy as np
from sympy import sqrt

import rsnum
from verify.claims.mismatched.spins import spin_sizes
from verify.engine.claim import Case, Claim, Findings, Listed, at_mu, check, no_prior, wrong
from verify.engine.compare import close, identical
from verify.engine.statistics import estimated
from verify.oracle import parisi as oracle
from verify.report.records import Evidence
from verify.simulations.spins import spins
from verify.symbolic import mismatched
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import step
from verify.symbolic.mismatched import PRESSURE, SECOND, N, beta, h, magnetization, mu, nu, q

_STEP = 2e-4  # the error of a central difference is about its square


@check(Evidence.SYMBOLIC, wrong("∂p/∂ν = x², without the half", share=1))
def slopes_derived(case: Case, share: int = 2) -> Findings:
    """Along a maximiser; and the slope in β for a measure with one atom."""
    along, single = mismatched.pressure_slopes(), mismatched.one_atom_slope()
    yield from (*along.steps, *single.steps)
    yield identical("∂p/∂h", along.result[0][h], magnetization)
    yield identical("∂p/∂ν", along.result[0][nu], magnetization**2 / share)
    yield identical("∂𝒫/∂β", single.result, beta * (1 - q**2) / 2)


@lru_cache
def _differences(spec: str, point: tuple[float, float, float], steps: int | None) -> Any:
    mus, nus, fields = np.moveaxis(point + _STEP * np.array([np.eye(3), -np.eye(3)]), 2, 0)
    above, below = rsnum.solve_mismatched(spec, mus, nus, fields, steps=steps).pressure
    return rsnum.solve_mismatched(spec, *point, steps=steps), (above - below) / (2 * _STEP)


@check(
    Evidence.NUMERIC,
    wrong("q_EA² in place of ∫q² dχ", second=lambda found: found.q_ea**2),
    Listed(at_mu("two_point(0.3)", 3, 1, 0.2), full=at_mu("gaussian", 9, 4, 0.1)),
    applies=no_prior,
)
def slopes_measured(case: Case, second: Any = lambda found: found.q2) -> Findings:
    """Differences of rsnum's pressure with one atom and with two; with --full, the true one."""
    for steps in (0, 1, *[None] * case.full):
        here, slopes = _differences(case.prior.spec, (case.mu, case.nu, case.field), steps)
        stated = (1 - second(here)) / 4, here.magnetization**2 / 2, here.magnetization
        for name, found, expected in zip("μνh", slopes, stated, strict=True):
            yield close(f"∂p/∂{name}", found, expected, 1e-6)


PRESSURE_DERIVATIVES = Claim(
    id="pressure-derivatives",
    title="The derivatives of the pressure",
    source="Camilli–Contucci–Mingione, Cor. 2",
    statement=(
        r"\partial_h p = x^*, \quad \partial_\nu p = \frac{(x^*)^2}{2}, \quad"
        r" \partial_\beta \mathcal{P} = \frac{\beta}{2} \left( 1 - \int q^2\, d\chi^* \right)",
    ),
    hypotheses="x* is a maximiser, ν > 0, and the derivatives exist.",
    checks=(slopes_derived, slopes_measured),
    reconstructed=True,
)


@check(Evidence.SYMBOLIC, wrong("x² in place of x²/2", share=1))
def limit_derived(case: Case, share: int = 2) -> Findings:
    """Differentiate the cross entropy along ν = μ, with the derivatives of the pressure."""
    slopes, along_beta = mismatched.pressure_slopes().result
    total = (slopes[mu] + slopes[nu]).subs(along_beta, sqrt(mu) * (1 - SECOND) / 2)
    entropy = mismatched.cross_entropy().result
    result = (entropy.diff(mu) + entropy.diff(PRESSURE) * total).limit(N, float("inf")).expand()
    yield step("Put in Corollary 2, with Q₂ = ∫q² dχ*.", r"\frac{d}{d\mu} p(\mu, \mu, 0)", total)
    yield step("The slope of the cross entropy, as N grows.", r"\mathrm{MSE}", result)
    stated = prior_moment(2) ** 2 / 4 - magnetization**2 / share + SECOND / 4
    yield identical("the MSE", result, stated)


@check(
    Evidence.NUMERIC,
    wrong("the replica-symmetric error", steps=0),
    Listed(at_mu("sparse_rademacher(0.1)", 4), full=at_mu("bernoulli(0.3)", 16)),
    applies=no_prior,
)
def limit_measured(case: Case, steps: int | None = None) -> Findings:
    """rsnum's MSE, against the slope of the oracle's cross entropy at rsnum's saddle point."""
    found = rsnum.solve_mismatched(case.prior, case.mu)
    x, power = found.magnetization, case.prior.second_moment

    def entropy(at: float) -> float:
        # By the envelope theorem, the saddle point may be held fixed.
        pressure = oracle.of_measure(case.prior, at**0.5, at * x, found.measure) - at * x * x / 2
        return at * (power**2 + 1) / 4 - pressure

    slope = (entropy(case.mu + _STEP) - entropy(case.mu - _STEP)) / (2 * _STEP)
    yield close(
        "the MSE", rsnum.solve_mismatched(case.prior, case.mu, steps=steps).mse, slope, 1e-6
    )


@check(
    Evidence.SIMULATION,
    wrong("the Bayes-optimal error", optimal=True),
    Listed(at_mu("sparse_rademacher(0.5)", 6), full=at_mu("gaussian", 6)),
    applies=no_prior,
)
def limit_simulated(case: Case, optimal: bool = False) -> Findings:
    """The receiver's error in enumerated instances."""
    expected = rsnum.solve_mismatched(case.prior, case.mu).mse
    expected = rsnum.solve(case.prior, case.mu).matrix_mmse / 4 if optimal else expected
    for size, count in spin_sizes(case):
        found = spins(case.seed, case.prior.spec, case.mu, case.mu, 0, size, count)
        yield estimated("the MSE", found["mse"], expected, 0.4 / size, size)


MISMATCHED_MSE_LIMIT = Claim(
    id="mismatched-mse-limit",
    title="The limit of the receiver's error",
    source="Camilli–Contucci–Mingione, (32) and (33)",
    statement=(
        r"\mathrm{MSE} \to \frac{m_2^2}{4} - \frac{(x^*)^2}{2} + \frac{1}{4} \int q^2\, d\chi^*",
    ),
    hypotheses="m₄ < ∞, and p(μ, μ, 0) is differentiable.",
    checks=(limit_derived, limit_measured, limit_simulated),
)
