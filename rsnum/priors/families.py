"""The named priors. To add one, write a function that returns its law and mark it `@family`."""

import inspect
import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from rsnum.errors import suggest
from rsnum.priors import distributions, vector
from rsnum.priors.continuous import Spread, double_exponential, flat
from rsnum.priors.law import Law, mixture
from rsnum.priors.spec import Call, Term
from rsnum.priors.vector import Blend, Product

ZERO, ONE = Fraction(0), Fraction(1)
Numbers = list[Fraction]
Tensor = Fraction | list[Any]  # a number, or nested lists of them
AnyLaw = Law | Spread | Blend | Product
Builder = TypeVar("Builder", bound=Callable[..., AnyLaw])


class Family(NamedTuple):
    name: str
    build: Callable[..., AnyLaw]
    kinds: dict[str, Any]
    required: int
    repeats: bool = False  # its one parameter takes all the arguments


_FAMILIES: dict[str, Family] = {}
_NUMBERS = "a list of one or more numbers, such as [0,1/2,2]"
_OTHER_SPELLINGS = {"centered": "centred", "standardised": "standardized"}


def family(build: Builder) -> Builder:
    """Register a prior under the function's name, with the function's parameters."""
    parameters = inspect.signature(build).parameters.values()
    kinds = {parameter.name: parameter.annotation for parameter in parameters}
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    repeats = list(kinds.values()) == [list[AnyLaw]]
    name = build.__name__
    _FAMILIES[name.replace("_", "")] = Family(name, build, kinds, required, repeats)
    return build


def resolve(call: Call) -> tuple[Family, dict[str, Any]]:
    """The family that a call names, and its checked arguments by name."""
    if call.name.startswith(distributions.PREFIX):
        return from_scipy(distributions.from_call(call))
    key = call.name.replace("_", "")
    found = _FAMILIES.get(_OTHER_SPELLINGS.get(key, key))
    if found is None:
        hint = suggest(call.name[:60], (known.name for known in _FAMILIES.values()))
        raise ValueError(f"unknown name {reprlib.repr(call.name)}; {hint}")
    name, _, kinds, required, repeats = found
    if repeats and call.positional:
        call = call._replace(positional=[call.positional])
    if not (call.positional or call.named or required):
        return found, {}
    if len(call.positional) > len(kinds):
        raise ValueError(f"too many arguments for {name}({', '.join(kinds)})")
    given = dict(zip(kinds, call.positional, strict=False))
    for key, term in call.named.items():
        if key not in kinds:
            hint = suggest(key[:60], kinds) if kinds else "it takes none"
            raise ValueError(f"{name} has no argument {reprlib.repr(key)}; {hint}")
        if key in given:
            raise ValueError(f"{key!r} is given twice")
        given[key] = term
    for key in list(kinds)[:required]:
        if key not in given:
            raise ValueError(f"{name}({', '.join(kinds)}) needs {key}")
    return found, {key: _argument(key, kinds[key], term) for key, term in given.items()}


def from_scipy(distribution: Any) -> tuple[Family, dict[str, Any]]:
    name = distributions.spec_of(distribution)[0].partition("(")[0]
    found = Family(name, lambda **_: distributions.law_of(distribution), {}, 0)
    return found, distributions.parameters(distribution)


def _argument(name: str, kind: Any, term: Term) -> Any:
    if kind is Fraction:
        if type(term) is not Fraction:
            raise ValueError(f"{name} must be a decimal or a fraction, such as 0.05 or 1/3")
        return term
    if kind == AnyLaw:
        if not isinstance(term, Call):
            raise ValueError(f"{name} must be a prior, such as bernoulli(0.1)")
        inner, arguments = resolve(term)
        return inner.build(**arguments)
    if kind == list[AnyLaw]:
        items = term if isinstance(term, list) and term else [term]
        return [_argument(f"each of the {name}", AnyLaw, item) for item in items]
    if kind in (Tensor, Tensor | None):
        return term  # its family checks the shape
    if not (isinstance(term, list) and term and all(type(item) is Fraction for item in term)):
        raise ValueError(f"{name} must be {_NUMBERS}")
    return term


def _shape(name: str, term: Any) -> tuple[int, ...]:
    if type(term) is Fraction:
        return ()
    if not (isinstance(term, list) and term):
        raise ValueError(f"{name} must be a number or {_NUMBERS}")
    shapes = {() if type(item) is Fraction else _shape(name, item) for item in term}
    if len(shapes) > 1:
        raise ValueError(f"the entries of {name} must all have the same length")
    return len(term), *shapes.pop()


def _components(name: str, means: Any) -> tuple[int, ...]:
    """The shape of a list of numbers or of vectors."""
    if len(shape := _shape(name, means)) not in (1, 2):
        raise ValueError(f"{name} must be {_NUMBERS}, or a list of vectors")
    return shape


