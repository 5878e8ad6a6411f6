"""A family of priors: a spec with a free parameter, such as `two_point(t)`, or a function."""

import re
import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from rsnum.priors.prior import Prior, PriorLike, prior
from rsnum.priors.spec import number

FamilyLike: TypeAlias = str | Callable[[float], PriorLike]

_ARGUMENT = re.compile(r"(?<=[\[(,=])[^][(),=]+(?=[]),])")
_SIGN = re.compile(r"(?<![\d.]e)(?=[+-])")


def members(family: FamilyLike, parameter: str) -> Callable[[float], Prior]:
    """The function from a value of the parameter to its prior."""
    if callable(family):
        return lambda value: prior(family(value))
    if not isinstance(family, str):
        raise ValueError(
            f"family must be a spec like 'two_point(t)' or a function, got {reprlib.repr(family)}"
        )
    name, text = parameter.strip().lower(), family.lower().replace("−", "-")
    if not name.isidentifier():
        raise ValueError(f"parameter must be a name such as t, got {reprlib.repr(parameter)}")
    free = re.compile(rf"(?<![\w.]){re.escape(name)}(?!\w)")
    if not any(map(free.search, _ARGUMENT.findall(text))):
        raise ValueError(
            f"the family {reprlib.repr(family)} has no parameter {name}; write it as in "
            f"two_point({name})"
        )

    def member(value: float) -> Prior:
        def filled(argument: re.Match[str]) -> str:
            if not free.search(argument[0]):
                return argument[0]
            exact = _worked_out(argument[0], name, number(repr(value)))
            return repr(float(exact)) if exact == number(repr(float(exact))) else str(exact)

        try:
            return Prior(_ARGUMENT.sub(filled, text))
        except (ValueError, ZeroDivisionError, OverflowError) as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            raise ValueError(f"at {name} = {value!r}, {cause}") from None

    return member


def _worked_out(formula: str, name: str, value: Fraction) -> Fraction:
    """A sum of products and quotients, such as `1-2*t`."""
    total = Fraction(0)
    for term in filter(None, _SIGN.split("".join(formula.split()))):
        product = Fraction(-1 if term[0] == "-" else 1)
        parts = re.split(r"([*/])", term.lstrip("+-"))
        for operator, factor in zip(["*", *parts[1::2]], parts[::2], strict=True):
            if not factor:
                raise ValueError(f"{reprlib.repr(formula)} may use only +, -, * and /")
            product *= (value if factor == name else number(factor)) ** (
                1 if operator == "*" else -1
            )
        total += product
    return total
