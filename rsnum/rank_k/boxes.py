"""Where to put trapezoid rules in y, and how fine to make them, for an error near exp(−depth).

The components are added in groups, the widest first. What a group adds to any integrand vanishes
beyond its reach, so each group gets a box of its own, however the scales and distances differ.
"""

from collections.abc import Iterator
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.rank_k.observed import Observed

_CELL = 18  # in widths; components that lie in one cell share a box
_PAIRED = 32  # components whose pairs set the step
_RADII = np.linspace(0, 0.95, 6)[:, None, None, None]


class Box(NamedTuple):
    """In its own coordinates. The first `own` components are the group; the rest came before."""

    seen: Observed
    own: int
    nodes: list[Floats]  # along each axis
    reach: float


def boxes(seen: Observed, depth: float) -> Iterator[Box | Observed]:
    """A box for each group; a lone component that meets no earlier one is yielded as it is."""
    reach, widest = sqrt(2 * depth + (9 if seen.smooth else 3)), seen.widths[:, 0]
    earlier = np.zeros(len(widest), dtype=bool)
    for group in _groups(seen):
        own = seen.only(group)
        origin = own.centres.mean(axis=0)
        spread = own.centres - origin
        frame = np.linalg.eigh(spread.T @ spread + 9 * own.covariances.sum(axis=0))[1]
        local = seen.moved(origin, frame)
        sides = reach * np.linalg.norm(local.axes * local.widths[:, None], axis=2)
        low = (local.centres - sides)[group].min(axis=0)
        high = (local.centres + sides)[group].max(axis=0)
        near = earlier & ((local.centres + sides > low) & (local.centres - sides < high)).all(1)
        if len(group) == 1:
            near &= np.linalg.norm(local.centres, axis=1) < reach * (widest + widest[group])
        earlier[group] = True
        if len(group) == 1 and not near.any():
            yield own
            continue
        local = local.only(np.append(group, np.flatnonzero(near)))
        yield Box(local, len(group), list(map(_nodes, low, high, _steps(local, depth))), reach)


def _nodes(low: float, high: float, step: float) -> Floats:
    count = min(int((high - low) / step) + 2, 10**6)  # so many are refused, but must not be built
    return (low + high) / 2 + step * (np.arange(count) - (count - 1) / 2)


def _groups(seen: Observed) -> list[np.ndarray]:
    corner, count = seen.centres.min(axis=0), len(seen.weights)
    if not seen.smooth and (seen.centres - corner).max() < _CELL:
        return [np.arange(count)]
    sizes = np.floor(np.log(seen.widths) / np.log(2.5))
    cells = np.floor((seen.centres - corner) / (_CELL * 2.5 ** sizes[:, -1:]))
    # An elongated component needs a box along its own axes.
    alone = np.arange(1, count + 1) * (seen.widths[:, 0] > 2.5 * seen.widths[:, -1])
    keys = np.column_stack([-sizes.sum(axis=1), alone, cells])
    _, number, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    return np.split(number.ravel().argsort(kind="stable"), counts.cumsum()[:-1])


def _steps(seen: Observed, depth: float) -> Floats:
    """Along each axis, from the poles that lie beside the surface where two components cross.

    If their log ratio has slope s there, the poles are at a distance π/s from the real line. The
    deeper in a component's tail that surface lies, the less accuracy it needs.
    """
    if len(seen.weights) > _PAIRED:
        ends = [seen.centres.argmin(axis=0), seen.centres.argmax(axis=0), seen.widths.argmin(0)]
        some = np.linspace(0, len(seen.weights) - 1, _PAIRED).astype(int)
        seen = seen.only(np.unique(np.concatenate([*ends, some])))
    apart = seen.centres[:, None] - seen.centres
    if seen.smooth:
        covariances = seen.covariances
        precisions = seen.axes / seen.widths[:, None] ** 2 @ seen.axes.mT
        pulls = np.linalg.solve(covariances[:, None] + covariances, apart[..., None])[..., 0]
        distances = np.sqrt(2 * np.abs((pulls * apart).sum(axis=-1)))
        slopes = np.abs(np.einsum("bij,abj->abi", precisions, apart))
        shapes = (seen.axes * seen.widths[:, None])[:, None]
        bends = np.linalg.norm((precisions[:, None] - precisions) @ shapes, axis=-1)
        widths = np.einsum("aii->ai", precisions) ** -0.5
        widths = np.minimum(widths[:, None], widths)
    else:
        distances, slopes = np.linalg.norm(apart, axis=-1), np.abs(apart)
        bends, widths = np.zeros(1), np.ones(1)
    odds = np.abs(np.log(seen.weights[:, None] / seen.weights))
    edge = sqrt(2 * depth)
    nearest = np.clip(distances / 2 - odds / np.maximum(distances, 1e-9), 0, edge)[..., None]
    radii = nearest + (edge - nearest) * _RADII
    left = np.maximum(depth - radii**2 / 2, 1e-9)
    strip = np.minimum(pi / np.maximum(slopes + radii * bends, 1e-300), widths * np.sqrt(2 * left))
    frequencies = (left / strip + strip / (2 * widths**2)).max(axis=0)
    # The surface is within the reach of both, so the milder of the two bounds holds.
    frequencies = np.minimum(frequencies, frequencies.swapaxes(0, 1)).max(axis=(0, 1))
    plain = sqrt(2 * depth + 8) / np.broadcast_to(widths, apart.shape).min(axis=(0, 1))
    return 2 * pi / np.maximum(frequencies, plain)
