"""The matrix model: the claims, in the order of the report."""

from verify.claims.matrix import (
    cavity,
    fluctuations,
    guerra,
    limits,
    message_passing,
    mmse,
    pinning,
    posterior,
    spectral,
)

CLAIMS = (
    posterior.POSTERIOR,
    posterior.INFORMATION_FREE_ENERGY,
    mmse.MATRIX_I_MMSE,
    mmse.OVERLAP_MMSE,
    guerra.GUERRA_DERIVATIVE,
    guerra.GUERRA_BOUND,
    limits.RS_FORMULA,
    limits.MMSE_LIMIT,
    limits.OVERLAP_CONCENTRATION,
    spectral.PCA_SPECTRUM,
    spectral.PCA_MSE,
    message_passing.AMP_TRAJECTORY,
    message_passing.HARD_PHASE,
    pinning.PINNING_LIPSCHITZ,
    pinning.PINNING_DECORRELATION,
    pinning.PINNED_OVERLAP,
    cavity.CAVITY_SPLIT,
    cavity.CAVITY_MOMENTS,
    cavity.CAVITY_SITE,
    fluctuations.FREE_ENERGY_FLUCTUATIONS,
)
