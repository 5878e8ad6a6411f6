"""State evolution in continuous time, dg/dt = G − g, with steps that grow into Newton's.

Here q = mean·meanᵀ + basis·g·basisᵀ, with 0 ⪯ g ⪯ I. The flow climbs the potential and keeps the
order of matrices, so it has the limits of state evolution. Each step solves the linearised flow
exactly, and is kept short enough not to pass over a fixed point.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.linalg import norm

from rsnum.arrays import Floats, Values, gram_root, square_root
from rsnum.rank_k.form import Form
from rsnum.rank_k.moments import Moments

_TIMES = 2.0 ** np.arange(0.5, 38, 0.5)
_MAX_STEPS = 300
_LONGEST = 0.8  # of a step, relative to g: a rare component has branches on a scale of its own
_NEUTRAL = 1e-10
_BENT = 0.4  # the share of a step that curvature may account for


def seed(form: Form) -> float:
    """What stands for 0⁺. A rare component makes the channel nonlinear sooner."""
    return 1e-9 / max(form.kurtosis / 2, 1)


def root(form: Form, lam: float, g: Floats) -> Floats:
    """Of the strength λq as U sees it; from factors, lest a large mean swamp the rest."""
    return lam**0.5 * gram_root(np.vstack([form.lift, square_root(g) * form.variances]))


def clipped(g: Floats, floor: float, zero: float = 0.0) -> Floats:
    """With eigenvalues from `floor` to 1; those below `zero` become 0."""
    values, axes = np.linalg.eigh(g)
    return axes * np.where(values < zero, 0, np.clip(values, floor, 1)) @ axes.T


class State:
    """The flow, linearised at one g. Vectors are packed matrices."""

    def __init__(self, form: Form, lam: float, g: Floats, grade: int, moments: Moments) -> None:
        self.form, self.lam, self.g, self.grade, self.moments = form, lam, g, grade, moments
        self.residual = form.packing.pack(moments.overlap - g)
        self._scales = form.packing.upper(form.scales)

    @staticmethod
    def at(form: Form, lam: float, g: Floats, grade: int) -> "State":
        return State(form, lam, g, grade, form.at(root(form, lam, g), grade))

    def finer(self, g: Floats) -> "list[State]":
        """By the next rule: once for quadrature, and several times over for sampling."""
        form, lam, grade = self.form, self.lam, self.grade + 1
        found = form.estimates(root(form, lam, g), grade)
        return [State(form, lam, g, grade, each) for each in found]

    @cached_property
    def response(self) -> Floats:
        """Of the overlap to the strength, over λ."""
        return self.lam * self.form.packing.sandwich(self.moments.products)

    @cached_property
    def _modes(self) -> tuple[Floats, Floats]:
        growth, modes = np.linalg.eigh(self.response * np.outer(self._scales, self._scales))
        return growth - 1, modes

    @property
    def rate(self) -> float:
        """At which the least stable disturbance grows."""
        return float(self._modes[0][-1])

    def drift_change(self, step: Floats) -> Floats:
        return self.response @ (self._scales**2 * step) - step

    def moves(self, drift: Floats, times: Floats, damped: bool = False) -> Floats:
        """Where a drift leads in each of the times; if `damped`, as though no mode grew."""
        rates, modes = self._modes
        rates = np.where(np.abs(rates) < 1e-30, -1e-30, -np.abs(rates) if damped else rates)
        spans = np.expm1(np.minimum(np.multiply.outer(times, rates), 200)) / rates
        return (spans * (drift * self._scales @ modes)) @ modes.T / self._scales

    @cached_property
    def _ruler(self) -> Floats:
        values, axes = np.linalg.eigh(self.g)
        # Up to this g the channel is too weak for any component to stand out.
        faint = 1 / (max(self.lam * self.form.variances[0] ** 2, 1) * self.form.extent)
        return axes / np.sqrt(np.abs(values) + faint)

    def lengths(self, steps: Floats) -> Values:
        """Relative to g, in each direction."""
        return norm(self._ruler.T @ self.form.packing.unpack(steps) @ self._ruler, axis=(-2, -1))

    def distance(self, g: Floats) -> float:
        return float(self.lengths(self.form.packing.pack(g - self.g)))

    def newton(self, drift: Floats) -> Floats:
        return self.moves(drift, _TIMES[-1], damped=True)

    @property
    def strength(self) -> Floats:
        """q as U sees it. It is also half the gradient of ‖q‖² in g."""
        form = self.form
        return form.packing.pack(np.outer(form.lift, form.lift) + form.scales**2 * self.g)

    @property
    def push(self) -> Floats:
        """The derivative of the overlap in log λ."""
        return self.response @ self.strength

    @property
    def cost(self) -> float:
        """λ‖Σ‖²/4 − 𝓕, to first order in the residual."""
        mmse, left = self.moments.mmse, np.eye(len(self.g)) - self.g
        square = np.sum(self.form.scales**2 * mmse * (2 * left - mmse))
        return self.moments.information + self.lam * float(square) / 4


def settle(form: Form, lam: float, start: Floats, grade: int, known: Sequence[State] = ()) -> State:
    """Follow the flow to rest, or until it is plainly bound for one of the known states."""
    pack, floor, noise = form.packing, seed(form), form.noise(grade)
    here, radius = State.at(form, lam, clipped(start, floor), grade), _LONGEST / 2
    for _ in range(_MAX_STEPS):
        moves = here.moves(here.residual, _TIMES)
        reached = int(np.maximum.accumulate(here.lengths(moves)).searchsorted(radius))
        # One step of state evolution itself is always safe.
        move = moves[reached - 1] if reached else here.residual
        target = clipped(here.g + pack.unpack(move), floor)
        step = pack.pack(target - here.g)
        size, quiet = float(norm(step)), norm(here.residual) <= (noise + 1e-15) * norm(here.g)
        if here.rate < _NEUTRAL and reached == len(_TIMES):
            for state in known:
                if state.distance(target) <= min(0.03, 0.3 * state.lengths(step)) or (
                    norm(target - state.g) <= 10 * floor
                ):
                    return state
            if quiet or size <= floor / 10 or here.lengths(step) ** 2 <= -1e-3 * noise * here.rate:
                break
        elif size <= floor * 1e-6 or (quiet and radius < 10 * noise):
            if here.rate < _NEUTRAL or floor > 1e-4:
                break
            # At rest where it is unstable: the seed is lost in the rule's noise.
            floor, radius = 100 * floor, _LONGEST / 2
            here = State.at(form, lam, clipped(here.g, floor), grade)
            continue
        there, length = State.at(form, lam, target, grade), float(here.lengths(step)) or 1e-300
        change, time = here.drift_change(step), _TIMES[max(reached - 1, 0)]
        misses = there.residual - here.residual - change, (there.drift_change(step) - change) / 2
        bent = max(here.lengths(here.moves(miss, time, damped=True)) for miss in misses) / length
        if bent <= _BENT or not reached:
            longer = length * min(4, 0.3 / max(bent, 0.01))
            here, radius = there, min(max(longer, radius * (bent < 0.1)), _LONGEST)
        else:
            radius = length * max(0.25 / bent, 0.03)
    return here
