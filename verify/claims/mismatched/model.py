"""What the mismatched model is, and how it holds the Bayes-optimal one."""

from itertools import product

import numpy as np
import scipy
from scipy.special import softmax
from sympy import sqrt

import rsnum
from verify.claims.mismatched.spins import FEW_SPINS, exactly
from verify.claims.small import SIZES, equal, few_atoms
from verify.engine.claim import Case, Claim, Findings, Listed, at_mu, check, no_prior, wrong
from verify.engine.compare import identical
from verify.oracle import small_matrix
from verify.oracle.small_mismatched import Spins
from verify.report.records import Evidence
from verify.simulations.streams import stream
from verify.symbolic import mismatched
from verify.symbolic.derivation import step
from verify.symbolic.matrix import sites
from verify.symbolic.mismatched import h, mu, nu


@check(Evidence.SYMBOLIC, wrong("Nνm², without the half", share=1))
def split_derived(case: Case, share: int = 2) -> Findings:
    """Expand the Hamiltonian for N = 2 to 4, and take the SK term out."""
    for size in (2, 3, 4):
        spins, signal = sites("sigma", size), sites("xi", size)
        m = sum(a * b for a, b in zip(spins, signal, strict=True)) / size
        pairs = product(range(size), repeat=2)
        glass = sum(mismatched.noise(i, j) * spins[i] * spins[j] for i, j in pairs)
        rest = (mismatched.minus_hamiltonian(size) - sqrt(mu / (2 * size)) * glass).expand()
        if size == 2:
            yield step("Without the noise, two spins leave a square.", "-H_2", rest.factor())
        yield identical("the rest", rest, size * (nu * m**2 / share + h * m))


MATTIS_SPLIT = Claim(
    id="mattis-split",
    title="An SK model with a Mattis interaction",
    source="Camilli–Contucci–Mingione, (1)–(6)",
    statement=(
        r"-H_N = \sqrt{\frac{\mu}{2N}} \sum_{i,j} z_{ij} \sigma_i \sigma_j"
        r" + \frac{N \nu m^2}{2} + N h m",
    ),
    hypotheses="σ ∈ {±1}^N, and m = σ·ξ/N. The paper writes λ for h.",
    checks=(split_derived,),
)


@check(Evidence.SYMBOLIC, wrong("ν = √μ", power=0.5))
def gibbs_derived(case: Case, power: float = 1) -> Findings:
    """Bayes' rule with the receiver's prior, for N = 2 and 3."""
    yield from mismatched.posterior_exponent(2).steps
    for size in SIZES:
        stated = mismatched.minus_hamiltonian(size).subs({nu: mu**power, h: 0})
        yield identical("the exponent", mismatched.posterior_exponent(size).result, stated)


@check(Evidence.EXACT, wrong("half of yᵢⱼ + yⱼᵢ", divisor=2), FEW_SPINS, applies=few_atoms)
def gibbs_summed(case: Case, divisor: float = 2**0.5) -> Findings:
    """The normal densities of all N² entries, against rsnum's enumeration of (y + yᵀ)/√2."""
    rng, size = stream(case.seed, "receiver"), 5
    signal = rng.choice(case.prior.means, size, p=case.prior.weights)
    root, states = np.sqrt(case.mu / (2 * size)), np.array(list(product([-1, 1], repeat=size)))
    seen = root * np.outer(signal, signal) + rng.standard_normal((size, size))
    pairs = np.einsum("si,sj->sij", states, states)
    expected = np.tensordot(
        softmax(scipy.stats.norm.logpdf(seen, root * pairs).sum(axis=(1, 2))), pairs, 1
    )
    found = rsnum.exact_posterior((seen + seen.T) / divisor, "rademacher", case.mu).correlations
    for i, j in zip(*np.triu_indices(size, 1), strict=True):
        yield equal("⟨σᵢσⱼ⟩", found[i, j], expected[i, j])


MISMATCHED_POSTERIOR = Claim(
    id="mismatched-posterior",
    title="The receiver's posterior is that Gibbs measure",
    source="Camilli–Contucci–Mingione, (23)–(27)",
    statement=(r"P(\sigma \mid y) \propto e^{-H_N(\sigma; \mu, \mu, 0)}",),
    hypotheses="yᵢⱼ = √(μ/2N)·ξᵢξⱼ + zᵢⱼ for all i and j; the receiver takes ξ to be uniform ±1.",
    checks=(gibbs_derived, gibbs_summed),
)


@check(
    Evidence.EXACT,
    wrong("the diagonal left out", diagonal=-1),
    Listed(at_mu("rademacher", 0.8), full=at_mu("rademacher", 0.1) + at_mu("rademacher", 1.5)),
)
def bridge_summed(case: Case, diagonal: int = 1) -> Findings:
    """The pressure of the one paper against the information and the free energy of the other."""
    for size in SIZES:
        pressure = exactly(case, size, Spins.pressure)

        def bayes(order: int, size: int = size) -> list[float]:
            law = small_matrix.joint(case.prior, case.mu, size, order)
            return [law.information(), law.free_energy()]

        information, free_energy = small_matrix.settled(bayes)
        yield equal(f"I at N = {size}", information, case.mu / 2 + np.log(2) - pressure)
        shift = np.log(2) + case.mu * (size + diagonal) / (4 * size)
        yield equal(f"p at N = {size}", pressure, free_energy + shift)


MATCHED_BRIDGE = Claim(
    id="matched-bridge",
    title="For a ±1 signal the two models are one",
    source="Camilli–Contucci–Mingione, after (29), in exact form",
    statement=(
        r"I_N = \frac{\mu}{2} + \log 2 - p_N, \quad p_N = \log 2 + F_N + \frac{\mu (N + 1)}{4N}",
    ),
    hypotheses="ξ is uniform ±1, λ = ν = μ and h = 0.",
    checks=(bridge_summed,),
    applies=no_prior,
)
