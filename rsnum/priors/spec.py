"""The grammar of prior specs. Text is parsed, never evaluated, and numbers stay exact."""

import re
import reprlib
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

MAX_DEPTH = 20
MAX_NUMBER_LENGTH = 200

_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"([+-]?)\s*({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
_NAME = re.compile(r"(?:scipy\.stats\.)?[a-z][\w\s-]*", re.ASCII)
_PUNCTUATION = re.compile(r"([][(),=])")
_NAME_GAPS = re.compile(r"[\s_-]+")
_NOT_FINITE = {"nan", "inf", "infinity"}


class Call(NamedTuple):
    """A name with its arguments, as in `two_point(p=0.1)`."""

    name: str
    positional: "list[Term]"
    named: "dict[str, Term]"


Term: TypeAlias = "Fraction | Call | list[Term]"


def parse(text: str) -> Call:
    """Read a spec."""
    text = text.strip().lower().replace("−", "-")
    if text.isalpha():
        return Call(text, [], {})
    # Reversed, so that the next token is popped off the end; "" marks the end of the text.
    tokens = ["", *filter(None, map(str.strip, reversed(_PUNCTUATION.split(text))))]
    term = _term(tokens, 0)
    if tokens[-1]:
        raise _unexpected(tokens[-1], "the end of the spec")
    if not isinstance(term, Call):
        raise ValueError("a spec starts with a name, as in discrete(values=[0,1])")
    return term


def number(text: str) -> Fraction:
    """Read a decimal or a fraction."""
    if found := _NUMBER.fullmatch(text.strip().lower().replace("−", "-")):
        return _exact(found)
    raise ValueError(f"{reprlib.repr(text)} is not a number")


def _term(tokens: list[str], depth: int) -> Term:
    if depth > MAX_DEPTH:
        raise ValueError(f"a spec may nest at most {MAX_DEPTH} levels")
    token = tokens.pop()
    if found := _NUMBER.fullmatch(token):
        return _exact(found)
    if token == "[":
        return _arguments(tokens, "]", depth)[0]
    if token.lstrip("+-") in _NOT_FINITE:
        raise ValueError(f"{token} is not a finite number")
    if not _NAME.fullmatch(token):
        raise _unexpected(token, "a name, a number or a list")
    name = _NAME_GAPS.sub("_", token)
    if tokens[-1] != "(":
        return Call(name, [], {})
    tokens.pop()
    return Call(name, *_arguments(tokens, ")", depth))


def _arguments(tokens: list[str], closing: str, depth: int) -> tuple[list[Term], dict[str, Term]]:
    positional: list[Term] = []
    named: dict[str, Term] = {}
    while tokens[-1] != closing:
        if closing == ")" and len(tokens) > 2 and tokens[-2] == "=":
            key, _ = tokens.pop(), tokens.pop()
            if key in named:
                raise ValueError(f"{reprlib.repr(key)} is given twice")
            named[key] = _term(tokens, depth + 1)
        elif named and tokens[-1]:
            raise ValueError("an argument without a name follows a named one")
        else:
            positional.append(_term(tokens, depth + 1))
        if tokens[-1] == ",":
            tokens.pop()
        elif tokens[-1] != closing:
            raise _unexpected(tokens[-1], f"',' or '{closing}'")
    tokens.pop()
    return positional, named


def _exact(number: re.Match[str]) -> Fraction:
    sign, top, bottom = number.groups()
    value = _decimal(sign + top)
    if bottom is None:
        return value
    if not (divisor := _decimal(bottom)):
        raise ValueError(f"{number[0]} divides by zero")
    return value / divisor


def _decimal(text: str) -> Fraction:
    # Tested on the text: 1e999999999 would take minutes to become an integer.
    if len(text) > MAX_NUMBER_LENGTH or len(text.partition("e")[2].lstrip("+-0")) > 3:
        raise ValueError(
            f"{reprlib.repr(text)} is too long: a number may have {MAX_NUMBER_LENGTH} characters "
            "and a three-digit exponent"
        )
    return Fraction(*Decimal(text).as_integer_ratio())


def _unexpected(token: str, wanted: str) -> ValueError:
    found = reprlib.repr(token) if token else "the end of the spec"
    return ValueError(f"expected {wanted} but found {found}")
