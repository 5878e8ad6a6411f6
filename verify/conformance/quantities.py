"""The quantities that an implementation may offer, their true values, and their scales."""

from collections.abc import Iterable
from typing import Any

import numpy as np

import rsnum
from rsnum import Prior
from rsnum.arrays import Floats
from rsnum.mismatched.limits import has_fourth_moment
from rsnum.scalar.channel import QUANTITIES
from verify.scales import dummy_error

OF_GAMMA = QUANTITIES
OF_LAM = ("q_star", "q_alg", "mutual_information", "matrix_mmse", "q_norm_sq")
MISMATCHED = ("pressure", "mse")
# The arguments after the prior. The first is the strength, called x wherever any is meant. The
# rest are called q, which for the mismatched model is the pair of ν and the field.
ARGUMENTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(OF_GAMMA, ("gamma",)),
    **dict.fromkeys(OF_LAM, ("lam",)),
    "potential": ("lam", "q"),
    "lambda_c": (),
    **dict.fromkeys(MISMATCHED, ("mu", "nu", "field")),
}
IN_NATS = ("scalar_information", "free_energy", "mutual_information", "potential", "pressure")
OVERLAPS = ("overlap", "q_star", "q_alg")
MATRICES = (*OVERLAPS, "mmse")  # for a prior on ℝᵏ, for which they are not compared


def asked_of(prior: Prior, names: Iterable[str]) -> list[str]:
    """Those that exist for this prior; q_norm_sq only where q_star is not a number."""
    if prior.is_vector:
        return [name for name in names if name not in (*MATRICES, *MISMATCHED)]
    heavy = not has_fourth_moment(prior)
    return [name for name in names if name not in ("q_norm_sq", *MISMATCHED * heavy)]


def is_costly(quantity: str, prior: Prior) -> bool:
    """Whether each true value takes a solver's run, so that none should be asked for in vain."""
    return prior.is_vector or quantity in MISMATCHED


class Truth:
    """rsnum's values. Quantities that share their inputs share the work."""

    def __init__(self) -> None:
        self._results: dict[tuple[Any, ...], Any] = {}

    def _shared(self, function: Any, prior: Prior, x: Floats) -> Any:
        key = function, prior.spec, x.tobytes()
        if key not in self._results:
            self._results[key] = function(prior, x)
        return self._results[key]

    def solve(self, prior: Prior, lam: Floats) -> rsnum.Solution:
        return self._shared(rsnum.solve, prior, lam)

    def channel(self, prior: Prior, gamma: Floats) -> rsnum.Channel:
        return self._shared(rsnum.channel, prior, gamma)

    def mismatched(
        self, quantity: str, prior: Prior, x: Floats, q: Floats, steps: int | None = None
    ) -> Floats:
        keys: Any = [(prior.spec, steps, *point) for point in np.column_stack([x, q]).tolist()]
        for key in keys:
            if key not in self._results:
                self._results[key] = rsnum.solve_mismatched(prior, *key[2:], steps=steps)
        return np.array([getattr(self._results[key], quantity) for key in keys])

    def __call__(self, quantity: str, prior: Prior, x: Floats, q: Floats) -> Floats:
        if quantity in MISMATCHED:
            return self.mismatched(quantity, prior, x, q)
        if quantity in OF_GAMMA:
            return getattr(self.channel(prior, x), quantity)
        if quantity in OF_LAM:
            return getattr(self.solve(prior, x), quantity)
        if quantity == "potential":
            return rsnum.potential(prior, x, q)
        return np.full(len(x), rsnum.thresholds(prior).lambda_c, dtype=float)

    def error(self, quantity: str, prior: Prior, x: Floats, q: Floats) -> Any:
        """rsnum's own, which in rank one is beyond the digits that can be asked."""
        if quantity in MISMATCHED:
            return 1e-10 if quantity == "pressure" else 1e-10 * (1 + prior.second_moment)
        if not prior.is_vector:
            return 0.0
        if quantity == "lambda_c":
            found: Any = rsnum.thresholds(prior)
            return found.error * (found.lambda_c or 0)
        if quantity in OF_LAM:
            found = self.solve(prior, x)
        else:
            found = self.channel(prior, x * q if quantity == "potential" else x)
        return found.information_error if quantity in IN_NATS else found.norm_error


def without_data(quantity: str, prior: Prior, x: Floats, q: Floats) -> Floats | float:
    """The part of a value that needs no observation, and so must not count as accuracy."""
    mean_squared = np.sum(np.square(prior.mean))
    if quantity == "q_norm_sq":
        return mean_squared**2
    if quantity in OVERLAPS:
        return mean_squared
    if quantity == "free_energy":
        return x * mean_squared / 2
    if quantity == "potential":
        return x * q * (mean_squared / 2 - prior.dimension * q / 4)
    return 0.0


def scale(quantity: str, prior: Prior, x: Floats, q: Floats, value: Floats) -> Floats:
    """What the data can change in a quantity. An error is measured against this."""
    if quantity in MISMATCHED:
        least = 1 if quantity == "pressure" else (1 + prior.second_moment) / 8
        return np.maximum(np.abs(value) * (quantity == "pressure"), least)
    if quantity in IN_NATS:
        entropy = -prior.weights @ np.log(prior.weights) if prior.is_finite else 1
        size = np.maximum(np.abs(value - without_data(quantity, prior, x, q)), min(entropy, 1))
    elif quantity == "lambda_c":
        size = np.abs(value)
    else:
        squared = quantity in ("matrix_mmse", "q_norm_sq")
        size = np.full(len(value), dummy_error(prior) if squared else prior.variance)
    # A point mass leaves the data nothing to change.
    return size if np.any(prior.variance) else np.maximum(np.abs(value), 1)


def own_scale(quantity: str, prior: Prior, x: Floats, q: Floats, value: Floats) -> Floats:
    """The scale of the extreme tier: the value itself, unless that is 0."""
    size = np.abs(value - without_data(quantity, prior, x, q))
    return np.where(
        (size > 1e-290) & np.any(prior.variance), size, scale(quantity, prior, x, q, value)
    )


def rounding(value: Floats) -> Floats:
    """What no program in double precision can be blamed for."""
    return 16 * np.spacing(np.abs(value))
