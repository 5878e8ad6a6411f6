"""The posterior of the matrix model, and the information that the data hold."""

from collections.abc import Callable

import numpy as np
from sympy import sqrt

import rsnum
from verify.claims.small import SIZES, SMALL_MODELS, averaged, equal, few_atoms, pair_moment, reach
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import identical
from verify.engine.statistics import estimated
from verify.oracle import small_matrix
from verify.report.records import Evidence
from verify.simulations.streams import stream
from verify.symbolic import matrix
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.matrix import S, Y, n, s
from verify.symbolic.potential import lam
from verify.symbolic.replica import Z


@check(Evidence.SYMBOLIC, wrong("λ/n in place of λ/2n", divisor=1))
def from_the_density(case: Case, divisor: int = 2) -> Findings:
    """Bayes' rule with the normal density of each entry."""
    derived = matrix.pair_exponent()
    yield from derived.steps
    yield identical("h", derived.result, sqrt(lam / n) * Y * s - lam * s**2 / (divisor * n))


@check(
    Evidence.EXACT,
    wrong("the revealed sites ignored", hears=False),
    SMALL_MODELS,
    applies=few_atoms,
)
def enumerated(case: Case, hears: bool = True) -> Findings:
    """rsnum's enumeration against Bayes' rule, up to n = 7, with side data and revealed sites."""
    rng, unit = stream(case.seed, "posterior"), reach(case.prior)
    for size, shown in ((2, 0), (3, 1), (5, 0), (7, 2)):
        instance, gamma = rsnum.sample(case.prior, case.lam, size, rng), 0.3 / unit**2
        signal = instance.signal
        side = np.sqrt(gamma) * signal + rng.standard_normal(size)
        found = rsnum.exact_posterior(instance, side=side, gamma=gamma, revealed=range(shown))
        table = small_matrix.bayes(case.prior, case.lam, instance.matrix, side, gamma)
        states = table.states
        prior = table.prior * np.all(states[:, : shown * hears] == signal[: shown * hears], axis=1)
        weights = prior / prior.sum() * table.likelihood[:, 0]
        posterior = weights / weights.sum()
        yield equal("log 𝒵", found.log_partition, np.log(weights.sum()))
        yield equal("⟨xₙ⟩", found.means[-1], posterior @ states[:, -1], unit)
        for site in range(size):
            expected = posterior @ (states[:, site] * states[:, -1])
            yield equal("⟨xᵢxₙ⟩", found.correlations[site, -1], expected, unit**2)
        fitting = int(140 / max(abs(np.log10(unit)), 35))  # higher powers are beyond doubles
        for k, value in enumerate(found.overlap_moments(fitting)):
            expected = posterior @ (states @ signal / size) ** k
            yield equal(f"⟨(x·X)^{k}⟩", value, expected, unit ** (2 * k))


@check(
    Evidence.SIMULATION,
    wrong("the posterior at λ/2", share=0.5),
    Listed(at_lam("two_point(0.3)", 3)),
    applies=no_prior,
)
def gibbs_sampled(case: Case, share: float = 1) -> Findings:
    """rsnum's Gibbs sampler on one instance, against Bayes' rule; each chain is one sample."""
    instance = rsnum.sample(case.prior, case.lam, 5, 0)
    rng = stream(case.seed, "chains")
    draws = rsnum.sample_posterior(instance, sweeps=40, burn_in=60, chains=400, rng=rng).samples
    table = small_matrix.bayes(case.prior, share * case.lam, instance.matrix, np.zeros(5), 0)
    for name, form in ("⟨x·x⟩", np.eye(5) / 5), ("⟨x·Yx⟩", instance.matrix / 5):
        expected = np.sum(table.states @ form * table.states, axis=1) @ table.posterior[:, 0]
        yield estimated(name, np.sum(draws @ form * draws, axis=2).mean(axis=0), expected, 0, 5)


POSTERIOR = Claim(
    id="posterior",
    title="The posterior is a Gibbs measure",
    source="Lelarge–Miolane, (4) and (23)",
    statement=(
        r"dP(x \mid Y) = e^{H_n(x)}\, dP_0^{\otimes n}(x) / \mathcal{Z}_n",
        r"H_n = \sum_{i<j} \left( \sqrt{\frac{\lambda}{n}}\, Y_{ij} x_i x_j"
        r" - \frac{\lambda}{2n} x_i^2 x_j^2 \right)",
    ),
    hypotheses="Yᵢⱼ = √(λ/n)·XᵢXⱼ + Zᵢⱼ for i < j.",
    checks=(from_the_density, enumerated, gibbs_sampled),
)

Count = Callable[[Expr], Expr]
_ALL_PAIRS = wrong("n²/2 pairs in place of n(n − 1)/2", others=lambda n: n)


@check(Evidence.SYMBOLIC, _ALL_PAIRS)
def information_derived(case: Case, others: Count = lambda n: n - 1) -> Findings:
    """The exponent relative to the truth, and its mean at the truth."""
    derived, exponent = matrix.information_gap(), matrix.planted_exponent()
    yield from derived.steps
    stated = sqrt(lam / n) * Z * (s - S) - lam * (s - S) ** 2 / (2 * n)
    yield identical("h(s) − h(S)", exponent - exponent.subs(s, S), stated)
    yield identical("Iₙ + Fₙ", derived.result, lam * others(n) * prior_moment(2) ** 2 / (4 * n))


@check(Evidence.EXACT, _ALL_PAIRS, SMALL_MODELS, applies=few_atoms)
def information_summed(case: Case, others: Count = lambda n: n - 1) -> Findings:
    """The entropy that Y removes, against E log 𝒵 integrated over the noise for each truth."""
    for size in SIZES:

        def free_energy(order: int, size: int = size) -> float:
            weights, measure, logs = small_matrix.log_partitions(case.prior, case.lam, size, order)
            return float(weights @ logs @ measure) / size

        total = case.lam * others(size) * pair_moment(case.prior) / (4 * size)
        found = averaged(case, size, lambda law: law.information())
        yield equal(f"I at n = {size}", found, total - small_matrix.settled(free_energy))


INFORMATION_FREE_ENERGY = Claim(
    id="information-free-energy",
    title="The information and the free energy",
    source="Lelarge–Miolane, Lemmas 46 and 56, proof of Cor. 14",
    statement=(r"I_n = \frac{\lambda (n - 1) m_2^2}{4n} - F_n",),
    hypotheses="m₂ < ∞, and any n.",
    checks=(information_derived, information_summed),
)
