"""The law of a `scipy.stats` distribution."""

import reprlib
import warnings
from fractions import Fraction
from math import inf, isfinite, log2
from typing import Any

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError, suggest
from rsnum.priors.continuous import Spread, double_exponential, flat
from rsnum.priors.density import Density
from rsnum.priors.law import Law, Tail, mixture
from rsnum.priors.spec import Call

PREFIX = "scipy.stats."
_QUANTILES = [0.001, 0.03, 0.2, 0.5, 0.8, 0.97, 0.999]
_MOST_ATOMS, _MOST_HEAVY_ATOMS = 2**18, 2**12


def is_distribution(given: object) -> bool:
    return _is_generator(given) or _is_generator(getattr(given, "dist", None))


def _is_generator(given: object) -> bool:
    """Without loading scipy.stats, which takes a second."""
    return any(base.__name__ in ("rv_continuous", "rv_discrete") for base in type(given).__mro__)


def from_call(call: Call) -> Any:
    """The frozen distribution that a spec such as `scipy.stats.t(3)` names."""
    from scipy import stats

    known = {name: value for name, value in vars(stats).items() if is_distribution(value)}
    name = call.name.removeprefix(PREFIX)
    if name not in known:
        hint = suggest(name[:60], known, "see its documentation")
        raise ValueError(f"scipy.stats has no distribution {reprlib.repr(name)}; {hint}")
    if not all(type(term) is Fraction for term in (*call.positional, *call.named.values())):
        raise ValueError(f"the arguments of {name} must be numbers")
    try:
        return known[name](
            *map(_plain, call.positional), **{k: _plain(v) for k, v in call.named.items()}
        )
    except (TypeError, OverflowError):
        raise ValueError(f"the arguments of {name} are {', '.join(_names(known[name]))}") from None


def _plain(number: Any) -> float:
    return int(number) if number.denominator == 1 and abs(number) < 2**53 else float(number)


def _names(generator: Any) -> list[str]:
    shapes = (generator.shapes or "").replace(",", " ").split()
    return [*shapes, "loc", *["scale"] * hasattr(generator, "pdf")]


def frozen(given: Any) -> Any:
    if _is_generator(given) and given.shapes:
        raise ValueError(f"give scipy.stats.{given.name} its parameters: {given.shapes}")
    return given() if _is_generator(given) else given


def parameters(distribution: Any) -> dict[str, float]:
    names = _names(distribution.dist)
    given = {"loc": 0, "scale": 1} | dict(zip(names, distribution.args, strict=False))
    values = {name: np.asarray((given | distribution.kwds)[name]) for name in names}
    if any(value.ndim or not np.isfinite(value) for value in values.values()):
        raise ValueError("each parameter of a distribution must be one finite number")
    return {name: value.item() for name, value in values.items()}


def spec_of(distribution: Any) -> tuple[str, bool]:
    """Its spec, and whether that says all: it does not for a user's own distribution."""
    from scipy import stats

    generator = distribution.dist
    builtin = type(getattr(stats, generator.name, None)) is type(generator)
    name = PREFIX + generator.name if builtin else type(generator).__name__
    usual = {"loc": 0, "scale": 1}
    written = [
        f"{key}={value!r}" if key in usual else repr(value)
        for key, value in parameters(distribution).items()
        if value != usual.get(key)
    ]
    return f"{name}({','.join(written)})", builtin


def law_of(distribution: Any) -> Law | Spread:
    given = parameters(distribution)
    loc, scale = (Fraction(repr(given.pop(name, 1))) for name in ("loc", "scale"))
    base = distribution.dist(*given.values())
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        if scale <= 0 or np.isnan(base.support()).any():
            raise ValueError("its parameters are out of range")
        mean, variance = map(float, base.stats("mv"))
        if not (isfinite(mean) and 0 <= variance < inf):
            raise ValueError("scipy gives it no finite second moment, which the theory needs")
        if not hasattr(distribution.dist, "pdf"):
            return _atoms(base, loc, mean, variance)
        spec = spec_of(base)[0]
        if spec == f"{PREFIX}norm()":
            return mixture([loc], [scale**2], [Fraction(1)])
        if spec == f"{PREFIX}uniform()":
            return _placed(flat, loc + scale / 2, scale**2 / 12)
        if spec == f"{PREFIX}laplace()":
            return _placed(double_exponential, loc, 2 * scale**2)
        density = Density(base.pdf, base.support(), base.ppf(_QUANTILES).tolist(), base.cdf)
    # A closed form says whether the mean is exactly 0; for others scipy has only a rough integral.
    if abs(mean - density.mean) > 1e-11 * density.deviation:
        mean = density.mean
    return _placed(
        lambda: density, loc + scale * Fraction(mean), (scale * Fraction(density.deviation)) ** 2
    )


def _placed(shape: Any, mean: Fraction, variance: Fraction) -> Spread:
    return Spread(shape, mean * abs(mean), variance)


def _atoms(base: Any, loc: Fraction, mean: float, variance: float) -> Law:
    if hasattr(base.dist, "xk"):
        values, weights, tail = base.dist.xk, base.dist.pk, Tail()
    else:
        values, weights, tail = _light(base, mean, variance) or _heavy(base, mean, variance)
    kept = np.flatnonzero(weights > 1e-290)
    law = mixture(
        [loc + Fraction(repr(value)) for value in values[kept].tolist()],
        [Fraction(0)] * len(kept),
        [Fraction(repr(weight)) for weight in weights[kept].tolist()],
    )
    return law._replace(tail=tail)


def _light(base: Any, mean: float, variance: float) -> tuple[Floats, Floats, Tail] | None:
    """Every atom that matters, if they are few enough."""
    low, high = base.support()
    reach = 64
    while reach <= min(_MOST_ATOMS, max(_MOST_HEAVY_ATOMS, 1000 * variance**0.5)):
        values = np.arange(max(low, round(mean) - reach), min(high, round(mean) + reach) + 1)
        weights = base.pmf(values)
        shares = weights * (1 + (values - mean) ** 2 / (variance or 1)) ** 2
        open_ends = [k for k, end in ((0, low), (-1, high)) if values[k] != end]
        if abs(weights.sum() - 1) < 2e-10 and all(shares[k] * reach < 1e-20 for k in open_ends):
            # A rare atom still sets the mmse if its only neighbour is nearly certain.
            kept = shares > 1e-20 / reach * min(variance, 1) ** 2
            return values[kept], weights[kept], Tail()
        reach *= 2
    return None


def _heavy(base: Any, mean: float, variance: float) -> tuple[Floats, Floats, Tail]:
    """The first atoms, and one more that has the mean and the variance of the rest."""
    low, high = base.support()
    values = low + np.arange(_MOST_HEAVY_ATOMS, dtype=float)
    weights = base.pmf(values)
    beyond = float(weights[-1]) * _MOST_HEAVY_ATOMS / 2  # with a variance, the tail holds no more
    if low == -inf or high < inf or not max(beyond, abs(weights.sum() - 1)) < 1e-10:
        raise AccuracyError("it has too many atoms that matter to reach 1e-9")
    first = mean - weights @ values
    second = variance + mean**2 - weights @ values**2
    if first > 1e-13 and second > first * values[-1]:
        values, weights = np.append(values, second / first), np.append(weights, first**2 / second)
    near, far = base.pmf([2**20, 2**21])
    return values, weights, Tail(beyond, log2(near / far) - 1 if far else inf)
