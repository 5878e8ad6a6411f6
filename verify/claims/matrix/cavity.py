"""The algebra of the cavity computation, which adds one site to n."""

from functools import cache
from itertools import combinations

import sympy
from sympy import Add, exp, expand, oo, sqrt

from verify.claims.small import SMALL_MODELS, equal, few_atoms, moment, reach
from verify.engine.claim import Case, Claim, Findings, check, wrong
from verify.engine.compare import identical
from verify.oracle import channel as oracle
from verify.oracle import small_matrix
from verify.report.records import Evidence
from verify.symbolic import channel, matrix, pinning
from verify.symbolic.derivation import Expr, step
from verify.symbolic.pinning import theta
from verify.symbolic.potential import lam, psi
from verify.symbolic.replica import gamma


@check(Evidence.SYMBOLIC, wrong("Hₙ itself in place of H′", added=0))
def split(case: Case, added: int = 1) -> Findings:
    """Collect Hₙ₊₁ in powers of the last site, for n = 1 to 4."""
    for n in range(1, 5):
        strength = lam / (n + 1)
        (*guess, last), (*truth, true_last) = matrix.sites("x", n + 1), matrix.sites("X", n + 1)
        square, field, rest = sympy.Poly(matrix.hamiltonian(n + 1, strength), last).all_coeffs()
        if n == 2:
            yield step("At n = 2, the terms of H₃ without s = x₃.", "H'", rest)
            yield step("The coefficient of s.", "b", field)
            yield step("The coefficient of s².", "c", square)
        pulls = (
            sqrt(strength) * matrix.noise(i, n) + strength * truth[i] * true_last for i in range(n)
        )
        yield identical("H′", rest, matrix.hamiltonian(n, lam / (n + added)))
        yield identical("the field", field, _dot(list(pulls), guess))
        yield identical("the reaction", square, -strength * _dot(guess, guess) / 2)


def _dot(first: Expr, second: Expr) -> Expr:
    return Add(*(a * b for a, b in zip(first, second, strict=True)))


CAVITY_SPLIT = Claim(
    id="cavity-split",
    title="Splitting off one site",
    source="Lelarge–Miolane, §4.3",
    statement=(
        r"H_{n+1} = H' + s \sum_i (\sqrt{l}\, Z_{i,n+1} + l X_i X_{n+1}) x_i"
        r" - \frac{s^2 l}{2} \sum_i x_i^2",
    ),
    hypotheses="l = λ/(n + 1) and s = xₙ₊₁; H′ is Hₙ with l in the place of λ/n.",
    checks=(split,),
)


@cache
def _cumulant() -> tuple[Expr, Expr]:
    a, w = sympy.symbols("a w", real=True)
    mean = sympy.integrate(exp(a * w - w**2 / 2), (w, -oo, oo)) / sqrt(2 * sympy.pi)
    return a, sympy.expand_log(sympy.log(sympy.simplify(mean)))


def _log_mean_exp(exponent: Expr, normals: list[Expr]) -> Expr:
    """For an exponent that is linear in independent standard normals."""
    a, one = _cumulant()
    return expand(Add(*(one.subs(a, exponent.diff(normal)) for normal in normals)))


@check(Evidence.SYMBOLIC, wrong("the diagonal terms without their 1/√2", divisor=1))
def gaussian_moments(case: Case, divisor: int = 2) -> Findings:
    """Integrate over each normal variable, for n = 2 to 4."""
    s, t = sympy.symbols("s t", real=True)
    yield step("For a standard normal W.", r"\log \mathbb{E} e^{aW}", _cumulant()[1])
    for n in range(2, 5):
        u, v, own = (matrix.sites(name, n) for name in "uvW")
        pairs = {matrix.noise(i, j): (i, j) for i, j in combinations(range(n), 2)}
        uu, uv, vv = (_dot(*both) / n for both in ((u, u), (u, v), (v, v)))
        field = _log_mean_exp(sqrt(lam / n) * (s * _dot(own, u) + t * _dot(own, v)), list(own))
        stated = lam * s * t * uv + lam * (s**2 * uu + t**2 * vv) / 2
        yield identical("the field's moment", field, stated)
        total = Add(
            *(own[i] * x[i] ** 2 / sqrt(divisor) for x in (u, v) for i in range(n)),
            *(w * x[i] * x[j] for x in (u, v) for w, (i, j) in pairs.items()),
        )
        found = _log_mean_exp(sqrt(lam) / n * total, [*own, *pairs])
        if n == 2:
            yield step("At n = 2.", r"\log \mathbb{E} e^{y(u) + y(v)}", found.factor())
        yield identical("the moment of y", found, lam * uv**2 / 2 + lam * (uu**2 + vv**2) / 4)


CAVITY_MOMENTS = Claim(
    id="cavity-moments",
    title="Exponential moments of the cavity fields",
    source="Lelarge–Miolane, Lemmas 29 and 35, (31) and (32)",
    statement=(
        r"\log \mathbb{E} e^{s z(u) + t z(v)} = \lambda s t\, u \cdot v"
        r" + \frac{\lambda}{2} (s^2 u \cdot u + t^2 v \cdot v)",
        r"\log \mathbb{E} e^{y(u) + y(v)} = \frac{\lambda}{2} (u \cdot v)^2"
        r" + \frac{\lambda}{4} ((u \cdot u)^2 + (v \cdot v)^2)",
    ),
    hypotheses="z(u) = √(λ/n)·ΣWᵢuᵢ and y(u) = (√λ/n)(ΣWᵢuᵢ²/√2 + Σ Wᵢⱼuᵢuⱼ over i < j), with "
    "independent standard normal W.",
    checks=(gaussian_moments,),
)

_NO_HALF = wrong("γm₂ in place of γm₂/2", divisor=1)


@check(Evidence.SYMBOLIC, _NO_HALF)
def site_derived(case: Case, divisor: int = 2) -> Findings:
    """A revealed site has log 𝒵 = h(X)."""
    at_truth = channel.to_prior(channel.information_gap().result)
    found = pinning.over_revealed([psi(gamma), at_truth], 1, 0)
    yield step("Put x = X in the exponent, and average.", r"\mathbb{E} h(X)", at_truth)
    yield step("Average over whether the site is revealed.", "F", found)
    stated = theta * gamma * channel.prior_moment(2) / divisor + (1 - theta) * psi(gamma)
    yield identical("the free energy", found, stated)


@check(Evidence.EXACT, _NO_HALF, SMALL_MODELS, few_atoms)
def site_summed(case: Case, divisor: int = 2) -> Findings:
    """Two sites with side data and no matrix, each revealed with probability 0.3."""
    strength = case.lam * reach(case.prior) ** 2 / 4

    def energies(order: int) -> list[float]:
        law = small_matrix.joint(case.prior, 0, 2, order, strength)
        return [law.free_energy(k) for k in range(3)]

    found = pinning.over_revealed(small_matrix.settled(energies).tolist(), 2, 0).subs(theta, 0.3)
    hidden = oracle.values(case.prior, strength, 16).free_energy
    shown = strength * moment(case.prior, 2) / divisor
    yield equal("the free energy", float(found), 0.3 * shown + 0.7 * hidden)


CAVITY_SITE = Claim(
    id="cavity-site",
    title="The free energy of a site that may be revealed",
    source="Lelarge–Miolane, Lemma 32",
    statement=(r"\theta \frac{\gamma m_2}{2} + (1 - \theta)\, \psi(\gamma)",),
    hypotheses="A scalar channel of strength γ, whose X is revealed with probability θ.",
    checks=(site_derived, site_summed),
)
