"""The public face of a prior."""

import reprlib
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, shaped
from rsnum.priors.families import resolve
from rsnum.priors.law import Law
from rsnum.priors.spec import parse
from rsnum.priors.standard import Standard, signed_root


class Prior:
    """The law of one entry of the signal. Make one with `rsnum.prior`.

    A prior keeps the tables built for it, so later calls on the same object are faster.
    """

    spec: str
    name: str
    law: Law
    standard: Standard
    _arguments: dict[str, Any]

    def __init__(self, spec: str) -> None:
        try:
            family, arguments = resolve(parse(spec))
            law = family.build(**arguments)
            standard = Standard(law)
        except ValueError as error:
            shown = spec if len(spec) <= 60 else spec[:57] + "..."
            raise ValueError(f"prior {shown!r}: {error}") from None
        fields = self.__dict__
        fields["spec"], fields["name"] = " ".join(spec.split()), family.name
        fields["law"], fields["standard"], fields["_arguments"] = law, standard, arguments

    @property
    def mean(self) -> float:
        """E X; exactly 0 if it is within 1e-14·√m₂ of 0."""
        return self.standard.mean

    @property
    def variance(self) -> float:
        return self.standard.variance

    @property
    def second_moment(self) -> float:
        return self.standard.mean_squared + self.standard.variance

    @property
    def is_centred(self) -> bool:
        return self.standard.mean == 0

    @property
    def is_finite(self) -> bool:
        """Whether X takes finitely many values."""
        return not any(self.law.spreads)

    @cached_property
    def means(self) -> Floats:
        """The components' means, ascending."""
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([signed_root(x, top, bottom) for x in self.law.positions])

    @cached_property
    def variances(self) -> Floats:
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([spread * top / bottom for spread in self.law.spreads])

    @cached_property
    def weights(self) -> Floats:
        return _frozen(self.standard.weights)

    @property
    def values(self) -> Floats | None:
        """The atoms of a finite prior, else None."""
        return self.means if self.is_finite else None

    @property
    def params(self) -> dict[str, Any]:
        """The numeric arguments that the spec gives, by name."""
        numeric = {k: v for k, v in self._arguments.items() if not isinstance(v, Law)}
        return {key: np.array(value, dtype=float).tolist() for key, value in numeric.items()}

    def __repr__(self) -> str:
        return f"rsnum.prior({self.spec!r})"

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Prior, (self.spec,)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"cannot set {name}: a Prior does not change")


def prior(spec: str | Prior, /, **parameters: ArrayLike | Fraction | str | Prior) -> Prior:
    """The prior that a spec describes. Keywords give its parameters as numbers or arrays.

    >>> prior("sparse_rademacher(1/4)").values
    array([-2.,  0.,  2.])
    >>> prior("discrete", values=[0, 1.5], weights=[3, 1])
    rsnum.prior('discrete(values=[0,1.5],weights=[3,1])')
    """
    if parameters:
        arguments = ",".join(f"{key}={_written(value)}" for key, value in parameters.items())
        return Prior(f"{_written(spec)}({arguments})")
    return Prior(spec) if isinstance(spec, str) else as_prior(spec)


def as_prior(given: str | Prior) -> Prior:
    """Accept a prior in any form. Recent specs are remembered, together with their tables."""
    if isinstance(given, Prior):
        return given
    if isinstance(given, str):
        return _remembered(given)
    raise ValueError(
        f"prior must be a spec such as 'rademacher' or a Prior, got {reprlib.repr(given)}"
    )


_remembered = lru_cache(maxsize=32)(Prior)


def _written(value: object) -> str:
    if isinstance(value, Prior):
        return value.spec
    items = np.asarray(value, dtype=object).tolist()
    return f"[{','.join(map(_written, items))}]" if isinstance(items, list) else str(items)


def _frozen(values: ArrayLike) -> Floats:
    array = np.array(values)
    return shaped(array, array.shape)
