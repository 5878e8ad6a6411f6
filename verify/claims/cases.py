"""Cases that several claims share, and how they are placed for a user's own prior."""

import numpy as np

import rsnum
from rsnum import Prior
from verify.engine.claim import Listed, at_gamma, at_lam
from verify.oracle.dense import Dense
from verify.report.records import Input
from verify.scales import gaps, lambda_unit

SPARSE = "sparse_rademacher(0.05)"
SKEWED = "two_point(0.2)"
TWO_JUMPS = "discrete(values=[0,1,5],weights=[0.99799,0.002,0.00001])"
MIXTURE = "gaussian_mixture(means=[-1,2],variances=[0.25,1],weights=[0.7,0.3])"
LOPSIDED = "discrete(values=[-1,0.5,2],weights=[0.3,0.5,0.2])"
SIX_ATOMS = "discrete(values=[-3,-1,0,0.5,2,7],weights=[0.1,0.2,0.3,0.25,0.14,0.01])"
FAR_MEAN = "discrete(values=[999999,1000001])"
TRIANGLE = "discrete(values=[[1,0],[-0.5,1],[0.25,-1]],weights=[0.5,0.3,0.2])"

# A sparse prior just above its jump, where the maximiser is not the nearest fixed point.
IN_HARD_PHASE = at_lam(SPARSE, 0.9)


def itself(prior: Prior) -> list[Input]:
    return [Input(prior=prior.spec)]


def _moderate_gamma(prior: Prior) -> list[Input]:
    return at_gamma(prior.spec, float(4 * Dense(prior).quiet))


def _range_of_gammas(prior: Prior) -> list[Input]:
    steps = gaps(prior)
    resolving = [30 / steps.max() ** 2, 1000 / steps.min() ** 2] if len(steps) else []
    scaled = np.array([1e-12, 1e-3, 1, 30]) / (prior.variance or 1)
    return at_gamma(prior.spec, 0, *scaled.tolist(), *map(float, resolving))


def _around_transitions(prior: Prior) -> list[Input]:
    found = rsnum.thresholds(prior)
    unit = lambda_unit(prior)
    beside = [jump * (1 + side * 1e-8) for jump in found.jumps for side in (-1, 1)]
    inside = [(start + end) / 2 for start, end in found.hard_intervals]
    return at_lam(prior.spec, 0, 0.5 * unit, 1.0001 * unit, 20 * unit, *beside, *inside)


# Where derived expressions meet the oracle: no symmetry, so that every term counts.
GENERIC_CHANNELS = Listed(
    at_gamma(SKEWED, 0.7) + at_gamma(MIXTURE, 1.5),
    full=at_gamma(LOPSIDED, 0.05, 3) + at_gamma(SPARSE, 0.4),
    near=_moderate_gamma,
)

# Where programs go wrong: weak signals, far tails, rare atoms, large means, several scales.
HARD_CHANNELS = Listed(
    at_gamma("rademacher", 50, 0, 1e-12, 1, 900, 1500)
    + at_gamma("bernoulli(1e-12)", 1, 60, 3000)
    + at_gamma(SPARSE, 1e-10, 3)
    + at_gamma("sparse_rademacher(0.001)", 1)
    + at_gamma("gauss_bernoulli(0.001)", 1e-3, 50)
    + at_gamma(MIXTURE, 1.5)
    + at_gamma("discrete(values=[0,1,3],weights=[1,1,1e-15])", 250)
    + at_gamma(FAR_MEAN, 1e-10, 180)
    + at_gamma("discrete(values=[-1,1,1.00000001],weights=[2,1,1])", 70)
    + at_gamma("discrete(values=[-1000,-0.001,0.001,1000],weights=[1e-6,1,1,1e-6])", 2e-5, 1e4)
    + at_gamma("discrete(values=[3])", 2),
    full=at_gamma(SIX_ATOMS, 1e-6, 0.3, 40, 1e4)
    + at_gamma("gauss_bernoulli(1e-8)", 1e-10, 1, 1e8)
    + at_gamma("scaled(two_point(0.01),1e-20)", 1e28, 1e39, 1e41),
    near=_range_of_gammas,
)

HARD_PROBLEMS = Listed(
    at_lam(SPARSE, 0.999, 0.7427, 0.7473092934, 0.7473093084)
    + at_lam("rademacher", 0, 1.00000001, 1.001, 70)
    + at_lam("sparse_rademacher(0.09)", 1.025)
    + at_lam("two_point(0.21)", 0.999985889657)
    + at_lam("gauss_bernoulli(0.1)", 0.66)
    + at_lam(TWO_JUMPS, 8000, 11000)
    + at_lam("gaussian(mean=0,var=0.5)", 8)
    + at_lam(FAR_MEAN, 1e-12),
    full=at_lam("rademacher", 800)
    + at_lam("sparse_rademacher(1e-4)", 0.004, 1.00000001)
    + at_lam("bernoulli(0.02)", 808.952495174, 1e5)
    + at_lam(TWO_JUMPS, 10256.8124808)
    + at_lam(SIX_ATOMS, 0.2, 0.4, 5),
    near=_around_transitions,
)
