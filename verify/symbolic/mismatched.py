"""The mismatched model. The receiver's prior is wrong, so the truth is not one more replica."""

from functools import cache
from itertools import product

import sympy
from sympy import Function, Symbol, cosh, exp, expand, log, pi, sqrt, tanh

from verify.symbolic.channel import ALGEBRA, prior_moment
from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.matrix import Named, sites
from verify.symbolic.replica import X, Z, gamma, moment, x

mu, nu, beta, N = sympy.symbols("mu nu beta N", positive=True)
h, q, y, magnetization = sympy.symbols("h q y x", real=True)
PRESSURE, SECOND = Symbol("p_N", real=True), Symbol("Q_2", real=True)  # the latter is ∫q² dχ*
M_SQUARED, Q_SQUARED = Named("m^2"), Named("q^2")


def noise(i: int, j: int) -> Expr:
    return Symbol(f"z_{i + 1}{j + 1}", real=True)


def minus_hamiltonian(size: int) -> Expr:
    spins, signal = sites("sigma", size), sites("xi", size)
    pairs = (
        (sqrt(mu / (2 * size)) * noise(i, j) + nu * signal[i] * signal[j] / (2 * size))
        * spins[i]
        * spins[j]
        for i, j in product(range(size), repeat=2)
    )
    return sympy.Add(*pairs) + h * sum(a * b for a, b in zip(signal, spins, strict=True))


def _log_density() -> Expr:
    """Of one entry y = √γ·X + Z, as the receiver has it given x = σᵢσⱼ, whose square is 1."""
    density = exp(-((sqrt(gamma) * (X - x) + Z) ** 2) / 2) / sqrt(2 * pi)
    return expand(sympy.expand_log(log(density))).subs(x**2, 1)


@cache
def posterior_exponent(size: int) -> Derivation:
    _, heard = _log_density().as_independent(x, as_Add=True)
    spins, signal = sites("sigma", size), sites("xi", size)
    entries = (
        {x: spins[i] * spins[j], X: signal[i] * signal[j], Z: noise(i, j), gamma: mu / (2 * size)}
        for i, j in product(range(size), repeat=2)
    )
    steps = [
        step(
            "The log density of one entry, with x = σᵢσⱼ, X = ξᵢξⱼ and γ = μ/2N.",
            r"\log p",
            _log_density(),
        ),
        step("Bayes' rule cancels all but", "h(x)", heard),
    ]
    return Derivation(sympy.Add(*map(heard.xreplace, entries)), steps)


def _over_entries(f: Expr) -> Expr:
    """The mean of f, summed over the N² entries. On the diagonal X² is ξ⁴."""
    totals = {
        Z**2: N**2,
        X * Z: 0,
        X**2: N * (N - 1) * prior_moment(2) ** 2 + N * prior_moment(4),
        X * moment(1): N**2 * M_SQUARED,
        moment(1) ** 2: N**2 * Q_SQUARED,
        1: N**2,
    }
    terms = (
        t.as_independent(X, Z, moment(1), as_Add=False) for t in sympy.Add.make_args(expand(f))
    )
    return expand(sympy.Add(*(factor * totals[kind] for factor, kind in terms)))


@cache
def cross_entropy() -> Derivation:
    rest, _ = _log_density().as_independent(x, as_Add=True)
    total = _over_entries(-rest).subs(gamma, mu / (2 * N))
    result = expand((total + N * log(2) - N * PRESSURE) / N)
    steps = [
        *posterior_exponent(2).steps,
        step(
            "What Bayes' rule cancelled, averaged over the entries.", r"-\mathbb{E} \log p", total
        ),
        step("The rest is the partition function over 2^N.", r"\mathcal{H}", result),
    ]
    return Derivation(result, steps)


