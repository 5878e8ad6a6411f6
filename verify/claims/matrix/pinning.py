"""The perturbed model, in which each site is revealed with probability θ."""

from collections.abc import Callable
from itertools import product

import numpy as np
import sympy
from scipy.special import rel_entr

import rsnum
from verify.claims.simulated import enumerated_sizes
from verify.claims.small import (
    FAINT,
    ROUNDING,
    SIZES,
    SMALL_MODELS,
    averaged,
    equal,
    few_atoms,
    moment,
    reach,
)
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import at_least, at_most, identical
from verify.engine.statistics import estimated
from verify.oracle import small_matrix
from verify.oracle.joint import Joint
from verify.oracle.small_matrix import TOLERANCE
from verify.report.records import Evidence
from verify.simulations import matrices
from verify.simulations.streams import stream
from verify.symbolic import pinning
from verify.symbolic.pinning import theta


@check(Evidence.EXACT, wrong("half the upper bound", FAINT, divisor=4), SMALL_MODELS, few_atoms)
def slope_bounded(case: Case, divisor: int = 2) -> Findings:
    """∂F/∂θ is a weighted mean of the gains from one more revealed site, and each is bounded."""
    for n in SIZES:
        energies = averaged(case, n, lambda law: [law.free_energy(k) for k in range(law.n + 1)])
        gains = n * np.diff(energies)
        bound = case.lam * (n - 1) * moment(case.prior, 2) * case.prior.variance / (divisor * n)
        yield at_least(f"∂F/∂θ at n = {n}", gains.min(), 0, TOLERANCE, ROUNDING)
        yield at_most(f"∂F/∂θ at n = {n}", gains.max(), bound, TOLERANCE, ROUNDING)
        yield at_most("∂F/∂θ against λK⁴", gains.max(), case.lam * reach(case.prior) ** 4)
        # The last site is a scalar channel, whose strength the others set.
        others = list(product(range(len(case.prior.means)), repeat=n - 1))
        strengths = case.lam / n * np.sum(case.prior.means[others] ** 2, axis=1)
        last = rsnum.channel(case.prior, strengths).scalar_information
        yield equal("∂F/∂θ at θ = 1", gains[-1], case.prior.weights[others].prod(axis=1) @ last)


PINNING_LIPSCHITZ = Claim(
    id="pinning-lipschitz",
    title="Revealing sites moves the free energy little",
    source="Lelarge–Miolane, Props 22 and 50, sharpened",
    statement=(
        r"0 \leq \partial_\theta F_{n,\theta}"
        r" \leq \frac{\lambda (n - 1)}{2n} m_2 \mathrm{Var}\, X \leq \lambda K^4",
    ),
    hypotheses="|X| ≤ K. With probability θ, a site is revealed and takes its value in Hₙ.",
    checks=(slope_bounded,),
)

_ALL_SITES = wrong("the factor 1 − θ left out", power=0)


@check(Evidence.SYMBOLIC, _ALL_SITES)
def correlations_derived(case: Case, power: int = 1) -> Findings:
    """From the chain rule of entropy, for n = 2 to 5 and any exchangeable posterior."""
    for n in range(2, 6):
        (total, entropy), steps = pinning.correlations(n)
        yield from steps if n == 3 else ()
        yield identical(f"Σⱼ I at n = {n}", total, -((1 - theta) ** power) * entropy.diff(theta))


def _informations(law: Joint) -> list[float]:
    """I(Xᵢ; Xⱼ | Y and k other sites) for k = 0, …, n − 2; then H(X₁, …, Xₖ | Y) for k ≥ 1."""
    found = []
    for k in range(law.n - 1):
        both = law.marginal(k + 2)
        first, second = both.sum(axis=-2, keepdims=True), both.sum(axis=-3, keepdims=True)
        found.append(rel_entr(both, first / first.sum(axis=-3, keepdims=True) * second).sum())
    return [*found, *(law.entropy(k) for k in range(1, law.n + 1))]


