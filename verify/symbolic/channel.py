"""The scalar channel, derived with the replica algebra."""

from functools import cache

import sympy
from sympy import Symbol, binomial, expand, factorial

from verify.report.records import Step
from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.replica import Moment, ReplicaAlgebra, X, gamma, moment, replica, x

ALGEBRA = ReplicaAlgebra()
ORDERS = 4  # derivatives of G
PRIMES = ["G", "G'", "G''", "G'''", "G''''"]


def prior_moment(order: int) -> Expr:
    return Symbol(f"m_{order}", real=True)


def cumulant(order: int) -> Expr:
    return Symbol(f"kappa_{order}", real=True)


def reduced(name: str, f: Expr, first: str, *, shown: bool = True) -> Derivation:
    """E⟨f⟩ as a polynomial in the posterior moments."""
    stages = [(first, ALGEBRA.canonical(f))]
    for reason, rule in (
        ("Integrate by parts in Z.", ALGEBRA.integrate_by_parts),
        ("Exchange X for one more replica (Nishimori).", ALGEBRA.exchange),
    ):
        after = ALGEBRA.canonical(rule(ALGEBRA.replicate(stages[-1][1])))
        if after != stages[-1][1]:
            stages.append((reason, after))
    steps = [step(reason, name, stage, averaged=True) for reason, stage in stages if shown]
    return Derivation(stages[-1][1], steps)


@cache
def overlap() -> Derivation:
    return reduced("G", X * replica(1), "The definition of the overlap.")


@cache
def mmse() -> Derivation:
    error = (X - replica(1)) * (X - replica(2))
    return reduced(r"\mathrm{mmse}", error, "Expand the squared error, with two replicas.")


@cache
def free_energy_slope() -> Derivation:
    slope = ALGEBRA.differentiate_log_partition(gamma)
    found = reduced(r"\psi'", slope, "Differentiate the log-partition function in γ.")
    return Derivation(found.result, [step("The exponent.", "h(x)", ALGEBRA.exponent), *found.steps])


@cache
def information_gap() -> Derivation:
    """i + ψ. The posterior density at the truth is exp(h(X))/𝒵, and i is its expected log."""
    at_truth = ALGEBRA.exponent.xreplace({x: X})
    return reduced(r"i + \psi", at_truth, "By Bayes' rule i = E h(X) − ψ: put x = X in h.")


def to_prior(f: Expr) -> Expr:
    """E⟨xʲ⟩ = mⱼ, applied to the terms that are a single moment."""
    terms = sympy.Add.make_args(expand(f))
    single = (term for term in terms if term.has(Moment))
    linear = {t for t in single if sympy.Poly(t, *t.atoms(Moment)).total_degree() == 1}
    return sympy.Add(*(at_zero(term) if term in linear else term for term in terms))


def at_zero(f: Expr) -> Expr:
    """At γ = 0 the posterior is the prior."""
    return f.xreplace({symbol: prior_moment(symbol.number) for symbol in f.atoms(Moment)})


@cache
def information_slope() -> Derivation:
    gap, slope = information_gap(), free_energy_slope()
    result = expand(gap.result.diff(gamma) - slope.result)
    last = step("E⟨x²⟩ = m₂ does not depend on γ. Subtract ψ′.", "i'", result, averaged=True)
    return Derivation(result, [*gap.steps, last])


@cache
def overlap_derivative(order: int) -> Derivation:
    """A derivative of G as a polynomial in the posterior moments."""
    if not order:
        return overlap()
    before = ALGEBRA.replicate(overlap_derivative(order - 1).result)
    reason = f"Differentiate the Gibbs average {PRIMES[order - 1].replace(chr(39), '′')} in γ."
    # Past the second derivative the intermediate lines run to pages.
    found = reduced(PRIMES[order], ALGEBRA.differentiate(before, gamma), reason, shown=order <= 2)
    how = "Write" if found.steps else "Apply the same three rules again, and write"
    last = step(
        f"{how} it in posterior cumulants.",
        PRIMES[order],
        in_cumulants(found.result),
        averaged=True,
    )
    return Derivation(found.result, [*found.steps, last])


@cache
def _moment_in_cumulants(order: int) -> Expr:
    if not order:
        return 1
    parts = (
        binomial(order - 1, j - 1) * cumulant(j) * _moment_in_cumulants(order - j)
        for j in range(1, order + 1)
    )
    return expand(sum(parts))


@cache
def in_cumulants(f: Expr) -> Expr:
    return expand(f.xreplace({m: _moment_in_cumulants(m.number) for m in f.atoms(Moment)}))


def diffusion_derivative(f: Expr, factor: Expr) -> Expr:
    """d/dγ E f(M) by Itô's formula, with no replicas: Mⱼ diffuses at rate Mⱼ₊₁ − M₁Mⱼ."""
    rates = {m: moment(m.number + 1) - moment(1) * m for m in f.atoms(Moment)}
    return expand(factor * sum(rates[a] * rates[b] * f.diff(a, b) for a in rates for b in rates))


@cache
def overlap_series() -> Derivation:
    """The Taylor polynomial of G at γ = 0, for m₁ = 0 and m₂ = 1."""
    standard = {prior_moment(1): 0, prior_moment(2): 1}
    steps: list[Step] = []
    series = sympy.S.Zero
    for order in range(ORDERS + 1):
        value = expand(at_zero(overlap_derivative(order).result).subs(standard))
        reason = "At γ = 0 the posterior is the prior; put m₁ = 0 and m₂ = 1." if not order else ""
        steps.append(step(reason, f"{PRIMES[order]}(0)", value))
        series += value / factorial(order) * gamma**order
    return Derivation(series, steps)


def series_for(moments: list[Expr]) -> Expr:
    """That polynomial for a prior with the moments m₀, m₁, …"""
    known = {prior_moment(order): value for order, value in enumerate(moments)}
    return overlap_series().result.xreplace(known)


def finite_moments(atoms: dict[Expr, Expr]) -> list[Expr]:
    """The moments that the series needs, of a law given as {value: weight}."""
    sums = (sum(w * value**order for value, w in atoms.items()) for order in range(ORDERS + 2))
    return [sympy.simplify(total) for total in sums]


def partition_function(atoms: dict[Expr, Expr], observable: Expr = 1) -> Expr:
    """Σ P₀(x)·f(x)·exp(h(x)) for a finite law."""
    integrand = observable * sympy.exp(ALGEBRA.exponent)
    return sum(weight * integrand.subs(x, value) for value, weight in atoms.items())
