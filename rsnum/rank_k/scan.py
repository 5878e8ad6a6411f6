"""The jumps of a prior on ℝᵏ that has no simpler form, by following its branches in λ.

The trace of g rises with λ on the lowest, the highest and the best branch. Wherever its rise over
an interval is not what the slopes at the ends predict, the interval is split.
"""

from collections.abc import Callable, Iterator
from math import ceil, copysign, exp, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from rsnum.rank_k.flow import State, seed, settle
from rsnum.rank_k.form import WORKING, Form
from rsnum.rank_k.search import apart, extremes, maxima

_RATIO = 1.25  # between the first values of λ
_SMALLEST = 1e-3  # of a jump, relative to g
Follow = Callable[[float, State, State], State]


class Jump(NamedTuple):
    lam: float
    error: float  # relative


class Scan(NamedTuple):
    lowest: list[Jump]
    highest: list[Jump]
    best: list[Jump]


def scan(form: Form) -> Scan:
    stability, grade = form.variances[0] ** -2, WORKING + (not form.is_sampled)
    first = 0.9 * stability if form.prior.is_centred else 1 / norm(form.prior.second_moment) ** 2
    top, last = np.eye(form.size), 6 * form.variances[-1] ** -2
    while np.trace(top := settle(form, first, top, grade).g) > 1e-2 / form.extent:
        first /= 3
    # Beside q = 0's loss of stability, a branch may be too short for any grid to show.
    marks = [stability * (1 + side * 30 * _width(form)) for side in (-1, 1)]
    grid = np.geomspace(first, last, ceil(log(last / first) / log(_RATIO)) + 1)
    lows, highs = extremes(form, np.union1d(grid, marks if form.prior.is_centred else []), grade)

    def lowest(lam: float, before: State, after: State) -> State:
        return settle(form, lam, before.g, grade)

    def highest(lam: float, before: State, after: State) -> State:
        return settle(form, lam, after.g, grade)

    def best(lam: float, before: State, after: State) -> State:
        return _best(lowest(lam, before, after), highest(lam, before, after), after.lam / lam)

    rising = list(_gaps(lows, lowest, lambda *row: _fold(*row[:3])))
    falling = list(_gaps(highs, highest, lambda *row: _fold(*row[:0:-1])))
    # Each spell of coexistence begins and ends at one of those jumps, and q* jumps only within it.
    # The flow is slow at a spinodal itself, so each is bracketed from outside.
    ends = [gap[1].lam * 1.02 for gap in rising] + [gap[0].lam / 1.02 for gap in falling]
    inside = [a.lam for a, b in zip(lows, highs, strict=True) if a is not b]
    states = map(_best, *extremes(form, np.union1d(ends, inside), grade))
    return Scan(
        [_spinodal(before, after) for before, after in rising],
        [_spinodal(after, before) for before, after in falling],
        [_crossing(*gap) for gap in _gaps(list(states), best)],
    )


def _width(form: Form) -> float:
    """To which a jump is narrowed, in log λ."""
    return 1e-5 if form.is_sampled else 2e-9


def _best(low: State, high: State, span: float = np.inf) -> State:
    if not apart(low, high):
        return low
    return min(maxima(low, high) if span > 1.005 else (low, high), key=lambda state: state.cost)


def _gaps(
    states: list[State], follow: Follow, fold: Callable[..., float | None] = lambda *_: None
) -> Iterator[tuple[State, State]]:
    """The states on both sides of each jump. `fold` may pick a split, from four states in a row."""
    path, k = list(states), 0
    while k + 1 < len(path):
        before, after = path[k], path[k + 1]
        k += 1
        form, width = before.form, log(after.lam / before.lam)
        slopes = [np.trace(form.packing.unpack(s.newton(s.push))) for s in (before, after)]
        rise = np.trace(after.g - before.g)
        surprise = max(abs(rise - np.mean(slopes) * width), 0.02 * np.ptp(slopes) * width)
        size = np.trace(after.g) + min(0.3, 1 / form.extent)
        if rise < _SMALLEST * size or (width > _width(form) and surprise < _SMALLEST * size):
            continue
        if width > _width(form):
            lam = fold(path[max(k - 2, 0)], before, after, path[min(k + 1, len(path) - 1)])
            path.insert(k, follow(lam or _split(before, after), before, after))
            k -= 1
        elif rise > 10 * min(slopes) * width and rise > 10 * sqrt(width) * form.is_sampled:
            yield before, after


def _fold(outer: State, inner: State, other: State) -> float | None:
    """A λ just short of where the branch through two states would end, on the way to a third.

    The square of the rate falls linearly to 0 there. Stopping short spares the long flow to the
    next branch, which is run once, when the end is all but reached.
    """
    if not outer.rate < 1.2 * inner.rate < 0 or norm(inner.g) < 1e3 * seed(inner.form):
        return None
    stride, room = abs(log(inner.lam / outer.lam)), log(other.lam / inner.lam)
    ahead, width = stride * inner.rate**2 / (outer.rate**2 - inner.rate**2), _width(inner.form)
    short = max(ahead * min(0.3, 2 * sqrt(stride)), width / 4)
    move = ahead - short if ahead > width / 2 else 0.9 * width
    return inner.lam * exp(copysign(move, room)) if move < 0.999 * abs(room) else None


def _split(before: State, after: State) -> float:
    return sqrt(before.lam) * sqrt(after.lam)


def _doubts(state: State) -> tuple[float, float]:
    """The errors of the working rule, in the overlap and in the cost."""
    form, finer = state.form, state.finer(state.g)
    drifts, costs = np.array([s.residual for s in finer]), np.array([s.cost for s in finer])
    drift = norm(drifts.mean(axis=0) - state.residual) + form.margin(drifts, state.residual)
    return float(drift), abs(costs.mean() - state.cost) + form.margin(costs, np.array(state.cost))


def _spinodal(ending: State, other: State) -> Jump:
    form, stability = ending.form, ending.form.variances[0] ** -2
    if norm(ending.g) < 1e3 * seed(form) and abs(ending.lam / stability - 1) < 40 * _width(form):
        return Jump(stability, 0.0)
    shift = _doubts(ending)[0] / norm(ending.push)
    return Jump(_split(ending, other), float(shift) + 2 * _width(form))


def _crossing(before: State, after: State) -> Jump:
    """The information has the slope MMSE/4, so the jump of that turns an error in it into λ."""
    form = before.form
    rise = form.packing.pack(after.g - before.g)
    kink = before.lam * (before.strength + after.strength) @ rise / 4
    doubt = _doubts(before)[1] + _doubts(after)[1]
    return Jump(_split(before, after), float(doubt / kink) + _width(form))