@check(Evidence.EXACT, _ALL_SITES, SMALL_MODELS, few_atoms)
def correlations_summed(case: Case, power: int = 1) -> Findings:
    """The informations as divergences, integrated over θ, against the entropy and the bound."""
    for n in SIZES:
        numbers = averaged(case, n, _informations)
        single = np.diff(numbers[n - 1 :], prepend=0)
        entropy = pinning.over_revealed(single.tolist(), n, 1)
        total = entropy + (n - 1) * pinning.over_revealed(numbers[: n - 1].tolist(), n, 2)
        found, stated = (
            float(sympy.Poly(each, theta).integrate().eval(n**-0.5))
            for each in (total, -((1 - theta) ** power) * entropy.diff(theta))
        )
        yield equal(f"the integral at n = {n}", found, stated)
        yield at_most("the integral", found, -2 * case.prior.weights @ np.log(case.prior.weights))


PINNING_DECORRELATION = Claim(
    id="pinning-decorrelation",
    title="Revealing a few sites decorrelates the rest",
    source="Lelarge–Miolane, Lemmas 23 and 51",
    statement=(
        r"\sum_j I(X_i; X_j \mid Y, Y') = -(1 - \theta)\, \partial_\theta H(X_i \mid Y, Y')",
        r"\frac{1}{n} \sum_{i,j} \int_0^{n^{-1/2}} I(X_i; X_j \mid Y, Y')\, d\theta \leq 2 H(P_0)",
    ),
    hypotheses="P₀ is finite, and Y′ reveals each site with probability θ. The identity gives the "
    "bound, even without its factor 2.",
    checks=(correlations_derived, correlations_summed),
)


def _difference_of_squares(correlations: np.ndarray, means: np.ndarray) -> np.ndarray:
    return correlations**2 - np.outer(means, means) ** 2


@check(
    Evidence.EXACT,
    wrong(
        "the squared covariance", term=lambda pairs, means: (pairs - np.outer(means, means)) ** 2
    ),
    SMALL_MODELS,
    few_atoms,
)
def spread_summed(case: Case, term: Callable[..., np.ndarray] = _difference_of_squares) -> Findings:
    """A sum over pairs of states against rsnum's correlations, with one site revealed."""
    rng = stream(case.seed, "pinned")
    for n in (2, 3, 5):
        instance = rsnum.sample(case.prior, case.lam, n, rng)
        law = small_matrix.bayes(case.prior, case.lam, instance.matrix, np.zeros(n), 0)
        posterior = law.posterior[:, 0] * (law.states[:, 0] == instance.signal[0])
        posterior /= posterior.sum()
        overlaps = law.states @ law.states.T / n
        spread = posterior @ (overlaps - np.mean((posterior @ law.states) ** 2)) ** 2 @ posterior
        found = rsnum.exact_posterior(instance, revealed=[0])
        stated = term(found.correlations, found.means).mean()
        yield equal(f"⟨(x¹·x² − Q)²⟩ at n = {n}", spread, stated, reach(case.prior) ** 4)


@check(
    Evidence.SIMULATION,
    wrong("no site revealed", scale=0),
    Listed(at_lam("rademacher", 4)),
    applies=no_prior,
)
def spread_vanishes(case: Case, scale: int = 1) -> Findings:
    """Three overlaps settle on Q, for θ uniform on [0, 1/√n]."""
    for n, count in enumerated_sizes(case):
        found = matrices.pinned(case.seed, case.prior.spec, case.lam, n, count // 2, scale / n**0.5)
        for name, squares in found.items():
            # With probability about 1/√n no site is revealed, and the overlap has either sign.
            yield estimated(f"E⟨({name} − Q)²⟩", squares, 0, 1.5 / n**0.5, n)


PINNED_OVERLAP = Claim(
    id="pinned-overlap",
    title="The overlap concentrates once a few sites are revealed",
    source="Lelarge–Miolane, Props 24 and 52, Cors 25 and 53",
    statement=(
        r"\langle (x^1 \cdot x^2 - Q)^2 \rangle = \frac{1}{n^2} \sum_{i,j}"
        r" (\langle x_i x_j \rangle^2 - \langle x_i \rangle^2 \langle x_j \rangle^2)",
        r"x^1 \cdot x^2 - Q, \quad x \cdot X - Q, \quad x \cdot \langle x \rangle - Q \to 0",
    ),
    hypotheses="Q = ⟨x⟩·⟨x⟩. The limits are in L², for finite P₀ and θ uniform on [0, 1/√n].",
    checks=(spread_summed, spread_vanishes),
)
