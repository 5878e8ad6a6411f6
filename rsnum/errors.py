"""How the library fails."""

from collections.abc import Iterable
from difflib import get_close_matches


class AccuracyError(ArithmeticError):
    """The answer cannot be had to the stated accuracy."""


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of a message about a misspelt word: the nearest choice, if one is near."""
    choices = list(choices)
    near = get_close_matches(word, choices, n=1) or [c for c in choices if word and word in c]
    return f"did you mean {near[0]!r}?" if near else otherwise or f"use {', '.join(choices)}"
