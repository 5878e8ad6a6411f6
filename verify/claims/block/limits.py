"""The block model approaches the Gaussian one, as n and then d grow.

Belief propagation stands in for the posterior, so this is weaker evidence than enumeration.
"""

import numpy as np
from scipy.special import ndtr

from verify.claims.simulated import limit
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.statistics import estimated
from verify.report.records import Evidence
from verify.simulations import graphs
from verify.simulations.streams import Columns

_SAMPLES = 12


def _sizes(case: Case) -> list[tuple[int, int]]:
    """Pairs of d and n."""
    return [(5, 30_000), (20, 30_000), (80, 30_000)] if case.full else [(6, 4000), (24, 6000)]


def _beliefs(case: Case, lam: float, d: int, n: int, start: str = "informed") -> Columns:
    return graphs.beliefs(case.seed, case.prior.params["p"], lam, d, n, _SAMPLES, start)


@check(
    Evidence.SIMULATION,
    wrong("λ/4, without φ", gain=0),
    Listed(at_lam("two_point(0.5)", 4), full=at_lam("two_point(0.3)", 4)),
)
def universal(case: Case, gain: int = 1) -> Findings:
    """The information from Bethe's free energy, and from the integral of the error."""
    expected = case.lam / 4 - gain * limit(case.prior.spec, case.lam).free_energy
    # Gauss's rule on each side of λ = 1, where the error has a kink.
    nodes = 0.5, *(1 + (case.lam - 1) * (1 + np.array([-1, 1]) / 3**0.5) / 2).tolist()
    widths = 1, *[(case.lam - 1) / 2] * 2
    for d, n in _sizes(case):
        allowance = 0.15 * (case.lam / d) ** 0.5 + 0.005  # the last is for that rule
        found = _beliefs(case, case.lam, d, n)["information"]
        yield estimated("I(X; A)/n", found, expected, allowance, n, d)
        errors = np.array([_beliefs(case, node, d, n)["mmse"] for node in nodes])
        yield estimated("¼∫MMSE", widths @ errors / 4, expected, allowance, n, d)


SBM_UNIVERSALITY = Claim(
    id="sbm-universality",
    title="The information in a graph tends to the Gaussian model's",
    source="Lelarge–Miolane, Thm 54, Cor. 55 and (55)",
    statement=(
        r"\frac{I(X; A)}{n}, \quad \frac{1}{4} \int_0^\lambda \mathrm{MMSE}^A"
        r" \to \frac{\lambda}{4} - \varphi + O\left(\sqrt{\lambda / d}\right)",
    ),
    hypotheses="d is large, n → ∞, and φ is that of two-point(p). Belief propagation stands in for "
    "the posterior, so the evidence is weak.",
    checks=(universal,),
    applies=no_prior,
)


@check(
    Evidence.SIMULATION,
    wrong("the threshold at 2λ_c", share=0.5),
    Listed(at_lam("two_point(0.3)", 3, 0.6)),
)
def solvable(case: Case, share: float = 1) -> Findings:
    """Above λ_c a random start finds the classes. Below it even the true labels fade."""
    p, theory = case.prior.params["p"], limit(case.prior.spec, share * case.lam)
    # Each label is the likelier class in a scalar channel of strength λq*.
    separation = (share * case.lam * theory.q_star / (p * (1 - p))) ** 0.5
    overlap = 2 * p * (1 - p) * (2 * ndtr(separation / 2) - 1)
    for d, n in _sizes(case):
        found = _beliefs(case, case.lam, d, n, "random" if theory.q_star else "informed")
        bias = 0.15 * (case.lam / d) ** 0.5 * bool(theory.q_star)
        yield estimated("the error", found["mmse"], theory.mmse, bias + 0.02, n, d)
        yield estimated(
            "the community overlap", found["overlap"], overlap, bias + 2.5 / n**0.5, n, d
        )


@check(
    Evidence.SIMULATION,
    wrong("the same at a third of that λ, below λ_c", share=1 / 3),
    Listed(at_lam("two_point(0.03)", 0.95)),
)
def below_kesten_stigum(case: Case, share: float = 1) -> Findings:
    """For λ_c < λ < 1, beliefs that start from the true labels keep an error below ⅔."""
    p = case.prior.params["p"]
    for d, n in ((100, 7000), *[(300, 20_000)] * case.full):
        found = graphs.beliefs(case.seed, p, share * case.lam, d, n, 16, "informed")
        yield estimated("the error", found["mmse"], 2 / 3, 0, n, d, "≤", widest=1 / 3)


SBM_THRESHOLD = Claim(
    id="sbm-threshold",
    title="The threshold of community detection",
    source="Lelarge–Miolane, Thm 9 and Prop. 64",
    statement=(
        r"\lambda < \lambda_c(p) \implies \mathrm{MMSE}^A \to 1, \quad \mathrm{ov} \to 0",
        r"\lambda > \lambda_c(p) \implies \lim \mathrm{MMSE}^A < 1, \quad \lim \mathrm{ov} > 0",
    ),
    hypotheses="n → ∞ and then d → ∞; ov is the best community overlap. Belief propagation stands "
    "in for the posterior.",
    checks=(solvable, below_kesten_stigum),
    applies=no_prior,
)
