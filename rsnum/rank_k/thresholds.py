"""`rsnum.thresholds` for a prior on ℝᵏ."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import inf, sqrt

import numpy as np

from rsnum.priors.prior import Prior
from rsnum.priors.standard import Standard
from rsnum.rank_k.blocks import RANK_ONE_ERROR, blocks, searched
from rsnum.rank_k.form import Form
from rsnum.rank_k.scan import Scan, scan
from rsnum.rank_k.solve import solve
from rsnum.rank_one import thresholds as rank_one


@dataclass(frozen=True)
class VectorThresholds(rank_one.Thresholds):
    error: float  # an estimate of the largest relative error among them
    search: str


def thresholds(prior: Prior) -> VectorThresholds:
    """Those of the independent blocks, merged."""
    parts, errors = zip(*(_of_model(block.model) for block in blocks(prior)), strict=True)

    def least(name: str) -> float | None:
        return min((x for part in parts if (x := getattr(part, name)) is not None), default=None)

    return VectorThresholds(
        lambda_c=least("lambda_c") if prior.is_centred else None,
        lambda_stability=least("lambda_stability") if prior.is_centred else None,
        lambda_spinodal=least("lambda_spinodal"),
        jumps=_distinct(jump for part in parts for jump in part.jumps),
        alg_jumps=_distinct(jump for part in parts for jump in part.alg_jumps),
        hard_intervals=_joined(span for part in parts for span in part.hard_intervals),
        error=max(errors),
        search=searched(prior),
    )


def _of_model(model: Standard | Form) -> tuple[rank_one.Thresholds, float]:
    if isinstance(model, Standard):
        return rank_one.of_standard(model), RANK_ONE_ERROR
    if Scan not in model.prior.derived:
        model.prior.derived[Scan] = _scanned(model)
    return model.prior.derived[Scan]


def _scanned(model: Form) -> tuple[rank_one.Thresholds, float]:
    # A Gaussian's overlap is concave in the strength, so it has one stable fixed point.
    prior, found = model.prior, Scan([], [], []) if model.is_gaussian else scan(model)
    lowest, highest, best = (_distinct(float(jump.lam) for jump in each) for each in found)
    stability = float(model.variances[0] ** -2) if prior.is_centred else None
    spans = list(pairwise(_distinct([*lowest, *best])))
    hard = solve(prior, np.array([sqrt(a) * sqrt(b) for a, b in spans])).phase == "hard"
    return rank_one.Thresholds(
        lambda_c=None if stability is None else min((stability, *best)),
        lambda_stability=stability,
        lambda_spinodal=min(highest, default=None),
        jumps=best,
        alg_jumps=lowest,
        hard_intervals=_joined(span for span, chosen in zip(spans, hard, strict=True) if chosen),
    ), max((jump.error for each in found for jump in each), default=1e-14)


def _distinct(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(b for a, b in pairwise([-inf, *sorted(values)]) if b - a > RANK_ONE_ERROR * b)


def _joined(spans: Iterable[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
    found: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return tuple(found)
