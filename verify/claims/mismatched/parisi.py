"""The limit of the pressure: Parisi's formula in a random field, and the supremum over x."""

from typing import Any

import numpy as np

import rsnum
from verify.claims.mismatched.spins import in_each_phase, spin_sizes
from verify.claims.small import SIZES
from verify.engine.claim import Case, Claim, Findings, Listed, at_mu, check, no_prior, wrong
from verify.engine.compare import at_least, at_most, close, identical
from verify.engine.statistics import estimated
from verify.oracle import parisi as oracle
from verify.oracle.parisi import TOLERANCE
from verify.oracle.small_mismatched import Spins, averaged
from verify.report.records import Evidence
from verify.simulations.spins import spins
from verify.symbolic import mismatched
from verify.symbolic.mismatched import beta, q

_GLASS = at_mu("rademacher", 4, 0)


@check(Evidence.SYMBOLIC, wrong("β²(1 − q²)/4", rest=lambda q: 1 - q**2))
def one_atom_derived(case: Case, rest: Any = lambda q: (1 - q) ** 2) -> Findings:
    """Solve Parisi's equation for a measure with one atom."""
    derived = mismatched.one_atom()
    yield from derived.steps
    yield identical("the term in β²", derived.result, beta**2 * rest(q) / 4)


@check(
    Evidence.NUMERIC,
    wrong("one atom is the minimum", steps=0),
    Listed(_GLASS, full=at_mu("gaussian", 6, 0, 0.5)),
    applies=no_prior,
)
def fewer_atoms(case: Case, steps: int | None = None) -> Findings:
    """With one atom and with two, rsnum meets the oracle's minima; each gap bounds the excess."""
    problem = case.prior, case.mu**0.5, case.field
    one, two, full = (rsnum.parisi(*problem, steps=k) for k in (0, 1, steps))
    _, overlap = oracle.symmetric(*problem[:2], 0, case.field, (one.magnetization, one.q_ea))
    yield close("one atom", one.pressure, oracle.functional(*problem, [overlap], []), TOLERANCE)
    yield close("two atoms", two.pressure, oracle.one_step(*problem), TOLERANCE)
    yield at_most("𝒫", full.pressure, oracle.one_step(*problem), TOLERANCE)
    for each in (one, two):
        yield at_least("𝒫", full.pressure, each.pressure - each.gap)


def _simulated_pressure(case: Case, expected: float, bias: float) -> Findings:
    for size, count in spin_sizes(case):
        found = spins(case.seed, case.prior.spec, case.mu, case.nu, case.field, size, count)
        yield estimated("p_N", found["pressure"], expected, bias / size ** (2 / 3), size)


def _oracle_pressure(case: Case) -> float:
    """The oracle's value at rsnum's saddle point."""
    found = rsnum.solve_mismatched(case.prior, case.mu, case.nu, case.field)
    h = case.nu * found.magnetization + case.field
    value = oracle.of_measure(case.prior, case.mu**0.5, h, found.measure)
    return value - case.nu * found.magnetization**2 / 2


@check(
    Evidence.SIMULATION,
    wrong("the annealed pressure, log 2 + μ/4", annealed=True),
    Listed(at_mu("rademacher", 16, 0), full=at_mu("gaussian", 9, 0, 1)),
    applies=no_prior,
)
def glass_limit(case: Case, annealed: bool = False) -> Findings:
    """The pressure of enumerated SK models. Its bias falls only as N to the power −⅔."""
    expected = np.log(2) + case.mu / 4 if annealed else _oracle_pressure(case)
    return _simulated_pressure(case, expected, 1.05 * case.mu**0.5)


PARISI_LIMIT = Claim(
    id="parisi-limit",
    title="Parisi's formula in a random field",
    source="Camilli–Contucci–Mingione, (8) and (9); the bound is our addition",
    statement=(
        r"p_N(\beta^2, 0, h) \to \mathcal{P}(\beta, h) = \min_\chi \mathcal{P}(\chi; \beta, h)",
        r"\mathcal{P}(\delta_q; \beta, h) = \mathbb{E} \log 2 \cosh(\beta \sqrt{q}\, Z + h \xi)"
        r" + \frac{\beta^2 (1 - q)^2}{4}",
    ),
    hypotheses="m₄ < ∞. At β = 2 and h = 0, one atom is not the minimum.",
    checks=(one_atom_derived, fewer_atoms, glass_limit),
)


