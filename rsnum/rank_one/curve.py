"""The curve λ(γ) = γ/G(γ), on which every fixed point at every λ lies.

Its rising stretches are the stable branches and its turning points the spinodals. All is in
standard form, and a level is log λ, which keeps λ − 1 accurate where a branch leaves q = 0.
"""

from itertools import pairwise

import numpy as np

from rsnum.arrays import Floats, Indices
from rsnum.errors import AccuracyError
from rsnum.priors.standard import Standard
from rsnum.scalar.table import Table

_PER_PIECE = 64
_NEAR_ZERO = 2.0 ** np.arange(-84, 0)
_ZOOMS = 3
_ZOOM = np.arange(1, 128) / 128
_MAX_STEPS = 100


class Curve:
    """Stretch 0 rises from γ = 0, stretch 1 falls, and so on; the last one rises for ever.

    For a centred prior, stretch 0 includes q = 0 up to λ = 1, and may be no more than that.
    """

    def __init__(self, prior: Standard) -> None:
        self.prior, self.table = prior, Table.of(prior)
        self.offset = prior.mean_squared / prior.variance
        gamma, level, rising = self._survey()
        turns = np.flatnonzero(rising[1:] != rising[:-1]) + 1
        self.leaves_zero_at_once = not rising[0]
        # Below the floor, a curve that starts at λ = 0 is taken to rise, and one at λ = 1 to fall.
        self._from_zero = bool(self.offset or prior.always_unstable)
        if prior.floor and rising[0] != self._from_zero and abs(level[0]) > 1e-11:
            raise prior.out_of_reach()
        if self.leaves_zero_at_once:
            turns = np.concatenate([[0], turns])
        ends = [0, *turns.tolist(), len(gamma) - 1]
        self._gamma = gamma
        self._starts = ends[:-1]
        # Signed so as to ascend, and freed of rounding wiggles next to the turning points.
        self._keys = [
            np.maximum.accumulate((-1) ** stretch * level[start : end + 1])
            for stretch, (start, end) in enumerate(pairwise(ends))
        ]
        self.turning_levels = level[turns]
        if self.leaves_zero_at_once:
            self.turning_levels[0] = 0

    def at(self, gamma: Floats) -> tuple[Floats, Floats]:
        """The level at positive strengths, and its derivative in log γ."""
        gain, gain_slope = self.table.gain_and_slope(gamma)
        odds = np.exp(-gain)
        centred = gamma + odds
        surplus = np.maximum(np.expm1(-gain) + gamma, -0.5)
        level = np.where(centred > 0.5, np.log1p(surplus), np.log(centred))
        slope = (gamma - odds * gain_slope) / centred
        if self.offset:
            lift = self.offset * (centred / gamma)
            level -= np.log1p(lift)
            slope = (slope + lift) / (1 + lift)
        return level, slope

    def samples(self) -> Floats:
        """Strengths from next to 0 to past the last turning point."""
        gamma = self.table.samples(_PER_PIECE)
        gamma = np.concatenate([gamma[0] * _NEAR_ZERO, gamma])
        if floor := self.prior.floor:
            gamma = np.append(floor, gamma[gamma > floor])
        return gamma

    def _survey(self) -> tuple[Floats, Floats, np.ndarray]:
        """Samples of the curve that crowd around every turning point, and where it rises."""
        gamma = self.samples()
        level, slope = self.at(gamma)
        for _ in range(_ZOOMS):
            closer = (slope[1:] > 0) != (slope[:-1] > 0)
            # Two turning points may hide between samples where the slope dips close to zero.
            size = np.abs(slope)
            dip = (size[1:-1] <= np.minimum(size[:-2], size[2:])) & (
                3 * size[1:-1] < size[:-2] + size[2:]
            )
            dip &= ~(closer[1:] | closer[:-1])
            closer[1:] |= dip
            closer[:-1] |= dip
            if not len(gaps := np.flatnonzero(closer)):
                break
            added = (gamma[gaps, None] + (gamma[gaps + 1] - gamma[gaps])[:, None] * _ZOOM).ravel()
            merged = np.concatenate([[gamma, level, slope], [added, *self.at(added)]], axis=1)
            gamma, level, slope = merged[:, merged[0].argsort(kind="stable")]
        # A slope that is lost in rounding says nothing about the direction.
        sure = np.abs(slope) > 1e-14 * gamma / (1 + gamma)
        return gamma[sure], level[sure], slope[sure] > 0

    def strengths(self, stretch: Indices, level: Floats) -> Floats:
        """The γ at which each stretch has each level, or the end of the stretch nearest to it."""
        low, high, gamma = np.empty((3, len(level)))
        last = len(self._keys) - 1
        for number, (start, keys) in enumerate(zip(self._starts, self._keys, strict=True)):
            if not len(rows := np.flatnonzero(stretch == number)):
                continue
            wanted = level[rows] * (-1) ** number
            samples = self._gamma[start : start + len(keys)]
            after = keys.searchsorted(wanted)
            low[rows] = samples[np.maximum(after - 1, 0)]
            high[rows] = samples[np.minimum(after, len(keys) - 1)]
            gamma[rows] = np.interp(wanted, keys, samples)
            if number == last and len(beyond := rows[after == len(keys)]):
                gamma[beyond] = np.exp(level[beyond]) * (1 + self.offset)
                high[beyond] = gamma[beyond] * (1 + 1e-12)
            if number == 0:
                # Below the first sample G = m₁² + γ, and the equation is linear.
                early = rows[(after == 0) | self.leaves_zero_at_once]
                if self.prior.floor and self._from_zero and (level[early] > -np.inf).any():
                    raise self.prior.out_of_reach()
                below = np.minimum(level[early], -1e-300)
                linear = self.offset * np.exp(below) / -np.expm1(below)
                low[early] = high[early] = gamma[early] = linear
        rows = np.flatnonzero(high > low)
        sign = 1 - 2 * (stretch[rows] % 2)
        gamma[rows] = self._polish(gamma[rows], low[rows], high[rows], level[rows], sign)
        return gamma

    def _polish(
        self, gamma: Floats, low: Floats, high: Floats, level: Floats, sign: Indices
    ) -> Floats:
        """Newton's method in log γ, with bisection wherever a step would leave the bracket."""
        result, rows = gamma.copy(), np.arange(len(gamma))
        for _ in range(_MAX_STEPS):
            if not len(rows):
                return result
            reached, slope = self.at(gamma)
            miss = (reached - level) * sign
            low, high = np.where(miss < 0, gamma, low), np.where(miss > 0, gamma, high)
            step = miss / np.maximum(slope * sign, np.abs(miss) / 50 + 1e-300)
            gamma = gamma * np.exp(-step)
            # The error left by a step is its square, times a curvature that a short bracket bounds.
            done = (step * step * gamma <= 1e-17 * (high - low)) | (np.abs(step) < 1e-13)
            inside = done | ((low < gamma) & (gamma < high))
            gamma = np.where(inside, gamma, np.sqrt(low) * np.sqrt(high))
            result[rows] = gamma
            going = np.flatnonzero(~done & (high - low > 1e-14 * high))
            rows, sign, level = rows[going], sign[going], level[going]
            gamma, low, high = gamma[going], low[going], high[going]
        raise AccuracyError("a fixed point could not be located for this prior and lam")
