"""Which stable branch is the global maximiser, the lowest and the highest, at each level."""

from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats, Indices
from rsnum.errors import AccuracyError
from rsnum.priors.standard import Standard
from rsnum.rank_one.curve import Curve

TIE = 1e-13  # within this of a jump, in log λ, two potentials agree to their numerical error
_MAX_STEPS = 100


class Selection(NamedTuple):
    """A branch as a step function of the level: `branches[k]` holds from `steps[k − 1]` on."""

    steps: Floats
    branches: Indices

    def at(self, level: Floats) -> Indices:
        return self.branches[self.steps.searchsorted(level, "right")]


class Branches:
    """Branch b is stretch 2b of the curve. It exists from `births[b]` to `deaths[b]`."""

    def __init__(self, prior: Standard) -> None:
        self.curve = curve = Curve(prior)
        self.births = np.concatenate([[-np.inf], curve.turning_levels[1::2]])
        self.deaths = np.concatenate([curve.turning_levels[::2], [np.inf]])

        # A branch is the lowest once all below it have died; at its own last level it still is.
        lowest = np.flatnonzero(self.deaths >= np.maximum.accumulate(self.deaths))
        steps = np.nextafter(self.deaths[lowest[:-1]], np.inf)
        if curve.leaves_zero_at_once:
            steps[0] = 0
        self.algorithmic = Selection(steps, lowest)

        highest = np.flatnonzero(self.births <= np.minimum.accumulate(self.births[::-1])[::-1])
        self.informed = Selection(self.births[highest[1:]], highest)

        self.jumps, best = self._envelope()
        # On a tie the higher branch is returned, as long as it exists.
        self.optimal = Selection(np.maximum(self.jumps - TIE, self.births[best[1:]]), best)
        self.rival = Selection(np.minimum(self.jumps + TIE, self.deaths[best[:-1]]), best)

    @staticmethod
    def of(prior: Standard) -> "Branches":
        return prior.derived.get(Branches) or prior.derived.setdefault(Branches, Branches(prior))

    def _envelope(self) -> tuple[Floats, Indices]:
        """The levels at which the maximiser changes branch, and the branches that it visits."""
        count = len(self.births)
        if count == 1:
            return np.empty(0), np.zeros(1, dtype=np.intp)
        # A higher branch gains potential faster, so each pair crosses once.
        pairs = [(lower, upper) for upper in range(count) for lower in range(upper)]
        crossing = dict(zip(pairs, self._crossings(pairs).tolist(), strict=True))
        jumps, visited = [], [0]
        while (branch := visited[-1]) < count - 1:
            level, upper = min((crossing[branch, b], -b) for b in range(branch + 1, count))
            jumps.append(level)
            visited.append(-upper)
        return np.array(jumps), np.array(visited)

    def _crossings(self, pairs: list[tuple[int, int]]) -> Floats:
        """The level at which two branches have equal potential; past its end, each stays there.

        The potential is ψ(γ) − γ²/4λ, so Newton's method in 1/λ takes the slope of the chord of
        ψ against γ²/4 between the two branches.
        """
        low = np.array([self.births[a + 1 : b + 1].min() for a, b in pairs])
        high = np.array([self.deaths[a:b].max() for a, b in pairs])
        stretches = 2 * np.array(pairs).T.ravel()
        level = low + (high - low) / 8
        for _ in range(_MAX_STEPS):
            gamma = self.curve.strengths(stretches, np.concatenate([level, level]))
            rate = self.curve.table.integrals(gamma)[1] + self.curve.offset / 2
            (left, right), (before, after) = gamma.reshape(2, -1), (gamma * rate).reshape(2, -1)
            chord = np.log((right - left) * (right + left) / (4 * (after - before)))
            step = np.abs(chord - level)
            rounding = 1e-14 + 4 * np.spacing(np.abs(level))
            done = (step * step < 1e-17 * (high - low)) | (np.minimum(step, high - low) < rounding)
            low, high = np.where(chord > level, level, low), np.where(chord < level, level, high)
            if done.all():
                return np.minimum(np.maximum(chord, low), high)
            level = np.where((low <= chord) & (chord <= high), chord, (low + high) / 2)
        raise AccuracyError("a jump of q* could not be located for this prior")
