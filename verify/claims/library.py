"""What the other claims take from rsnum on trust: its priors, its draws, and its special routes."""

import math
from typing import Any

import numpy as np
import scipy
from mpmath import mp
from scipy.special import logsumexp

import rsnum
from verify.claims.cases import SKEWED
from verify.claims.simulated import limit
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Listed,
    at_gamma,
    at_lam,
    check,
    no_prior,
    priors,
    wrong,
)
from verify.engine.compare import CHANNEL, SOLVER, close
from verify.engine.statistics import estimated
from verify.oracle.dense import Dense
from verify.oracle.law import moments_of
from verify.report.records import Evidence
from verify.simulations.streams import stream

# E X to E X⁴, worked out from the definitions in the manual.
_MOMENTS = {
    "gaussian(mean=1/2,var=3)": (1 / 2, 13 / 4, 37 / 8, 505 / 16),
    "bernoulli(2/7)": (2 / 7,) * 4,
    "sparse_rademacher(0.05)": (0, 1, 0, 20),
    "two_point(0.2)": (0, 1, 3 / 2, 13 / 4),
    "gauss_bernoulli(0.1)": (0, 1, 0, 30),
    "discrete([2,-1,2,9],[1,2,1,0])": (1 / 2, 5 / 2, 7 / 2, 17 / 2),
    "gaussian_mixture([0,1],[2,0],[1,3])": (3 / 4, 5 / 4, 3 / 4, 15 / 4),
    "uniform(-1,3)": (1, 7 / 3, 5, 61 / 5),
    "laplace(1/2)": (0, 1 / 2, 0, 3 / 2),
    "scaled(standardized(bernoulli(0.2)),-2)": (0, 4, -12, 52),
    "centred(uniform(0,2))": (0, 1 / 3, 0, 1 / 5),
    "scipy.stats.uniform(-1,4)": (1, 7 / 3, 5, 61 / 5),
    "scipy.stats.poisson(2,loc=-2)": (0, 2, 2, 14),
}


@check(Evidence.NUMERIC, wrong("twice the moments", factor=2), Listed(priors(*_MOMENTS)))
def named_moments(case: Case, factor: int = 1) -> Findings:
    """The first four moments of the exact law that each spec is given."""
    found = moments_of(case.prior, 4)[1:]
    for order, (value, stated) in enumerate(zip(found, _MOMENTS[case.prior.spec], strict=True)):
        yield close(f"m{order + 1}", value, factor * stated, CHANNEL, CHANNEL)


@check(
    Evidence.SIMULATION,
    wrong("the variance for the second moment", centred=True),
    Listed(priors("gaussian_mixture([0,3],[0.25,4],[7,3])", "uniform(-1,3)", "laplace(1/2)")),
)
def drawn_moments(case: Case, centred: bool = False) -> Findings:
    """The first two moments of the signals that rsnum draws."""
    signal = rsnum.sample(case.prior, 1, 100_000, stream(case.seed, "draws"), lazy=True).signal
    _, mean, square = moments_of(case.prior, 2)
    yield estimated("m₁", signal.reshape(20, -1).mean(axis=1), mean, 0, 5000)
    yield estimated(
        "m₂", (signal**2).reshape(20, -1).mean(axis=1), square - centred * mean**2, 0, 5000
    )


NAMED_PRIORS = Claim(
    id="named-priors",
    title="Each spec has the law that it names",
    source="Not in the papers",
    statement=(r"\int x^k\, dP_0 = m_k \quad (k \leq 4)",),
    hypotheses="The oracle takes its laws from rsnum, so every other claim rests on this one.",
    checks=(named_moments, drawn_moments),
    applies=no_prior,
)

_DOUBLED = wrong("the channel at 2γ", stretch=2)


def _compared(found: rsnum.Channel, mmse: float, information: float, bound: float) -> Findings:
    yield close("mmse", found.mmse, mmse, bound)
    yield close("i", found.scalar_information, information, bound)


@check(
    Evidence.NUMERIC, _DOUBLED, Listed(at_gamma("uniform(-1,3)", 6) + at_gamma("laplace(1)", 0.3))
)
def densities(case: Case, stretch: int = 1) -> Findings:
    """A density, against the oracle in doubles."""
    expected = Dense(case.prior).values(stretch * case.gamma)
    found = rsnum.channel(case.prior, case.gamma)
    return _compared(found, expected.mmse, expected.scalar_information, SOLVER)


def _summed(atoms: Any, weights: Any, gamma: float) -> tuple[float, float]:
    """The mmse and the information, by a plain sum over a fine grid of y."""
    centres = gamma**0.5 * atoms
    y = np.arange(centres.min() - 9, centres.max() + 9, 0.1)
    joint = np.log(weights)[:, None] + scipy.stats.norm.logpdf(y, centres[:, None])
    evidence = logsumexp(joint, axis=0)
    misses = atoms[:, None] - atoms @ np.exp(joint - evidence)
    entropy = -0.1 * np.exp(evidence) @ evidence
    return 0.1 * np.sum(np.exp(joint) * misses**2), entropy - np.log(2 * np.pi * math.e) / 2


@check(Evidence.NUMERIC, _DOUBLED, Listed(at_gamma("scipy.stats.logistic(1,0.5)", 2)))
def distributions(case: Case, stretch: int = 1) -> Findings:
    """A scipy.stats density and a sample of 1,000 values, against plain sums."""
    grid = np.arange(-20, 22, 0.1)
    weights = scipy.stats.logistic(1, 0.5).pdf(grid) * 0.1
    found = rsnum.channel(case.prior, case.gamma)
    yield from _compared(found, *_summed(grid, weights, stretch * case.gamma), 1e-9)
    yield close("m₂", found.mmse + found.overlap, weights @ grid**2, 1e-9)
    sample = stream(case.seed, "sample").normal(size=1000)
    found = rsnum.channel(sample, case.gamma)
    yield from _compared(found, *_summed(sample, np.full(1000, 1e-3), stretch * case.gamma), SOLVER)


@check(Evidence.CERTIFIED, wrong("m₂ − q* as the MMSE", power=1), Listed(at_lam(SKEWED, 2)))
def proved_digits(case: Case, power: int = 2) -> Findings:
    """The three enclosures of `certify`, against the oracle."""
    found, expected = rsnum.certify(case.prior, case.lam, 16), limit(case.prior.spec, case.lam)
    stated = expected.q_star, expected.information, 1 - expected.q_star**power
    for name, value in zip(("q_star", "mutual_information", "matrix_mmse"), stated, strict=True):
        yield close(name, mp.mpf(float(getattr(found, name))), value, 1e-14)


SPECIAL_ROUTES = Claim(
    id="special-routes",
    title="Densities, large samples and certificates give the same theory",
    source="Not in the papers",
    statement=(r"\mathrm{mmse} = \mathbb{E}(X - \mathbb{E}[X \mid Y])^2, \quad i = I(X; Y)",),
    hypotheses="rsnum computes each of these in a way of its own.",
    checks=(densities, distributions, proved_digits),
    applies=no_prior,
)

CLAIMS = NAMED_PRIORS, SPECIAL_ROUTES
