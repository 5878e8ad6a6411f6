"""`rsnum.channel` and `rsnum.potential` for a prior on ℝᵏ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import LARGEST, Floats, Values, gram_root, non_negative, real, shaped, square_root
from rsnum.errors import AccuracyError
from rsnum.priors.prior import Prior
from rsnum.priors.standard import Standard
from rsnum.priors.vector import Blend, semidefinite
from rsnum.rank_k.blocks import RANK_ONE_ERROR, blocks
from rsnum.rank_k.form import WORKING, Form
from rsnum.rank_k.peak import ACCURACY
from rsnum.scalar import channel as scalar
from rsnum.scalar.table import Table

# G − mean·meanᵀ, the mmse, the information, and the errors of the last two; a row for each γ.
Columns = tuple[Floats, Floats, Floats, Floats]


@dataclass(frozen=True, eq=False)
class VectorChannel:
    """The channel Y = √γ·X + Z for a matrix γ. Each matrix adds two axes, k × k."""

    prior: Prior
    gamma: Values
    mmse: Values  # E Cov(X | Y)
    overlap: Values  # G = Σ − mmse
    scalar_information: Values  # I(X; Y), in nats
    free_energy: Values  # tr(γΣ)/2 − I(X; Y)
    error: Values  # an estimate of the absolute error of those four
    information_error: Values  # the same for the last two alone


def matrices(name: str, prior: Prior, given: ArrayLike) -> Floats:
    """Checked k × k matrices. A number, or a list of numbers, stands for multiples of I."""
    array, size = real(name, given), prior.dimension
    unit = float(np.trace(prior.second_moment)) * size
    if array.ndim < 2:
        return np.multiply.outer(non_negative(name, array, unit), np.eye(size))
    if array.shape[-2:] != (size, size):
        raise ValueError(
            f"{name} must be a number, a list of them, or {size} × {size} matrices, got shape "
            f"{array.shape}"
        )
    non_negative(f"the size of each entry of {name}", np.abs(array), unit)
    return semidefinite(name, array)


def channel(prior: Prior, gamma: ArrayLike) -> Any:
    strengths = matrices("gamma", prior, gamma)
    flat = strengths.reshape(-1, *strengths.shape[-2:])
    excess, mmse, information, error = _columns(prior, flat)
    overlap = excess + np.outer(prior.mean, prior.mean)
    free_energy = np.maximum(np.sum(flat * prior.second_moment, axis=(1, 2)) / 2 - information, 0)
    fields = flat, mmse, overlap, information, free_energy, error.max(axis=1), error[:, 1]
    return VectorChannel(prior, *(shaped(f, strengths.shape[:-2] + f.shape[1:]) for f in fields))


def potential(prior: Prior, lam: Floats, q: ArrayLike) -> Values:
    overlaps = matrices("q", prior, q)
    try:
        lam, overlaps = np.broadcast_arrays(lam[..., None, None], overlaps)
    except ValueError:
        raise ValueError(f"lam has shape {lam.shape} but q has shape {overlaps.shape}") from None
    with np.errstate(over="ignore"):
        penalty = np.sum(lam * overlaps * overlaps, axis=(-2, -1)) / 4
    if (penalty > LARGEST).any():
        raise ValueError(f"lam·‖q‖² must be at most {LARGEST:g}")
    values = channel(prior, lam * overlaps).free_energy - penalty
    return shaped(np.ravel(values), penalty.shape)


def _columns(prior: Prior, gamma: Floats) -> Columns:
    """By the cheapest route that each strength allows."""
    excess, mmse = np.zeros((2, *gamma.shape))
    information, error = np.zeros(len(gamma)), np.zeros((len(gamma), 2))
    found = excess, mmse, information, error
    simple: Any = np.zeros(len(gamma), dtype=bool)
    if not prior.variance.any():
        return found
    if not prior.factors and len(prior.weights) == 1:
        return _gaussian(prior.variance, gamma)
    if prior.factors:
        inside = np.zeros(gamma.shape[1:], dtype=bool)
        for own, _ in prior.blocks:
            inside[own, own] = True
        simple = ~gamma[:, ~inside].any(axis=1)
        for own, factor in prior.blocks:
            part = gamma[simple][:, own, own]
            values = (
                _columns(factor, part) if factor.is_vector else _isotropic(factor.standard, part)
            )
            excess[simple, own, own], mmse[simple, own, own] = values[:2]
            information[simple] += values[2]
            error[simple] += values[3]
    elif isinstance(prior.law, Blend) and prior.law.simplex:
        uneven = np.abs(gamma - gamma[:, :1, :1] * np.eye(prior.dimension)).max(axis=(1, 2))
        simple = uneven <= 1e-14 * gamma[:, 0, 0]
        model: Any = blocks(prior)[0].model
        excess[simple], mmse[simple], information[simple], error[simple] = _isotropic(
            model, gamma[simple]
        )
    for row in np.flatnonzero(~simple):
        excess[row], mmse[row], information[row], error[row] = _integrated(
            Form.of(prior), gamma[row]
        )
    return found


def _gaussian(covariance: Floats, gamma: Floats) -> Columns:
    root = square_root(covariance)
    _, sizes, axes = np.linalg.svd(square_root(gamma) @ root)
    axes, strengths = axes @ root, sizes[:, :, None] ** 2
    excess, mmse = (axes.mT @ (axes * top / (1 + strengths)) for top in (strengths, 1))
    information = np.log1p(strengths).sum(axis=(1, 2)) / 2
    sizes = np.column_stack([0 * information + np.trace(covariance), information])
    return excess, mmse, information, 1e-12 * sizes


def _isotropic(model: Standard, gamma: Floats) -> Columns:
    size, strength = gamma.shape[-1], gamma[:, 0, 0] * model.variance
    gain = information = strength
    if model.variance:
        model.require(strength)
        gain, information = Table.of(model).gain(strength), Table.of(model).integrals(strength)[0]
    mmse = scalar.mmse(strength, gain, model.variance)
    excess = scalar.overlap(model, strength, gain) - model.mean_squared
    scales = np.column_stack([0 * information + model.second_moment, information])
    excess, mmse = np.multiply.outer([excess, mmse], np.eye(size))
    return excess, mmse, size * information, RANK_ONE_ERROR * size * scales


def _integrated(form: Form, gamma: Floats) -> tuple[Floats, Floats, float, list[float]]:
    form.check_size()
    root = gram_root(square_root(gamma) @ form.basis)
    coarser = form.at(root, WORKING)
    for grade in range(WORKING + 1, form.finest + 1):
        found = form.estimates(root, grade)
        overlaps, errors, informations = (np.array([each[k] for each in found]) for k in range(3))
        miss = form.margin(overlaps, coarser.overlap) + form.unseen
        lost = form.margin(informations, np.array(coarser.information)) + form.unseen
        if form.is_sampled or max(miss, lost / max(informations[0], 1)) <= ACCURACY:
            excess, mmse = (form.basis @ m.mean(axis=0) @ form.basis.T for m in (overlaps, errors))
            return excess, mmse, informations.mean(), [miss * form.variances[0], lost]
        coarser = found[0]
    raise AccuracyError("the channel of this prior could not be integrated to 1e-8")
