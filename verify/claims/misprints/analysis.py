"""Slips in the general inequalities that the proofs quote. Each control is the printed form."""

from itertools import product

import numpy as np
import sympy
from mpmath import mp

from verify.engine.claim import Case, Claim, Findings, Listed, check, no_prior, priors, wrong
from verify.engine.compare import at_least, at_most, identical
from verify.report.records import Evidence
from verify.symbolic.derivation import step


@check(Evidence.NUMERIC, wrong("the event < t, as printed", inside=True))
def gaussian_tail(case: Case, inside: bool = False) -> Findings:
    """For f(z) = z, whose Lipschitz constant is 1, from the normal distribution function."""
    for t in (0.5, 1, 3, 8):
        beyond = 2 * mp.ncdf(-t)
        yield at_most("the probability", 1 - beyond if inside else beyond, 2 * mp.exp(-t * t / 4))


MISPRINT_7 = Claim(
    id="misprint-7",
    title="The event in Gaussian concentration",
    source="Lelarge–Miolane, Thm 41",
    printed=r"P(|f - \mathbb{E} f| < t) \leq 2 e^{-t^2 / 4L^2}",
    statement=(r"P(|f - \mathbb{E} f| \geq t) \leq 2 e^{-t^2 / 4L^2}",),
    hypotheses="f is an L-Lipschitz function of standard normal variables.",
    checks=(gaussian_tail,),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("f‴ at 0, as printed", moves=0))
def lindeberg_remainder(case: Case, moves: int = 1) -> Findings:
    """Taylor's remainder for powers; and the bound for ±1 against a normal variable."""
    s, u = sympy.symbols("s u", positive=True)
    for power in (4, 6):
        third = (s**power).diff(s, 3).subs(s, moves * s)
        remainder = sympy.integrate(third * (u - s) ** 2 / 2, (s, 0, u))
        yield step(f"For f = u^{power}, the terms to second order vanish.", "R(u)", remainder)
        yield identical("the remainder", remainder, u**power)

        def normal_mean(even: sympy.Expr) -> sympy.Expr:
            density = sympy.exp(-(u**2) / 2) * sympy.sqrt(2 / sympy.pi)
            return sympy.integrate(even * density, (u, 0, sympy.oo))

        bound = remainder.subs(u, 1) + normal_mean(remainder)
        yield at_most("|E f(U) − E f(V)|", float(abs(1 - normal_mean(u**power))), float(bound))


MISPRINT_8 = Claim(
    id="misprint-8",
    title="The remainder in Lindeberg's method",
    source="Lelarge–Miolane, Thm 59",
    printed=r"\frac{1}{2} \int_0^U |f'''(0)| (U - s)^2\, ds",
    statement=(r"\frac{1}{2} \int_0^U |f'''(s)| (U - s)^2\, ds",),
    hypotheses="f has three continuous derivatives; the other arguments are left out.",
    checks=(lindeberg_remainder,),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("3λK⁴ in front, as printed", printed=True))
def steepest_slope(case: Case, printed: bool = False) -> Findings:
    """For a point mass at K the gradient grows with each argument, so it peaks at a corner."""
    lam, reach = sympy.symbols("lambda K", positive=True)
    overlaps = sympy.symbols("s r_1 r_2", real=True)
    function = sympy.exp(lam * reach**2 * sum(overlaps))
    length = sympy.sqrt(sum(function.diff(each) ** 2 for each in overlaps))
    peak = sympy.simplify(length.subs(dict.fromkeys(overlaps, reach**2)))
    yield step("At the corner of the cube,", r"|\nabla F_1|", peak)
    front = 3 * lam * reach**4 if printed else sympy.sqrt(3) * lam * reach**2
    half = {lam: 1, reach: sympy.Rational(1, 2)}
    bound = front * sympy.exp(3 * lam * reach**4)
    yield at_most("the gradient at K = ½", float(peak.subs(half)), float(bound.subs(half)))
    yield identical("the gradient", peak, bound)


MISPRINT_14 = Claim(
    id="misprint-14",
    title="The Lipschitz constant in the cavity method",
    source="Lelarge–Miolane, proof of Lemma 30",
    printed=r"\|\nabla F_1\| \leq 3 \lambda K^4 e^{3 \lambda K^4}",
    statement=(r"\|\nabla F_1\| \leq \sqrt{3}\, \lambda K^2 e^{3 \lambda K^4}",),
    hypotheses="Checked for a point mass, which attains it. The lemma needs only some constant.",
    checks=(steepest_slope,),
    applies=no_prior,
)


@check(
    Evidence.NUMERIC,
    wrong("K chosen by P(|X| > K), as printed", power=0),
    Listed(priors("sparse_rademacher(0.001)", "discrete([0,1,10,100],[1,0.1,1e-5,1e-8])")),
)
def truncation(case: Case, power: int = 2) -> Findings:
    """Take the least K that the rule allows at ε = 0.1, and set the values beyond it to 0."""
    sizes, weights = np.abs(case.prior.means), case.prior.weights
    cut = min(k for k in sizes if weights @ (sizes**power * (sizes > k)) < 0.01)
    lost = weights @ (sizes - np.where(sizes > cut, 0, sizes)) ** 2
    yield at_most("E(X − X̄)²", lost, 0.01 * (1 + weights @ sizes**2))


MISPRINT_15 = Claim(
    id="misprint-15",
    title="Truncating an unbounded prior",
    source="Lelarge–Miolane, proof of Lemma 47",
    printed=r"P(|X| > K) < \epsilon^2",
    statement=(r"\mathbb{E}[X^2; |X| > K] < \epsilon^2",),
    hypotheses="This chooses a K for which setting X to 0 beyond it has a mean square error of at "
    "most ε²(1 + m₂). There is one if m₂ < ∞.",
    checks=(truncation,),
    applies=no_prior,
)


@check(Evidence.NUMERIC, wrong("the last term added, as printed", sign=1))
def convex_slopes(case: Case, sign: int = -1) -> Findings:
    """Every pair of three convex functions, at several points and steps."""
    convex = [lambda t: t * t, mp.exp, lambda t: mp.log(mp.cosh(t))]
    for f, g, t, y in product(convex, convex, map(mp.mpf, (-1, 2)), (0.25, 1)):
        chords = (f(t) - g(t) - f(t - y) + g(t - y)) / y
        bend = abs((g(t) - g(t - y)) / y - mp.diff(g, t))
        yield at_least("f′ − g′", mp.diff(f, t) - mp.diff(g, t), chords + sign * bend, slack=1e-20)


MISPRINT_18 = Claim(
    id="misprint-18",
    title="The slopes of two convex functions",
    source="Lelarge–Miolane, (36)",
    printed=r"f' - g' \geq \Delta_y (f - g) + |\Delta_y g - g'|",
    statement=(r"f' - g' \geq \Delta_y (f - g) - |\Delta_y g - g'|",),
    hypotheses="f and g are convex, y > 0, and Δ is the difference quotient from t − y to t.",
    checks=(convex_slopes,),
    applies=no_prior,
)
