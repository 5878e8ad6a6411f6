"""The channel of a mixture in four to eight dimensions, by scrambled Sobol points."""

from functools import lru_cache

import numpy as np

from rsnum.arrays import Floats
from rsnum.rank_k.moments import Moments, Sums, packing
from rsnum.rank_k.observed import Observed


@lru_cache(maxsize=32)
def _points(size: int, power: int, scramble: int) -> tuple[Floats, Floats]:
    """Ascending uniform numbers that choose the component, and normal vectors in columns."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    cube = qmc.Sobol(size + 1, bits=52, seed=scramble).random_base2(power - 1)
    cube = cube[cube[:, 0].argsort()]
    return cube[:, 0].copy(), ndtri(cube[:, 1:].T + 2.0**-53)


def integrate(seen: Observed, power: int, scramble: int) -> Moments:
    """From 2^power points. Each scramble gives an independent estimate."""
    count, size = seen.means.shape
    uniform, noise = _points(size, power, scramble)
    # A rare component that lies far out holds as much of the variance as a common one.
    squares = np.square(seen.means).sum(axis=1) + np.square(seen.gains).sum(axis=(1, 2))
    squares += seen.remainders[:, packing(size).places.diagonal()].sum(axis=1)
    shares = seen.weights * (1 + squares / size) + 0.25 / count
    shares /= shares.sum()
    chosen = np.minimum(shares.cumsum().searchsorted(uniform), count - 1)
    hits = np.bincount(chosen, minlength=count)
    mass = (seen.weights / (hits if hits.all() else shares))[chosen]
    mass /= 2 * mass.sum()
    # With mirrored points of exactly unit covariance, the stability of q = 0 comes out exactly.
    noise = np.linalg.inv(np.linalg.cholesky(2 * (noise * mass) @ noise.T)) @ noise
    sums, shapes = Sums(size), seen.axes * seen.widths[:, None] @ seen.axes.mT
    for start in range(0, len(chosen), seen.batch):
        some = slice(start, start + seen.batch)
        centres, moves = seen.centres[chosen[some]].T, noise[:, some]
        if seen.smooth:
            moves = np.einsum("nij,jn->in", shapes[chosen[some]], moves)
        for y in (centres + moves, centres - moves):
            found = seen.posterior(y)
            sums.add(mass[some], found.mean, found.second)
            sums.information += mass[some] @ found.divergence
    sums.information += seen.information_within()
    return sums.moments()
