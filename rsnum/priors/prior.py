"""The public face of a prior."""

import os
import reprlib
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Values, shaped
from rsnum.errors import AccuracyError
from rsnum.priors import distributions, sample
from rsnum.priors.continuous import Continuous, Spread
from rsnum.priors.families import AnyLaw, from_scipy, resolve
from rsnum.priors.law import Law
from rsnum.priors.mixture import Mixture, signed_root
from rsnum.priors.spec import parse
from rsnum.priors.standard import Standard
from rsnum.priors.vector import Blend, Product, side_by_side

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
    is_vector: bool  # whether X lies in ℝᵏ, even with k = 1
    factors: "tuple[Prior, ...]"  # of a product
    derived: dict[Any, Any]  # what has been built for it, other than from its standard form
    _arguments: dict[str, Any]
    _distribution: Any

    def __init__(self, spec: str, distribution: Any = None) -> None:
        try:
            family, arguments = from_scipy(distribution) if distribution else resolve(parse(spec))
            self._adopt(" ".join(spec.split()), family.name, family.build(**arguments))
        except (ValueError, AccuracyError) as error:
            shown = spec if len(spec) <= 60 else spec[:57] + "..."
            kind = ValueError if isinstance(error, ValueError) else AccuracyError
            raise kind(f"prior {shown!r}: {error}") from None
        self.__dict__.update(_arguments=arguments, _distribution=distribution)

    def _adopt(self, spec: str, name: str, law: AnyLaw) -> None:
        fields = self.__dict__
        fields.update(spec=spec, name=name, law=law, derived={}, factors=())
        fields["is_vector"] = isinstance(law, Blend | Product)
        if isinstance(law, Product):
            # Equal factors are one object, and so share their tables.
            keys = [id(each) if isinstance(each, Blend) else _key(each) for each in law.factors]
            parts = {
                key: self.part(each)
                for key, each in dict(zip(keys, law.factors, strict=True)).items()
            }
            fields["factors"] = tuple(map(parts.get, keys))
        elif isinstance(law, Law | Spread):
            fields["standard"] = Mixture(law) if isinstance(law, Law) else Continuous(law)

    def part(self, law: AnyLaw) -> "Prior":
        """The prior of some of the coordinates. It has no spec of its own."""
        found = object.__new__(Prior)
        found._adopt(self.spec, self.name, law)
        return found

    @cached_property
    def standard(self) -> Standard:
        """The form that the rank-one numerics work on, which a prior on ℝᵏ does not have."""
        raise self._not_scalar("this")

    def require_scalar(self, purpose: str) -> None:
        if self.is_vector:
            raise self._not_scalar(purpose)

    def _not_scalar(self, purpose: str) -> ValueError:
        return ValueError(f"{purpose} needs a prior on numbers, not one on ℝ^{self.dimension}")

    @property
    def dimension(self) -> int:
        return np.size(self.mean)

    @property
    def mean(self) -> Values:
        """E X; exactly 0 if it is within 1e-14·√m₂ of 0."""
        return self._moments[0] if self.is_vector else self.standard.mean

    @property
    def variance(self) -> Values:
        """On ℝᵏ, the covariance matrix."""
        return self._moments[1] if self.is_vector else self.standard.variance

    @property
    def second_moment(self) -> Values:
        """m₂; on ℝᵏ, the matrix E XXᵀ."""
        if self.is_vector:
            return self.variance + np.outer(self.mean, self.mean)
        return self.standard.second_moment

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        if isinstance(self.law, Blend):
            return _frozen(self.law.mean), _frozen(self.law.covariance)
        mean = np.hstack([factor.mean for factor in self.factors])
        covariance = np.zeros((len(mean), len(mean)))
        for own, factor in self.blocks:
            covariance[own, own] = factor.variance
        return _frozen(mean), _frozen(covariance)

    @property
    def blocks(self) -> "list[tuple[slice, Prior]]":
        """The factors of a product, each with its coordinates."""
        ends = pairwise(accumulate((factor.dimension for factor in self.factors), initial=0))
        return [(slice(*own), factor) for own, factor in zip(ends, self.factors, strict=True)]

    @cached_property
    def blend(self) -> Blend:
        """Any mixture, as one on ℝᵏ."""
        if isinstance(self.law, Blend):
            return self.law
        if self.factors:
            return side_by_side([factor.blend for factor in self.factors])
        offsets = cast(Mixture, self.standard).means[:, None] * self.variance**0.5
        spread = None if self.is_finite else self.variances[:, None, None]
        return Blend(np.array([self.mean]), offsets, spread, self.weights)

    @property
    def is_centred(self) -> bool:
        return not self.mean.any() if self.is_vector else self.standard.mean == 0

    @property
    def is_mixture(self) -> bool:
        """Whether X is a finite mixture of Gaussians and atoms."""
        return not isinstance(self.law, Spread) and all(f.is_mixture for f in self.factors)

    @property
    def is_finite(self) -> bool:
        """Whether X takes finitely many values."""
        if isinstance(self.law, Blend):
            return self.law.covariances is None
        if self.factors:
            return all(factor.is_finite for factor in self.factors)
        return isinstance(self.law, Law) and not any(self.law.spreads)

    @cached_property
    def means(self) -> Values:
        """The components' means; numbers ascend. This and the next two are None for a density."""
        if self.is_vector and self.is_mixture:
            return _frozen(self.blend.mean + self.blend.offsets)
        if not isinstance(self.law, Law):
            return None
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([signed_root(x, top, bottom) for x in self.law.positions])

    @cached_property
    def variances(self) -> Values:
        if self.is_vector and self.is_mixture:
            spread = 0.0 if self.is_finite else self.blend.covariances
            return np.broadcast_to(cast(Floats, spread), (*self.means.shape, self.dimension))
        if not isinstance(self.law, Law):
            return None
        top, bottom = self.law.unit_squared.as_integer_ratio()
        return _frozen([spread * top / bottom for spread in self.law.spreads])

    @cached_property
    def weights(self) -> Values:
        if self.is_vector:
            return _frozen(self.blend.weights) if self.is_mixture else None
        return _frozen(self.standard.weights) if isinstance(self.standard, Mixture) else None

    @property
    def values(self) -> Floats | None:
        """The atoms of a finite prior, else None."""
        return self.means if self.is_finite else None

    @property
    def params(self) -> dict[str, Any]:
        """The numeric arguments that the spec gives, by name."""
        numeric = {k: v for k, v in self._arguments.items() if not isinstance(v, AnyLaw)}
        numeric.pop("factors", None)
        return {key: _floats(value) for key, value in numeric.items()}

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


def _key(law: Law | Spread) -> tuple[Any, ...]:
    return tuple(tuple(part) if isinstance(part, list) else part for part in law)


def _floats(value: Any) -> Any:
    return (
        list(map(_floats, value)) if isinstance(value, list | tuple | np.ndarray) else float(value)
    )


def _frozen(values: ArrayLike) -> Floats:
    array = np.array(values)
    return shaped(array, array.shape)
