"""The information in a graph, summed over every graph on up to 5 vertices."""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.special import entr, xlogy

from verify.claims.small import equal
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import at_most, identical
from verify.oracle import small_graphs
from verify.oracle.joint import slope
from verify.report.records import Evidence
from verify.symbolic import graph
from verify.symbolic.graph import density, eps
from verify.symbolic.matrix import S, n, s

_SIZES = range(2, 6)
_CASES = Listed(
    at_lam("two_point(0.3)", 0.1) + at_lam("rademacher", 0.5) + at_lam("bernoulli(0.2)", 0.7)
)


@check(Evidence.SYMBOLIC, wrong("the second-order term without its ½", divisor=1))
def ratio_expanded(case: Case, divisor: int = 2) -> Findings:
    """Series of the log-likelihood ratio of an edge and of a non-edge."""
    (edge, gap), steps = graph.log_ratios()
    yield from steps
    yield identical("an edge", edge, eps * (s - S) - eps**2 * (s**2 - S**2) / divisor)
    yield identical("a non-edge", gap, -density * eps * (s - S))


@check(Evidence.EXACT, wrong("a sum over x without the weights P₀", weighted=False), _CASES)
def ratio_summed(case: Case, weighted: bool = True) -> Findings:
    """The formula against the entropy of the graph less that of its edges given X."""
    for size in _SIZES:
        law = small_graphs.joint(case.prior, case.lam, 1, size)
        weights = law.prior if weighted else np.full(len(law.prior), 1 / len(law.prior))
        ratios = weights @ law.likelihood / law.likelihood
        found = -law.prior @ np.sum(law.likelihood * np.log(ratios), axis=1)
        edge = small_graphs.edge_chance(law.states[:, 0] * law.states[:, 1], case.lam, 1, size)
        noise = size * (size - 1) / 2 * law.prior @ (entr(edge) + entr(1 - edge))
        yield equal(f"I(X; A) at n = {size}", found, entr(law.chances).sum() - noise)


SBM_LIKELIHOOD = Claim(
    id="sbm-likelihood",
    title="The information in a graph, and its expansion",
    source="Lelarge–Miolane, (44)–(46)",
    statement=(
        r"I(X; A) = -\mathbb{E} \log \sum_x P_0(x) \frac{P(A \mid x)}{P(A \mid X)}",
        r"\log \frac{M(s)}{M(S)} = \varepsilon (s - S) - \frac{\varepsilon^2}{2} (s^2 - S^2)"
        r" + O(\varepsilon^3)",
    ),
    hypotheses="s = xᵢxⱼ and S = XᵢXⱼ. A non-edge adds −(d/n)·ε(s − S) + O(d²/n²).",
    checks=(ratio_expanded, ratio_summed),
    applies=no_prior,
)


@check(Evidence.EXACT, wrong("π given all the edges", cavity=False), _CASES)
def entropy_slope(case: Case, cavity: bool = True) -> Findings:
    """The derivative in λ of H(X | A), against the sum over pairs."""
    for size in _SIZES:
        total = 0.0
        for number, (i, j) in enumerate(combinations(range(size), 2)):
            law = small_graphs.joint(case.prior, case.lam, 1, size, number if cavity else None)
            products = law.states[:, i] * law.states[:, j]
            chances = partial(small_graphs.edge_chance, products, d=1, n=size)
            edge, change = chances(case.lam), slope(chances, case.lam)
            for chance, rate in ((edge, change), (1 - edge, -change)):
                ratios = chance @ law.posterior / chance[:, None]
                total += rate @ xlogy(law.posterior, ratios) @ law.chances
        yield equal(
            f"∂H/∂λ at n = {size}", -size * information_slope(case, case.lam, 1, size), total
        )


def information_slope(case: Case, lam: float, d: float, size: int) -> float:
    """∂/∂λ of I(X; A)/n."""
    return slope(lambda at: small_graphs.joint(case.prior, at, d, size).information(), lam)


ENTROPY_DERIVATIVE = Claim(
    id="entropy-derivative",
    title="The derivative of a conditional entropy",
    source="Lelarge–Miolane, Lemma 63",
    statement=(
        r"\partial_t H(X \mid A) = \sum_{e,s,y} \partial_t p_t(y \mid s)\, \mathbb{E}\, \pi_e(s)"
        r" \log \frac{\sum_{s'} \pi_e(s')\, p_t(y \mid s')}{p_t(y \mid s)}",
    ),
    hypotheses="Each pair e is seen through a channel pₜ, and πₑ is the posterior of its product s "
    "given the other pairs.",
    checks=(entropy_slope,),
    applies=no_prior,
)

_HALF = wrong("½ in place of ¼", divisor=2)


@check(Evidence.SYMBOLIC, _HALF)
def slope_derived(case: Case, divisor: int = 4) -> Findings:
    """The leading order in ε of the entropy's derivative."""
    derived = graph.information_slope()
    yield from derived.steps
    yield identical("the factor", derived.result, (n - 1) / (divisor * n * (1 - density)))


@check(Evidence.EXACT, _HALF, Listed(at_lam("two_point(0.3)", 0.1) + at_lam("rademacher", 0.1)))
def slope_trend(case: Case, divisor: int = 4) -> Findings:
    """The gap closes as ε, d/n and 1/n do. The paper gives no C, so only this trend is tested."""
    for size in _SIZES:
        for shrink in (1, 8, 64):
            d, lam = 1 / shrink, case.lam / shrink**3
            mmse = small_graphs.joint(case.prior, lam, d, size).mmse()
            gap = information_slope(case, lam, d, size) - (size - 1) / size * mmse / divisor
            yield at_most(f"the gap at n = {size}", abs(gap), ((lam / d) ** 0.5 + d / size) / 2)


SBM_I_MMSE = Claim(
    id="sbm-i-mmse",
    title="The I-MMSE relation of the block model",
    source="Lelarge–Miolane, Prop. 62",
    statement=(
        r"\left| \frac{\partial_\lambda I(X; A)}{n} - \frac{\mathrm{MMSE}^A}{4} \right|"
        r" \leq C \left( \frac{1}{\sqrt{d}} + \frac{d}{n} + \frac{\sqrt{d/\lambda}}{n}"
        r" + \frac{d^{3/2}}{n^2 \sqrt{\lambda}} \right)",
    ),
    hypotheses="λ ≤ λ₀, with b and 1 − M kept away from 0.",
    checks=(slope_derived, slope_trend),
    applies=no_prior,
)
