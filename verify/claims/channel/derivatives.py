"""The first derivatives of ψ, i and G in γ."""

from collections.abc import Callable

import numpy as np
from scipy.integrate import fixed_quad
from sympy import S

import rsnum
from verify.claims.cases import GENERIC_CHANNELS, LOPSIDED
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Generated,
    Listed,
    at_gamma,
    check,
    no_prior,
    priors,
    varies,
    wrong,
)
from verify.engine.compare import CHANNEL, SOLVER, at_least, close, identical, same
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.report.records import Evidence
from verify.symbolic import channel, evaluate
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.replica import moment

_START = 0.9  # integrals run from this share of γ up to γ


def _integral(function: Callable[[float], float], gamma: float) -> float:
    return fixed_quad(np.vectorize(function, otypes=[float]), _START * gamma, gamma, n=12)[0]


@check(Evidence.SYMBOLIC, wrong("the factor ½ lost", share=1))
def slopes(case: Case, share: Expr = S.Half) -> Findings:
    """ψ′ and i′ from the exponent, by integration by parts and the Nishimori exchange."""
    free_energy, information = channel.free_energy_slope(), channel.information_slope()
    yield from (*free_energy.steps, *information.steps)
    yield identical("ψ′", free_energy.result, share * channel.overlap().result)
    yield identical("i′", information.result, share * channel.mmse().result)


@check(Evidence.NUMERIC, wrong("both derivatives doubled", factor=2), GENERIC_CHANNELS, varies)
def slopes_by_differences(case: Case, factor: int = 1) -> Findings:
    """The derived ψ′ and i′ against differences of the oracle's ψ and i."""
    derived = [channel.free_energy_slope().result, channel.information_slope().result]
    found = evaluate.expectation(derived, case.prior, case.gamma, case.digits + 2)
    expected = oracle.derivatives(case.prior, case.gamma, case.digits + 2)[0]
    yield close("ψ′", factor * found[0], expected.free_energy, case.tolerance)
    yield close("i′", factor * found[1], expected.scalar_information, case.tolerance)


@check(
    Evidence.PROPERTY,
    wrong("the factor ½ lost", at_gamma(LOPSIDED, 1), share=1),
    Generated("gamma", 50),
)
def integrated_slopes(case: Case, share: float = 0.5) -> Findings:
    """rsnum's i and ψ grow by half the integral of an independent mmse and G."""
    dense, found = Dense(case.prior), rsnum.channel(case.prior, [_START * case.gamma, case.gamma])
    width = (1 - _START) * case.gamma
    mmse = _integral(lambda gamma: dense.values(gamma).mmse, case.gamma)
    before, after = found.scalar_information
    yield close("i", after, before + share * mmse, SOLVER, CHANNEL * width * dense.variance)
    excess = _integral(lambda gamma: dense.values(gamma).excess, case.gamma)
    before, after = found.free_energy
    expected = before + share * (excess + width * dense.mean_squared)
    yield close("ψ", after, expected, SOLVER, width * dense.excess_error(excess / (width or 1)))


I_MMSE = Claim(
    id="i-mmse",
    title="The I-MMSE relation",
    source="Lelarge–Miolane, §2.2",
    statement=(r"\psi' = \frac{G}{2}, \quad i' = \frac{\mathrm{mmse}}{2}",),
    hypotheses="m₂ < ∞ and γ > 0.",
    checks=(slopes, slopes_by_differences, integrated_slopes),
)


@check(Evidence.SYMBOLIC, wrong("the variance not squared", power=1))
def overlap_slope(case: Case, power: int = 2) -> Findings:
    """G′ from the exponent, and G and G′ at γ = 0."""
    slope = channel.overlap_derivative(1)
    yield from slope.steps
    yield identical("G′", slope.result, (moment(2) - moment(1) ** 2) ** power)
    yield identical("G(0)", channel.at_zero(channel.overlap().result), prior_moment(1) ** 2)
    variance = prior_moment(2) - prior_moment(1) ** 2
    yield identical("G′(0)", channel.at_zero(slope.result), variance**power)


