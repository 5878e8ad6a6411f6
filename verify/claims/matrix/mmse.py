"""The matrix MMSE at every n: a slope of the free energy, and a moment of the overlap."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from verify.claims.small import SIZES, SMALL_MODELS, averaged, equal, few_atoms, pair_moment, reach
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import at_least, identical
from verify.oracle import small_graphs, small_matrix
from verify.oracle.joint import Joint, slope
from verify.report.records import Evidence, Measurement
from verify.symbolic import matrix
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.matrix import DIAGONAL, MMSE, PAIR, n
from verify.symbolic.potential import q

Share = Callable[[Expr], Expr]
_LIMITING = wrong("¼ in place of (n − 1)/4n", share=lambda n: 1)


def _of_pairs(n: Expr) -> Expr:
    return (n - 1) / n


@check(Evidence.SYMBOLIC, _LIMITING)
def slope_derived(case: Case, share: Share = _of_pairs) -> Findings:
    """The replica algebra, applied to each entry of Y."""
    derived = matrix.free_energy_slope()
    yield from derived.steps
    yield identical("Fₙ′", derived.result, share(n) * (prior_moment(2) ** 2 - MMSE) / 4)


def _slope(case: Case, size: int, factor: float, order: int) -> Any:
    """λ·Fₙ′, at the case's λ times a factor."""
    return slope(
        lambda k: small_matrix.joint(case.prior, k * case.lam, size, order).free_energy(), factor
    )


@check(Evidence.EXACT, _LIMITING, SMALL_MODELS, applies=few_atoms)
def slope_summed(case: Case, share: Share = _of_pairs) -> Findings:
    """The derivative of Fₙ against the MMSE; and the derivative grows with λ."""
    for size in SIZES:
        slopes = [small_matrix.settled(partial(_slope, case, size, k)) for k in (0.25, 0.5, 1)]
        gain = case.lam * (pair_moment(case.prior) - averaged(case, size, Joint.mmse, 4))
        yield equal(f"λF′ at n = {size}", slopes[-1], share(size) * gain / 4)
        yield at_least("the growth of λF′", np.diff(slopes).min(), 0, slack=1e-12)


MATRIX_I_MMSE = Claim(
    id="matrix-i-mmse",
    title="The I-MMSE relation at every n",
    source="Lelarge–Miolane, proof of Cor. 17",
    statement=(
        r"\partial_\lambda F_n = \frac{n - 1}{4n} (m_2^2 - \mathrm{MMSE}_n)",
        r"\partial_\lambda^2 F_n \geq 0",
    ),
    hypotheses="m₂ < ∞, and any n.",
    checks=(slope_derived, slope_summed),
)

_NO_DIAGONAL = wrong("the terms i = j left out", diagonal=0)


@check(Evidence.SYMBOLIC, _NO_DIAGONAL)
def square_derived(case: Case, diagonal: int = 1) -> Findings:
    """Expand the square, and reduce the error of a pair with the replica algebra."""
    square, pair = matrix.overlap_deviation(), matrix.pair_overlap()
    yield from (*square.steps, *pair.steps)
    stated = _of_pairs(n) * (prior_moment(2) ** 2 - MMSE) + diagonal * DIAGONAL / n
    yield identical("E⟨(x·X)²⟩", square.result.subs({q: 0, PAIR: pair.result}), stated)


def _sides(law: Joint) -> list[float]:
    square = law.with_truth(lambda products: products.mean(axis=-1) ** 2)
    return [square, law.mmse(), law.with_truth(lambda products: products[..., 0] ** 2)]


def _compared(case: Case, size: int, sides: list[float], diagonal: int) -> Measurement:
    square, error, own = sides
    stated = _of_pairs(size) * (pair_moment(case.prior) - error) + diagonal * own / size
    return equal(f"E⟨(x·X)²⟩ at n = {size}", square, stated, reach(case.prior) ** 4)


@check(Evidence.EXACT, _NO_DIAGONAL, SMALL_MODELS, applies=few_atoms)
def square_summed(case: Case, diagonal: int = 1) -> Findings:
    """Both sides in the matrix model."""
    for size in SIZES:
        yield _compared(case, size, averaged(case, size, _sides, 4), diagonal)


@check(Evidence.EXACT, _NO_DIAGONAL, Listed(at_lam("two_point(0.3)", 0.1)), applies=no_prior)
def square_in_graphs(case: Case, diagonal: int = 1) -> Findings:
    """Both sides in the block model, over all graphs on 2 to 5 vertices."""
    for size in range(2, 6):
        law = small_graphs.joint(case.prior, case.lam, 1, size)
        yield _compared(case, size, _sides(law), diagonal)


OVERLAP_MMSE = Claim(
    id="overlap-mmse",
    title="The squared overlap and the MMSE",
    source="Lelarge–Miolane, (60), in exact form",
    statement=(
        r"\mathbb{E}\langle (x \cdot X)^2 \rangle = \frac{n - 1}{n} (m_2^2 - \mathrm{MMSE}_n)"
        r" + \frac{1}{n} \mathbb{E}\langle x_1^2 X_1^2 \rangle",
    ),
    hypotheses="m₄ < ∞, any n, and any data that treat the sites alike.",
    checks=(square_derived, square_summed, square_in_graphs),
)
