"""The local maxima of the potential over the whole cone, at one λ.

State evolution keeps the order of matrices, so each of them lies between its limits from 0⁺ and
from Σ. Where those two differ, starts in between are tried. That is a search, not a proof.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.linalg import norm

from rsnum.arrays import Floats
from rsnum.rank_k.flow import State, seed, settle
from rsnum.rank_k.form import ROUGH, WORKING, Form

_MOST_MAXIMA, _SAME = 40, 0.02


def apart(first: State, second: State) -> bool:
    """Whether two states are different fixed points, beyond what their residuals could explain."""
    slack = sum(norm(s.newton(s.residual)) + 3 * seed(s.form) for s in (first, second))
    return bool(norm(first.g - second.g) > 4 * slack) and first.distance(second.g) > 1e-4


def extremes(form: Form, lam: Floats, grade: int = WORKING) -> tuple[list[State], list[State]]:
    """The lowest and highest fixed points at ascending λ. Both rise, so each starts the next."""
    lows, highs, identity = [], [], np.eye(form.size)
    start = 0 * identity
    for each in lam.tolist():
        lows.append(settle(form, each, start, grade))
        start = lows[-1].g
    start = identity
    for low in lows[::-1]:
        high = settle(form, low.lam, start, grade, [low])
        highs.append(high if apart(low, high) else low)
        start = high.g
    return lows, highs[::-1]


def maxima(low: State, high: State, hints: Sequence[Floats] = ()) -> list[State]:
    """Those found between the lowest and the highest that could be the global maximum."""
    form, basins = low.form, _Basins(low, high)
    for start in hints:
        basins.reached(start)
    for rise in _mixed_rises(form, high.g - low.g):
        if basins.reached(low.g + rise) is high:
            basins.bisect(low, rise, high, 3)
    basins.combine()

    costs = np.array([state.cost for state in basins.found])
    close = costs <= costs.min() + 1e-2 * min(costs.min(), 1)
    return [
        state if number < 2 else settle(form, low.lam, state.g, low.grade, (low, high))
        for number, state in enumerate(basins.found)
        if close[number]
    ]


class _Basins:
    """The stable fixed points met so far, from the two ends on."""

    def __init__(self, low: State, high: State) -> None:
        self.low, self.found = low, [low, high]

    def reached(self, start: Floats) -> State:
        low, found = self.low, self.found
        state = settle(low.form, low.lam, start, ROUGH, found)
        known = min(found, key=lambda old: old.distance(state.g))
        # A rough rule may stop in a bottleneck that a finer one passes.
        if known.distance(state.g) > _SAME and state.rate > -0.03:
            state = settle(low.form, low.lam, state.g, low.grade, found)
            known = min(found, key=lambda old: old.distance(state.g))
        if known.distance(state.g) <= (_SAME if known.rate < -0.03 else _SAME / 10):
            return known
        found.append(state)
        return state

    def bisect(self, bottom: State, rise: Floats, top: State, count: int) -> None:
        """Any third basin on a rising line lies between the two; it may be close to either end."""
        below, above = -9.0, 5.0
        for _ in range(count):
            middle = (below + above) / 2
            state = self.reached(bottom.g + rise / (1 + np.exp(-middle)))
            if state is not bottom and state is not top:
                return
            below, above = (middle, above) if state is bottom else (below, middle)

    def combine(self) -> None:
        """Try the sum of two that are not ordered, and bisect between two neighbours that are."""
        found = self.found
        for number, new in enumerate(found):  # which grows meanwhile
            for old in found[:number] if len(found) < _MOST_MAXIMA else ():
                lower, upper = sorted((old, new), key=lambda state: np.trace(state.g))
                if not _below(lower, upper):
                    if len(found) <= 10:
                        self.reached(old.g + new.g - self.low.g)
                elif not any(_below(lower, s) and _below(s, upper) for s in found):
                    self.bisect(lower, upper.g - lower.g, upper, 7 if len(found) <= 6 else 2)


def _below(lower: State, upper: State) -> bool:
    rises = np.linalg.eigvalsh(upper.g - lower.g)
    return bool(rises[0] > -1e-2 * rises[-1] and rises[-1] > 0)


def _mixed_rises(form: Form, gap: Floats) -> Iterator[Floats]:
    """Parts of the gap that are informed in some directions and uninformed in the others."""
    sizes, axes = np.linalg.eigh(gap)
    kept = sizes > 1e-5 * sizes[-1]
    half, rank = axes[:, kept] * np.sqrt(sizes[kept]), int(kept.sum())
    if rank < 2:
        return
    rng, lines = np.random.default_rng(0), list(np.eye(rank))
    # Outlying components, and the lines between them, are the first to be told apart.
    far = form.outliers @ half
    for line in [*far, *(a - b for a, b in combinations(far[:4], 2)), *rng.normal(size=(24, rank))]:
        if len(lines) < 4 * rank and np.abs(np.array(lines) @ line).max() < 0.97 * norm(line):
            lines.append(line / norm(line))
    for line in lines:
        yield np.outer(half @ line, half @ line)
        if rank > 2:
            yield half @ (np.eye(rank) - np.outer(line, line)) @ half.T
    for informed in range(2, rank - 1):
        for frame in (np.eye(rank)[:, ::-1], np.linalg.qr(rng.normal(size=(rank, rank))).Q):
            part = half @ frame[:, :informed]
            yield part @ part.T
