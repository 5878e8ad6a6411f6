"""The named priors. To add one, write a function that returns its law and mark it `@family`."""

import inspect
import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from rsnum.errors import suggest
from rsnum.priors import distributions
from rsnum.priors.continuous import Spread, double_exponential, flat
from rsnum.priors.law import Law, mixture
from rsnum.priors.spec import Call, Term

ZERO, ONE = Fraction(0), Fraction(1)
Numbers = list[Fraction]
AnyLaw = Law | Spread
Builder = TypeVar("Builder", bound=Callable[..., AnyLaw])


class Family(NamedTuple):
    name: str
    build: Callable[..., AnyLaw]
    kinds: dict[str, Any]
    required: int


_FAMILIES: dict[str, Family] = {}
_OTHER_SPELLINGS = {"centered": "centred", "standardised": "standardized"}


def family(build: Builder) -> Builder:
    """Register a prior under the function's name, with the function's parameters."""
    parameters = inspect.signature(build).parameters.values()
    kinds = {parameter.name: parameter.annotation for parameter in parameters}
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    _FAMILIES[build.__name__.replace("_", "")] = Family(build.__name__, build, kinds, required)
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
    name, _, kinds, required = found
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
    if not (isinstance(term, list) and term and all(type(item) is Fraction for item in term)):
        raise ValueError(f"{name} must be a list of one or more numbers, such as [0,1/2,2]")
    return term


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
def gaussian(mean: Fraction = ZERO, var: Fraction = ONE) -> Law:
    return mixture([mean], _non_negative("var", [var]), [ONE])


@family
def rademacher() -> Law:
    return Law((-1, 1), (0, 0), (1, 1), ONE)


@family
def bernoulli(eps: Fraction) -> Law:
    ones, zeros = _odds("eps", eps, "[0, 1]")
    return Law((0, 1), (0, 0), (zeros, ones), ONE) if ones and zeros else gaussian(eps, ZERO)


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
    return Law((0, 0), (0, 1), (off, on), Fraction(on + off, on)) if off else gaussian()


@family
def discrete(values: Numbers, weights: Numbers | None = None) -> Law:
    return mixture(values, [ZERO] * len(values), _weights(weights, "values", len(values)))


@family
def gaussian_mixture(means: Numbers, variances: Numbers, weights: Numbers | None = None) -> Law:
    variances = _one_each("variances", variances, "means", len(means))
    return mixture(means, variances, _weights(weights, "means", len(means)))


@family
def uniform(a: Fraction, b: Fraction) -> AnyLaw:
    if a > b:
        raise ValueError(f"a must not exceed b, got {_shown(a)} and {_shown(b)}")
    mean = (a + b) / 2
    return Spread(flat, mean * abs(mean), (b - a) ** 2 / 12) if a < b else gaussian(a, ZERO)


@family
def laplace(scale: Fraction = ONE) -> AnyLaw:
    _non_negative("scale", [scale])
    return Spread(double_exponential, ZERO, 2 * scale**2) if scale else gaussian(ZERO, ZERO)


@family
def centred(prior: AnyLaw) -> AnyLaw:
    return prior.centred()


@family
def standardized(prior: AnyLaw) -> AnyLaw:
    return prior.standardized()


@family
def scaled(prior: AnyLaw, c: Fraction) -> AnyLaw:
    return prior.scaled(c) if c else gaussian(ZERO, ZERO)
