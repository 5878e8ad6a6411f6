"""A Gaussian mixture on ℝᵏ seen through Y = R·X + Z, and its posterior at given points."""

from typing import Any, NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.vector import Blend
from rsnum.rank_k.moments import Sums, packing

_BATCH = 60_000  # numbers in one array; they fit in cache


class Posterior(NamedTuple):
    """Points lie along the last axis."""

    log_density: Floats  # of Y, less the constant of the noise's density
    mean: Floats
    second: Floats  # the upper triangle of ⟨xxᵀ⟩
    divergence: Floats  # of the components' weights from their prior ones


class Observed(NamedTuple):
    """Given a component, Y = centre + axes·(widths·W) and E[X | Y] = mean + gain·W, W standard."""

    weights: Floats
    means: Floats
    centres: Floats
    axes: Floats
    widths: Floats
    gains: Floats
    remainders: Floats  # the upper triangle of Cov(X | Y, component)
    smooth: bool  # whether any component is not an atom

    @staticmethod
    def of(law: Blend, root: Floats, spreads: Floats | None) -> "Observed":
        """`spreads` are the square roots of the law's covariances. Its mean is left out."""
        (count, size), pack = law.offsets.shape, packing(len(root))
        start = law.weights, law.offsets, law.offsets @ root.T
        if spreads is None:
            same = np.broadcast_to(np.eye(size), (count, size, size))
            nothing = (
                np.broadcast_to(0.0, same.shape),
                np.broadcast_to(0.0, (count, len(pack.rows))),
            )
            return Observed(*start, same, np.ones((count, size)), *nothing, False)
        axes, signals, inner = np.linalg.svd(root @ spreads)
        widths = np.hypot(1, signals)
        left = spreads @ inner.mT / widths[:, None]
        return Observed(
            *start, axes, widths, left * signals[:, None], pack.upper(left @ left.mT), True
        )

    def only(self, chosen: np.ndarray) -> "Observed":
        return Observed(*(field[chosen] for field in self[:-1]), self.smooth)  # type: ignore[call-arg]

    def moved(self, origin: Floats, frame: Floats) -> "Observed":
        """With Y in other orthonormal coordinates."""
        axes = frame.T @ self.axes if self.smooth else self.axes
        return self._replace(centres=(self.centres - origin) @ frame, axes=axes)

    @property
    def covariances(self) -> Floats:
        """Of Y, given each component."""
        return self.axes * self.widths[:, None] ** 2 @ self.axes.mT

    @property
    def batch(self) -> int:
        """How many points to take at once."""
        rows = len(self.weights) * (self.means.shape[1] if self.smooth else 1)
        return max(_BATCH // max(rows, self.remainders.shape[1]), 64)

    def information_within(self) -> float:
        """I(X; Y | component)."""
        return float(self.weights @ np.log(self.widths).sum(axis=1))

    def add_unconfused(self, sums: Sums) -> None:
        """The closed form for components that are never mistaken for another."""
        sums.add_centred(self.weights, self.means.T, self.remainders.T)
        sums.add_overlap(np.tensordot(self.weights, self.gains @ self.gains.mT, 1))
        sums.information -= float(self.weights @ np.log(self.weights))

    def posterior(self, y: Floats) -> Posterior:
        pack = packing(len(y))
        common: Any = 0.0
        if self.smooth:
            white = (self.axes / self.widths[:, None]).mT @ (y - self.centres[:, :, None])
            logs = np.einsum("aij,aij->aj", white, white) / -2
            logs -= np.log(self.widths).sum(axis=1, keepdims=True)
        else:
            logs = self.centres @ y - np.square(self.centres).sum(axis=1, keepdims=True) / 2
            common = np.einsum("ij,ij->j", y, y) / -2
        logs -= (top := logs.max(axis=0))
        shares = np.exp(np.maximum(logs, -300, out=logs))
        shares *= self.weights[:, None]
        shares /= (total := shares.sum(axis=0))
        if self.smooth:
            estimates = self.gains @ white + self.means[:, :, None]
            weighted = estimates * shares[:, None]
            mean, second = weighted.sum(axis=0), self.remainders.T @ shares
            for row, (i, j) in enumerate(zip(pack.rows, pack.columns, strict=True)):
                second[row] += np.einsum("aj,aj->j", weighted[:, i], estimates[:, j])
        else:
            mean = self.means.T @ shares
            second = (self.means[:, pack.rows] * self.means[:, pack.columns]).T @ shares
        log_total = np.log(total)
        divergence = np.einsum("aj,aj->j", shares, logs) - log_total
        return Posterior(common + top + log_total, mean, second, divergence)
