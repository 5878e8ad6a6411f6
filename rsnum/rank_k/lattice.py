"""The channel of a mixture in up to three dimensions, by trapezoid rules in y."""

from math import pi, prod, sqrt

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.rank_k.boxes import Box, boxes
from rsnum.rank_k.moments import Moments, Sums, packing
from rsnum.rank_k.observed import Observed

DEEPEST = 36.0
_POINTS = 6000  # at once; their ten rows fit in cache
_MOST_WORK = 3e10  # roughly nanoseconds


def integrate(seen: Observed, depth: float) -> Moments:
    """With an error near exp(−depth)."""
    # A weak signal needs few points, and decides whether q = 0 is stable.
    if np.abs(seen.centres).max() + seen.widths.max() < 1.1:
        depth = DEEPEST
    sums, work = Sums(seen.means.shape[1]), 0.0
    for box in boxes(seen, depth):
        if isinstance(box, Observed):
            box.add_unconfused(sums)
            continue
        count = len(box.seen.weights)
        work += prod(map(len, box.nodes)) * (30 + count * (25 if seen.smooth else 0.3))
        if work > _MOST_WORK:
            raise AccuracyError(
                "the quadrature for this prior is too large at this strength: its components "
                "are too many, or too unlike in shape"
            )
        add = _add_mixture if seen.smooth else _add_atoms
        cell = prod((axis[-1] - axis[0]) / (len(axis) - 1) / sqrt(2 * pi) for axis in box.nodes)
        add(sums, box, box.seen, cell)
        if box.own < count:
            add(sums, box, box.seen.only(np.arange(box.own, count)), -cell)
    sums.information += seen.information_within()
    return sums.moments()


def _add_mixture(sums: Sums, box: Box, seen: Observed, cell: float) -> None:
    shape = list(map(len, box.nodes))
    for start in range(0, prod(shape), seen.batch):
        places = np.unravel_index(np.arange(start, min(start + seen.batch, prod(shape))), shape)
        found = seen.posterior(np.array(list(map(np.take, box.nodes, places))))
        mass = cell * np.exp(np.maximum(found.log_density, -300))
        sums.add(mass, found.mean, found.second)
        sums.information += float(mass @ found.divergence)


def _add_atoms(sums: Sums, box: Box, seen: Observed, cell: float) -> None:
    """An atom's density factorises over the axes, so the sums over atoms are matrix products."""
    size, pack = len(box.nodes), packing(len(box.nodes))
    rows = _rows(box)
    logs = [
        np.maximum(np.square(axis[:, None] - centres) / -2, -100)
        for axis, centres in zip(box.nodes, seen.centres.T, strict=True)
    ]
    *factors, last = map(np.exp, logs)
    x = seen.means.T
    powers = np.vstack([np.ones(len(seen.weights)), x, x[pack.rows] * x[pack.columns]])
    right = (powers * seen.weights)[:, :, None] * last.T
    along, along_logs = (
        last.sum(axis=0) * seen.weights,
        (last * logs[-1]).sum(axis=0) * seen.weights,
    )
    batch = max(_POINTS // len(last), min(len(seen.weights) // 4, 100), 1)
    for start in range(0, len(rows), batch):
        chosen = rows[start : start + batch].T
        left, exponent = np.ones((1, len(seen.weights))), np.zeros(1)
        for factor, log, places in zip(factors, logs, chosen, strict=False):
            left, exponent = left * factor[places], exponent + log[places]
        table = (left @ right).reshape(len(powers), -1)
        density = table[0]
        table[1:] *= 1 / density
        sums.add(cell * density, table[1 : 1 + size], table[1 + size :])
        # Summed by the same rule, the atoms' own entropies cancel most of the rule's error.
        own = (left * exponent).sum(axis=0) @ along + left.sum(axis=0) @ along_logs
        sums.information += cell * (own - density @ np.log(density))


def _rows(box: Box) -> np.ndarray:
    """The places on the axes but the last whose line passes within the reach of the group."""
    shape = [len(axis) for axis in box.nodes[:-1]]
    if len(shape) < 2 or box.own > 64:
        return np.argwhere(np.ones(shape))
    centres: Floats = box.seen.centres[: box.own].T[:, :, None]
    first, second = (np.square(box.nodes[k] - centres[k]) for k in (0, 1))
    return np.argwhere((first[:, :, None] + second[:, None]).min(axis=0) < box.reach**2 + 4)
