"""What is known of the SK model and its relatives from elsewhere, as tests of the solver."""

from math import log

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq

import rsnum
from verify.claims.simulated import limit
from verify.engine.claim import Case, Claim, Findings, Listed, at_mu, check, no_prior, priors, wrong
from verify.engine.compare import at_least, close, same
from verify.report.records import Evidence


@check(
    Evidence.NUMERIC, wrong("one step of symmetry breaking", steps=1), Listed(priors("rademacher"))
)
def ground_state(case: Case, steps: int | None = None) -> Findings:
    """Fit 𝒫/β at three low temperatures T by a constant, T³ and T⁵."""
    beta = np.array([8.0, 12.0, 18.0])
    energies = -rsnum.parisi(case.prior, beta, steps=steps).pressure / beta
    constant = np.linalg.solve(beta[:, None] ** [0, -3, -5], energies)[0]
    yield close("the energy", constant, -0.7631667, 5e-8 / 0.7631667)


SK_GROUND_STATE = Claim(
    id="sk-ground-state",
    title="The ground-state energy of the SK model",
    source="The known value, to its seven digits",
    statement=(r"-\lim_{\beta \to \infty} \frac{\mathcal{P}(\beta, 0)}{\beta} = -0.7631667",),
    hypotheses="The limit is extrapolated, which is evidence and not proof.",
    checks=(ground_state,),
    applies=no_prior,
)


@check(
    Evidence.NUMERIC,
    wrong("+t³ in place of −t³", cubic=1),
    Listed(at_mu("rademacher", 1.02, 0) + at_mu("rademacher", 1.002, 0)),
)
def near_one(case: Case, cubic: int = -1) -> Findings:
    """q_EA against its series, to within the next term; and the mean of the measure."""
    found, t = rsnum.parisi(case.prior, case.mu**0.5), 1 - case.mu**-0.5
    series = t + t**2 + cubic * t**3 + 2.5 * t**4 - 17.1 * t**5
    yield close("q_EA", found.q_ea, series, 300 * t**5 + 1e-9)
    yield close("∫q dχ", found.measure.moment(1), t, 1e-8)


SK_CRITICAL_SERIES = Claim(
    id="sk-critical-series",
    title="The Edwards–Anderson parameter near β = 1",
    source="The known expansion of Parisi's solution",
    statement=(
        r"q_{\mathrm{EA}} = t + t^2 - t^3 + \frac{5}{2} t^4 - \frac{171}{10} t^5 + \dots,"
        r" \quad \int q\, d\chi^* = t",
    ),
    hypotheses="h = 0 and t = 1 − 1/β > 0.",
    checks=(near_one,),
    applies=no_prior,
)


@check(
    Evidence.NUMERIC,
    wrong("the MMSE itself, not its quarter", share=1),
    Listed(
        at_mu("rademacher", 2) + at_mu("rademacher", 0.5) + at_mu("rademacher", 4),
        full=at_mu("rademacher", 1.001) + at_mu("rademacher", 30),
    ),
)
def bayes_optimal(case: Case, share: int = 4) -> Findings:
    """The mismatched solver against the oracle's Bayes-optimal solution."""
    found, best = rsnum.solve_mismatched(case.prior, case.mu), limit(case.prior.spec, case.mu)
    yield close("p", found.pressure, case.mu / 2 + log(2) - best.information, 1e-10)
    yield close("x", found.magnetization, best.q_star, 1e-10, 1e-10)
    yield close("q_EA", found.q_ea, best.q_star, 1e-10, 1e-10)
    yield close("the MSE", found.mse, best.mmse / share, 1e-10, 1e-10)
    yield same("the atoms", len(found.measure.atoms), 1)


MATCHED_LIMIT = Claim(
    id="matched-limit",
    title="With the right prior, the Parisi solution is the Bayes-optimal one",
    source="Both papers together",
    statement=(
        r"x^* = q_{\mathrm{EA}} = q^*, \quad p = \frac{\mu}{2} + \log 2 - I, \quad"
        r" \mathrm{MSE} = \frac{1 - (q^*)^2}{4}",
    ),
    hypotheses="ξ is uniform ±1, λ = ν = μ and h = 0.",
    checks=(bayes_optimal,),
    applies=no_prior,
)


def _instability(nu: float) -> float:
    """For a Gaussian signal the field is s·Z with E sech²(sZ) = 1/ν, and then μ = 1/E sech⁴(sZ)."""

    def mean(power: int, s: float) -> float:
        half = quad(lambda z: np.exp(-z * z / 2) / np.cosh(s * z) ** power, 0, 9, epsrel=1e-13)[0]
        return half * (2 / np.pi) ** 0.5

    return 1 / mean(4, brentq(lambda s: mean(2, s) - 1 / nu, 0, nu, xtol=1e-15))


@check(Evidence.NUMERIC, wrong("they meet at μ = ν = 1.1", centre=1.1), Listed(priors("gaussian")))
def quadruple_point(case: Case, centre: float = 1) -> Findings:
    """Each phase is found ever closer to (1, 1), on its side of a boundary worked out apart."""
    for distance in (0.03, 0.001):
        nu = centre + distance
        edge = _instability(nu)
        line = rsnum.mismatched_diagram(case.prior, edge, 2).nu_stable[0]
        yield close("the de Almeida–Thouless line", line, nu, 1e-8)
        mus = [centre - distance, (nu + edge) / 2, nu * nu + distance, (edge + nu * nu) / 2]
        found = rsnum.solve_mismatched(case.prior, mus, [centre - distance, nu, nu, nu])
        phases = ["paramagnetic", "ferromagnetic", "spin_glass", "mixed"]
        yield same("the phases", found.phase.tolist(), phases)
        yield same("x > 0", (found.magnetization > 0).tolist(), [False, True, False, True])
        yield same("the atoms", [len(each.atoms) for each in found.measure], [1, 1, 2, 2])
        yield at_least("the μ at which ν = μ would be unstable", edge, nu)


@check(Evidence.NUMERIC, wrong("the mean-field power ½", power=0.5), Listed(at_mu("gaussian", 2)))
def onset(case: Case, power: float = 0.75) -> Findings:
    """Above ν = √μ, x grows as the power ¾; rsnum has one method on each side of 1e-8."""
    surplus = np.array([1e-10, 1e-6])
    found = rsnum.solve_mismatched(case.prior, case.mu, case.mu**0.5 * (1 + surplus))
    near, far = found.magnetization / surplus**power
    yield close("x over that power", near, far, 1e-3)


FOUR_PHASES = Claim(
    id="four-phases",
    title="The four phases meet at one point",
    source="Our addition",
    statement=(r"\nu < \mu_{\mathrm{AT}}(\nu) < \nu^2 \quad (\nu > 1)",),
    hypotheses="ξ is N(0, 1) and h = 0. The mixed phase, from μ_AT to ν², closes at (1, 1).",
    checks=(quadruple_point, onset),
    applies=no_prior,
)
