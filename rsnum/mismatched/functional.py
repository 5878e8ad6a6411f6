"""The Parisi functional of a given measure, and the averages that say how far from optimal it is.

u = ∂Φ/∂y is stepped down from tanh y at the top of the support, and the law of the local field X
is stepped up from h·ξ. Many measures, along the first axis, are done at once.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from rsnum.arrays import Floats, Values
from rsnum.mismatched.basis import Basis, basis
from rsnum.mismatched.panels import Panels, rule
from rsnum.mismatched.signal import Signal
from rsnum.mismatched.stepping import march
from rsnum.mismatched.symmetric import log_2cosh

_ABOVE = 32  # the degree between the support and 1
_FINE = np.linspace(-1, 1, 201)


class Resolution(NamedTuple):
    degree: int  # on a panel that spans the whole support
    spacing: float  # of the basis
    steps: tuple[int, ...]  # between nodes; with two, their results are extrapolated


class Averages(NamedTuple):
    """The first four are at the nodes of each panel, beginning with the one below the support."""

    overlap: Floats  # E u²
    slope: Floats  # E u′²
    cube: Floats  # E u′³
    bend: Floats  # E u″²
    seed: Floats  # E u² at q = 0, to full relative accuracy
    magnetization: Floats  # E ξ·u at q = 0
    lift: Floats  # the mean there of Φ − log 2cosh y, less its limit far out
    bottom: Floats  # the coefficients of u there
    top: Floats  # those of the law of X at the top


class Evaluation:
    def __init__(
        self,
        signal: Signal,
        beta: float,
        h: Floats,
        atoms: Floats,
        levels: Floats,
        resolution: Resolution,
    ) -> None:
        """`levels` holds the distribution function at the nodes between each two atoms."""
        self.signal, self.beta, self.h, self.atoms = signal, beta, h, atoms
        self.basis = basis(beta, resolution.spacing)
        self.panels = Panels(beta, np.column_stack([0 * h, atoms]))
        self.levels = np.concatenate([np.zeros((len(h), 1, levels.shape[2])), levels], axis=1)
        self.degree = levels.shape[2] - 1
        self.q, self.weights = self.panels.q(rule(self.degree)[0]), self.panels.weights(self.degree)
        self._law = self.basis.law(np.outer(h, signal.sizes), signal.weights)
        runs = [self._run(steps) for steps in resolution.steps[: 2 if levels.size else 1]]
        self.averages = Averages(
            *(b + (b - a) / 15 for a, b in zip(runs[0], runs[-1], strict=True))
        )

    def _run(self, steps: int) -> Averages:
        space, half = self.basis, self.beta**2 / 2
        u, law = np.empty((2, *self.q.shape, len(space.k)))
        rates, below = space.k**2, half * self.q[:, 0, :, None]
        law[:, 0] = self._law[:, None] * np.exp(-below * rates)
        lowest = np.tile(space.tanh, (len(self.h), 1))
        if self.q.shape[1] > 1:
            u[:, 1:], law[:, 1:] = self._across_support(law[:, 0, -1], steps)
            lowest = u[:, 1, 0]
        u[:, 0] = lowest[:, None] * np.exp((below - below[:, -1:]) * rates)

        masses, slopes = law @ space.to_even.T, (u * space.k) @ space.even
        functions = (
            1 - (u @ space.odd) ** 2,
            slopes**2,
            slopes**2 * slopes,
            (u * rates @ space.odd) ** 2,
        )
        deficit, slope, cube, bend = (np.einsum("...i,...i", masses, each) for each in functions)
        bottom, (sizes, weights, _) = u[:, 0, 0], self.signal
        first = space.odd_at(bottom, np.outer(self.h, sizes))
        lift = np.sum((space.tanh - bottom) / space.k * self._law, axis=1)
        ends = first**2 @ weights, first @ (sizes * weights), lift, bottom, law[:, -1, -1]
        return Averages(1 - deficit, slope, cube, bend, *ends)

    def _across_support(self, law: Floats, steps: int) -> tuple[Floats, Floats]:
        """u and the law at the nodes. u takes twice the steps, as the law needs it half-way."""
        space, count, degree = self.basis, len(self.h), self.degree
        widths = np.diff(self.q)
        times = self.q[..., :-1, None] + widths[..., None] * np.linspace(0, 1, 4 * steps + 1)
        levels = self.panels.interpolated(self.levels, times.reshape(*widths.shape[:2], -1))
        # A row for each span between nodes, since the level jumps at an atom.
        levels = levels[:, 1:].reshape(count, -1, 4 * steps + 1).transpose(1, 2, 0)[..., None]
        spans, rates = self.beta**2 / 2 * widths[:, 1:].reshape(count, -1).T, space.k**2
        sharpen, drift = space.to_even * space.k, -2 * space.to_odd * space.k

        def burgers(u: Floats, span: int, time: int) -> Floats:
            values = u @ space.odd
            return levels[-1 - span, -1 - time] * ((1 - values * values) @ sharpen)

        start = np.tile(space.tanh, (count, 1))
        path = np.array([start, *march(start, rates, spans[::-1], 2 * steps, burgers)])[::-1]
        values = path @ space.odd

        def transport(law: Floats, span: int, time: int) -> Floats:
            flux = law @ space.even * values[2 * steps * span + time]
            return levels[span, 2 * time] * (flux @ drift)

        laws = np.array([law, *march(law, rates, spans, steps, transport)])
        nodes = np.arange(0, len(spans), degree)[:, None] + np.arange(degree + 1)
        return np.moveaxis(path[2 * steps * nodes], 2, 0), np.moveaxis(laws[steps * nodes], 2, 0)

    @property
    def pressure(self) -> Floats:
        bare = log_2cosh(np.outer(self.h, self.signal.sizes)) @ self.signal.weights
        inside = np.sum(self.weights * self.levels * (1 - self.q), axis=(1, 2))
        return (
            bare
            + self.averages.lift
            + self.beta**2 / 2 * (inside + (1 - self.atoms[:, -1]) ** 2 / 2)
        )

    @cached_property
    def gap(self) -> float:
        """For the first measure: ∫G dχ − min G, where G(q) = (β²/2)·∫ from q to 1 of (E u² − s)."""
        nodes, top = rule(_ABOVE)[0], self.atoms[0, -1]
        above = top + (1 - top) * (nodes + 1) ** 2 / 4
        deficits = _deficits_above(self.basis, self.averages.top[0], self.beta**2 * (above - top))
        excess = (self.averages.overlap - self.q)[0]
        last = (1 - deficits - above) * (1 - top) * (nodes + 1) / 2
        stretched = excess * self.panels.stretch(rule(self.degree)[0])[0]
        climbs = np.vstack([_running(stretched), _running(last)])
        climbs += np.append(0, climbs[:-1, -1].cumsum())[:, None]
        # By parts, ∫G dχ − G(0) = −(β²/2)·∫(1 − χ([0, s]))·(E u² − s) ds.
        mean = np.sum((1 - self.levels[0]) * excess * self.weights[0])
        return max(self.beta**2 / 2 * float(climbs.max() - mean), 0.0)


def _running(values: Floats) -> Values:
    """The integral from −1 to each of many points."""
    series = values @ rule(values.shape[-1] - 1)[1]
    return chebyshev.chebval(_FINE, chebyshev.chebint(series.T, lbnd=-1))


def _deficits_above(space: Basis, law: Floats, variances: Floats) -> Floats:
    """E(1 − tanh² X) above the support, where X is a Gaussian step tilted by cosh."""
    sech = 1 / np.cosh(space.y)
    smoothed = sech @ space.to_even * np.exp(np.outer(variances, space.k**2 + 1) / -2) @ space.even
    return smoothed * sech @ space.to_even @ law