@cache
def cross_entropy_slope(nishimori: bool = False) -> Derivation:
    """The receiver's density is that of pure noise times ∫exp(h)."""
    of_noise = expand(((sqrt(gamma) * X + Z) ** 2 / 2).diff(gamma))
    raw = ALGEBRA.integrate_by_parts(of_noise - ALGEBRA.differentiate_log_partition(gamma))
    plain, heard = raw.as_independent(*raw.free_symbols - {X}, as_Add=True)
    entry = ALGEBRA.canonical(plain + (ALGEBRA.exchange(heard) if nishimori else heard))
    result = expand(_over_entries(entry) * (mu / (2 * N)).diff(mu) / N)
    steps = [
        step("The exponent of one entry, with x = σᵢσⱼ and X = ξᵢξⱼ.", "h(x)", ALGEBRA.exponent),
        step(
            "Differentiate in its γ and integrate by parts. X is not exchanged.",
            r"-\partial_\gamma \log p",
            entry,
            averaged=True,
        ),
        step("Sum over the entries, with γ = μ/2N.", r"\mathcal{H}'", result),
    ]
    return Derivation(result, steps)


def squared_error() -> Expr:
    return expand(_over_entries((X - moment(1)) ** 2) / (4 * N**2))


@cache
def one_atom() -> Derivation:
    """The Parisi functional at χ = δ_q, less log 2 + E log cosh(β·√q·Z + h·ξ)."""
    s, lift = Symbol("s", positive=True), Function("c")

    def equation(phi: Expr, level: int) -> Expr:
        return sympy.simplify(
            phi.diff(s) + beta**2 / 2 * (phi.diff(y, 2) + level * phi.diff(y) ** 2)
        )

    above = sympy.dsolve(equation(log(cosh(y)) + lift(s), 1), ics={lift(1): 0}).rhs
    spread = beta**2 * (q - s)
    if equation(exp(-(y**2) / (2 * spread)) / sqrt(2 * pi * spread), 0) != 0:
        raise ArithmeticError("the Gaussian kernel does not solve the equation below q")
    result = sympy.factor(above.subs(s, q) - beta**2 / 2 * sympy.integrate(s, (s, q, 1)))
    steps = [
        step("Above q, χ = 1 and Φ = log cosh y + c(s) solves the equation if", "c(s)", above),
        step(
            "Below q a Gaussian kernel of variance β²q solves it. With the last term, left is",
            "r",
            result,
        ),
    ]
    return Derivation(result, steps)


@cache
def one_atom_slope() -> Derivation:
    """∂/∂β of that functional, where it is stationary in q."""
    square, field = Symbol("T", real=True), beta * sqrt(q) * Z + y

    def slope(variable: Expr) -> Expr:
        # The derivative is Z times a function of Z, and E[Z·f] = E f′.
        by_parts = (log(cosh(field)).diff(variable) / Z).rewrite(exp).diff(Z)
        factor = sympy.simplify(by_parts / (1 - tanh(field) ** 2).rewrite(exp))
        return factor * (1 - square) + one_atom().result.diff(variable)

    (stationary,) = sympy.solve(slope(q), square)
    result = sympy.factor(slope(beta).subs(square, stationary))
    steps = [
        step(
            "Integrate by parts in Z, and write T for E tanh².", r"\partial_q \mathcal{P}", slope(q)
        ),
        step(
            "Likewise in β, and put in the T at which that vanishes.",
            r"\partial_\beta \mathcal{P}",
            result,
        ),
    ]
    return Derivation(result, steps)


@cache
def pressure_slopes() -> Derivation:
    """Of 𝒫(√μ, νx + h) − νx²/2 along a stationary x, in h, ν and μ; ∂𝒫/∂β is left as a symbol."""
    along_beta, along_field = sympy.symbols("P_beta P_h", real=True)
    branch = Function("x")(mu, nu, h)

    def total(variable: Expr) -> Expr:
        chain = along_beta * sqrt(mu).diff(variable) + along_field * (nu * branch + h).diff(
            variable
        )
        return chain - (nu * branch**2 / 2).diff(variable)

    (stationary,) = sympy.solve(total(branch), along_field)
    slopes = {
        variable: expand(total(variable).subs(along_field, stationary)).subs(branch, magnetization)
        for variable in (h, nu, mu)
    }
    steps = [step("At a maximiser in x,", r"\partial_h \mathcal{P}", stationary)]
    steps += [
        step("The terms in x′ cancel.", rf"\partial_{{{sympy.latex(k)}}} p", v)
        for k, v in slopes.items()
    ]
    return Derivation((slopes, along_beta), steps)
