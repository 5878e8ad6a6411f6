"""The overlap between two labellings."""

from collections.abc import Callable
from itertools import product

import numpy as np
import sympy

from rsnum import sbm
from verify.claims.small import equal
from verify.engine.claim import Case, Claim, Findings, Listed, check, no_prior, priors, wrong
from verify.engine.compare import identical
from verify.oracle.joint import all_states
from verify.report.records import Evidence
from verify.symbolic import graph
from verify.symbolic.derivation import Expr, step
from verify.symbolic.graph import VALUES, p


@check(Evidence.SYMBOLIC, wrong("δ₁₂ with the sign of δ₁₁", sign=1))
def excesses(case: Case, sign: int = -1) -> Findings:
    """For any table of counts."""
    delta = graph.partition_excesses()
    for (r, s), value in delta.items():
        reason = "" if r or s else "Count the vertices by their two classes."
        yield step(reason, rf"\delta_{{{r + 1}{s + 1}}}", sympy.factor(value))
        yield identical(f"δ{r + 1}{s + 1}", value, delta[0, 0] * (1 if r == s else sign))


PARTITION_IDENTITY = Claim(
    id="partition-identity",
    title="Two partitions have one excess",
    source="Lelarge–Miolane, Lemma 65",
    statement=(r"\delta_{11} = \delta_{22} = -\delta_{12} = -\delta_{21}",),
    hypotheses="δᵣₛ = #(Sᵣ ∩ S′ₛ) − #Sᵣ·#S′ₛ/n, for two partitions of n vertices into two classes.",
    checks=(excesses,),
    applies=no_prior,
)

Factor = Callable[[Expr], Expr]
_BALANCED = wrong("the factor of p = ½ for every p", factor=lambda p: sympy.S.Half)


def _of_equals(p: Expr) -> Expr:
    return 2 * p * (1 - p)


@check(Evidence.SYMBOLIC, _BALANCED)
def covariance_derived(case: Case, factor: Factor = _of_equals) -> Findings:
    """The covariance of the two-point values, for any table of counts."""
    counts, values, delta = graph.contingency(), sympy.Matrix(VALUES), graph.partition_excesses()
    law, ones = counts / sum(counts), sympy.ones(2, 1)
    covariance = values.dot(law * values) - values.dot(law * ones) * ones.dot(law * values)
    ratio = graph.in_p(sympy.factor(covariance * sum(counts) / (delta[0, 0] + delta[1, 1])))
    yield step("Swapping the classes negates δ₁₁ + δ₂₂. The covariance over it is", "c", ratio)
    yield identical("the covariance over the overlap", ratio, 1 / factor(p))


@check(Evidence.EXACT, _BALANCED, Listed(priors("two_point(0.3)", "two_point(0.5)")))
def covariance_summed(case: Case, factor: Factor = _of_equals) -> Findings:
    """rsnum's overlap against the covariance, for all pairs of labellings of up to 5 vertices."""
    scale = float(factor(case.prior.params["p"]))
    for n in range(2, 6):
        states, _ = all_states(case.prior.means, case.prior.weights, n)
        found = np.array([sbm.overlap(a > 0, b > 0) for a, b in product(states, repeat=2)])
        centred = states - states.mean(axis=1, keepdims=True)
        expected = scale * np.abs(centred @ centred.T).ravel() / n
        worst = np.abs(found - expected).argmax()
        yield equal(f"an overlap at n = {n}", found[worst], expected[worst])


COMMUNITY_OVERLAP = Claim(
    id="community-overlap",
    title="The community overlap is a covariance",
    source="Lelarge–Miolane, Lemma 66, in exact form",
    statement=(
        r"\left| x \cdot X - (x \cdot 1)(X \cdot 1) \right| = \frac{\mathrm{ov}}{2p(1 - p)}",
    ),
    hypotheses="x and X take the values of two-point(p), and a bar is a mean over the vertices.",
    checks=(covariance_derived, covariance_summed),
    applies=no_prior,
)
