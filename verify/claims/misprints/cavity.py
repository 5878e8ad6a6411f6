"""Slips in the cavity method and in the passage to ℝᵏ. Each control is the printed form."""

import numpy as np
from sympy import Matrix, expand, sqrt

import rsnum
from verify.claims.small import equal
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import identical
from verify.oracle.joint import all_states
from verify.report.records import Evidence
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import step
from verify.symbolic.matrix import sites
from verify.symbolic.replica import EXPONENT, X, Z, gamma, x


@check(Evidence.SYMBOLIC, wrong("(xᵢ·Xᵢ)·Xₙ₊₁, as printed", printed=True))
def vector_field(case: Case, printed: bool = False) -> Findings:
    """The part of one pair's exponent that is linear in the new vector, on ℝ²."""
    guess, truth, new, new_truth = (Matrix(sites(name, 2)) for name in ("x", "X", "s", "S"))
    pair = EXPONENT.subs({x: guess.dot(new), X: truth.dot(new_truth), Z: 0}, simultaneous=True)
    derived = Matrix([pair]).jacobian(new).T.subs(dict.fromkeys(new, 0)) / gamma
    yield step("Without the noise, the field on the new site s is γ times", "b_1", derived[0])
    stated = guess.dot(truth) * new_truth if printed else truth.dot(new_truth) * guess
    for found, expected in zip(derived, stated, strict=True):
        yield identical("an entry of the field", found, expected)


MISPRINT_16 = Claim(
    id="misprint-16",
    title="The cavity field on ℝᵏ",
    source="Lelarge–Miolane, §6.2.5",
    printed=r"(x_i^\top X_i)\, X_{n+1}",
    statement=(r"x_i\, (X_i^\top X_{n+1})",),
    hypotheses="The two agree at k = 1.",
    checks=(vector_field,),
    applies=no_prior,
)


@check(
    Evidence.EXACT,
    wrong("the partition function of Hₙ, as printed", divisor=2),
    Listed(at_lam("discrete([1])", 1) + at_lam("two_point(0.3)", 1)),
)
def cavity_weights(case: Case, divisor: int = 3) -> Findings:
    """At n = 2 the weights e^H′, over rsnum's partition function, add up to 1."""
    states, weights = all_states(case.prior.means, case.prior.weights, 2)
    s, truth, strength = states.prod(axis=1), case.prior.means[-1] ** 2, case.lam / 3
    total = weights @ np.exp(strength * s * (truth - s / 2))
    # The data at Z = 0, and the λ at which two sites have the strength λ/divisor.
    seen = np.sqrt(case.lam / divisor) * truth * (1 - np.eye(2))
    found = rsnum.exact_posterior(seen, case.prior, 2 * case.lam / divisor)
    yield equal("⟨1⟩", total / np.exp(found.log_partition), 1)


MISPRINT_17 = Claim(
    id="misprint-17",
    title="The normalisation of the cavity measure",
    source="Lelarge–Miolane, (28)",
    printed=r"\langle f \rangle = \sum P_0 f e^{H'} / \sum P_0 e^{H_n}",
    statement=(r"\langle f \rangle = \sum P_0 f e^{H'} / \sum P_0 e^{H'}",),
    hypotheses="H′ is Hₙ with λ/(n + 1) for λ/n.",
    checks=(cavity_weights,),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("no k/2, as printed", halves=0))
def completed_square(case: Case, halves: int = 1) -> Findings:
    """In an eigenbasis of γ = λq the coordinates add up, so one of them settles it."""
    seen = sqrt(gamma) * X + Z
    rest = expand(EXPONENT + (seen - sqrt(gamma) * x) ** 2 / 2)
    yield step("Complete the square in x. What is left has no x:", "r", rest)
    mean = rest.subs({Z**2: 1, X**2: prior_moment(2)}).subs(Z, 0)
    yield identical("its mean", mean, (gamma * prior_moment(2) + halves) / 2)


MISPRINT_19 = Claim(
    id="misprint-19",
    title="Completing the square in the free energy",
    source="Lelarge–Miolane, proof of Lemma 48",
    printed=r"\psi = A + \lambda\, \mathbb{E} X^\top q X / 2",
    statement=(r"\psi = A + \lambda\, \mathbb{E} X^\top q X / 2 + k / 2",),
    hypotheses="A = E log ∫exp(−‖Y − (λq)^½·x‖²/2) dP₀ and Y = (λq)^½·X + Z on ℝᵏ. The text also "
    "drops the √λ in A.",
    checks=(completed_square,),
    applies=no_prior,
)
