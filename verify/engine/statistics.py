"""The comparison that a simulation yields: a mean over independent instances against a limit."""

from math import sqrt
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from verify.oracle import Real, Undecided
from verify.report.records import Estimate, Measurement

# By the union bound, true claims fail at most this share of runs; a test counts the comparisons.
FALSE_ALARMS, MOST_COMPARISONS = 1e-3, 500
FEWEST_SAMPLES = 12


def estimated(
    quantity: str,
    samples: ArrayLike,
    limit: Real,
    allowance: float,
    n: int,
    degree: float | None = None,
    relation: Literal["=", "≤"] = "=",
    widest: float = 0.5,
) -> Measurement:
    """The samples' mean is within Student's margin, plus the allowance for bias, of the limit.

    The error is absolute. A margin above `widest`, on the scale of the limit, confirms nothing.
    """
    values, target = np.asarray(samples, dtype=float), float(limit)
    if len(values) < FEWEST_SAMPLES:
        raise Undecided(f"{len(values)} samples are too few for an error bar")
    mean, standard_error = values.mean(), values.std(ddof=1) / sqrt(len(values))
    margin = -stdtrit(len(values) - 1, FALSE_ALARMS / MOST_COMPARISONS / 2) * standard_error
    miss = abs(mean - target) if relation == "=" else np.maximum(mean - target, 0)
    return Measurement(
        quantity=quantity,
        found=f"{mean:.5g} ± {standard_error:.2g}",
        expected=f"{relation} {target:.5g}".removeprefix("= "),
        error=miss,
        tolerance=margin + allowance,
        estimate=Estimate(
            value=mean,
            standard_error=standard_error,
            samples=len(values),
            n=n,
            degree=degree,
            limit=target,
            relation=relation,
            allowance=allowance,
            precise=bool(margin <= widest * max(abs(target), 1)),
        ),
    )
