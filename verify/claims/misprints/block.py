"""Slips in the proofs about the block model. Each control is the printed form."""

from typing import Any

import numpy as np
import sympy
from sympy import log

from verify.claims.small import averaged, equal
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import at_least, identical
from verify.oracle import small_matrix
from verify.oracle.joint import Joint, all_states, slope
from verify.report.records import Evidence
from verify.symbolic import graph
from verify.symbolic.derivation import step
from verify.symbolic.graph import VALUES, d, density, eps, p
from verify.symbolic.matrix import S, n


@check(Evidence.SYMBOLIC, wrong("the opposite sign, as printed", sign=-1))
def logit_term(case: Case, sign: int = 1) -> Findings:
    """Expand B = E[S·logit M] in d/n, over the three kinds of pair."""
    rates = a, b, c = sympy.symbols("a b c", positive=True)
    pairs = zip(
        (p * p, 2 * p * (1 - p), (1 - p) ** 2), ((0, 0), (0, 1), (1, 1)), rates, strict=True
    )
    # The terms in log(d/n) cancel, as E S = 0.
    mean: Any = sum(
        chance * graph.in_p(VALUES[i] * VALUES[j]) * (log(rate) - log(1 - density * rate))
        for chance, (i, j), rate in pairs
    )
    derived = sympy.factor(mean.diff(density).subs(density, 0))
    yield step("The coefficient of d/n in B is", "B_1", derived)
    yield identical("it", derived, sign * p * (1 - p) * (a + c - 2 * b))


MISPRINT_10 = Claim(
    id="misprint-10",
    title="A sign in the block model's I-MMSE bound",
    source="Lelarge–Miolane, proof of Prop. 62",
    printed=r"-p (1 - p) \frac{d}{n} (a + c - 2b)",
    statement=(r"+p (1 - p) \frac{d}{n} (a + c - 2b)",),
    hypotheses="This is the term in d/n of E[XᵢXⱼ·logit Mᵢⱼ]; only its size is used.",
    checks=(logit_term,),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("domination by 2d/n, as printed", factor=2))
def divergence_limit(case: Case, factor: Any = sympy.Rational(3, 2)) -> Findings:  # noqa: B008
    """The limit of the divergence over d/(n − 1), which the proof needs to exceed 1."""
    needed, most = 4 * d / (n - 1), factor * d / n
    divergence = needed * log(needed / most) + (1 - needed) * log((1 - needed) / (1 - most))
    ratio = sympy.limit(divergence * (n - 1) / d, n, sympy.oo)
    yield step("As n grows,", r"\mathrm{kl} \cdot (n - 1)/d", ratio)
    yield at_least("the limit", float(ratio), 1)


MISPRINT_11 = Claim(
    id="misprint-11",
    title="The Chernoff bound on the number of edges",
    source="Lelarge–Miolane, proof of Lemma 58",
    printed=r"\mathrm{kl}\left(\frac{4d}{n - 1}, \frac{2d}{n}\right) > \frac{d}{n - 1}",
    statement=(r"\mathrm{kl}\left(\frac{4d}{n - 1}, \frac{3d}{2n}\right) > \frac{d}{n - 1}",),
    hypotheses="n is large. For large d every edge is dominated by 3d/2n too, so the lemma stands.",
    checks=(divergence_limit,),
    applies=no_prior,
)


def _interpolation(case: Case, strength: Any, order: int, power: int = 2) -> Any:
    """F(ε) at n = 2, and the formula for its slope with s to this power in the first place."""
    states, weights = all_states(case.prior.means, case.prior.weights, 2)
    s, root = states.prod(axis=1), np.sqrt(case.lam / 2)
    noise, measure = small_matrix.grid(order, root * s[None])
    heard = s - strength * s**2 / 2
    # The axes are the truth, the noise and the state.
    factors = weights * np.exp(root * (noise.T * heard - root * (s - s[:, None, None]) ** 2 / 2))
    gibbs = factors / factors.sum(axis=2, keepdims=True)
    covariance = gibbs @ (s**power * heard) - (gibbs @ s**power) * (gibbs @ heard)
    return weights @ np.array([np.log(factors.sum(axis=2)), -case.lam / 4 * covariance]) @ measure


_PAIR = Listed(at_lam("two_point(0.3)", 1))


@check(Evidence.EXACT, wrong("F(0) = I, as printed", sign=1), _PAIR)
def interpolation_start(case: Case, sign: int = -1) -> Findings:
    """F(0) at n = 2, against the information."""
    found = small_matrix.settled(lambda order: _interpolation(case, 0, order)[0])
    yield equal("F(0)", found, sign * 2 * averaged(case, 2, Joint.information))


@check(Evidence.EXACT, wrong("s for the first s², as printed", power=1), _PAIR)
def interpolation_slope(case: Case, power: int = 2) -> Findings:
    """The derivative of F at n = 2, against the covariance."""
    for at in (0, 0.2):

        def sides(order: int, at: float = at) -> list[float]:
            found = slope(lambda strength: _interpolation(case, strength, order)[0], at)
            return [found, _interpolation(case, at, order, power)[1]]

        yield equal("F′", *small_matrix.settled(sides))


MISPRINT_12 = Claim(
    id="misprint-12",
    title="The Gaussian interpolation for the block model",
    source="Lelarge–Miolane, proof of Lemma 61",
    printed=r"F(0) = I, \quad C = \mathrm{Cov}(s, s - \epsilon s^2 / 2)",
    statement=(r"F(0) = -I, \quad C = \mathrm{Cov}(s^2, s - \epsilon s^2 / 2)",),
    hypotheses="F′ = −(λ/2n)·Σ E C over the pairs i < j, with s = xᵢxⱼ.",
    checks=(interpolation_start, interpolation_slope),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("a factor 1 − ε, as printed", stray=1))
def edge_variance(case: Case, stray: int = 0) -> Findings:
    """The leading order in d/n of the derived variance."""
    (mean, square), steps = graph.centred_edge()
    yield from steps
    leading = (square - mean**2).diff(density).subs(density, 0)
    yield identical("Var V over d/n", leading, (1 - eps) ** stray * eps**2 * (1 + eps * S))


MISPRINT_13 = Claim(
    id="misprint-13",
    title="The variance of a centred edge",
    source="Lelarge–Miolane, proof of Lemma 60",
    printed=r"\mathrm{Var}\, V \simeq (1 - \epsilon) \frac{\lambda}{n} (1 + \epsilon X_i X_j)",
    statement=(r"\mathrm{Var}\, V \simeq \frac{\lambda}{n} (1 + \epsilon X_i X_j)",),
    hypotheses="As d/n → 0, with λ = dε².",
    checks=(edge_variance,),
    applies=no_prior,
)
