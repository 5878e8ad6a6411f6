"""Other people's units. They are converted at the boundary; all else is in nats, γ and λ."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from rsnum.errors import suggest
from verify.conformance.quantities import IN_NATS

NAMES = ("bits", "inverse-snr", "sqrt-snr")
_OTHER_NAMES = {"delta": "inverse-snr", "sqrt": "sqrt-snr"}


@dataclass(frozen=True)
class Conventions:
    names: tuple[str, ...] = ()

    @staticmethod
    def of(given: Sequence[str]) -> "Conventions":
        names = {_OTHER_NAMES.get(name.lower(), name.lower()) for name in given}
        for name in names - set(NAMES):
            raise ValueError(f"unknown convention {name!r}; {suggest(name, NAMES)}")
        return Conventions(tuple(sorted(names)))

    @property
    def power(self) -> float:
        """Their strength is ours to this power; both conventions together give the noise's σ."""
        return (-1 if "inverse-snr" in self.names else 1) * (0.5 if "sqrt-snr" in self.names else 1)

    def their_strength(self, x: float) -> float:
        return x**self.power

    def our_strength(self, x: Any) -> Any:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return x if self.power == 1 else np.sign(x + (x == 0)) * np.abs(x) ** (1 / self.power)

    def our_value(self, quantity: str, value: Any) -> Any:
        if quantity == "lambda_c":
            return self.our_strength(value)
        return value * log(2) if "bits" in self.names and quantity in IN_NATS else value
