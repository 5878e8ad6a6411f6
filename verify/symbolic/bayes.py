"""The Nishimori identity from Bayes' rule, with every weight and likelihood a symbol."""

from collections.abc import Callable, Sequence
from itertools import product

from sympy import Symbol, symbols

from verify.report.records import Step
from verify.symbolic.derivation import Derivation, Expr, step

ATOMS = 3


def exchange_sides(
    replicas: int, assumed: Callable[[Sequence[Expr]], Sequence[Expr]]
) -> Derivation:
    """What one outcome y adds to E⟨f(x¹…xᵏ)⟩ and to E⟨f(x¹…xᵏ⁻¹, X)⟩, for an arbitrary f.

    Sums over y of equal terms are equal, so one outcome settles every channel. `assumed` turns
    the true weights into those from which the posterior is built.
    """
    weights, likelihoods = symbols(f"w1:{ATOMS + 1}"), symbols(f"L1:{ATOMS + 1}")
    joint = [w * likelihood for w, likelihood in zip(weights, likelihoods, strict=True)]
    believed = [w * likelihood for w, likelihood in zip(assumed(weights), likelihoods, strict=True)]
    posterior = [share / sum(believed) for share in believed]

    def bracket(count: int, *truth: int) -> Expr:
        total = 0
        for draws in product(range(ATOMS), repeat=count):
            term = Symbol("f_" + "".join(str(atom + 1) for atom in (*draws, *truth)))
            for atom in draws:
                term *= posterior[atom]
            total += term
        return total

    with_replica = sum(joint) * bracket(replicas)
    with_truth = sum(joint[atom] * bracket(replicas - 1, atom) for atom in range(ATOMS))
    steps: list[Step] = []
    if replicas == 1:
        steps = [
            step("Weights w, and likelihoods L of the outcome y.", "P(y)", sum(joint)),
            step("Bayes' rule.", r"P(x = 1 \mid y)", posterior[0]),
            step(
                "Average f over the posterior.",
                r"P(y)\,\langle f(x) \rangle",
                with_replica.cancel(),
            ),
            step("Average f over the truth.", r"\mathbb{E}[f(X);\, Y = y]", with_truth),
        ]
    return Derivation((with_replica, with_truth), steps)
