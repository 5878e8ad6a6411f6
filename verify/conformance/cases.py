"""A case, its id, and the fixed list."""

import csv
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import prod
from typing import Any, NamedTuple

import rsnum
from rsnum import Prior
from rsnum.arrays import non_negative
from rsnum.errors import suggest
from verify.conformance.quantities import ARGUMENTS, MATRICES, MISMATCHED

VERSION = 1
TIERS = ("core", "hard", "extreme")
STORE = files(__package__) / f"cases-{VERSION}.csv"
_LONGEST_LABEL, _MOST_LISTED = 150, 4096


class Case(NamedTuple):
    """An argument that the quantity does not take is 0."""

    quantity: str
    prior: str
    x: float = 0.0
    q: Any = 0.0  # for the mismatched model, the pair of ν and the field
    tier: str = "hard"
    value: float | None = None  # the oracle's, for a fixed case

    @property
    def arguments(self) -> dict[str, float]:
        rest = self.q if self.quantity in MISMATCHED else [self.q]
        return dict(zip(ARGUMENTS[self.quantity], (self.x, *rest), strict=False))

    @property
    def id(self) -> str:
        """For example `q_star:two_point(0.05):lam=0.6`. It says all that the case means."""
        named = (f"{name}={number(value)}" for name, value in self.arguments.items())
        return ":".join([self.quantity, label(self.prior), *named])


def number(value: float) -> str:
    return repr(value).removesuffix(".0")


@lru_cache(maxsize=1024)
def label(spec: str) -> str:
    """A spec without spaces; a very long one becomes its name and a checksum."""
    plain = re.sub(r"\s", "", spec.lower().replace("−", "-"))
    if len(plain) <= _LONGEST_LABEL:
        return plain
    return f"{plain.partition('(')[0]}~{zlib.crc32(plain.encode()):08x}"


def parse_id(text: str, priors: Sequence[str], tier: str) -> Case:
    """The case that an id names. `priors` supplies any spec that was too long for its id."""
    if fixed := next((case for case in stored() if case.id == text), None):
        return fixed
    quantity, name, *parts = (*text.split(":"), "")[: max(text.count(":") + 1, 2)]
    if quantity not in ARGUMENTS:
        raise ValueError(f"case {text!r}: unknown quantity; {suggest(quantity, ARGUMENTS)}")
    spec = rsnum.prior(next((spec for spec in priors if label(spec) == name), name)).spec
    if quantity in MATRICES and rsnum.prior(spec).is_vector:
        raise ValueError(f"case {text!r}: on ℝᵏ that is a matrix; q_norm_sq is compared instead")
    names = ARGUMENTS[quantity]
    try:
        pairs = zip(names, parts, strict=True)
        values = [float(part.removeprefix(f"{name}=")) for name, part in pairs]
    except ValueError:
        form = ":".join([quantity, "PRIOR", *(f"{name}=NUMBER" for name in names)])
        raise ValueError(f"case {text!r} should read {form}") from None
    non_negative(f"each strength in the case {text!r}", values[:2])
    if quantity in MISMATCHED:
        return Case(quantity, spec, values[0], tuple(values[1:]), "hard")
    x, q = (*values, 0.0, 0.0)[:2]
    return Case(quantity, spec, x, q, tier)


@cache
def stored() -> tuple[Case, ...]:
    return tuple(
        Case(
            row["quantity"],
            row["prior"],
            float(row["gamma"] or row["lam"] or 0),
            float(row["q"] or 0),
            row["tier"],
            float(row["value"]),
        )
        for row in csv.DictReader(STORE.read_text(encoding="utf-8").splitlines())
    )


@cache
def described(spec: str) -> dict[str, object]:
    """A prior as a program is told it."""
    prior = rsnum.prior(spec)
    params = {} if _is_listed(prior) else {"params": prior.params}
    return {"spec": prior.spec, "name": prior.name, **_arrays(prior), **params}


def _arrays(prior: Prior) -> dict[str, list[float] | None]:
    fields = ("means", "variances", "weights")
    return {name: getattr(prior, name).tolist() if _is_listed(prior) else None for name in fields}


def _is_listed(prior: Prior) -> bool:
    """Whether its components go into each request. Those of a long product would not fit."""
    return prior.is_mixture and prod(len(f.weights) for f in prior.factors) <= _MOST_LISTED


def same_law(first: Prior, second: Prior) -> bool:
    if _is_listed(first) and _is_listed(second):
        return _arrays(first) == _arrays(second)
    scalar = not (first.is_vector or second.is_vector)
    return (scalar and first.law == second.law) or label(first.spec) == label(second.spec)
