"""Priors: from the text of a spec to an exact law."""
