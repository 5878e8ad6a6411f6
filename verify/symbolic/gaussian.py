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


def normal_mean(polynomial: Expr) -> Expr:
    """The mean over independent standard normal X and Z."""
    terms = sympy.Poly(polynomial, X, Z).terms()
    means = (factor * normal_moment(a) * normal_moment(b) for (a, b), factor in terms)
    return sympy.cancel(sympy.Add(*means))


@cache
def normal_moment(order: int) -> Expr:
    return sympy.integrate(x**order * exp(-(x**2) / 2), (x, -oo, oo), meijerg=True) / sqrt(2 * pi)


@cache
def channel() -> Derivation:
    field, u = sympy.symbols("b u", real=True)
    linear = EXPONENT.coeff(x, 1)
    # The prior's density joins the exponent; a change of variable then completes the square.
    quadratic = field * x + EXPONENT.coeff(x, 2) * x**2 - x**2 / 2
    (peak,), width = sympy.solve(quadratic.diff(x), x), 1 / sqrt(-quadratic.diff(x, 2))
    height = sympy.factor(quadratic.subs(x, peak))
    shape = sympy.cancel(quadratic.subs(x, peak + width * u) - height)
    partition = width * exp(height) * sympy.integrate(exp(shape), (u, -oo, oo)) / sqrt(2 * pi)
    log_partition = sympy.expand_log(sympy.log(partition))
    estimate = sympy.factor(log_partition.diff(field).subs(field, linear))
    constant, varying = log_partition.as_independent(field, as_Add=True)
    free_energy = constant + normal_mean(varying.subs(field, linear))
    information = normal_mean(EXPONENT.subs(x, X)) - free_energy
    mmse = normal_mean((X - estimate) ** 2)
    steps = [
        step("The coefficient of x in the exponent.", "b", linear),
        step(
            "With the prior, complete the square in a new variable u.", "h - x^2/2", height + shape
        ),
        step("Integrate over u.", r"\mathcal{Z}", partition),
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
