"""Every claim, in the order of the report. To add one, write its record and list it here."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from rsnum.errors import suggest
from verify.claims import (
    analysis_misprints,
    bernoulli,
    block_information,
    block_limits,
    block_misprints,
    block_parameters,
    cavity,
    cavity_misprints,
    communities,
    derivatives,
    envelope,
    fixed_point,
    fluctuations,
    gaussian,
    guerra,
    information,
    invariants,
    library,
    limits,
    matrix_mmse,
    message_passing,
    mismatched_entropy,
    mismatched_facts,
    mismatched_model,
    mismatched_mse,
    misprints,
    model_misprints,
    nishimori,
    parisi,
    pinning,
    posterior,
    potential,
    rademacher,
    rank_k_envelope,
    rank_k_invariants,
    rank_k_model,
    series,
    sparse,
    spectral,
    state_evolution,
    threshold,
    two_point,
)
from verify.engine.claim import Claim

SECTIONS = {
    "Scalar channel": (
        nishimori.NISHIMORI,
        nishimori.NISHIMORI_OVERLAP,
        information.SCALAR_INFORMATION,
        derivatives.I_MMSE,
        derivatives.G_PRIME,
        series.G_SERIES,
        invariants.CHANNEL_BOUNDS,
    ),
    "Potential and thresholds": (
        potential.INFORMATION_FORM,
        fixed_point.FIXED_POINT,
        fixed_point.GLOBAL_MAXIMUM,
        envelope.ENVELOPE,
        envelope.Q_STAR_MONOTONE,
        envelope.Q_STAR_LIMITS,
        potential.DUMMY_MSE,
        invariants.COVARIANCE,
        gaussian.GAUSSIAN_PRIOR,
        rademacher.RADEMACHER_PRIOR,
        bernoulli.BERNOULLI_PRIOR,
        threshold.THRESHOLD,
        sparse.RHO_STAR,
        two_point.P_STAR,
        state_evolution.STATE_EVOLUTION,
    ),
    "Matrix model": (
        posterior.POSTERIOR,
        posterior.INFORMATION_FREE_ENERGY,
        matrix_mmse.MATRIX_I_MMSE,
        matrix_mmse.OVERLAP_MMSE,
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
    ),
    "Finite rank": (
        rank_k_model.RANK_K_FINITE,
        rank_k_envelope.RANK_K_ENVELOPE,
        rank_k_invariants.RANK_K_INVARIANTS,
        rank_k_model.RANK_K_LIMIT,
    ),
    "Block model": (
        block_parameters.SBM_PARAMETERS,
        block_parameters.SBM_MOMENT_MATCHING,
        block_information.SBM_LIKELIHOOD,
        block_parameters.SBM_EDGE_TAIL,
        block_information.ENTROPY_DERIVATIVE,
        block_information.SBM_I_MMSE,
        block_limits.SBM_UNIVERSALITY,
        block_limits.SBM_THRESHOLD,
        communities.PARTITION_IDENTITY,
        communities.COMMUNITY_OVERLAP,
    ),
    "Mismatched model": (
        mismatched_model.MATTIS_SPLIT,
        mismatched_model.MISMATCHED_POSTERIOR,
        mismatched_entropy.CROSS_ENTROPY,
        mismatched_model.MATCHED_BRIDGE,
        mismatched_entropy.MISMATCHED_I_MSE,
        mismatched_entropy.CROSS_ENTROPY_CONCAVITY,
        parisi.PARISI_LIMIT,
        parisi.MATTIS_VARIATIONAL,
        mismatched_mse.PRESSURE_DERIVATIVES,
        mismatched_mse.MISMATCHED_MSE_LIMIT,
        mismatched_facts.SK_GROUND_STATE,
        mismatched_facts.SK_CRITICAL_SERIES,
        mismatched_facts.MATCHED_LIMIT,
        mismatched_facts.FOUR_PHASES,
    ),
    "The library itself": (library.NAMED_PRIORS, library.SPECIAL_ROUTES),
    "Misprints": (
        misprints.MISPRINT_1,
        misprints.MISPRINT_2,
        model_misprints.MISPRINT_3,
        model_misprints.MISPRINT_4,
        model_misprints.MISPRINT_5,
        misprints.MISPRINT_6,
        analysis_misprints.MISPRINT_7,
        analysis_misprints.MISPRINT_8,
        model_misprints.MISPRINT_9,
        block_misprints.MISPRINT_10,
        block_misprints.MISPRINT_11,
        block_misprints.MISPRINT_12,
        block_misprints.MISPRINT_13,
        analysis_misprints.MISPRINT_14,
        analysis_misprints.MISPRINT_15,
        cavity_misprints.MISPRINT_16,
        cavity_misprints.MISPRINT_17,
        analysis_misprints.MISPRINT_18,
        cavity_misprints.MISPRINT_19,
        mismatched_entropy.MISPRINT_20,
    ),
}
BY_ID = {claim.id: claim for section in SECTIONS.values() for claim in section}
SECTION_OF = {claim.id: name for name, section in SECTIONS.items() for claim in section}


def select(patterns: Sequence[str]) -> list[Claim]:
    """The claims that any id or glob matches; all of them if none is given."""
    chosen = set() if patterns else set(BY_ID)
    for pattern in patterns:
        plain = pattern.strip().lower().replace("_", "-")
        matches = {name for name in BY_ID if fnmatchcase(name, plain)}
        if not matches:
            hint = suggest(plain, BY_ID, "`rsverify list` shows them all")
            raise ValueError(f"no claim matches {pattern!r}; {hint}")
        chosen |= matches
    return [claim for name, claim in BY_ID.items() if name in chosen]
