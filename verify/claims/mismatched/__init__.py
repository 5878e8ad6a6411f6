"""The mismatched model: the claims, in the order of the report."""

from verify.claims.mismatched import entropy, facts, model, mse, parisi

CLAIMS = (
    model.MATTIS_SPLIT,
    model.MISMATCHED_POSTERIOR,
    entropy.CROSS_ENTROPY,
    model.MATCHED_BRIDGE,
    entropy.MISMATCHED_I_MSE,
    entropy.CROSS_ENTROPY_CONCAVITY,
    parisi.PARISI_LIMIT,
    parisi.MATTIS_VARIATIONAL,
    mse.PRESSURE_DERIVATIVES,
    mse.MISMATCHED_MSE_LIMIT,
    facts.SK_GROUND_STATE,
    facts.SK_CRITICAL_SERIES,
    facts.MATCHED_LIMIT,
    facts.FOUR_PHASES,
)
