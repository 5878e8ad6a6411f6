"""The block model: its parameters, and what one pair of vertices contributes."""

from functools import cache

import sympy
from sympy import Symbol, expand, log, sqrt

from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.matrix import PAIRS, S, n, s
from verify.symbolic.potential import lam

d, odds = Symbol("d", positive=True), Symbol("r", positive=True)  # r = (1 − p)/p
p, eps = Symbol("p", positive=True), Symbol("epsilon", real=True)
density = Symbol("rho", positive=True)  # d/n
VALUES = sqrt(odds), -1 / sqrt(odds)


def in_p(expression: Expr) -> Expr:
    return sympy.factor(sympy.simplify(expression).subs(odds, (1 - p) / p))


@cache
def rates() -> Derivation:
    """a, b and c, from equal mean degrees in the two classes."""
    a, b, c = sympy.symbols("a b c", real=True)
    equations = [p * a + (1 - p) * b - 1, p * b + (1 - p) * c - 1, 1 - b - eps]
    found = sympy.solve(equations, [a, b, c])
    reasons = "Solve pa + (1−p)b = pb + (1−p)c = 1, with ε = 1 − b.", "", ""
    steps = [step(why, str(name), found[name]) for why, name in zip(reasons, found, strict=True)]
    return Derivation((found[a], found[b], found[c]), steps)


def edge_chance(product: Expr) -> Expr:
    return density * (1 + eps * product)


@cache
def centred_edge() -> Derivation:
    """The mean and variance of V = ε(A − M), from the two values of A."""
    chance = edge_chance(S)
    mean, square = (
        sympy.factor(chance * (eps * (1 - chance)) ** k + (1 - chance) * (-eps * chance) ** k)
        for k in (1, 2)
    )
    steps = [
        step("With ρ = d/n and S = XᵢXⱼ, an edge has probability", "M", chance),
        step("Sum over A = 0 and 1.", r"\mathbb{E} V", mean),
        step("", r"\mathbb{E} V^2", square),
    ]
    return Derivation((mean, square), steps)


@cache
def log_ratios() -> Derivation:
    """log P(A | s)/P(A | S) for an edge, to order ε², and for a non-edge, to order d/n."""
    edge = log(sympy.cancel(edge_chance(s) / edge_chance(S))).series(eps, 0, 3).removeO()
    gap = log((1 - edge_chance(s)) / (1 - edge_chance(S))).series(density, 0, 2).removeO()
    steps = [
        step("The log ratio for an edge, to second order in ε.", r"\log M(s)/M(S)", edge),
        step("For a non-edge, to first order in ρ = d/n.", r"\log (1 - M(s))/(1 - M(S))", gap),
    ]
    return Derivation((edge, gap), steps)


@cache
def information_slope() -> Derivation:
    """∂I/∂λ over n as ε and d/n vanish, for any posterior π of s on three values.

    It is given as a multiple of the variance of s under π, whose mean is the MMSE.
    """
    values = sympy.symbols("s_1:4", real=True)
    first, second = sympy.symbols("pi_1 pi_2")
    belief = first, second, 1 - first - second

    def mean(function: Expr) -> Expr:
        return sum(w * function.subs(s, value) for w, value in zip(belief, values, strict=True))

    total = sympy.S.Zero
    for chance in (edge_chance(s), 1 - edge_chance(s)):
        average = mean(chance)
        total += mean(chance.diff(eps) * log(chance / average))
    variance = expand(mean(s**2) - mean(s) ** 2)
    leading = sympy.factor(total.diff(eps).subs(eps, 0) / variance)
    strength = sqrt(lam / d)
    slope = PAIRS / n * strength * strength.diff(lam) * leading
    result = sympy.factor(slope.subs(d, density * n))
    steps = [
        step(
            "By the entropy's derivative, one pair adds ε·c·Var s + O(ε²) to ∂I/∂ε; with ρ = d/n,",
            "c",
            leading,
        ),
        step(
            "Sum over the pairs, with ε = √(λ/d).",
            r"\partial_\lambda I / (n \mathrm{MMSE})",
            result,
        ),
    ]
    return Derivation(result, steps)


def partition_excesses() -> dict[tuple[int, int], Expr]:
    """δ for two labellings, with N_rs vertices in class r of one and class s of the other."""
    counts = contingency()
    return {
        (row, column): counts[row, column]
        - sum(counts[row, :]) * sum(counts[:, column]) / sum(counts)
        for row in range(2)
        for column in range(2)
    }


def contingency() -> Expr:
    return sympy.Matrix(2, 2, sympy.symbols("N_11 N_12 N_21 N_22", positive=True))
