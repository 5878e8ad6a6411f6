"""The free energy of one instance is close to its mean."""

from functools import partial

import numpy as np

from verify.claims.simulated import enumerated_sizes
from verify.claims.small import SIZES, SMALL_MODELS, few_atoms, reach
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import at_most
from verify.engine.statistics import estimated
from verify.oracle import small_matrix
from verify.report.records import Evidence
from verify.simulations import matrices


def _variances(case: Case, n: int, order: int) -> np.ndarray:
    _, measure, logs = small_matrix.log_partitions(case.prior, case.lam, n, order)
    return (logs - (logs @ measure)[:, None]) ** 2 @ measure


@check(
    Evidence.EXACT,
    wrong("half the sharper bound", at_lam("bernoulli(0.95)", 1), divisor=4),
    SMALL_MODELS,
    few_atoms,
)
def variance_bounded(case: Case, divisor: int = 2) -> Findings:
    """For each X, the variance over the noise is within the bound of Poincaré's inequality."""
    for n in SIZES:
        largest = small_matrix.settled(partial(_variances, case, n)).max()
        bound = case.lam * reach(case.prior) ** 4 * (n - 1) / divisor
        yield at_most(f"Var log 𝒵 at n = {n}", largest, bound, small_matrix.TOLERANCE, 1e-20)


@check(
    Evidence.SIMULATION,
    wrong("the rate 1/n", rate=1),
    Listed(at_lam("rademacher", 4), full=at_lam("rademacher", 2)),
    applies=no_prior,
)
def root_n_rate(case: Case, rate: float = 0.5) -> Findings:
    """For the prior ±1, whose 𝒵 has one law for every X, the difference of two instances."""
    for n, count in enumerated_sizes(case):
        found = matrices.posteriors(case.seed, case.prior.spec, case.lam, n, count)["free_energy"]
        # The mean distance between two bounds the mean distance of one from Fₙ.
        distances = n**rate * np.abs(found[::2] - found[1::2])
        yield estimated("√n·E|f − f′|", distances, case.lam**0.5, 0, n, relation="≤")


FREE_ENERGY_FLUCTUATIONS = Claim(
    id="free-energy-fluctuations",
    title="The free energy concentrates",
    source="Lelarge–Miolane, Lemma 40 and Thm 41, sharpened",
    statement=(
        r"\mathrm{Var}(\log \mathcal{Z}_n \mid X) \leq \frac{\lambda K^4 (n - 1)}{2}"
        r" \leq 8 \lambda K^4 n",
        r"\mathbb{E} \left| f - F_n \right| = O(n^{-1/2})",
    ),
    hypotheses="|X| ≤ K; f = log 𝒵ₙ/n, and f′ is an independent copy of it.",
    checks=(variance_bounded, root_n_rate),
)
