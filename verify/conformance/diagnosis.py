"""Name the causes of an implementation's failures, where the evidence supports them."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from verify.conformance import slips, weaknesses
from verify.conformance.evidence import Evidence
from verify.conformance.faults import Model
from verify.conformance.judge import Verdicts
from verify.conformance.quantities import ARGUMENTS, Truth
from verify.report.check_records import Diagnosis

EXPLANATIONS = {
    "bits": "The values are in bits, not nats. If that is meant, add --convention bits.",
    "inverse-snr": "The strength is read as a noise variance Δ = 1/λ. If that is meant, add "
    "--convention inverse-snr.",
    "sqrt-snr": "The strength and its square root are confused. If the argument is meant to be "
    "√λ, add --convention sqrt-snr.",
    "snr-factor": "The values are those at a constant multiple of the strength.",
    "constant-factor": "The values are right but for a constant factor.",
    "sign": "The values have the wrong sign.",
    "vector-mmse": "This is the vector error m₂ − q*, not the matrix error m₂² − q*².",
    "uninformed-branch": "This is the fixed point reached from q = 0. Where several exist, q* is "
    "the one of greatest potential.",
    "informed-branch": "This is the highest fixed point. Where several exist, q* is the one of "
    "greatest potential, and q_alg the lowest.",
    "missed-branch": "The fixed point of greatest potential lies between the lowest and the "
    "highest, so state evolution from both ends does not find it.",
    "replica-symmetric": "This is the replica-symmetric solution, also where it is unstable. "
    "Beyond the de Almeida–Thouless line the Parisi measure is not one atom.",
    "unit-variance-assumed": "The values are right only for priors with m₂ = 1.",
    "not-converged": "The errors are where state evolution is slow, so the iteration stops early. "
    "A root finder on q − G(λq) does not slow down.",
    "quadrature": "The errors grow as the posterior sharpens: the integral's window or grid is too "
    "small there, or its tail is lost.",
    "not-finite": "NaN or infinity, most often from an overflowing exponential.",
    "cancellation": "The errors are the rounding of terms much larger than the result.",
    "out-of-range": "Values lie outside the range that this quantity can take.",
    "lost-root": "The trivial fixed point 0 is returned where it is unstable and the signal is "
    "strong: the root was missed, as happens at the end of a bracket.",
}


def diagnose(all_verdicts: Sequence[Verdicts], truth: Truth) -> tuple[Diagnosis, ...]:
    found: dict[str, list[str]] = {}
    sound_below = _sound_below(all_verdicts)
    for quantity, on_vectors in product(ARGUMENTS, (False, True)):
        group = [
            each
            for each in all_verdicts
            if (each.series.quantity, each.series.prior.is_vector) == (quantity, on_vectors)
        ]
        if any((each.failed & ~np.isfinite(each.series.found)).any() for each in group):
            found.setdefault("not-finite", []).append(quantity)
        if any((each.failed & each.numeric).any() for each in group):
            with np.errstate(all="ignore"):
                for cause, detail in _causes(Evidence(group, truth, sound_below)):
                    found.setdefault(cause, []).append(quantity + detail)
    return tuple(
        Diagnosis(
            cause=cause, quantities=tuple(dict.fromkeys(names)), explanation=EXPLANATIONS[cause]
        )
        for cause, names in found.items()
    )


def _sound_below(all_verdicts: Sequence[Verdicts]) -> dict[str, float]:
    """For each prior with a wrong mmse or overlap, the last γ that passed before the first."""
    limits = {}
    for each in all_verdicts:
        series = each.series
        usual = each.numeric & (np.array(series.tiers) != "extreme")
        if series.quantity in ("mmse", "overlap") and (wrong := usual & each.failed).any():
            limits[series.prior.spec] = series.x[usual & (series.x < series.x[wrong].min())].max(
                initial=0
            )
    return limits


def _causes(seen: Evidence) -> Iterator[tuple[str, str]]:
    model = slips.best_model(seen)
    factors = {"constant-factor": model.factor, "snr-factor": model.stretch}
    for cause, _ in model.parts(seen.quantity):
        yield cause, f" (× {factors[cause]:.6g})" if cause in factors else ""
    # What any other slip leaves over cannot be judged until that slip is mended.
    if model == Model(formula=model.formula) and model.formula.endswith("branch") == bool(
        model.formula
    ):
        left = seen.failed & ~seen.matches(model, seen.expected) if model.formula else seen.failed
        yield from ((cause, "") for cause in weaknesses.explaining(seen, left))