@check(
    Evidence.NUMERIC,
    wrong("the replica-symmetric saddle point", steps=0),
    Listed(
        at_mu("gaussian", 4, 2.3)
        + at_mu("bernoulli(0.3)", 0.8, 4)
        + at_mu("rademacher", 3, 1, -0.3),
        full=at_mu("sparse_rademacher(0.1)", 6)
        + at_mu("gaussian", 25, 8)
        + at_mu("rademacher", 4, 2.002),
        near=in_each_phase,
    ),
    applies=lambda prior: prior.is_mixture,
)
def saddle_point(case: Case, steps: int | None = None) -> Findings:
    """By the oracle, no other x raises rsnum's pressure, and no nearby χ lowers it."""
    found = rsnum.solve_mismatched(case.prior, case.mu, case.nu, case.field, steps=steps)
    root, x, measure = case.mu**0.5, found.magnetization, found.measure

    def height(at: float) -> float:
        value = oracle.of_measure(case.prior, root, case.nu * at + case.field, measure)
        return value - case.nu * at * at / 2

    yield close("p", found.pressure, height(x), TOLERANCE)
    # 𝒫 is at most the functional of this χ, so this bounds every other x from above.
    for other in (
        0.99 * x,
        1.01 * x,
        *np.array([-0.5, 0.1, 0.6, 1]) * case.prior.second_moment**0.5,
    ):
        yield at_most("the value at another x", height(other), found.pressure, TOLERANCE)
    (low, high), h = measure.support, case.nu * x + case.field
    for below, level in ((0.5, 0.2), (0.8, 0.4)):
        atoms = [below * (low + high) / 2 + 0.01, 0.95 * high + 0.05]
        rival = oracle.functional(case.prior, root, h, atoms, [level]) - case.nu * x * x / 2
        yield at_least("the value at another χ", rival, found.pressure, TOLERANCE)
    yield at_most("the gap", found.gap, 0, TOLERANCE, TOLERANCE)


@check(
    Evidence.EXACT,
    wrong("νx²/4 in place of νx²/2", share=4),
    Listed(at_mu("bernoulli(0.6)", 0.4, 0.5, 0.8), full=at_mu("rademacher", 1, 0.3)),
    applies=no_prior,
)
def lower_bound(case: Case, share: int = 2) -> Findings:
    """At N = 2 and 3, the pressure is at least the value at each of several x."""
    for size in SIZES:
        pressure = averaged(Spins.pressure, case.prior, case.mu, case.nu, case.field, size)
        for x in (-0.3, 0.2, 0.5, 0.9):
            glass = averaged(Spins.pressure, case.prior, case.mu, 0, case.nu * x + case.field, size)
            yield at_least(f"p at N = {size}", pressure, glass - case.nu * x * x / share)


@check(
    Evidence.SIMULATION,
    wrong("x = 0", magnetised=False),
    Listed(at_mu("rademacher", 4, 5), full=at_mu("gaussian", 4, 2.5)),
    applies=no_prior,
)
def variational_limit(case: Case, magnetised: bool = True) -> Findings:
    """The pressure of enumerated instances."""
    glass = rsnum.parisi(case.prior, case.mu**0.5, case.field).pressure
    return _simulated_pressure(case, _oracle_pressure(case) if magnetised else glass, 0.7)


MATTIS_VARIATIONAL = Claim(
    id="mattis-variational",
    title="The pressure is a supremum over the magnetisation",
    source="Camilli–Contucci–Mingione, Thm 1; the bound is our addition",
    statement=(
        r"p_N \to p = \sup_x \left[ \mathcal{P}(\sqrt{\mu}, \nu x + h) - \frac{\nu x^2}{2} \right]",
        r"p_N(\mu, \nu, h) \geq p_N(\mu, 0, \nu x + h) - \frac{\nu x^2}{2}",
    ),
    hypotheses="m₄ < ∞.",
    checks=(saddle_point, lower_bound, variational_limit),
    reconstructed=True,
)
