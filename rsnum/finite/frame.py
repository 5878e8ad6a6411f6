"""Which directions of X the top eigenvectors measure. Y alone says that only up to a rotation."""

from collections.abc import Iterable

import numpy as np

from rsnum.arrays import Floats
from rsnum.finite.denoiser import Beliefs, denoise
from rsnum.priors.prior import Prior

_STARTS, _FINALISTS = 16, 4
_TRIAL, _FINAL = (1500, 15), (6000, 60)  # sites and steps


def oriented(
    prior: Prior, fields: Floats, gammas: Floats, rng: np.random.Generator
) -> tuple[Floats, Beliefs]:
    """The likeliest direction for each column of fields, as orthonormal rows; and the beliefs."""

    def believed(frame: Floats, sites: int | None = None) -> Beliefs:
        field, gamma = fields[:sites] @ frame, frame.T * gammas @ frame
        if prior.is_vector:
            return denoise(prior, field, gamma)
        return denoise(prior, field.ravel(), gamma.item())

    def improved(frame: Floats, sites: int, steps: int) -> Floats:
        """By expectation-maximisation, which never lowers the likelihood."""
        for _ in range(steps):
            mean, variance, _ = believed(frame, sites)
            second = mean.T @ mean / len(mean) + variance.mean(axis=0)
            slack = np.linalg.norm(second, 2) * np.eye(len(second)) - second
            pull = fields[:sites].T @ mean / len(mean) + gammas[:, None] * frame @ slack
            left, _, right = np.linalg.svd(pull, full_matrices=False)
            frame, before = left @ right, frame
            if np.abs(frame - before).max() < 3e-4:
                break
        return frame

    def likeliest(frames: Iterable[Floats]) -> tuple[Floats, Beliefs]:
        scored = ((frame, believed(frame)) for frame in frames)
        return max(scored, key=lambda each: each[1].log_evidence.sum())

    if prior.dimension == 1:  # only an asymmetric prior tells the two signs apart
        return likeliest([np.eye(1), -np.eye(1)])
    axes = np.linalg.eigh(prior.second_moment)[1][:, ::-1].T[: len(gammas)]
    signs = rng.choice([-1, 1], (_STARTS // 4, len(gammas), 1))
    turned = np.linalg.qr(rng.standard_normal((_STARTS, *axes.T.shape))).Q.mT
    turned *= rng.choice([-1, 1], (_STARTS, len(gammas), 1))
    frames = [improved(frame, *_TRIAL) for frame in (*signs * axes, *turned)]
    frames.sort(key=lambda frame: -believed(frame, 20_000).log_evidence.sum())
    return likeliest(improved(frame, *_FINAL) for frame in frames[:_FINALISTS])
