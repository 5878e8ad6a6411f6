"""The channel of one standard prior at every strength, as a table that grows on demand.

Two functions are interpolated: the gain u, with G/mmse = γ·eᵘ, and its counterpart v for the
integrals ψ = ½∫G and i = ½∫mmse, with ψ/i = ½γ·eᵛ. The variable is log(γ + onset), which is
linear near 0. Both functions are divided by γ/(γ + onset), to stay relatively accurate there.
"""

from math import ceil, log1p
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.priors.standard import Standard
from rsnum.scalar import chebyshev
from rsnum.scalar.gain import gain, initial_slope, onset, settled

# E Var(X | Y)² ≤ 3/γ², so γ/G rises beyond γ = 3.8, and every coexisting branch ends below 5.
_LAST_TRANSITION = 5.0
_MAX_SPLITS = 8
_MAX_RISE = 250  # of u over a piece; rounding in its large values would spoil the small ones


class _Pieces(NamedTuple):
    edges: Floats
    widths: Floats
    gain: Floats  # polynomials for u and its derivative
    balance: Floats  # polynomials for v
    totals: Floats  # the integrals up to the last edge


class Table:
    def __init__(self, prior: Standard) -> None:
        self.prior = prior
        self.onset = onset(prior)
        self.settled = settled(prior)
        self.initial_slope = initial_slope(prior)
        # From here on the mmse no longer shows in G, ψ or i.
        self.saturated = min(settled(prior, 42), self.settled)
        self.last_transition = min(_LAST_TRANSITION, self.saturated)
        empty = np.empty((chebyshev.SIZE, 2, 0))
        self._pieces = _Pieces(np.zeros(1), np.empty(0), empty, empty[:, 0], np.zeros(3))

    @staticmethod
    def of(prior: Standard) -> "Table":
        return prior.derived.get(Table) or prior.derived.setdefault(Table, Table(prior))

    def gain(self, gamma: Floats) -> Floats:
        """u(γ)."""
        pieces, piece, x, ramp = self._locate(np.minimum(gamma, self.settled))
        return np.maximum(ramp * chebyshev.evaluate(pieces.gain[:, 0], piece, x), 0)

    def gain_and_slope(self, gamma: Floats) -> tuple[Floats, Floats]:
        """u and γ·u′, held constant once they no longer show in G."""
        pieces, piece, x, ramp = self._locate(np.minimum(gamma, self.saturated))
        value, slope = chebyshev.evaluate(pieces.gain, piece, x)
        return ramp * value, ramp * (value + ramp * (slope - value))

    def integrals(self, gamma: Floats) -> tuple[Floats, Floats, Floats]:
        """i, ψ/γ and γ²/(4ψ) − 1, each accurate in its own right."""
        top = self.saturated
        held = np.minimum(gamma, top)
        pieces, piece, x, ramp = self._locate(held)
        balance = ramp * chebyshev.evaluate(pieces.balance, piece, x)
        odds = np.exp(-balance)
        information = held / 2 * (odds / (odds + held / 2))
        rate = held / 4 / (odds + held / 2)
        surplus = np.expm1(-balance) + held / 2
        if (late := gamma > top).any():
            far = gamma[late]
            information[late] += self.prior.continuous_weight / 2 * (np.log(far) - np.log(top))
            rate[late] = 0.5 - information[late] / far
            surplus[late] = far / (4 * rate[late]) - 1
        return information, rate, surplus

    def samples(self, per_piece: int) -> Floats:
        """Ascending strengths up to the last transition, as dense as the pieces are."""
        pieces = self._covering(self.last_transition)
        count = pieces.edges.searchsorted(self.last_transition)
        x = np.arange(1, per_piece + 1) * (2 / per_piece) - 1
        gamma = self._strengths(pieces.edges[:count], pieces.widths[:count], x)
        return np.minimum(gamma.ravel(), self.last_transition)

    def _locate(self, gamma: Floats) -> tuple[_Pieces, np.ndarray, Floats, Floats]:
        pieces = self._covering(gamma.max(initial=0.0))
        piece = pieces.edges[1:].searchsorted(gamma)
        low = pieces.edges[piece]
        x = np.log1p((gamma - low) / (low + self.onset)) * (2 / pieces.widths)[piece] - 1
        return pieces, piece, x, gamma / (gamma + self.onset)

    def _strengths(self, low: Floats, widths: Floats, x: Floats) -> Floats:
        growth = np.expm1(widths[:, None] * ((x + 1) / 2))
        return low[:, None] + (low[:, None] + self.onset) * growth

    def _covering(self, gamma: float) -> _Pieces:
        # The pieces are replaced whole, so threads may share a table.
        pieces = self._pieces
        if gamma > pieces.edges[-1] or not len(pieces.widths):
            grid = self._grid()
            first = grid.searchsorted(pieces.edges[-1])
            last = max(grid.searchsorted(gamma), first + 1)
            pieces = self._pieces = self._extended(pieces, grid[first : last + 1])
        return pieces

    def _grid(self) -> Floats:
        """The edges before any split. They are fixed, so no value depends on earlier calls."""
        edges = [np.zeros(1)]
        for high in sorted({self.last_transition, self.saturated, self.settled}):
            low = edges[-1][-1]
            width = log1p((high - low) / (low + self.onset))
            count = ceil(width / self.prior.piece_width)
            edges.append(
                low + (low + self.onset) * np.expm1(np.arange(1, count + 1) * width / count)
            )
            edges[-1][-1] = high
        return np.concatenate(edges)

    def _extended(self, pieces: _Pieces, edges: Floats) -> _Pieces:
        values = np.empty((len(edges) - 1, chebyshev.SIZE))
        fresh = np.ones(len(values), dtype=bool)
        for splits in range(_MAX_SPLITS):
            low = edges[:-1]
            widths = np.log1p(np.diff(edges) / (low + self.onset))
            gamma = self._strengths(low, widths, chebyshev.POINTS)
            gamma[:, -1] = edges[1:]
            values[fresh] = gain(self.prior, gamma[fresh].ravel()).reshape(-1, chebyshev.SIZE)
            u = self._series(gamma, values, self.initial_slope)
            balance, totals = self._integrate(low, widths, gamma, u, pieces.totals)
            v = self._series(gamma, balance, self.initial_slope * (2 / 3) - 1 / 6)

            # Noise does not shrink when a piece is split, so each split allows a little more.
            allowed = self.prior.tolerance * 1.5**splits
            # A small u is the square of a difference, and is as noisy as its square root.
            largest = values.max(axis=1)
            size = np.maximum(largest, np.sqrt(np.minimum(largest + edges[1:], 1)))
            fresh = ~(
                (chebyshev.error(u) <= allowed * size)
                & (chebyshev.error(v) <= allowed * np.maximum(np.abs(balance).max(axis=1), size))
                & (np.ptp(values, axis=1) <= _MAX_RISE)
            )
            if not fresh.any():
                break
            middles = self._strengths(low[fresh], widths[fresh], np.zeros(1))
            edges = np.sort(np.append(edges, middles))
            values, fresh = values.repeat(1 + fresh, axis=0), fresh.repeat(1 + fresh)
        else:
            raise AccuracyError("the channel of this prior could not be tabulated accurately")
        powers = chebyshev.powers(u)
        both = np.stack([powers, chebyshev.derivative(powers) * (2 / widths)], axis=1)
        return _Pieces(
            np.concatenate([pieces.edges, edges[1:]]),
            np.concatenate([pieces.widths, widths]),
            np.concatenate([pieces.gain, both], axis=-1),
            np.concatenate([pieces.balance, chebyshev.powers(v)], axis=-1),
            totals,
        )

    def _series(self, gamma: Floats, values: Floats, slope_at_zero: float) -> Floats:
        slopes = np.divide(values, gamma, out=np.full_like(gamma, slope_at_zero), where=gamma > 0)
        return chebyshev.series(slopes * (gamma + self.onset))

    def _integrate(
        self, low: Floats, widths: Floats, gamma: Floats, u: Floats, start: Floats
    ) -> tuple[Floats, Floats]:
        """v at the nodes, from running sums of G, the mmse and γ − G; and where those sums end."""
        shape = (len(low), *chebyshev.BETWEEN.shape)
        g = self._strengths(low, widths, chebyshev.BETWEEN.ravel()).reshape(shape)
        minus_u = np.minimum(-g / (g + self.onset) * chebyshev.between(u), 0)
        odds = np.exp(minus_u)
        measure = (g + self.onset) * chebyshev.BETWEEN_WEIGHTS * (widths[:, None, None] / 4)
        measure /= g + odds
        overlap = g * measure
        # Only used below γ = 1; the cap keeps it from overflowing far above.
        deficit = overlap * np.minimum(np.expm1(minus_u) + g, 1)
        steps = np.zeros((3, *gamma.shape))
        steps[:, :, 1:] = np.stack([overlap, odds * measure, deficit]).sum(axis=-1)
        sums = np.cumsum(steps, axis=2)
        earlier = np.cumsum(np.concatenate([start[:, None], sums[:, :, -1]], axis=1), axis=1)
        free_energy, information, deficits = sums + earlier[:, :-1, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            plain = np.log(free_energy / gamma * 2 / information)
            careful = -np.log1p(deficits / free_energy - gamma / 2)
        balance = np.where((gamma < 1) & (plain < 0.5), careful, plain)
        balance[gamma == 0] = 0
        return balance, earlier[:, -1]
