"""Averages over the set of revealed sites, which are polynomials in θ."""

from collections.abc import Sequence
from functools import cache

from sympy import Symbol, binomial, expand, symbols

from verify.symbolic.derivation import Derivation, Expr, step

theta = Symbol("theta", positive=True)


def over_revealed(values: Sequence[Expr], n: int, hidden: int) -> Expr:
    """The mean of what is values[k] if given sites are hidden and k others revealed, and else 0."""
    terms = (
        binomial(n - hidden, k) * theta**k * (1 - theta) ** (n - k) * value
        for k, value in enumerate(values)
    )
    return expand(sum(terms))


@cache
def correlations(n: int) -> Derivation:
    """Σⱼ I(Xᵢ; Xⱼ | Y, Y′) and H(Xᵢ | Y, Y′), from hₖ = H(X₁, …, Xₖ | Y)."""
    h = [0, *symbols(f"h_1:{n + 1}", real=True)]
    one, two = ([h[k + size] - h[k] for k in range(n + 1 - size)] for size in (1, 2))
    entropy = over_revealed(one, n, 1)
    pair = over_revealed([2 * one[k] - two[k] for k in range(n - 1)], n, 2)
    steps = [
        step(
            f"At n = {n}, with hₖ the entropy of k sites given Y, average over the revealed set.",
            r"H(X_i \mid Y, Y')",
            entropy.collect(theta),
        ),
        step("Likewise for j ≠ i.", r"I(X_i; X_j \mid Y, Y')", pair.collect(theta)),
    ]
    return Derivation((entropy + (n - 1) * pair, entropy), steps)
