"""The public face of a prior."""

import os
import reprlib
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Values, shaped
from rsnum.errors import AccuracyError
from rsnum.priors import distributions, sample
from rsnum.priors.continuous import Continuous
from rsnum.priors.families import AnyLaw, from_scipy, resolve
from rsnum.priors.law import Law
from rsnum.priors.mixture import Mixture, signed_root
from rsnum.priors.spec import parse
from rsnum.priors.standard import Standard

# A spec, a Prior, a frozen scipy.stats distribution, a sample, or the path of a file that has one.
PriorLike: TypeAlias = Any

_SAMPLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".npy")


class Prior:
    """The law of one entry of the signal. Make one with `rsnum.prior`.

    A prior keeps the tables built for it, so later calls on the same object are faster.
    """

    spec: str
    name: str
    law: AnyLaw
    standard: Standard
    _arguments: dict[str, Any]
    _distribution: Any

    def __init__(self, spec: str, distribution: Any = None) -> None:
        try:
            family, arguments = from_scipy(distribution) if distribution else resolve(parse(spec))
            law = family.build(**arguments)
            standard = Mixture(law) if isinstance(law, Law) else Continuous(law)
        except (ValueError, AccuracyError) as error:
            shown = spec if len(spec) <= 60 else spec[:57] + "..."
            kind = ValueError if isinstance(error, ValueError) else AccuracyError
            raise kind(f"prior {shown!r}: {error}") from None
        fields = self.__dict__
        fields["spec"], fields["name"] = " ".join(spec.split()), family.name
        fields["law"], fields["standard"], fields["_arguments"] = law, standard, arguments
        fields["_distribution"] = distribution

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
    def is_mixture(self) -> bool:
        """Whether X is a finite mixture of Gaussians and atoms."""
        return isinstance(self.law, Law)

    @property
    def is_finite(self) -> bool:
        """Whether X takes finitely many values."""
        return isinstance(self.law, Law) and not any(self.law.spreads)

    @cached_property
    def means(self) -> Values:
        """The components' means, ascending. This and the next two are None for a density."""
        if not isinstance(self.law, Law):
            return None
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([signed_root(x, top, bottom) for x in self.law.positions])

    @cached_property
    def variances(self) -> Values:
        if not isinstance(self.law, Law):
            return None
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([spread * top / bottom for spread in self.law.spreads])

    @cached_property
    def weights(self) -> Values:
        return _frozen(self.standard.weights) if isinstance(self.standard, Mixture) else None

    @property
    def values(self) -> Floats | None:
        """The atoms of a finite prior, else None."""
        return self.means if self.is_finite else None

    @property
    def params(self) -> dict[str, Any]:
        """The numeric arguments that the spec gives, by name."""
        numeric = {k: v for k, v in self._arguments.items() if not isinstance(v, AnyLaw)}
        return {key: np.array(value, dtype=float).tolist() for key, value in numeric.items()}

    def __repr__(self) -> str:
        return f"rsnum.prior({self.spec!r})"

    def __reduce__(self) -> tuple[type, tuple[str, Any]]:
        return Prior, (self.spec, self._distribution)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"cannot set {name}: a Prior does not change")


def prior(spec: PriorLike, /, **parameters: ArrayLike | Fraction | str | Prior) -> Prior:
    """The prior of a spec, a `scipy.stats` distribution, a sample, or a file with one column.

    Keywords give a spec's parameters as numbers or arrays.

    >>> prior("sparse_rademacher(1/4)").values
    array([-2.,  0.,  2.])
    >>> prior("discrete", values=[0, 1.5], weights=[3, 1])
    rsnum.prior('discrete(values=[0,1.5],weights=[3,1])')
    """
    if parameters:
        arguments = ",".join(f"{key}={_written(value)}" for key, value in parameters.items())
        return Prior(f"{_written(spec)}({arguments})")
    return as_prior(spec, Prior)


_remembered = lru_cache(maxsize=32)(Prior)


def as_prior(given: PriorLike, from_spec: Callable[[str], Prior] = _remembered) -> Prior:
    """Accept a prior in any form. Recent specs are remembered, together with their tables."""
    if isinstance(given, Prior):
        return given
    if isinstance(given, str) and not given.lower().endswith(_SAMPLE_SUFFIXES):
        return from_spec(given)
    if isinstance(given, str | os.PathLike):
        return from_spec(sample.from_file(Path(given)))
    if distributions.is_distribution(given):
        distribution = distributions.frozen(given)
        spec, complete = distributions.spec_of(distribution)
        return from_spec(spec) if complete else Prior(spec, distribution)
    if np.ndim(given):
        return from_spec(sample.from_array(given))
    raise ValueError(
        "prior must be a spec such as 'rademacher', a Prior, a frozen scipy.stats distribution "
        f"or a sample, got {reprlib.repr(given)}"
    )


def _written(value: object) -> str:
    if isinstance(value, Prior):
        return value.spec
    if distributions.is_distribution(value):
        return distributions.spec_of(distributions.frozen(value))[0]
    items = np.asarray(value, dtype=object).tolist()
    return f"[{','.join(map(_written, items))}]" if isinstance(items, list) else str(items)


def _frozen(values: ArrayLike) -> Floats:
    array = np.array(values)
    return shaped(array, array.shape)
