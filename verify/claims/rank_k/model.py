"""The matrix model for a prior on ℝᵏ: what holds at every n, and the limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

import rsnum
from verify.claims.cases import TRIANGLE
from verify.claims.matrix.mmse import slope_summed
from verify.claims.matrix.posterior import information_summed
from verify.claims.small import equal, few_atoms, pair_moment, reach, weak
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import identical
from verify.engine.statistics import estimated
from verify.oracle import small_matrix
from verify.oracle import vector as oracle
from verify.report.records import Evidence
from verify.simulations import matrices
from verify.simulations.streams import stream
from verify.symbolic import matrix, vector
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.matrix import MMSE, n
from verify.symbolic.potential import lam

_SMALL = Listed(
    at_lam(TRIANGLE, 0.5),
    full=at_lam("communities(3)", 0.2) + at_lam("discrete(values=[[1,0,1],[0,1,-0.5]])", 0.4),
    near=weak,
)


@check(Evidence.SYMBOLIC, wrong("(tr Σ)² in place of ‖Σ‖²", size=lambda power: power.trace() ** 2))
def pairs_derived(
    case: Case, size: Callable[[Expr], Expr] = lambda power: (power * power).trace()
) -> Findings:
    """Each entry of Y is still a scalar channel, now for S = Xᵢ·Xⱼ; here k = 2 and 3."""
    gap, slope = matrix.information_gap(), matrix.free_energy_slope()
    yield from (*vector.pair_moment(2).steps, *gap.steps)
    for k in (2, 3):
        derived = {prior_moment(2) ** 2: vector.pair_moment(k).result}
        stated, share = size(vector.symmetric("Sigma", k)), (n - 1) / (4 * n)
        yield identical("Iₙ + Fₙ", gap.result.subs(derived), lam * share * stated)
        yield identical("Fₙ′", slope.result.subs(derived), share * (stated - MMSE))


@check(Evidence.EXACT, wrong("the side data ignored", hears=False), _SMALL, applies=few_atoms)
def enumerated_vectors(case: Case, hears: bool = True) -> Findings:
    """rsnum's enumeration against Bayes' rule, up to n = 6, with side data and a revealed site."""
    rng, unit = stream(case.seed, "vectors"), reach(case.prior)
    for size in (3, 6):
        instance, gamma = rsnum.sample(case.prior, case.lam, size, rng), 0.3 / unit**2
        side = np.sqrt(gamma) * instance.signal + rng.standard_normal(instance.signal.shape)
        found = rsnum.exact_posterior(instance, side=side, gamma=gamma, revealed=[0])
        table = small_matrix.bayes(case.prior, case.lam, instance.matrix, side, gamma * hears)
        prior = table.prior * np.all(table.states[:, 0] == instance.signal[0], axis=1)
        weights = prior / prior.sum() * table.likelihood[:, 0]
        yield equal("log 𝒵", found.log_partition, np.log(weights.sum()))
        products = np.einsum("s,sia,sa->i", weights, table.states, table.states[:, -1])
        for value, expected in zip(found.correlations[-1], products / weights.sum(), strict=True):
            yield equal("⟨xᵢ·xₙ⟩", value, expected, unit**2)


RANK_K_FINITE = Claim(
    id="rank-k-finite",
    title="Information, free energy and MMSE at every n, on ℝᵏ",
    source="Lelarge–Miolane, proofs of Cors 43 and 45",
    statement=(
        r"I_n = \frac{\lambda (n - 1) \|\Sigma\|^2}{4n} - F_n",
        r"\partial_\lambda F_n = \frac{n - 1}{4n} (\|\Sigma\|^2 - \mathrm{MMSE}_n)",
    ),
    hypotheses="Σ = E XXᵀ is finite, the norm is Frobenius's, and n is any size.",
    checks=(
        pairs_derived,
        replace(information_summed, inputs=_SMALL),
        replace(slope_summed, inputs=_SMALL),
        enumerated_vectors,
    ),
    on_vectors=True,
)


@lru_cache
def _limits(spec: str, strength: float) -> tuple[float, float]:
    """The oracle's φ and ‖q*‖², where state evolution from Σ finds the maximiser."""
    prior = rsnum.prior(spec)
    near = oracle.climbed(prior, strength, [oracle.second_moment(prior)])
    q = oracle.fixed_point(prior, strength, near)
    return oracle.potential(prior, strength, q), float(np.sum(q * q))


@check(
    Evidence.SIMULATION,
    wrong("the potential at q = 0", trivial=True),
    Listed(at_lam(TRIANGLE, 20), full=at_lam("communities(3)", 3)),
)
def vector_information_limit(case: Case, trivial: bool = False) -> Findings:
    """The information and the free energy of exact posteriors."""
    gain = 0 if trivial else _limits(case.prior.spec, case.lam)[0]
    total = case.lam * pair_moment(case.prior) / 4
    for size, count in [(4, 100), (8, 100), (12, 200), *[(16, 400)] * case.full]:
        found = matrices.posteriors(case.seed, case.prior.spec, case.lam, size, count)
        yield estimated("Iₙ", found["information"], total - gain, 3.6 / size, size)
        yield estimated("Fₙ", found["free_energy"], gain, 1.5 * total / size, size)


@check(
    Evidence.SIMULATION,
    wrong("‖Σ‖ − ‖q*‖ in place of their squares", power=0.5),
    Listed(at_lam("communities(3)", 2), full=at_lam(TRIANGLE, 8)),
)
def vector_error_limit(case: Case, power: Any = 1) -> Findings:
    """The error of AMP from an informed start, which stands in for the posterior mean."""
    expected = pair_moment(case.prior) ** power - _limits(case.prior.spec, case.lam)[1] ** power
    for size in (1000, 8000, *[200_000] * case.full):
        errors = matrices.final_errors(case.seed, case.prior.spec, case.lam, size, 14)
        yield estimated("the error", errors, expected, 3 / size**0.5, size)


RANK_K_LIMIT = Claim(
    id="rank-k-limit",
    title="The replica-symmetric formula on ℝᵏ",
    source="Lelarge–Miolane, Thms 12 and 42, Cors 43 and 45, Prop. 49",
    statement=(
        r"F_n \to \varphi = \sup_{q \succeq 0} \mathcal{F}(\lambda, q), \quad"
        r" I_n \to \frac{\lambda \|\Sigma\|^2}{4} - \varphi",
        r"\mathrm{MMSE}_n \to \|\Sigma\|^2 - \|q^*\|^2",
    ),
    hypotheses="Σ is finite; for the MMSE, λ ∈ D.",
    checks=(vector_information_limit, vector_error_limit),
    applies=no_prior,
    on_vectors=True,
)
