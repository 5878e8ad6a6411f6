"""Digests of the verdicts: correct digits, the regions that fail, and plots of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from verify.conformance.cases import TIERS, label
from verify.conformance.judge import Verdicts
from verify.conformance.quantities import ARGUMENTS, Truth
from verify.report.check_records import Accuracy, Region
from verify.report.records import Figure, Status

_PLOTS, _POINTS = 4, 150
_TIERS = (*TIERS, "fuzz", "table")


def accuracy(all_verdicts: Sequence[Verdicts]) -> tuple[Accuracy, ...]:
    groups: dict[tuple[str, str], list[tuple[np.ndarray, np.ndarray]]] = {}
    for verdicts in all_verdicts:
        tiers, digits = np.array(verdicts.series.tiers), verdicts.digits()
        digits = np.where(verdicts.failed & np.isnan(digits), 0, digits)
        for tier in dict.fromkeys(verdicts.series.tiers):
            pair = verdicts.status[tiers == tier], digits[tiers == tier]
            groups.setdefault((verdicts.series.quantity, tier), []).append(pair)
    rows = []
    for (quantity, tier), pairs in groups.items():
        status, digits = map(np.concatenate, zip(*pairs, strict=True))
        known = np.maximum(digits[~np.isnan(digits)], 0)
        rows.append(
            Accuracy(
                quantity=quantity,
                tier=tier,
                counts={each: int((status == each).sum()) for each in Status},
                worst_digits=float(known.min()) if len(known) else None,
                median_digits=round(float(np.median(known)), 1) if len(known) else None,
            )
        )
    return tuple(
        sorted(rows, key=lambda row: (list(ARGUMENTS).index(row.quantity), _TIERS.index(row.tier)))
    )


def regions(all_verdicts: Sequence[Verdicts]) -> tuple[Region, ...]:
    found = []
    for verdicts in all_verdicts:
        series, bad = verdicts.series, verdicts.failed | (verdicts.status == Status.ERROR)
        if bad.any():
            axis = ARGUMENTS[series.quantity][:1]
            order = np.flatnonzero(verdicts.status != Status.SKIP)
            order = order[series.x[order].argsort()]
            edges = np.flatnonzero(np.diff(bad[order], prepend=False, append=False))
            starts, ends = series.x[order[edges[::2]]], series.x[order[edges[1::2] - 1]]
            if len(starts) > 5:
                starts, ends = starts[:1], ends[-1:]
            found.append(
                Region(
                    quantity=series.quantity,
                    prior=label(series.prior.spec),
                    axis="".join(axis),
                    intervals=tuple(zip(starts.tolist(), ends.tolist(), strict=True))
                    if axis
                    else (),
                    failed=int(bad.sum()),
                    cases=len(bad),
                )
            )
    return tuple(found)


def figures(all_verdicts: Sequence[Verdicts], truth: Truth) -> Iterator[Figure]:
    """For each failing quantity, the prior on which it fails most."""
    chosen: dict[str, Verdicts] = {}
    for verdicts in sorted(all_verdicts, key=lambda each: -(each.failed & each.numeric).sum()):
        if (verdicts.failed & verdicts.numeric).any() and len(
            ARGUMENTS[verdicts.series.quantity]
        ) == 1:
            chosen.setdefault(verdicts.series.quantity, verdicts)
    for quantity, verdicts in list(chosen.items())[:_PLOTS]:
        series = verdicts.series
        columns: dict[str, np.ndarray] = {}
        for name, wanted in (("right", False), ("wrong", True)):
            at = np.flatnonzero(verdicts.numeric & (verdicts.failed == wanted))
            at = at[series.x[at].argsort()][:: len(at) // _POINTS + 1]
            columns |= {f"{name}_x": series.x[at], name: np.clip(series.found[at], -1e100, 1e100)}
        shown = series.x[verdicts.numeric]
        low, high = shown.min(), shown.max()
        low, high = (low, high) if low < high else (low / 2, 2 * high or 1)
        count = 40 if series.prior.is_vector else 300
        grid = np.union1d(
            (np.geomspace if 0 < 20 * low < high else np.linspace)(low, high, count),
            np.append(columns["right_x"], columns["wrong_x"]),
        )
        columns |= {"x": grid, "truth": truth(quantity, series.prior, grid, grid)}
        yield Figure(
            id="comparison",
            labels={"x": ARGUMENTS[quantity][0], "y": quantity, "prior": label(series.prior.spec)},
            columns={name: tuple(values.tolist()) for name, values in columns.items()},
        )
