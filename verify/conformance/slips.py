"""A slip in a formula is named when a model of it predicts the wrong values and the right ones."""

from collections.abc import Iterator

import numpy as np

from verify.conformance import faults
from verify.conformance.evidence import Evidence
from verify.conformance.faults import Model
from verify.conformance.quantities import MISMATCHED

_STRETCHES = (2, 0.5, 4, 0.25)


def best_model(seen: Evidence) -> Model:
    """The simplest model that predicts the most values, and in which every slip earns its place."""
    best, most = Model(), (~seen.failed).sum()
    for model, needed in _models(seen):
        matched = seen.matches(model, seen.expected)
        if matched.sum() <= most or matched.mean() < 0.6 or not (matched & seen.failed).any():
            continue
        if all(_earned(seen, model, without, needed) for _, without in model.parts(seen.quantity)):
            best, most = model, matched.sum()
            if matched.all():
                break
    return best


def _earned(seen: Evidence, model: Model, without: Model, needed: int) -> bool:
    """Whether the model is right on most of the cases where one slip in it makes a difference."""
    predicted, other = seen.predicted(model), seen.predicted(without)
    telling = np.abs(predicted - other) > 5 * seen.room
    hits = telling & seen.matches(model, other)
    # Any wrong program may return 0, so only a missing branch can be told from that.
    sizeable = (np.abs(predicted) > 1e-2 * seen.scale) | (model.formula != without.formula)
    distinct = len(np.unique(predicted[hits & sizeable].astype(np.float32)))
    return distinct >= needed and bool(hits.sum() >= 0.75 * telling.sum())


def _models(seen: Evidence) -> Iterator[tuple[Model, int]]:
    """Each model, with the number of values that it must predict: more, if it was fitted."""
    for power in faults.POWERS:
        for formula in faults.formulas(seen.quantity, power, seen.is_rank_one):
            yield from ((Model(power, formula, factor), 1) for factor in (1, -1, faults.BITS))
            base = seen.predicted(Model(power, formula))
            if (telling := np.abs(base) > 1e-2 * seen.scale).any():
                factor = float(np.median(seen.found[telling] / base[telling]))
                if 1e-6 < abs(factor) < 1e6:
                    yield Model(power, formula, factor), 3
    if seen.quantity not in ("lambda_c", *MISMATCHED):
        yield from ((Model(stretch=stretch), 2) for stretch in _STRETCHES)
        if seen.is_rank_one:  # on ℝᵏ each trial costs a whole curve
            yield Model(stretch=_fitted_stretch(seen)), 3


def _fitted_stretch(seen: Evidence) -> float:
    """Newton's method on the median case."""
    stretch = 1.0
    for _ in range(4):
        here, beside = (seen.predicted(Model(stretch=stretch * by)) for by in (1, 1.001))
        if not (moves := np.abs(beside - here) > 1e-5 * seen.scale).any():
            break
        step = np.median(((seen.found - here) / (beside - here))[moves]) * np.log(1.001)
        stretch *= float(np.exp(np.clip(step, -1, 1)))
    return stretch
