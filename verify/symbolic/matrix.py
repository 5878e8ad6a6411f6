"""The matrix model at every n.

Given the other data, the entry Yᵢⱼ is a scalar channel of strength λ/n for s = xᵢxⱼ. So the
replica algebra applies to each entry, with ⟨s⟩ and ⟨s²⟩ for its moments.
"""

from collections import Counter
from functools import cache
from itertools import combinations

import sympy
from sympy import Symbol, exp, expand, pi, sqrt

from verify.symbolic import channel
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.potential import lam, q
from verify.symbolic.replica import EXPONENT, X, Z, gamma, moment, x

n, t = Symbol("n", positive=True), Symbol("t", positive=True)
s, S, Y = sympy.symbols("s S Y", real=True)
PAIRS = n * (n - 1) / 2
MMSE = Symbol("MMSE", real=True)


class Named(Symbol):
    """A symbol that is printed as a Gibbs average."""

    def _latex(self, printer: object) -> str:
        return rf"\mathbb{{E}}\langle {self.name} \rangle"

    def _sympystr(self, printer: object) -> str:
        return f"E⟨{self.name}⟩"


SITE, PAIR, DIAGONAL = Named("x_1 X_1"), Named("x_1 x_2 X_1 X_2"), Named("x_1^2 X_1^2")
SQUARE = Named("(x·X)^2")
DEVIATION = Named("(x·X - q)^2")


@cache
def pair_exponent() -> Derivation:
    """The log of the density of Yᵢⱼ given s, less what does not depend on s."""
    density = exp(-((Y - sqrt(lam / n) * s) ** 2) / 2) / sqrt(2 * pi)
    _, result = expand(sympy.expand_log(sympy.log(density))).as_independent(s, as_Add=True)
    steps = [
        step("The density of one entry, given s = xᵢxⱼ.", r"p(Y \mid s)", density),
        step("Bayes' rule multiplies these; factors without s cancel. Its log is", "h(s)", result),
    ]
    return Derivation(result, steps)


def planted_exponent() -> Expr:
    return expand(pair_exponent().result.subs(Y, sqrt(lam / n) * S + Z))


@cache
def information_gap() -> Derivation:
    """Iₙ + Fₙ, which is E H(X)/n since the posterior density at the truth is exp(H(X))/𝒵."""
    at_truth = planted_exponent().subs(s, S)
    mean = expand(at_truth).subs(Z, 0).subs(S**2, prior_moment(2) ** 2)
    result = sympy.factor(PAIRS * mean / n)
    steps = [
        step("Put in Y = √(λ/n)·S + Z, with S = XᵢXⱼ.", "h(s)", planted_exponent()),
        step("By Bayes' rule n·(I + F) = E H(X). One pair gives", "h(S)", at_truth),
        step("Z is centred, and E S² = m₂². Sum over the pairs.", "I_n + F_n", result),
    ]
    return Derivation(result, steps)


def _entry_slope(overlap: Expr) -> Expr:
    """∂ E log 𝒵 in the strength of one scalar channel, whose E⟨sS⟩ is `overlap`."""
    return sympy.cancel(channel.free_energy_slope().result / channel.overlap().result) * overlap


@cache
def pair_overlap() -> Derivation:
    error = channel.mmse().result.subs(channel.overlap().result, PAIR)
    error = error.subs(moment(2), prior_moment(2) ** 2)
    (result,) = sympy.solve(error - MMSE, PAIR)
    reason = "For one pair, x stands for x₁x₂, and E⟨x²⟩ = m₂²."
    return Derivation(result, [*channel.mmse().steps, step(reason, r"\mathrm{MMSE}_n", error)])


@cache
def free_energy_slope() -> Derivation:
    slope = sympy.factor(PAIRS * (lam / n).diff(lam) * _entry_slope(PAIR) / n)
    result = sympy.factor(slope.subs(PAIR, pair_overlap().result))
    steps = [
        *channel.free_energy_slope().steps,
        step("Each pair is such a channel, with γ = λ/n. Sum over them.", "F_n'", slope),
        *pair_overlap().steps,
        step("Eliminate the overlap.", "F_n'", result),
    ]
    return Derivation(result, steps)


@cache
def overlap_deviation() -> Derivation:
    """E⟨(x·X − q)²⟩. The sites are exchangeable, and counts of them are quadratic in n."""
    kinds: dict[tuple[int, ...], Expr] = {(): 1, (1,): SITE, (2,): DIAGONAL, (1, 1): PAIR}

    def at(size: int) -> Expr:
        products, total = sympy.symbols(f"u:{size}"), Counter[tuple[int, ...]]()
        for powers, factor in sympy.Poly((sum(products) - size * q) ** 2, *products).terms():
            total[tuple(filter(None, powers))] += factor
        return sum(kinds[kind] * factor for kind, factor in total.items())

    result = expand(sympy.interpolate([(size, at(size)) for size in (1, 2, 3, 4)], n) / n**2)
    reason = "Expand the square; the sites are exchangeable."
    return Derivation(result, [step(reason, r"\mathbb{E}\langle (x·X - q)^2 \rangle", result)])


@cache
def interpolation_slope() -> Derivation:
    """u′(t), with pairs of strength λt/n and sites of strength (1 − t)λq."""
    pairs = PAIRS * (lam * t / n).diff(t) * _entry_slope(PAIR)
    sites = n * ((1 - t) * lam * q).diff(t) * _entry_slope(SITE)
    slope = expand((pairs + sites) / n)
    (overlap,) = sympy.solve(overlap_deviation().result - DEVIATION, PAIR)
    result = expand(sympy.cancel(slope.subs(PAIR, overlap)))
    steps = [
        *channel.free_energy_slope().steps,
        step("Each pair and each site is such a channel. Sum over them.", "u'", slope),
        *overlap_deviation().steps,
        step("Eliminate the overlap of pairs.", "u'", result),
    ]
    return Derivation(result, steps)


def sites(name: str, size: int) -> tuple[Expr, ...]:
    return sympy.symbols(f"{name}_1:{size + 1}", real=True)


def noise(i: int, j: int) -> Expr:
    return Symbol(f"Z_{i + 1}{j + 1}", real=True)


def hamiltonian(size: int, strength: Expr) -> Expr:
    """H on so many sites, with `strength` in the place of λ/n."""
    guess, truth = sites("x", size), sites("X", size)
    return sympy.Add(
        *(
            EXPONENT.xreplace(
                {gamma: strength, Z: noise(i, j), x: guess[i] * guess[j], X: truth[i] * truth[j]}
            )
            for i, j in combinations(range(size), 2)
        )
    )
