"""`rsnum.solve` for a prior on ℝᵏ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from rsnum.arrays import Floats, Values, shaped
from rsnum.priors.prior import Prior
from rsnum.priors.standard import Standard
from rsnum.rank_k.blocks import RANK_ONE_ERROR, Block, blocks, searched
from rsnum.rank_k.flow import State
from rsnum.rank_k.form import MAX_EXACT, Form
from rsnum.rank_k.peak import Peak, polished
from rsnum.rank_k.search import extremes, maxima
from rsnum.rank_one import solve as rank_one


@dataclass(frozen=True, eq=False)
class VectorSolution(rank_one.Solution):
    """Σ = E XXᵀ stands for m₂. The overlaps and `vector_mmse` have two more axes, k × k."""

    error: Values  # the larger of the next two, which are absolute and are estimates
    norm_error: Values  # of q_norm_sq and the matrix MMSE
    information_error: Values  # of the information and the potential
    search: str  # the set of q that was searched; no maximum is proved to be the global one

    @property
    def q_norm_sq(self) -> Values:
        return np.square(self.q_star).sum(axis=(-2, -1))[()]


class Part(NamedTuple):
    """What a block contributes; λ is along the first axis. All of it adds up over the blocks."""

    overlaps: Floats  # q*, q_alg and q_informed along the second axis
    vector_mmse: Floats
    errors: Floats  # the matrix errors at q* and at q_alg
    information: Floats
    norm_error: Floats
    information_error: Floats
    hard: Floats  # these three count blocks
    tied: Floats
    coexisting: Floats


def solve(prior: Prior, checked: Floats) -> VectorSolution:
    lam, place = np.unique(checked, return_inverse=True)
    parts = [_of_block(block, lam) for block in blocks(prior)]
    found = Part(*map(sum, zip(*parts, strict=True)))  # type: ignore[arg-type]
    # A maximum lies between q_alg and q_informed, so it can couple only blocks where they differ.
    if prior.dimension <= MAX_EXACT and (open_ := found.coexisting > 1).any():
        joint = _of_form(Form.of(prior), lam[open_], found.overlaps[open_, :1])
        better = joint.information < found.information[open_] - joint.information_error
        for field, other in zip(found, joint, strict=True):
            field[np.flatnonzero(open_)[better]] = other[better]

    power, mean = prior.second_moment, np.outer(prior.mean, prior.mean)
    q_star, q_alg, q_informed = found.overlaps.swapaxes(0, 1)
    informed = q_star.any(axis=(1, 2))
    fields = {
        "q_star": q_star,
        "q_alg": q_alg,
        "q_informed": q_informed,
        "potential": np.maximum(lam * np.sum(power**2) / 4 - found.information, 0) * informed,
        "mutual_information": found.information,
        "matrix_mmse": found.errors[:, 0],
        "vector_mmse": found.vector_mmse,
        "mse_alg": found.errors[:, 1],
        "mse_pca": rank_one.pca_error(lam[:, None], np.linalg.eigvalsh(power)).sum(axis=1),
        "dmse": np.full_like(lam, np.sum(prior.variance * (power + mean))),
        "phase": np.where(found.hard, "hard", np.where(informed, "easy", "impossible")),
        "unique": found.tied == 0,
        "error": np.maximum(found.norm_error, found.information_error),
        "norm_error": found.norm_error,
        "information_error": found.information_error,
    }
    return VectorSolution(
        **{k: shaped(v[place.ravel()], checked.shape + v.shape[1:]) for k, v in fields.items()},
        search=searched(prior),
    )


def _of_block(block: Block, lam: Floats) -> Part:
    axes, model = block
    if isinstance(model, Form):
        part = _of_form(model, lam)
        return part._replace(
            overlaps=axes @ part.overlaps @ axes.T, vector_mmse=axes @ part.vector_mmse @ axes.T
        )
    return _of_standard(model, lam, axes @ axes.T, axes.shape[1])


def _of_standard(model: Standard, lam: Floats, projector: Floats, count: int) -> Part:
    found = rank_one.of_standard(model, lam)
    overlaps = np.column_stack([found.q_star, found.q_alg, found.q_informed])
    return Part(
        np.multiply.outer(overlaps, projector),
        np.multiply.outer(found.vector_mmse, projector),
        count * np.column_stack([found.matrix_mmse, found.mse_alg]),
        count * found.mutual_information,
        count * RANK_ONE_ERROR * np.full(len(lam), model.second_moment**2),
        count * RANK_ONE_ERROR * found.mutual_information,
        *np.array([found.phase == "hard", ~found.unique, found.q_alg < found.q_informed], float),
    )


def _of_form(form: Form, lam: Floats, hints: Floats | None = None) -> Part:
    """`hints` are further starts for each λ, as values of q."""
    mean = np.outer(form.prior.mean, form.prior.mean)
    hints = np.empty((len(lam), 0, *mean.shape)) if hints is None else hints
    starts = form.whitener @ (hints - mean) @ form.whitener.T
    rows = map(_at_one, *extremes(form, lam), starts)
    shapes = [(3, *mean.shape), mean.shape, (2,), *[()] * 6]
    columns = list(zip(*rows, strict=True)) or [()] * len(shapes)
    return Part(
        *(np.reshape(c, (len(lam), *s)) + 0.0 for c, s in zip(columns, shapes, strict=True))
    )


def _at_one(low: State, high: State, hints: Sequence[Floats]) -> tuple[object, ...]:
    form, power = low.form, low.form.prior.second_moment
    lowest = polished(low)
    highest = lowest if high is low else polished(high)
    peaks = [lowest]
    if high is not low:
        ends = {id(low): lowest, id(high): highest}
        peaks = [ends.get(id(state)) or polished(state) for state in maxima(low, high, hints)]

    def overlap(peak: Peak) -> Floats:
        return np.outer(form.prior.mean, form.prior.mean) + form.basis @ peak.g @ form.basis.T

    def left(peak: Peak) -> Floats:
        return form.basis @ peak.mmse @ form.basis.T

    def matrix_error(peak: Peak) -> float:
        return float(np.sum(left(peak) * (power + overlap(peak))))

    def differ(first: Peak, second: Peak) -> bool:
        return bool(norm(first.g - second.g) > 3 * (first.error + second.error) + 1e-6)

    least = min(peaks, key=lambda peak: peak.cost)
    tied = [p for p in peaks if p.cost - least.cost <= p.cost_error + least.cost_error]
    best = min(tied, key=matrix_error)
    # The error covers every peak that could be the highest.
    error = max(peak.square_error + matrix_error(peak) - matrix_error(best) for peak in tied)
    return (
        [overlap(best), overlap(lowest), overlap(highest)],
        left(best),
        [matrix_error(best), matrix_error(lowest)],
        least.cost,
        error + 1e-14 * np.sum(power**2),
        max(peak.cost_error for peak in tied) + 1e-14 * best.cost,
        differ(best, lowest),
        any(differ(best, peak) for peak in tied),
        high is not low,
    )
