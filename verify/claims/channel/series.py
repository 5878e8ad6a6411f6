"""Higher derivatives of G, and its series at γ = 0."""

from mpmath import mp
from sympy import Rational, S

import rsnum
from verify.claims.cases import GENERIC_CHANNELS, SKEWED
from verify.engine.claim import Case, Claim, Findings, Generated, check, priors, varies, wrong
from verify.engine.compare import SOLVER, close, identical
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.law import moments_of
from verify.report.records import Evidence
from verify.symbolic import channel, evaluate, gaussian
from verify.symbolic.channel import ORDERS, PRIMES, cumulant, prior_moment
from verify.symbolic.derivation import Expr, step
from verify.symbolic.replica import gamma, moment

_HIGHER = range(2, ORDERS + 1)


@check(Evidence.SYMBOLIC, wrong("a sign flipped in G″", sign=-1))
def cumulant_forms(case: Case, sign: int = 1) -> Findings:
    """The second, third and fourth derivatives of G, from the exponent."""
    k2, k3, k4, k5 = map(cumulant, range(2, 6))
    stated = [
        k3**2 - sign * 2 * k2**3,
        k4**2 - 12 * k2 * k3**2 + 6 * k2**4,
        k5**2 - 20 * k2 * k4**2 - 30 * k3**2 * k4 + 120 * k2**2 * k3**2 - 24 * k2**5,
    ]
    for order, formula in zip(_HIGHER, stated, strict=True):
        derived = channel.overlap_derivative(order)
        yield from derived.steps
        yield identical(PRIMES[order], channel.in_cumulants(derived.result), formula)


@check(Evidence.SYMBOLIC, wrong("Itô's factor ½ lost", factor=1))
def second_route(case: Case, factor: Expr = S.Half) -> Findings:
    """Itô's formula for the posterior moments gives the same four derivatives."""
    current = channel.overlap().result
    for order in range(1, ORDERS + 1):
        current = channel.diffusion_derivative(current, factor)
        yield identical(PRIMES[order], current, channel.overlap_derivative(order).result)


@check(Evidence.SYMBOLIC, wrong("G″(0) not divided by 2!", divisor=1))
def taylor_series(case: Case, divisor: int = 2) -> Findings:
    """The series in the prior's moments, and for the Gaussian and Rademacher priors."""
    series = channel.overlap_series()
    yield from series.steps
    m3, m4 = prior_moment(3), prior_moment(4)
    stated = [0, 1, (m3**2 - 2) / divisor, m4**2 / 6 - m4 - 2 * m3**2 + Rational(5, 2)]
    for order, coefficient in enumerate(stated):
        yield identical(f"the term in γ^{order}", series.result.coeff(gamma, order), coefficient)

    normal = channel.series_for([gaussian.normal_moment(order) for order in range(ORDERS + 2)])
    signs = channel.series_for(channel.finite_moments({S.One: S.Half, -S.One: S.Half}))
    yield from (step("For the Gaussian prior.", "G", normal), step("For ±1.", "G", signs))
    yield identical("Gaussian", normal, gamma - gamma**2 + gamma**3 - gamma**4)
    yield identical("Rademacher", signs, gamma - gamma**2 + 5 * gamma**3 / 3 - 13 * gamma**4 / 3)


@check(Evidence.NUMERIC, wrong("the skewness term left out", skewness=0), GENERIC_CHANNELS, varies)
def derivatives_by_differences(case: Case, skewness: int = 1) -> Findings:
    """The three derived polynomials against differences of the oracle's G."""
    derived = [channel.overlap_derivative(order).result for order in _HIGHER]
    m1, m2, m3 = map(moment, (1, 2, 3))
    derived[0] -= (1 - skewness) * (m3 - 3 * m1 * m2 + 2 * m1**3) ** 2
    found = evaluate.expectation(derived, case.prior, case.gamma, case.digits + 2)
    expected = oracle.derivatives(case.prior, case.gamma, case.digits + 2)[1:]
    for order, value, reference in zip(_HIGHER, found, expected, strict=True):
        yield close(PRIMES[order], value, reference.overlap, case.tolerance)


@check(
    Evidence.PROPERTY,
    wrong("the series cut after γ²", priors(SKEWED), terms=2),
    Generated(None, 40),
    varies,
)
def weak_signal(case: Case, terms: int = ORDERS) -> Findings:
    """rsnum's G follows the derived series for a weak signal."""
    prior = rsnum.prior(f"standardized({case.prior.spec})")
    weak = 1e-3 * Dense(prior).quiet
    series = channel.series_for(moments_of(prior, ORDERS + 1))
    expected = sum(mp.mpf(series.coeff(gamma, n)) * weak**n for n in range(1, terms + 1))
    yield close("G", rsnum.channel(prior, weak).overlap, expected, SOLVER)


G_SERIES = Claim(
    id="g-series",
    title="Higher derivatives of the overlap, and its series",
    source="Not in the papers",
    statement=(
        r"G'' = \mathbb{E}\left[\kappa_3^2 - 2\kappa_2^3\right]",
        r"G = \gamma + \left(\frac{m_3^2}{2} - 1\right)\gamma^2"
        r" + \left(\frac{m_4^2}{6} - m_4 - 2m_3^2 + \frac{5}{2}\right)\gamma^3 + \dots",
    ),
    hypotheses=(
        "κⱼ are the posterior cumulants. The series is asymptotic only; it assumes m₁ = 0, "
        "m₂ = 1 and enough finite moments."
    ),
    checks=(cumulant_forms, second_route, taylor_series, derivatives_by_differences, weak_signal),
)
