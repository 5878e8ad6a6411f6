"""The potential and its derivatives, from what was derived for the channel."""

from functools import cache

import sympy
from sympy import Function, Symbol, expand

from verify.symbolic import channel
from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.replica import gamma

lam = Symbol("lambda", positive=True)
q = Symbol("q", nonnegative=True)
G, information = Function("G"), Function("i")


class psi(Function):
    """The scalar free energy. Its derivative is the derived one, in terms of G."""

    def fdiff(self, argindex: int = 1) -> Expr:
        share = sympy.cancel(channel.free_energy_slope().result / channel.overlap().result)
        return share * G(self.args[0])


def potential(overlap: Expr = q, free_energy: Expr = psi) -> Expr:
    return free_energy(lam * overlap) - lam * overlap**2 / 4


@cache
def information_form() -> Derivation:
    gap = channel.information_gap()
    total = channel.to_prior(gap.result)
    result = potential(free_energy=lambda snr: total.subs(gamma, snr) - information(snr))
    steps = [
        *gap.steps,
        step("The posterior averages to the prior.", r"i + \psi", total),
        step("Put this ψ into the potential.", r"\mathcal{F}", result),
    ]
    return Derivation(result, steps)


@cache
def gradient() -> Derivation:
    result = expand(potential().diff(q))
    steps = [
        *channel.free_energy_slope().steps,
        step("The potential.", r"\mathcal{F}", potential()),
        step("The chain rule, with the derived ψ′.", r"\partial_q \mathcal{F}", result),
    ]
    return Derivation(result, steps)


@cache
def envelope_slope() -> Derivation:
    """φ′ along any differentiable branch of stationary points."""
    branch = Function("q")(lam)
    total = expand(potential(branch).diff(lam))
    (stationary,) = sympy.solve(gradient().result.subs(q, branch), G(lam * branch))
    result = expand(total.subs(G(lam * branch), stationary))
    steps = [
        step("Differentiate the potential along a branch q(λ).", r"\varphi'", total),
        step("The branch is stationary.", r"G(\lambda q)", stationary),
        step("The terms in q′ cancel.", r"\varphi'", result),
    ]
    return Derivation(result.subs(branch, q), steps)


@cache
def dummy_error() -> Derivation:
    """The best constant guess of X₁X₂, and its error."""
    guess, first, second = sympy.symbols("theta X_1 X_2", real=True)
    square = sympy.Poly((first * second - guess) ** 2, first, second)
    moments = [1, channel.prior_moment(1), channel.prior_moment(2)]
    error = sympy.Add(*(factor * moments[a] * moments[b] for (a, b), factor in square.terms()))
    (best,) = sympy.solve(error.diff(guess), guess)
    if not error.diff(guess, 2).is_positive:
        raise ArithmeticError("the stationary guess is not a minimum")
    least = expand(error.subs(guess, best))
    steps = [
        step("X₁ and X₂ are independent.", r"\mathbb{E}(X_1 X_2 - \theta)^2", error),
        step("This is convex in θ; its derivative vanishes at", r"\theta", best),
        step("The error there.", r"\mathrm{DMSE}", least),
    ]
    return Derivation((best, least), steps)
