"""The maximisers of the potential over positive semidefinite matrices."""

from typing import Any

import numpy as np

import rsnum
from rsnum import Prior
from verify import strategies
from verify.claims.cases import TRIANGLE
from verify.engine.claim import Case, Claim, Findings, Generated, Listed, at_lam, check, wrong
from verify.engine.compare import at_least, close, identical, same
from verify.oracle import vector as oracle
from verify.oracle.vector import TOLERANCE
from verify.report.records import Evidence, Input
from verify.scales import lambda_unit
from verify.symbolic import vector
from verify.symbolic.potential import lam

# Mostly 0. At λ = 0.8 it is in the hard phase, with q* far from a multiple of I.
SPARSE_PLANE = (
    "standardized(discrete(values=[[-4,-3],[-3,-4],[0,0],[4,3],[3,4],[1,-1]],"
    "weights=[1,2,150,1,2,6]))"
)
_MIXTURE = (
    "gaussian_mixture(means=[[1,0],[-1,0.5]],variances=[0,[[1,0.5],[0.5,0.5]]],weights=[2,1])"
)


def _spread(prior: Prior) -> list[Input]:
    return at_lam(prior.spec, *(factor * lambda_unit(prior) for factor in (0.8, 1.3, 3)))


def _small_mixture(prior: Prior) -> bool:
    return prior.is_mixture and prior.dimension <= 3


_CASES = Listed(
    at_lam(TRIANGLE, 8)
    + at_lam(SPARSE_PLANE, 0.8)
    + at_lam(_MIXTURE, 1)
    + at_lam("communities(3)", 1.5),
    full=at_lam("communities(4)", 1.5)
    + at_lam("product(bernoulli(0.3),discrete(values=[1,2]))", 4)
    + at_lam("discrete(values=[[1,2,0],[-1,0,1],[0,1,0.5]])", 2),
    near=_spread,
)


@check(Evidence.SYMBOLIC, wrong("λ·(G − q), without the half", share=1))
def gradient_derived(case: Case, share: Any = 2) -> Findings:
    """The replica algebra in each entry of the root of q, for k = 2; with --full also k = 3."""
    yield from (*vector.gradient(2).steps, *vector.envelope_slope(2).steps)
    for size in (2, *[3] * case.full):
        q = vector.symmetric("r", size) ** 2
        stated = lam * (vector.symmetric("G", size) - q) / share
        for derived, entry in zip(vector.gradient(size).result, stated, strict=True):
            yield identical("an entry of the gradient", derived, entry)
        yield identical("φ′", vector.envelope_slope(size).result, (q * q).trace() / 4)


@check(
    Evidence.NUMERIC,
    wrong("the limit from 0⁺ as q*", on=at_lam(SPARSE_PLANE, 0.8), field="q_alg"),
    _CASES,
    applies=_small_mixture,
)
def matrix_maximum(case: Case, field: str = "q_star") -> Findings:
    """By the oracle, rsnum's q* is a fixed point that no start of state evolution beats."""
    prior, solution = case.prior, rsnum.solve(case.prior, case.lam)
    q, power = getattr(solution, field), oracle.second_moment(prior)
    at, size = oracle.channel(prior, case.lam * q), np.linalg.norm(power)
    height = at.free_energy - case.lam * np.sum(q * q) / 4
    yield close("‖G(λq*) − q*‖", np.linalg.norm(at.overlap - q), 0, TOLERANCE, TOLERANCE * size)
    yield close("φ", solution.potential, height, TOLERANCE, TOLERANCE)
    error = np.sum(power**2) - np.sum(q * q)
    yield close("the MMSE", solution.matrix_mmse, error, TOLERANCE, TOLERANCE * size**2)
    lines = np.random.default_rng(case.seed % 2**32).normal(size=(3, prior.dimension)) @ power
    starts = [power, *(np.outer(v, v) * size / (v @ v or 1) for v in lines)]
    rival = oracle.potential(prior, case.lam, oracle.climbed(prior, case.lam, starts, 15))
    yield at_least("𝓕(q*)", height, rival, TOLERANCE, TOLERANCE)


@check(
    Evidence.PROPERTY,
    wrong("‖q*‖/4 as the slope", on=at_lam(TRIANGLE, 8), power=0.5),
    Generated("lam", 10, strategies.plane_priors(), closest=2),
)
def norm_rises(case: Case, power: float = 1) -> Findings:
    """‖q*‖ never falls, and each chord of φ has a slope between ‖q*‖²/4 at its two ends."""
    strengths = case.lam * np.array([0.9, 1, 1.001])
    found: Any = rsnum.solve(case.prior, strengths)
    slopes, doubt = found.q_norm_sq**power / 4, 2 * found.norm_error.max()
    for k, step in enumerate(np.diff(strengths)):
        rise, slack = np.diff(found.potential)[k], doubt * step
        slack += 2 * found.information_error.max() + 1e-14 * found.potential.max()
        yield at_least("the later ‖q*‖²", found.q_norm_sq[k + 1], found.q_norm_sq[k], slack=doubt)
        yield at_least("the rise of φ", rise, step * slopes[k], slack=slack)
        yield at_least("‖q*‖²/4 times the step", step * slopes[k + 1], rise, slack=slack)


@check(
    Evidence.NUMERIC,
    wrong("a threshold at λ = 2", on=at_lam("gaussian(cov=[[1,0],[0,1]])", 3), threshold=2),
    Listed(at_lam("gaussian(cov=[[1,0,0],[0,1,0],[0,0,1]])", 0.5, 3)),
)
def standard_normal(case: Case, threshold: float = 1) -> Findings:
    """For N(0, I) the maximiser is max(0, 1 − 1/λ)·I, and the oracle finds it fixed."""
    stated = max(0, 1 - threshold / case.lam) * np.eye(case.prior.dimension)
    found = rsnum.solve(case.prior, case.lam)
    for name, q in (
        ("q*", found.q_star),
        ("G", oracle.channel(case.prior, case.lam * stated).overlap),
    ):
        yield close(f"the error of {name}", np.linalg.norm(q - stated), 0, TOLERANCE, TOLERANCE)
    yield same("one maximiser", found.unique, True)


RANK_K_ENVELOPE = Claim(
    id="rank-k-envelope",
    title="The maximisers over the cone share one norm",
    source="Lelarge–Miolane, Prop. 44; the gradient is our addition",
    statement=(
        r"\nabla_q \mathcal{F} = \frac{\lambda}{2} (G(\lambda q) - q), \quad"
        r" G = \mathbb{E}\, \langle x \rangle \langle x \rangle^\top",
        r"\varphi'(\lambda) = \|q^*\|^2 / 4",
    ),
    hypotheses="Σ is finite and λ ∈ D. A symmetry of P₀ maps maximisers to maximisers.",
    checks=(gradient_derived, matrix_maximum, norm_rises, standard_normal),
    on_vectors=True,
)
