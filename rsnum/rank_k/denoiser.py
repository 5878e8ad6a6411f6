"""The posterior of a vector X given fields γ·X + √γ·Z, a row each, for a matrix γ."""

from math import prod

import numpy as np

from rsnum.arrays import Floats
from rsnum.finite import denoiser
from rsnum.finite.denoiser import Beliefs
from rsnum.finite.matrix import inner
from rsnum.priors.prior import Prior
from rsnum.rank_k.form import Form

_FEW = 64  # components of a product, up to which it is taken as one mixture
_SWEEPS = 3


def denoise(prior: Prior, fields: Floats, gamma: Floats) -> Beliefs:
    counts = (len(f.weights) if f.is_mixture else _FEW + 1 for f in prior.factors)
    if prod(counts) > _FEW:
        return _by_factors(prior, fields, gamma)
    size = prior.dimension
    mean, variance = np.tile(prior.mean, (len(fields), 1)), np.zeros((len(fields), size, size))
    log_evidence = fields @ prior.mean - prior.mean @ gamma @ prior.mean / 2
    if not prior.variance.any():
        return Beliefs(mean, variance, log_evidence)
    form = Form.of(prior)
    strengths, axes = np.linalg.eigh(form.basis.T @ gamma @ form.basis)
    # A direction of no strength has no field either, but for the noise of a finite n.
    heard = strengths > 1e-13 * strengths[-1]
    roots = np.sqrt(np.where(heard, strengths, 0))
    seen = form.observed(roots[:, None] * axes.T)
    to_y = (form.basis @ axes * np.divide(1, roots, out=0 * roots, where=heard)).T
    spread = np.einsum("ia,jb->abij", form.basis, form.basis).reshape(form.size**2, -1)
    for start in range(0, len(fields), seen.batch):
        some = slice(start, start + seen.batch)
        y = to_y @ (fields[some] - gamma @ prior.mean).T
        found = seen.posterior(y)
        covariance = found.second[form.packing.places] - found.mean[:, None] * found.mean
        mean[some] += (form.basis @ found.mean).T
        variance[some] = inner(covariance.reshape(len(spread), -1), spread).reshape(-1, size, size)
        log_evidence[some] += found.log_density + np.square(y).sum(axis=0) / 2
    return Beliefs(mean, variance, log_evidence)


def _by_factors(prior: Prior, fields: Floats, gamma: Floats) -> Beliefs:
    """Each factor in the mean field of the others: exact where γ does not couple them."""
    mean = np.tile(prior.mean, (len(fields), 1))
    variance, coupling = np.zeros((*fields.shape, prior.dimension)), gamma.copy()
    for own, _ in prior.blocks:
        coupling[own, own] = 0
    for _ in range(_SWEEPS):
        log_evidence = np.zeros(len(fields))
        for own, factor in prior.blocks:
            field, strength = fields[:, own] - mean @ coupling[:, own], gamma[own, own]
            if factor.is_vector:
                found = denoise(factor, field, strength)
            else:
                field, strength = field.ravel(), strength[0, 0]
                found = denoiser.denoise(factor, field, strength)
                log_evidence += factor.mean * (field - strength * factor.mean / 2)
            mean[:, own] = found.mean.reshape(mean[:, own].shape)
            variance[:, own, own] = found.variance.reshape(variance[:, own, own].shape)
            log_evidence += found.log_evidence
    return Beliefs(mean, variance, log_evidence + np.sum(mean @ coupling * mean, axis=1) / 2)
