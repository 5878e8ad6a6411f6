"""The potential on ℝᵏ, derived with the replica algebra.

Any law on ℝᵏ is the image of one on a line. So a replica stays one symbol x, with entries vᵢ(x).
"""

from functools import cache, reduce

import sympy
from sympy import Add, Function, Matrix, Mul, Symbol, expand, sqrt

from verify.symbolic.derivation import Derivation, Expr, step
from verify.symbolic.potential import lam
from verify.symbolic.replica import Replica, ReplicaAlgebra, X, x


def symmetric(name: str, size: int) -> Matrix:
    def entry(i: int, j: int) -> Expr:
        return Symbol(f"{name}_{min(i, j) + 1}{max(i, j) + 1}", real=True)

    return Matrix(size, size, entry)


def _upper(matrix: Matrix) -> list[Expr]:
    return list(matrix.vech())


def _entries(point: Expr, size: int) -> Matrix:
    return Matrix([Function(f"v_{i + 1}")(point) for i in range(size)])


def _as_overlaps(f: Expr, size: int) -> Expr:
    """E⟨vᵢ(x¹)·vⱼ(x²)⟩ is Gᵢⱼ, and with one replica for both it is Σᵢⱼ."""

    def rewritten(term: Expr) -> Expr:
        rest, own = term.as_independent(*term.atoms(Replica), as_Add=False)
        factors = [base for base, power in own.as_powers_dict().items() for _ in range(power)]
        (i, first), (j, second) = ((int(v.func.name[2:]) - 1, v.args[0]) for v in factors)
        return rest * symmetric("Sigma" if first == second else "G", size)[i, j]

    return Add(*map(rewritten, Add.make_args(expand(f))))


@cache
def _slopes(size: int) -> tuple[Expr, dict[Expr, Expr]]:
    """The exponent, and the derivatives of 𝓕 in λ and in each entry of r, the root of q."""
    r, noise = symmetric("r", size), Matrix(sympy.symbols(f"Z_1:{size + 1}", real=True))
    guess, truth, q = _entries(x, size), _entries(X, size), r * r
    exponent = sqrt(lam) * noise.dot(r * guess) + lam * guess.dot(q * (truth - guess / 2))
    algebra, penalty = ReplicaAlgebra(exponent), lam * (q * q).trace() / 4

    def slope(variable: Expr) -> Expr:
        f = reduce(algebra.integrate_by_parts, noise, algebra.differentiate_log_partition(variable))
        return expand(_as_overlaps(algebra.exchange(f), size) - penalty.diff(variable))

    return exponent, {variable: slope(variable) for variable in (lam, *_upper(r))}


@cache
def gradient(size: int) -> Derivation:
    """The symmetric matrix D with d𝓕 = tr(D·dq), in terms of G and r."""
    (exponent, slopes), r, unknown = _slopes(size), symmetric("r", size), symmetric("D", size)
    equations = [(unknown * (r * r).diff(entry)).trace() - slopes[entry] for entry in _upper(r)]
    (solution,) = sympy.linsolve(equations, _upper(unknown))
    result = unknown.subs(dict(zip(_upper(unknown), map(expand, solution), strict=True)))
    steps = [
        step(f"The exponent on ℝ^{size}, with q = r² and the entries v(x).", "h(x)", exponent),
        step(
            "Differentiate, integrate by parts in each Z, and exchange X for a replica.",
            r"\partial_{r_{11}} \mathcal{F}",
            slopes[r[0, 0]],
        ),
        step("Do so for each entry of r, and solve d𝓕 = tr(D·dq).", "D_{11}", result[0, 0]),
        step("Off the diagonal,", "D_{12}", result[0, 1]),
    ]
    return Derivation(result, steps)


@cache
def envelope_slope(size: int) -> Derivation:
    """φ′ along a branch of stationary points, where the terms in q′ vanish with the gradient."""
    overlaps, partial = _upper(symmetric("G", size)), _slopes(size)[1][lam]
    (stationary,) = sympy.linsolve(_upper(gradient(size).result), overlaps)
    result = expand(partial.subs(dict(zip(overlaps, stationary, strict=True))))
    steps = [
        step("The same rules in λ, at a fixed q.", r"\partial_\lambda \mathcal{F}", partial),
        step("Eliminate G where the gradient vanishes.", r"\varphi'", result),
    ]
    return Derivation(result, steps)


@cache
def pair_moment(size: int) -> Derivation:
    """E(X₁·X₂)², for independent vectors."""
    first, second = (_entries(Replica(name), size) for name in ("x1", "x2"))
    square = expand(first.dot(second) ** 2)

    def averaged(term: Expr) -> Expr:
        rest, own = term.as_independent(Replica("x1"), as_Add=False)
        return Mul(_as_overlaps(own, size), _as_overlaps(rest, size))

    result = Add(*map(averaged, Add.make_args(square)))
    return Derivation(result, [step("X₁ and X₂ are independent.", r"\mathbb{E} S^2", result)])
