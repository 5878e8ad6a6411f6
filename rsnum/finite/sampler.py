"""`rsnum.sample_posterior`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, vector, whole
from rsnum.finite.amp import amp
from rsnum.finite.instance import Instance, Problem, problem
from rsnum.priors.draw import Seed, draw, generator
from rsnum.priors.prior import Prior, PriorLike

MAX_NUMBERS = 500_000_000  # in the result
_OFFERS = 16


@dataclass(frozen=True, eq=False)
class Draws:
    """States of Markov chains whose stationary law is the posterior."""

    samples: Floats  # sweeps × chains × n
    r_hat: float  # split-chain R̂ of the log-likelihood; near 1 if the chains agree

    @property
    def converged(self) -> bool:
        """R̂ < 1.1. Chains that all miss the same mode pass this too."""
        return self.r_hat < 1.1

    @property
    def means(self) -> Floats:
        return self.samples.mean(axis=(0, 1))


def sample_posterior(
    data: Any,
    prior: PriorLike = None,
    lam: float | None = None,
    *,
    sweeps: int = 200,
    burn_in: int = 50,
    chains: int = 8,
    start: str | ArrayLike = "auto",
    rng: Seed = None,
) -> Draws:
    """Gibbs sampling, for any prior. The chains set out from AMP's estimate, or from `start`.

    `start="informed"` sets out from an instance's signal, which is itself a posterior draw.
    """
    given, rng = problem(data, prior, lam), generator(rng)
    matrix = given.stored("the sampler")
    given.prior.require_scalar("sample_posterior")
    sweeps, burn_in = whole("sweeps", sweeps, 4, 10**8), whole("burn_in", burn_in, 0, 10**8)
    if sweeps * whole("chains", chains, 1, 10**6) * given.n > MAX_NUMBERS:
        raise ValueError(f"sweeps × chains × n must be at most {MAX_NUMBERS:,}")
    if not isinstance(start, str):
        first = vector("start", start, given.n)
    elif start == "informed" and given.signal is not None:
        first = given.signal
    else:
        known = Instance(given.prior, given.lam, given.signal, matrix)  # type: ignore[arg-type]
        first = amp(known, start=start, steps=50, rng=rng).estimate
    state, slots = np.tile(first[:, None], chains), np.full((given.n, chains), -1)
    samples, energies = np.empty((sweeps, chains, given.n)), np.empty((sweeps, chains))
    for sweep in range(-burn_in, sweeps):
        _sweep(given, state, slots, rng)
        if sweep >= 0:
            samples[sweep], energies[sweep] = state.T, _energy(given, state)
    return Draws(samples, _r_hat(energies))


def _offers(
    prior: Prior, shape: tuple[int, int], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Values from which each site of each chain will choose, and the log of their weights."""
    n, chains = shape
    if not prior.is_mixture or len(prior.means) > _OFFERS:
        return draw(prior, n * chains * _OFFERS, rng).reshape(n, chains, -1), np.zeros(_OFFERS)
    if prior.is_finite:
        return np.tile(prior.means, (n, chains, 1)), np.log(prior.weights)
    # Every component is on offer, however rare it is.
    copies = np.where(prior.variances > 0, max(_OFFERS // len(prior.means), 4), 1)
    means, variances = prior.means.repeat(copies), prior.variances.repeat(copies)
    values = rng.normal(means, np.sqrt(variances), (n, chains, len(means)))
    return values, np.log(prior.weights / copies).repeat(copies)


def _sweep(given: Problem, state: Floats, slots: np.ndarray, rng: np.random.Generator) -> None:
    """The present value keeps its slot among fresh offers; that leaves the posterior invariant."""
    values, log_weights = _offers(given.prior, state.shape, rng)
    held = np.nonzero(slots >= 0)
    values[(*held, slots[held])] = state[held]
    # The largest of log weights plus Gumbel noise is a draw by weight.
    scores = log_weights + rng.gumbel(size=values.shape)
    scores -= given.coupling * given.matrix.diagonal()[:, None, None] * state[..., None] * values
    linear, square = given.coupling * values, -given.lam / (2 * given.n) * values**2
    power, chains = np.square(state).sum(axis=0), np.arange(state.shape[1])
    for site, row in enumerate(given.matrix):
        power -= state[site] ** 2
        total = scores[site] + linear[site] * (row @ state)[:, None] + square[site] * power[:, None]
        slots[site] = chosen = total.argmax(axis=1)
        state[site] = new = values[site, chains, chosen]
        power += new * new


def _energy(given: Problem, state: Floats) -> Floats:
    fields = np.concatenate([band @ state for band in np.array_split(given.matrix, 16)])
    fields -= given.matrix.diagonal()[:, None] * state
    squares = state**2
    fourth = squares.sum(axis=0) ** 2 - (squares**2).sum(axis=0)
    return given.coupling * (state * fields).sum(axis=0) / 2 - given.lam * fourth / (4 * given.n)


def _r_hat(energies: Floats) -> float:
    half = len(energies) // 2
    parts = np.concatenate([energies[:half], energies[-half:]], axis=1)
    rounding = (1e-10 * np.abs(parts).max()) ** 2 + 1e-300
    within, between = parts.var(axis=0, ddof=1).mean() + rounding, parts.mean(axis=0).var(ddof=1)
    return float(np.sqrt((half - 1) / half + between / within))
