"""Newton's method on the conditions for the optimal measure and, with ν > 0, for the field h.

Optimality asks that D = E u² − q vanish on the support. That is badly conditioned when the support
or its lowest point is small, so it is written with D″ = β⁴(E u″² − 2m·E u′³), where m is the
distribution function. No condition is then a small difference of large terms.
"""

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from rsnum.arrays import Floats, Values
from rsnum.errors import AccuracyError
from rsnum.mismatched.functional import Evaluation, Resolution
from rsnum.mismatched.measure import ParisiMeasure
from rsnum.mismatched.panels import rule
from rsnum.mismatched.signal import Signal

_NUDGE, _MAX_STEPS = 1e-6, 40


def rough(beta: float) -> Resolution:
    return Resolution(8 + ceil(1.5 * sqrt(beta)), 0.11, (1,))


def fine(beta: float, extra: int = 0) -> Resolution:
    # Near β = 1 the law of X is narrow, and does not average the basis's errors away.
    spacing = 0.05 if beta < 1.5 else 0.07
    steps = (2 + (beta > 3)) * (1 + extra)
    return Resolution(
        ceil((17 + 7 * sqrt(beta)) * 1.6**extra), spacing / (1 + extra / 4), (steps, 2 * steps)
    )


@dataclass(frozen=True)
class Saddle:
    """A guess. With `stepped`, a level between each two atoms; else levels at one panel's nodes."""

    signal: Signal
    beta: float
    nu: float
    field: float
    h: float
    atoms: Floats
    levels: Floats
    stepped: bool

    def degree(self, resolution: Resolution) -> int:
        return max(ceil(resolution.degree / sqrt(len(self.atoms) - 1)), 7)

    def evaluated(self, resolution: Resolution) -> Evaluation:
        return self._evaluated(self.resampled(resolution)._unknowns[None], resolution)

    def measure(self, resolution: Resolution) -> ParisiMeasure:
        levels = self.resampled(resolution).levels
        shape = len(self.atoms) - 1, self.degree(resolution) + 1
        return ParisiMeasure(self.atoms, self.beta, np.broadcast_to(self._rows(levels), shape))

    def resampled(self, resolution: Resolution) -> "Saddle":
        if self.stepped:
            return self
        return replace(
            self, levels=self.levels @ _resampling(len(self.levels) - 1, resolution.degree)
        )

    def _rows(self, levels: Floats) -> Floats:
        return levels[..., None] if self.stepped else levels[..., None, :]

    # The unknowns are the logits of the atoms, log h, and the levels. Without a field the lowest
    # atom of the full solution is at 0, and without a Mattis term h is given.

    @property
    def _free_atoms(self) -> Floats:
        return self.atoms if self.stepped or self.h else self.atoms[1:]

    @property
    def _free_h(self) -> list[float]:
        return [self.h] if self.h and self.nu else []

    @property
    def _unknowns(self) -> Floats:
        odds = self._free_atoms / (1 - self._free_atoms)
        return np.concatenate([np.log([*odds, *self._free_h]), self.levels])

    def _parts(self, unknowns: Floats) -> tuple[Floats, Floats, Floats]:
        count = len(self._free_atoms)
        logits, logs, levels = np.split(unknowns, [count, count + len(self._free_h)], axis=1)
        atoms = np.pad(1 / (1 + np.exp(-logits)), [(0, 0), (len(self.atoms) - count, 0)])
        return np.exp(logs[:, 0]) if logs.size else np.full(len(atoms), self.h), atoms, levels

    def _evaluated(self, unknowns: Floats, resolution: Resolution) -> Evaluation:
        h, atoms, levels = self._parts(unknowns)
        shape = len(h), len(self.atoms) - 1, self.degree(resolution) + 1
        levels = np.broadcast_to(self._rows(levels), shape)
        return Evaluation(self.signal, self.beta, h, atoms, levels, resolution)

    def _residuals(self, at: Evaluation) -> Floats:
        mean, beta, weights = at.averages, self.beta, at.weights[:, 1:]
        q, bend, cube = at.q[:, 1:], mean.bend[:, 1:], 2 * mean.cube[:, 1:]
        curvature = bend - at.levels[:, 1:] * cube  # D″/β⁴
        marginal = np.average(mean.slope[:, 1:], (1, 2), weights) * beta**2
        found, seed = [np.log(marginal)[:, None]], mean.seed
        if self.stepped:
            # D vanishes at each atom and on average between them; and D′ is continuous.
            rise = (q - q[..., :1]) / (q[..., -1:] - q[..., :1])
            up, down, arch = weights * rise, weights * (1 - rise), weights * rise * (1 - rise)

            def joined(values: Floats) -> Floats:
                return np.sum(up * values, axis=2)[:, :-1] + np.sum(down * values, axis=2)[:, 1:]

            found += [np.sum(arch * curvature, axis=2) / np.sum(arch * cube, axis=2)]
            found += [joined(curvature) / joined(cube)]
            seed = seed - at.atoms[:, 0] * beta**4 * np.sum(down * curvature, axis=2)[:, 0]
        else:
            found.append((curvature / cube)[:, 0])
        if len(self._free_atoms) == len(self.atoms):
            # D = 0 at the lowest atom, by Taylor's formula from there down to q = 0.
            spent = beta**4 * np.sum((at.weights * at.q * mean.bend)[:, 0], axis=1)
            found.append(_log(seed / spent)[:, None])
        if self._free_h:
            found.append(self._imbalance(at)[:, None])
        return np.hstack(found)

    def _imbalance(self, at: Evaluation) -> Floats:
        """Of h = ν·x + field."""
        x, power = at.averages.magnetization, self.signal.power
        if self.stepped:
            return np.log((self.field + self.nu * x) / at.h)
        # x/h tends to E ξ²/β, which marginal stability lets us take from the same numbers.
        screening = np.sqrt(at.averages.slope[:, 1, 0]) * power * at.h / x - 1
        surplus = self.nu * power / self.beta - 1
        pull = self.field * (1 + screening) / at.h + max(surplus, 0)
        return _log((screening + max(-surplus, 0)) / pull)

    def _moved(self, unknowns: Floats) -> "Saddle":
        (h,), (atoms,), (levels,) = self._parts(unknowns[None])
        return replace(self, h=float(h), atoms=atoms, levels=levels)

    def _linearised(self, resolution: Resolution) -> tuple[Floats, Floats]:
        """The residuals, and their Jacobian by differences."""
        unknowns, count = self._unknowns, len(self._free_atoms)
        nudges = np.full(len(unknowns), _NUDGE)
        nudges[: len(unknowns) - len(self.levels)] *= 1 if self.stepped or not self.h else 100
        nudges[:count] = np.minimum(nudges[:count], np.diff(unknowns[:count]).min(initial=1) / 10)
        rows = unknowns + np.vstack([0 * nudges, np.diag(nudges)])
        residuals = self._residuals(self._evaluated(rows, resolution))
        return residuals[0], (residuals[1:] - residuals[0]).T / nudges

    def _advanced(self, step: Floats) -> tuple["Saddle", float]:
        """By as much of the step as keeps the atoms in order and is not too long."""
        unknowns, count = self._unknowns, len(self._free_atoms)
        closing = -np.diff(step[:count]) / np.diff(unknowns[:count])
        longest = max(np.abs(step).max() / 0.7, np.abs(step[-len(self.levels) :]).max() / 0.15)
        share = 1 / max(1, longest, closing.max(initial=0) / 0.7)
        return self._moved(unknowns + share * step), share

    def _distance(self, other: "Saddle") -> float:
        """In what is reported: the atoms, the magnetisation and ∫q² dχ."""
        width = self.atoms[-1] - self.atoms[0]
        moved = (
            abs(other.h - self.h) / (self.h + self.beta * self.signal.power**-0.5) if self.h else 0
        )
        levels = width * np.abs(other.levels - self.levels).max()
        return max(np.abs(other.atoms - self.atoms).max(), moved, levels)

    def roughly_solved(self) -> "Saddle":
        resolution = rough(self.beta)
        here = self.resampled(resolution)
        for _ in range(_MAX_STEPS):
            residuals, jacobian = here._linearised(resolution)
            step = self._inverse(jacobian) @ -residuals
            here, _ = here._advanced(step)
            if np.abs(step).max() < 1e-2:
                return here
        raise AccuracyError(self._failure())

    def solved(self, resolution: Resolution) -> tuple["Saddle", Evaluation]:
        """From a good guess. A cheap rule gives the Jacobian, and Broyden's update mends it."""
        here = self.resampled(resolution)
        inverse = self._inverse(here._linearised(resolution._replace(steps=(1,)))[1])
        last: tuple[Floats, Floats] | None = None
        for _ in range(_MAX_STEPS):
            at = here._evaluated(here._unknowns[None], resolution)
            residuals = here._residuals(at)[0]
            if last:
                moved, image = here._unknowns - last[0], inverse @ (residuals - last[1])
                if abs(moved @ image) > 0.1 * (moved @ moved):
                    inverse += np.outer(moved - image, moved @ inverse) / (moved @ image)
            there, share = here._advanced(-inverse @ residuals)
            if here._distance(there) < 1e-10 / (1 + self.beta) * share:
                return here, at
            here, last = there, (here._unknowns, residuals)
        raise AccuracyError(self._failure())

    def _inverse(self, jacobian: Floats) -> Values:
        try:
            return np.linalg.inv(jacobian)
        except np.linalg.LinAlgError:
            raise AccuracyError(self._failure()) from None

    def _failure(self) -> str:
        return (
            f"Newton's method did not find the Parisi measure at mu = {self.beta**2:.12g} and "
            f"nu = {self.nu:.12g}" + "; near a phase boundary, omit steps" * self.stepped
        )


def _log(ratio: Floats) -> Floats:
    """Continued as a line below ¼, where a poor guess may land."""
    return np.log(np.maximum(ratio, 0.25)) + np.minimum(4 * ratio - 1, 0)


def _resampling(old: int, new: int) -> Values:
    return rule(old)[1] @ np.polynomial.chebyshev.chebvander(rule(new)[0], old).T
