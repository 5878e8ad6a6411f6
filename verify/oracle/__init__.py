"""Reference values from the definitions. Only a prior's exact law is taken from `rsnum`."""


class Undecided(Exception):
    """A reference value could not be had, so nothing can be said about the case."""
