"""Reference values from the definitions. Only a prior's exact law is taken from `rsnum`."""

from typing import Any, TypeAlias

Real: TypeAlias = Any  # an mpmath number


class Undecided(Exception):
    """A reference value could not be had, so nothing can be said about the case."""
