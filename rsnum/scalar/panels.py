"""Where to put Gauss-Legendre panels on the y axis, for any mixture at any strength.

A panel is split until the density of y provably has no complex zero near it, and dropped when
nothing that matters reaches it. Nothing rests on sampling the integrand, so no narrow peak can
be stepped over. Positions are kept relative to a nearby component, and never lose digits.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats, Indices
from rsnum.errors import AccuracyError
from rsnum.priors.mixture import Mixture

NODES = 16
# What 16 nodes need for 1e-16, in half-widths of the panel: the distance to the nearest zero,
# the steepest exponential, and the narrowest Gaussian.
_CLEARANCE, _STEEPEST, _NARROWEST = 1.75, 8.0, 1 / 1.5
_BATCH = 4096  # pairs of a panel and a component handled at once; their nodes fit in cache
_MAX_ROUNDS = 2000


class Panels(NamedTuple):
    """Intervals [low, high] of y − √γ·means[origin]; `row` says which γ each belongs to."""

    row: Indices
    origin: Indices
    low: Floats
    high: Floats

    def select(self, which: Indices) -> "Panels":
        return Panels(*(field[which] for field in self))  # type: ignore[arg-type]


class Local(NamedTuple):
    """Components (axis 0) on panels (last axis), seen from the likeliest one, the anchor.

    At the point t of [−1, 1], the log-likelihood relative to the anchor's is
    level + slope·t + curve·t². A component that does not matter there has level −inf.
    """

    row: Indices
    half: Floats  # the panel's half-width
    first: Indices  # the index of the first component
    anchor: Indices  # an index into the prior
    distance: Floats  # from each component's centre to the middle of the panel
    stretch: Floats  # the variance of y under each component
    anchor_distance: Floats
    anchor_stretch: Floats
    level: Floats
    slope: Floats
    curve: Floats
    log_odds: Floats  # prior weights, relative to the anchor's

    def select(self, which: Indices) -> "Local":
        return Local(*(field.take(which, axis=-1) for field in self))  # type: ignore[arg-type]


def cover(prior: Mixture, gamma: Floats, cutoff: Floats, fewest: int) -> Iterator[Local]:
    """Resolved panels over every y that at least `fewest` components reach.

    A component reaches y while log(weight) − (y − centre)²/(2·variance) exceeds `cutoff`.
    """
    root = np.sqrt(gamma)
    radius = np.sqrt(-2 * cutoff * (1 + gamma * prior.widest))
    log_weights = np.log(prior.weights)
    pending = _cells(prior, root, radius)
    for _ in range(_MAX_ROUNDS):
        children = []
        for panels, index in _batches(prior, pending, root, radius):
            local = _expand(prior, panels, index, gamma, cutoff, log_weights)
            wanted = np.add.reduce(local.level > -np.inf) >= fewest
            parts = _parts(local) * wanted
            if len(done := np.flatnonzero(parts == 1)):
                yield local.select(done)
            if len(rest := np.flatnonzero(parts > 1)):
                children.append(_split(panels.select(rest), parts[rest]))
        if not children:
            return
        pending = Panels(*map(np.concatenate, zip(*children, strict=True)))
    raise AccuracyError("the posterior could not be resolved for this prior and strength")


def _cells(prior: Mixture, root: Floats, radius: Floats) -> Panels:
    """One panel for each short run of close components, reaching halfway to the next run."""
    count = len(prior.means)
    gaps = np.full((len(root), count + 1), np.inf)
    gaps[:, 1:-1] = root[:, None] * prior.gaps
    cut = gaps > 1
    cut[:, 1:-1] |= np.diff(np.floor(root[:, None] * prior.means / 16)) > 0
    row, first = np.nonzero(cut[:, :-1])
    last = np.nonzero(cut[:, 1:])[1]
    low = -np.minimum(gaps[row, first] / 2, radius[row])
    high = np.minimum(gaps[row, last + 1] / 2, radius[row])
    return Panels(row, first, low, high + root[row] * prior.separation(last, first))


def _batches(
    prior: Mixture, panels: Panels, root: Floats, radius: Floats
) -> Iterator[tuple[Panels, Indices]]:
    """Groups of panels, each panel with a run of components that holds all that reach it."""
    count = len(prior.means)
    if count * len(panels.row) <= _BATCH:
        yield panels, np.arange(count)[:, None].repeat(len(panels.row), axis=1)
        return
    scale, margin, base = root[panels.row], radius[panels.row], prior.means[panels.origin]
    rounding = 1e-15 * np.abs(base)
    first = prior.means.searchsorted(base + (panels.low - margin) / scale - rounding, "left")
    end = prior.means.searchsorted(base + (panels.high + margin) / scale + rounding, "right")
    order = np.argsort(first - end, kind="stable")
    while len(order):
        width = max(end[order[0]] - first[order[0]], 1)
        group, order = np.split(order, [max(_BATCH // width, 1)])
        start = np.minimum(first[group], count - width)
        yield panels.select(group), start + np.arange(width)[:, None]


def _expand(
    prior: Mixture,
    panels: Panels,
    index: Indices,
    gamma: Floats,
    cutoff: Floats,
    log_weights: Floats,
) -> Local:
    gamma = gamma[panels.row]
    root = np.sqrt(gamma)
    half = (panels.high - panels.low) / 2
    distance = (panels.low + half) - root * prior.separation(index, panels.origin)
    variance = prior.variances[index]
    stretch = 1 + gamma * variance
    log_weight = log_weights[index]
    nearest = np.maximum(np.abs(distance) - half, 0)
    absent = log_weight - nearest * nearest / (2 * stretch) < cutoff[panels.row]

    height = log_weight - (distance * distance / stretch + np.log(stretch)) / 2
    height[absent] = -np.inf
    best = height.argmax(axis=0), np.arange(len(half))
    anchor, anchor_distance, anchor_stretch = index[best], distance[best], stretch[best]

    # Differences from the anchor are formed before squaring, so that small ones stay accurate.
    apart = root * prior.separation(index, anchor)
    wider = np.maximum(stretch, anchor_stretch)
    slope = apart / wider
    level = slope * (distance + anchor_distance) / 2
    curve = np.zeros_like(level)
    if prior.widest > prior.narrowest:
        growth = gamma * (variance - variance[best])
        bend = growth / stretch / anchor_stretch
        narrow_distance = np.where(growth < 0, distance, anchor_distance)
        log_ratio = np.log1p(np.abs(growth) / np.minimum(stretch, anchor_stretch))
        level += (bend * narrow_distance**2 - np.copysign(log_ratio, growth)) / 2
        slope += bend * narrow_distance
        curve = np.where(absent, 0, bend * half * half / 2)
    level[absent] = -np.inf
    slope[absent] = 0
    return Local(
        panels.row, half, index[0], anchor, distance, stretch, anchor_distance, anchor_stretch,
        level, slope * half, curve, log_weight - log_weight[best],
    )  # fmt: skip


def _parts(local: Local) -> Indices:
    """Into how many parts to split each panel; 1 if it is resolved."""
    present = local.level > -np.inf
    steepness = np.maximum(
        np.abs(local.distance) / local.stretch / _STEEPEST, _NARROWEST / np.sqrt(local.stretch)
    )
    excess = local.half * np.maximum.reduce(steepness * present)

    # The density at t is, up to a factor without zeros, ⟨exp(a·t + b·t²)⟩ with ⟨a⟩ = 0. It cannot
    # vanish on the disc |t| ≤ c while ⟨exp(|a|c + |b|c²) − 1 − |a|c⟩ < 1.
    log_share = np.minimum(local.level + local.log_odds, 1)
    share = np.exp(log_share)
    total = np.maximum(np.add.reduce(share), 1e-300)
    linear = _CLEARANCE * np.abs(local.slope - np.add.reduce(share * local.slope) / total)
    bound = np.exp(np.minimum(log_share + linear + _CLEARANCE**2 * np.abs(local.curve), 50))
    clear = np.add.reduce(bound - share * np.minimum(linear, 50)) < 2 * total
    return np.minimum(np.maximum(np.ceil(excess), np.where(clear, 1, 3)), 8).astype(np.intp)


def _split(panels: Panels, parts: Indices) -> Panels:
    parent = np.repeat(np.arange(len(parts)), parts)
    ends = np.cumsum(parts)
    row, origin, low, high = panels.select(parent)
    start = low + (high - low) * ((np.arange(ends[-1]) - (ends - parts)[parent]) / parts[parent])
    # Neighbours share an end to the last bit, so no sliver is lost or counted twice.
    stop = np.empty_like(start)
    stop[:-1] = start[1:]
    stop[ends - 1] = panels.high
    return Panels(row, origin, start, stop)
