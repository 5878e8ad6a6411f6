"""The one judge, for Python functions, commands and tables alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

import rsnum
from rsnum.arrays import Floats
from rsnum.mismatched.limits import MAX_MU
from verify.conformance import quantities
from verify.conformance.cases import label
from verify.conformance.quantities import MISMATCHED, OF_LAM, Truth
from verify.conformance.series import Series
from verify.report.check_records import CaseResult
from verify.report.records import Status
from verify.scales import dummy_error

FEWEST_DIGITS = 3
_INPUT_ERROR = 2e-13  # of any strength; it spans a tie, and the rounding of the prior


@dataclass
class Verdicts:
    """Errors and allowances are in the units of the quantity."""

    series: Series
    expected: Floats
    scale: Floats
    error: Floats  # the distance to the nearest value that rounding could explain
    allowed: Floats
    blur: Floats  # how far rounding moves the value
    status: np.ndarray
    messages: dict[int, str]
    judges: list[str]

    @property
    def failed(self) -> np.ndarray:
        return self.status == Status.FAIL

    @property
    def judged(self) -> np.ndarray:
        return self.failed | (self.status == Status.PASS)

    @property
    def numeric(self) -> np.ndarray:
        """The cases that were answered with a finite number, and have a true value."""
        return np.isfinite(self.series.found) & np.isfinite(self.expected)

    def digits(self) -> Floats:
        """Correct digits, as far as the printing lets them be seen; NaN without a number."""
        with np.errstate(all="ignore"):
            seen = np.maximum(self.error, 2 * self.series.half_unit) / self.scale
            return np.clip(-np.log10(seen), -99, 15).round(1)

    def results(self) -> Iterator[CaseResult]:
        series, nothing = self.series, np.array(None)
        found, expected, digits = (
            np.where(np.isnan(column), nothing, column).tolist()
            for column in (series.found, self.expected, self.digits())
        )
        return map(
            CaseResult,
            series.ids,
            map({status.value: status for status in Status}.__getitem__, self.status.tolist()),
            repeat(series.quantity),
            repeat(label(series.prior.spec)),
            series.tiers,
            found,
            expected,
            digits,
            np.where(self.judged, np.array(self.judges, dtype=object), nothing).tolist(),
            series.rows or repeat(None),
            map(self.messages.get, range(len(found))),
        )


def judge(series: Series, digits: int, truth: Truth) -> Verdicts:
    quantity, prior, x, q, found = series.quantity, series.prior, series.x, series.q, series.found
    costly = quantities.is_costly(quantity, prior)
    unasked = costly and len(series.refusals) == len(x)
    computed = np.full(len(x), np.nan) if unasked else truth(quantity, prior, x, q)
    stored = np.full(len(x), np.nan) if series.stored is None else series.stored
    fixed = ~np.isnan(stored)
    expected = np.where(fixed, stored, computed)
    scale = quantities.scale(quantity, prior, x, q, expected)
    if "extreme" in series.tiers:
        own = quantities.own_scale(quantity, prior, x, q, expected)
        scale = np.where(np.array(series.tiers) == "extreme", own, scale)

    with np.errstate(invalid="ignore", over="ignore"):
        # For a fixed case rsnum only says how far rounding could move the oracle's value.
        shifted = found - (expected - computed)
        distance, width = np.abs(shifted - computed), np.zeros(len(x))
        # A costly quantity allows for rounded inputs only where it must; its error spans a tie.
        open_ = (distance > scale * 10.0**-digits) & bool(series.x_range) if costly else x >= 0
        if open_.any():
            some = series.rows_at(open_) if costly else series
            distance[open_], width[open_] = _distance(some, shifted[open_], computed[open_], truth)
        slack = series.half_unit + quantities.rounding(expected)
        error, allowed = np.maximum(distance - slack, 0), scale * 10.0**-digits
        status = np.where(error <= allowed, Status.PASS.value, Status.FAIL.value).astype("U9")
        # Three significant digits resolve at least a hundredth of the scale.
        vague = (2 * slack >= scale * 10.0 ** (1 - FEWEST_DIGITS) * (1 - 1e-9)) | (
            series.printed_digits < FEWEST_DIGITS
        )
    doubt = 0.0 if unasked else truth.error(quantity, prior, x, q)
    messages: dict[int, str] = {}

    def overrule(where: np.ndarray, verdict: Status, message: str) -> None:
        status[where] = verdict.value
        messages.update(dict.fromkeys(np.flatnonzero(where).tolist(), message))

    few = f"given to fewer than {FEWEST_DIGITS} digits of what the data can change"
    overrule(vague & (status == Status.PASS), Status.UNDECIDED, few)
    # Within rsnum's own error, a value can be neither blamed nor trusted.
    unsure = (error - doubt <= allowed) & (error + doubt > allowed)
    overrule(unsure, Status.UNDECIDED, "rsnum's own error is too large to decide at these digits")
    overrule(~np.isfinite(found), Status.FAIL, "not a finite number")
    overrule(~np.isfinite(expected), Status.UNDECIDED, "λ_c needs a centred prior with a variance")
    for k, refusal in series.refusals.items():
        status[k], messages[k] = refusal.status.value, refusal.message
    judges = ["the oracle" if known else "rsnum" for known in fixed.tolist()]
    return Verdicts(
        series, expected, scale, error, allowed, slack + width + doubt, status, messages, judges
    )


def _distance(series: Series, found: Floats, middle: Floats, truth: Truth) -> tuple[Floats, Floats]:
    """From each value to those that the quantity takes over its input's range; and their spread."""
    quantity, prior, q = series.quantity, series.prior, series.q
    low, high = series.x_range or (series.x, series.x)
    low, high = low * (1 - _INPUT_ERROR), high * (1 + _INPUT_ERROR)
    lowest = np.zeros_like(q)
    if quantity in MISMATCHED:
        high, lowest = np.minimum(high, MAX_MU), lowest - [0, np.inf]
    overlaps = (
        [np.maximum(q - series.q_error, lowest), q + series.q_error]
        if np.any(series.q_error)
        else [q]
    )
    ends = [middle, *(truth(quantity, prior, x, each) for x in (low, high) for each in overlaps)]
    least, most = np.min(ends, axis=0), np.max(ends, axis=0)
    distance = np.maximum(np.maximum(least - found, found - most), 0)
    # On ℝᵏ the thresholds take long to find, and matter only where the range holds a steep rise.
    steep = not prior.is_vector or (most - least > 1e-2 * dummy_error(prior)).any()
    if quantity in OF_LAM and quantity != "mutual_information" and steep:
        # On a jump either side is right, but nothing between them.
        thresholds = rsnum.thresholds(prior)
        margin = 2 * getattr(thresholds, "error", _INPUT_ERROR)
        for jump in thresholds.alg_jumps if quantity == "q_alg" else thresholds.jumps:
            if (across := (low <= jump) & (jump <= high)).any():
                beside = jump * (1 + margin * np.array([-1, 1]))
                start, end = np.sort(truth(quantity, prior, beside, beside))
                inside = np.minimum(found - start, end - found)
                outside = np.maximum(
                    np.minimum(least, start) - found, found - np.maximum(most, end)
                )
                distance = np.where(across, np.maximum(np.maximum(inside, outside), 0), distance)
    return distance, most - least
