"""The potential and its thresholds: the claims, in the order of the report."""

from verify.claims.channel.invariants import COVARIANCE
from verify.claims.potential import (
    bernoulli,
    envelope,
    fixed_point,
    formula,
    gaussian,
    rademacher,
    sparse,
    state_evolution,
    threshold,
    two_point,
)

CLAIMS = (
    formula.INFORMATION_FORM,
    fixed_point.FIXED_POINT,
    fixed_point.GLOBAL_MAXIMUM,
    envelope.ENVELOPE,
    envelope.Q_STAR_MONOTONE,
    envelope.Q_STAR_LIMITS,
    formula.DUMMY_MSE,
    COVARIANCE,
    gaussian.GAUSSIAN_PRIOR,
    rademacher.RADEMACHER_PRIOR,
    bernoulli.BERNOULLI_PRIOR,
    threshold.THRESHOLD,
    sparse.RHO_STAR,
    two_point.P_STAR,
    state_evolution.STATE_EVOLUTION,
)
