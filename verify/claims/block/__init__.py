"""The block model: the claims, in the order of the report."""

from verify.claims.block import communities, information, limits, parameters

CLAIMS = (
    parameters.SBM_PARAMETERS,
    parameters.SBM_MOMENT_MATCHING,
    information.SBM_LIKELIHOOD,
    parameters.SBM_EDGE_TAIL,
    information.ENTROPY_DERIVATIVE,
    information.SBM_I_MMSE,
    limits.SBM_UNIVERSALITY,
    limits.SBM_THRESHOLD,
    communities.PARTITION_IDENTITY,
    communities.COMMUNITY_OVERLAP,
)
