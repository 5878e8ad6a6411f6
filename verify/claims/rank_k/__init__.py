"""Priors on ℝᵏ: the claims, in the order of the report."""

from verify.claims.rank_k import envelope, invariants, model

CLAIMS = (
    model.RANK_K_FINITE,
    envelope.RANK_K_ENVELOPE,
    invariants.RANK_K_INVARIANTS,
    model.RANK_K_LIMIT,
)