def _covariances(name: str, given: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A matrix for each mean in an array of this shape; a number stands for a multiple of I."""
    count, size = shape
    vector.check_size(count, size, smooth=True)
    if not isinstance(given, list) or len(given) != count:
        raise ValueError(f"{name} must have an entry for each of the {count} means")
    if any(_shape(name, each) not in ((), (size, size)) for each in given):
        which = f"each of the {name}" if count > 1 else name
        raise ValueError(f"{which} must be a {size} × {size} matrix or a number")
    entries = (vector.doubles(name, each) for each in given)
    matrices = np.array([each if each.ndim else each * np.eye(size) for each in entries])
    return vector.semidefinite(name, matrices)


def _odds(name: str, probability: Fraction, interval: str) -> tuple[int, int]:
    """A probability as the counts for and against."""
    hits, total = probability.as_integer_ratio()
    if not (interval[0] == "(") <= hits <= total - (interval[-1] == ")"):
        raise ValueError(f"{name} must lie in {interval}, got {_shown(probability)}")
    return hits, total - hits


def _non_negative(name: str, numbers: Numbers) -> Numbers:
    for number in numbers:
        if number.numerator < 0:
            raise ValueError(f"{name} must not be negative, got {_shown(number)}")
    return numbers


def _one_each(name: str, numbers: Numbers, other: str, count: int) -> Numbers:
    if len(numbers) != count:
        raise ValueError(f"{name} has length {len(numbers)} but {other} has length {count}")
    return _non_negative(name, numbers)


def _weights(weights: Numbers | None, other: str, count: int) -> Numbers:
    if weights is None:
        return [ONE] * count
    if not any(_one_each("weights", weights, other, count)):
        raise ValueError("weights must not all be zero")
    return weights


def _shown(number: Fraction) -> str:
    return f"{float(number):.15g}" if abs(number) < 1e300 else "a huge number"


@family
def gaussian(mean: Tensor = ZERO, var: Tensor | None = None, cov: Tensor | None = None) -> AnyLaw:
    if var is not None and cov is not None:
        raise ValueError("give var or cov, not both")
    name, spread = ("var", ONE if var is None else var) if cov is None else ("cov", cov)
    if isinstance(mean, Fraction) and isinstance(spread, Fraction):
        return mixture([mean], _non_negative(name, [spread]), [ONE])
    shape = _shape("mean", mean) or _shape(name, spread)[:1]
    if len(shape) > 1:
        raise ValueError(f"mean must be a number or {_NUMBERS}")
    matrices = _covariances(name, [spread], (1, *shape))
    return vector.blend(np.full((1, *shape), np.array(mean)), matrices, [ONE])


def _point(value: Fraction) -> Law:
    return mixture([value], [ZERO], [ONE])


@family
def rademacher() -> Law:
    return Law((-1, 1), (0, 0), (1, 1), ONE)


@family
def bernoulli(eps: Fraction) -> Law:
    ones, zeros = _odds("eps", eps, "[0, 1]")
    return Law((0, 1), (0, 0), (zeros, ones), ONE) if ones and zeros else _point(eps)


@family
def sparse_rademacher(rho: Fraction) -> Law:
    on, off = _odds("rho", rho, "(0, 1]")
    if not off:
        return rademacher()
    return Law((-1, 0, 1), (0, 0, 0), (on, 2 * off, on), Fraction(on + off, on))


@family
def two_point(p: Fraction) -> Law:
    upper, lower = _odds("p", p, "(0, 1)")
    return Law((-upper, lower), (0, 0), (lower, upper), Fraction(1, upper * lower))


@family
def gauss_bernoulli(rho: Fraction) -> Law:
    on, off = _odds("rho", rho, "(0, 1]")
    return (
        Law((0, 0), (0, 1), (off, on), Fraction(on + off, on))
        if off
        else mixture([ZERO], [ONE], [ONE])
    )


@family
def discrete(values: Tensor, weights: Numbers | None = None) -> AnyLaw:
    shape = _components("values", values)
    weights = _weights(weights, "values", shape[0])
    if shape[1:]:
        return vector.blend(np.array(values), None, weights)
    return mixture(cast(Numbers, values), [ZERO] * shape[0], weights)


@family
def gaussian_mixture(means: Tensor, variances: Tensor, weights: Numbers | None = None) -> AnyLaw:
    shape = _components("means", means)
    weights = _weights(weights, "means", shape[0])
    if shape[1:]:
        return vector.blend(np.array(means), _covariances("variances", variances, shape), weights)
    spreads = _one_each("variances", _argument("variances", Numbers, variances), "means", shape[0])
    return mixture(cast(Numbers, means), spreads, weights)


@family
def product(factors: list[AnyLaw]) -> Product:
    parts = [f for law in factors for f in (law.factors if isinstance(law, Product) else [law])]
    vector.check_size(1, sum(len(law.mean) if isinstance(law, Blend) else 1 for law in parts))
    return Product(tuple(parts))


@family
def communities(k: Fraction) -> Blend:
    if k.denominator > 1 or not 2 <= k <= vector.MAX_DIMENSION:
        raise ValueError(
            f"k must be a whole number from 2 to {vector.MAX_DIMENSION}, got {_shown(k)}"
        )
    return vector.simplex(int(k))


@family
def uniform(a: Fraction, b: Fraction) -> AnyLaw:
    if a > b:
        raise ValueError(f"a must not exceed b, got {_shown(a)} and {_shown(b)}")
    mean = (a + b) / 2
    return Spread(flat, mean * abs(mean), (b - a) ** 2 / 12) if a < b else _point(a)


@family
def laplace(scale: Fraction = ONE) -> AnyLaw:
    _non_negative("scale", [scale])
    return Spread(double_exponential, ZERO, 2 * scale**2) if scale else _point(ZERO)


@family
def centred(prior: AnyLaw) -> AnyLaw:
    return prior.centred()


@family
def standardized(prior: AnyLaw) -> AnyLaw:
    return prior.standardized()


@family
def scaled(prior: AnyLaw, c: Fraction) -> AnyLaw:
    if isinstance(prior, Product):
        return Product(tuple(scaled(factor, c) for factor in prior.factors))
    return prior.scaled(c) if c or isinstance(prior, Blend) else _point(ZERO)
