"""The standard Gaussian prior, from its integrals to the maximiser of the potential."""

from functools import cache
from typing import NamedTuple

import sympy
from sympy import Symbol, exp, oo, pi, simplify, sqrt

from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.potential import lam, potential, q
from verify.symbolic.replica import EXPONENT, X, Z, gamma, x

t = Symbol("t", positive=True)
# Every λ other than 1, as functions of t > 0, so that sympy can decide signs.
BELOW, ABOVE = 1 / (1 + t), 1 + t


class Channel(NamedTuple):
    free_energy: Expr
    scalar_information: Expr
    mmse: Expr


def normal_mean(f: Expr, *variables: Expr) -> Expr:
    for variable in variables:
        density = exp(-(variable**2) / 2) / sqrt(2 * pi)
        if f.is_polynomial(variable):
            terms = sympy.Poly(f, variable).terms()
            f = sum(coefficient * normal_moment(power) for (power,), coefficient in terms)
        else:
            f = sympy.integrate(sympy.powsimp(f * density), (variable, -oo, oo), meijerg=True)
    return simplify(f)


@cache
def normal_moment(order: int) -> Expr:
    return sympy.integrate(x**order * exp(-(x**2) / 2), (x, -oo, oo), meijerg=True) / sqrt(2 * pi)


@cache
def channel() -> Derivation:
    field = Symbol("b", real=True)
    linear = EXPONENT.coeff(x, 1)
    partition = normal_mean(exp(field * x + EXPONENT.coeff(x, 2) * x**2), x)
    log_partition = sympy.expand_log(sympy.log(partition), force=True)
    estimate = simplify(log_partition.diff(field).subs(field, linear))
    free_energy = normal_mean(sympy.expand(log_partition.subs(field, linear)), X, Z)
    information = simplify(normal_mean(EXPONENT.subs(x, X), X, Z) - free_energy)
    mmse = normal_mean(sympy.expand((X - estimate) ** 2), X, Z)
    steps = [
        step("The coefficient of x in the exponent.", "b", linear),
        step("Integrate exp(h) over x ~ N(0, 1).", r"\mathcal{Z}", partition),
        step("Differentiate log 𝒵 in b.", r"\langle x \rangle", estimate),
        step("Integrate log 𝒵 over X and Z.", r"\psi", free_energy),
        step("i = E h(X) − ψ.", "i", information),
        step("Integrate the squared error over X and Z.", r"\mathrm{mmse}", mmse),
    ]
    return Derivation(Channel(free_energy, information, mmse), steps)


@cache
def maximiser() -> Derivation:
    """q* as a function of λ, for each of λ < 1, λ = 1 and λ > 1."""
    free_energy = channel().result.free_energy
    value = potential(free_energy=lambda snr: free_energy.subs(gamma, snr))
    slope = sympy.factor(value.diff(q))
    free = Symbol("r", real=True)
    points = sympy.solve(slope.subs(q, free), free)
    at_infinity = sympy.limit(value, q, oo)
    if at_infinity != -oo or 0 not in points or len(points) != 2:
        raise ArithmeticError("the comparison needs a maximum among 0 and one other point")
    (other,) = set(points) - {0}
    advantage = simplify(value.subs(q, other) - value.subs(q, 0))
    growth = sympy.factor(advantage.diff(lam))
    steps = [
        step("The potential.", r"\mathcal{F}", value),
        step("It has a maximum, since", r"\lim_{q \to \infty} \mathcal{F}", at_infinity),
        step("Differentiate.", r"\partial_q \mathcal{F}", slope),
        step("Besides 0 there is one stationary point.", "q_1", other),
        step("Compare the two.", r"\Delta = \mathcal{F}(q_1) - \mathcal{F}(0)", advantage),
        step("They tie at λ = 1.", r"\Delta(1)", advantage.subs(lam, 1)),
        step("The sign of this decides between them.", r"\Delta'", growth),
    ]
    best = {}
    for name, regime in (("λ < 1", BELOW), ("λ = 1", sympy.S.One), ("λ > 1", ABOVE)):
        if simplify(other.subs(lam, regime)).is_nonpositive:
            best[regime], why = sympy.S.Zero, "q₁ is not positive"
        elif (
            (regime - 1).is_positive
            and advantage.subs(lam, 1) == 0
            and simplify(growth.subs(lam, regime)).is_positive
        ):
            best[regime], why = other, "q₁ is positive and Δ has risen from 0"
        else:
            raise ArithmeticError(f"the stationary points could not be compared for {name}")
        steps.append(step(f"For {name}, {why}.", "q^*", best[regime]))
    return Derivation(best, steps)
