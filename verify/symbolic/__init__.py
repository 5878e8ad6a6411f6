"""Derivations in sympy. Each keeps its steps, and none is told the answer."""
