"""A fixed point taken to its last digits, with estimates of its errors."""

from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.rank_k.flow import State, clipped, seed, settle

ACCURACY = 2e-9  # of g and of the information, so that what follows from them is good to 1e-8


class Peak(NamedTuple):
    g: Floats
    mmse: Floats  # I − g
    cost: float  # λ‖Σ‖²/4 − 𝓕
    error: float  # in the norm of g
    square_error: float  # of ‖q‖²
    cost_error: float


def polished(state: State) -> Peak:
    """By ever finer rules, until two agree; a sampled prior keeps whatever error it has."""
    form = state.form
    for grade in range(state.grade + 1, form.finest + 1):
        peak = _stepped(state)
        # At a critical point, rounding λ alone would move g further than the stated accuracy.
        allowed = ACCURACY + (1e-13 / max(abs(state.rate), 1e-9) if grade == form.finest else 0)
        if form.is_sampled or (
            peak.error <= allowed and peak.cost_error <= ACCURACY * max(peak.cost, 1)
        ):
            return peak
        state = settle(form, state.lam, peak.g, grade)
    raise AccuracyError(f"the fixed point at lam = {state.lam} could not be located to 1e-8")


def _stepped(state: State) -> Peak:
    """One more Newton step, with the next rule. Its length, or its scatter, gives the errors."""
    form, pack = state.form, state.form.packing
    g = clipped(state.g + pack.unpack(state.newton(state.residual)), 0, 2 * seed(form))
    finer = state.finer(g)
    steps = np.array([state.newton(each.residual) for each in finer])
    costs, step = np.array([each.cost for each in finer]), steps.mean(axis=0)
    found, gradient = clipped(g + pack.unpack(step), 0), 2 * finer[0].strength
    scatter, hidden = form.margin(steps, 0 * step), form.unseen * bool(g.any())
    cost_error = form.margin(costs, np.array(state.cost)) + form.unseen * min(costs[0], 1)
    square_error = scatter * norm(gradient)
    if form.is_sampled:
        # What the linear step leaves out, which is all of it next to a spinodal.
        moved = State.at(form, state.lam, found, state.grade)
        linear = state.residual + state.drift_change(pack.pack(found - state.g))
        hidden += min(2 * float(norm(state.newton(moved.residual - linear))), 1)
        cost_error += state.lam * float(norm(pack.upper(form.scales) * step)) ** 2 / 4
        square_error = form.margin(steps @ gradient, np.zeros(1))
    error = scatter + hidden
    square_error += hidden * norm(gradient) + (form.variances[0] * error) ** 2
    mmse = np.mean([each.moments.mmse for each in finer], axis=0)
    mmse = clipped(mmse - pack.unpack(state.drift_change(step) + step), 0)
    return Peak(found, mmse, float(costs.mean()), error, float(square_error), cost_error)
