"""A result together with the steps that led to it."""

import re
from typing import Any, NamedTuple, TypeAlias

from sympy.printing.latex import LatexPrinter

from verify.report.records import Step

Expr: TypeAlias = Any  # a sympy expression

# What turns the short left sides, and sympy's names, into plain text.
_MARKUP = re.compile(r"\\math[a-z]+|\\,|\\|[{}]")
_LETTERS = {
    "langle ": "⟨", " rangle": "⟩", "partial": "∂", " to ": "→", "infty": "∞", " mid ": " | ",
    "gamma": "γ", "lambda": "λ", "kappa": "κ", "varphi": "φ", "epsilon": "ε", "psi": "ψ",
    "theta": "θ", "rho": "ρ", "Delta": "Δ",
}  # fmt: skip


class _Printer(LatexPrinter):
    def parenthesize_super(self, s: str) -> str:
        """⟨x²⟩² needs no brackets of its own."""
        return s if s.endswith(r"\rangle}") else super().parenthesize_super(s)


class Derivation(NamedTuple):
    result: Expr
    steps: list[Step]


def step(reason: str, left: str, right: Expr, *, averaged: bool = False) -> Step:
    """The line `left = right`; an averaged right side stands under the expectation."""
    latex, text = _Printer().doprint(right), str(right).replace("**", "^")
    if averaged:
        latex, text = rf"\mathbb{{E}}[{latex}]", f"E[{text}]"
    line = f"{left} = {text}".replace(r"\mathcal{F}", "𝓕").replace(r"\mathcal{Z}", "𝒵")
    line = _MARKUP.sub("", line) if "\\" in line else line
    for name, letter in _LETTERS.items():
        line = line.replace(name, letter)
    return Step(reason=reason, latex=f"{left} = {latex}", text=line)