@check(
    Evidence.NUMERIC,
    wrong("the square of the mean variance", formula=lambda _, mmse: mmse**2),
    GENERIC_CHANNELS,
    varies,
)
def overlap_slope_by_differences(
    case: Case, formula: Callable[[Expr, Expr], Expr] = lambda slope, _: slope
) -> Findings:
    """The derived G′ against differences of the oracle's G."""
    derived = [channel.overlap_derivative(1).result, channel.mmse().result]
    found = formula(*evaluate.expectation(derived, case.prior, case.gamma, case.digits + 2))
    expected = oracle.derivatives(case.prior, case.gamma, case.digits + 2)[0].overlap
    yield close("G′", found, expected, case.tolerance)


@check(
    Evidence.PROPERTY,
    wrong("G′ halved", at_gamma(LOPSIDED, 1), share=0.5),
    Generated("gamma", 50),
)
def overlap_grows(case: Case, share: float = 1) -> Findings:
    """rsnum's G never falls, and grows by the integral of an independent E Var(X | Y)²."""
    dense = Dense(case.prior)
    before, after = rsnum.channel(case.prior, [_START * case.gamma, case.gamma]).overlap
    growth = share * _integral(lambda gamma: dense.values(gamma).overlap_slope, case.gamma)
    yield at_least("G", after, before)
    yield close("G", after, before + growth, SOLVER)


@check(
    Evidence.PROPERTY,
    wrong("m₁ in place of m₁²", priors(LOPSIDED), power=0.5),
    Generated(None, 30),
    varies,
)
def overlap_ends(case: Case, power: float = 1) -> Findings:
    """rsnum's G starts at m₁² with slope (Var X)², and tends to m₂."""
    exact, weak = summary(case.prior), 1e-14 * Dense(case.prior).quiet
    start, end = rsnum.channel(case.prior, [0, 1e15 / case.prior.variance]).overlap
    yield close("G(0)", start, exact.mean_squared**power, CHANNEL)
    yield close("G(∞)", end, exact.second_moment, CHANNEL)
    centred = rsnum.prior(f"centred({case.prior.spec})")
    yield close("G′(0)", rsnum.channel(centred, weak).overlap / weak, exact.variance**2, CHANNEL)


@check(
    Evidence.NUMERIC,
    wrong("G/γ near 1 although m₄ = ∞", ratios=(1, 1)),
    Listed(),
    applies=no_prior,
)
def heavy_tails(case: Case, ratios: tuple[int, int] = (21, 1527)) -> Findings:
    """Without m₄ the slope at 0 is infinite: for Student t(3), G/γ is 21, then 1527."""
    # At unit variance t(3) is N(0, 1/χ²₃), a mixture that the trapezoid rule in log χ² resolves.
    squares = np.exp(np.arange(-42, 4, 0.8))
    weights = squares**1.5 * np.exp(-squares / 2)
    prior = rsnum.prior(
        "gaussian_mixture", means=0 * squares, variances=1 / squares, weights=weights
    )
    dense = Dense(prior)
    for gamma, stated in zip((1e-4, 1e-8), ratios, strict=True):
        ratio = rsnum.channel(prior, gamma).overlap / gamma
        yield close(f"G/γ at γ = {gamma:g}", ratio, dense.values(gamma).excess / gamma, SOLVER)
        yield same(f"G/γ at γ = {gamma:g}, rounded", round(ratio), stated)


G_PRIME = Claim(
    id="g-prime",
    title="The overlap increases with the signal",
    source="Lelarge–Miolane, §2.6",
    statement=(
        r"G' = \mathbb{E}\left(\langle x^2 \rangle - \langle x \rangle^2\right)^2 \geq 0",
        r"G(0) = m_1^2, \quad G'(0) = (\mathrm{Var}\, X)^2, \quad G(\infty) = m_2",
    ),
    hypotheses="m₂ < ∞. G′(0) needs m₄ < ∞, which the paper does not state.",
    checks=(overlap_slope, overlap_slope_by_differences, overlap_grows, overlap_ends, heavy_tails),
)
