"""What an implementation would return if it had a known fault."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

import rsnum
from rsnum import Prior
from rsnum.arrays import Floats
from rsnum.mismatched.limits import MAX_MU
from verify.conformance.quantities import IN_NATS, MISMATCHED, OF_GAMMA, OF_LAM, Truth
from verify.scales import largest


class Model(NamedTuple):
    """Independent slips: in the strength, in the formula, and a factor on the result."""

    power: float = 1  # the program works at x to this power
    formula: str = ""
    factor: float = 1
    stretch: float = 1  # a factor on x

    def parts(self, quantity: str) -> Iterator[tuple[str, "Model"]]:
        """The cause that each slip stands for, with the model that lacks it."""
        if self.power != 1:
            yield "inverse-snr" if self.power < 0 else "sqrt-snr", self._replace(power=1)
        if self.stretch != 1:
            yield "snr-factor", self._replace(stretch=1)
        if self.formula:
            yield self.formula.partition(":")[0], self._replace(formula="")
        if self.factor != 1:
            named = {-1: "sign", BITS: "bits" if quantity in IN_NATS else None}.get(self.factor)
            yield named or "constant-factor", self._replace(factor=1)


BITS = 1 / log(2)
POWERS = (1, -1, 2, 0.5)
_BRANCHES = {"uninformed-branch": "q_alg", "informed-branch": "q_informed"}
_SYMMETRIC = "replica-symmetric"
_ONE_FOR_M2, _RESCALED = "unit-variance-assumed:1 for m₂", "unit-variance-assumed:rescaled"


def formulas(quantity: str, power: float, scalar: bool) -> list[str]:
    if quantity in MISMATCHED:
        return {1: ["", _SYMMETRIC], 2: [_SYMMETRIC, ""]}.get(power, [])  # type: ignore[call-overload]
    found = ["", *([_ONE_FOR_M2, _RESCALED] if power == 1 and scalar else [])]
    found += list(_BRANCHES)[quantity == "q_alg" :] if quantity in (*OF_LAM, "lambda_c") else []
    return found + ["vector-mmse"] * (quantity == "matrix_mmse" and scalar)


def predict(
    power: float, formula: str, quantity: str, prior: Prior, x: Floats, q: Floats, truth: Truth
) -> Floats:
    """NaN where the fault would take the input out of range."""
    if quantity == "lambda_c" and power != 1:
        return predict(1, formula, quantity, prior, x, q, truth) ** (1 / power)
    with np.errstate(divide="ignore", over="ignore"):
        x = x**power
    if quantity in MISMATCHED:
        steps = 0 if formula == _SYMMETRIC else None
        values = truth.mismatched(quantity, prior, np.minimum(x, MAX_MU), q, steps)
        return np.where(x <= MAX_MU, values, np.nan)
    usable = x * max(largest(prior.second_moment), 1) ** 2 < 1e30
    x = np.where(usable, x, 0)
    if formula == _RESCALED and prior.second_moment:
        prior = rsnum.prior("scaled", prior=prior, c=prior.second_moment**-0.5)
    values = truth(quantity, prior, x, q)
    if formula == _ONE_FOR_M2:
        values = values + _with_unit_moment(quantity, prior.second_moment, x)
    elif formula == "vector-mmse":
        values = truth.solve(prior, x).vector_mmse
    elif formula in _BRANCHES and quantity == "lambda_c":
        found = rsnum.thresholds(prior)
        first = min(filter(None, (found.lambda_spinodal, found.lambda_stability)))
        values = np.full(
            len(x), found.lambda_stability if formula == "uninformed-branch" else first
        )
    elif formula in _BRANCHES:
        values = at_overlap(
            quantity, prior, x, getattr(truth.solve(prior, x), _BRANCHES[formula]), truth
        )
    return np.where(usable, values, np.nan)


def at_overlap(quantity: str, prior: Prior, lam: Floats, q: Floats, truth: Truth) -> Floats:
    """A quantity of the solution, taken at the fixed point q."""
    at = truth.channel(prior, (lam * q.T).T)
    entries = tuple(range(1, q.ndim))
    if quantity == "mutual_information":
        return at.scalar_information + lam * np.sum(at.mmse**2, entries) / 4
    if quantity == "matrix_mmse":
        return np.sum(at.mmse * (prior.second_moment + q), entries)
    return np.sum(q * q, entries) if quantity == "q_norm_sq" else q


def _with_unit_moment(quantity: str, m2: float, x: Floats) -> Floats | float:
    """The shift from writing 1 for m₂ in the last step, as in mmse = 1 − G."""
    if quantity in OF_GAMMA:
        return (1 - m2) * (1 if quantity in ("mmse", "overlap") else x / 2)
    return (1 - m2**2) * (x / 4 if quantity == "mutual_information" else quantity == "matrix_mmse")
