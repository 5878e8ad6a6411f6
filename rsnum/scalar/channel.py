"""`rsnum.channel`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Values, non_negative, shaped
from rsnum.priors.prior import Prior, PriorLike, as_prior
from rsnum.priors.standard import Standard
from rsnum.scalar.gain import gain, settled, single_mmse
from rsnum.scalar.table import Table

QUANTITIES = ("mmse", "overlap", "scalar_information", "free_energy")
_TABULATE_FROM = 128  # strengths in one call; fewer are quicker to integrate one by one


@dataclass(frozen=True, eq=False, repr=False)
class Channel:
    """The channel Y = √γ X + Z. Each quantity is computed when it is first read."""

    prior: Prior
    gamma: Values

    @cached_property
    def mmse(self) -> Values:
        """E(X − E[X | Y])²."""
        standard = self.prior.standard
        if type(self.gamma) is float:
            quick = single_mmse(standard, self.gamma * standard.variance)
            if quick is not None:
                return quick * standard.variance
        return self._shaped(mmse(self._strength, self._gain, standard.variance))

    @cached_property
    def overlap(self) -> Values:
        """G(γ) = E[X·E[X | Y]]."""
        return self._shaped(overlap(self.prior.standard, self._strength, self._gain))

    @cached_property
    def scalar_information(self) -> Values:
        """i(γ) = I(X; Y), in nats."""
        return self._shaped(self._integrals[0])

    @cached_property
    def free_energy(self) -> Values:
        """ψ(γ) = γ·m₂/2 − i(γ)."""
        standard = self.prior.standard
        rate = standard.mean_squared / 2 + standard.variance * self._integrals[1]
        return self._shaped(np.ravel(self.gamma) * rate)

    @cached_property
    def _strength(self) -> Floats:
        return np.ravel(self.gamma) * self.prior.variance

    @cached_property
    def _gain(self) -> Floats:
        standard, strength = self.prior.standard, self._strength
        if not standard.variance:
            return strength
        if len(strength) >= _TABULATE_FROM:
            return Table.of(standard).gain(strength)
        ascending, place = np.unique(np.minimum(strength, settled(standard)), return_inverse=True)
        return gain(standard, ascending)[place]

    @cached_property
    def _integrals(self) -> tuple[Floats, ...]:
        if not self.prior.variance:
            return self._strength, self._strength
        return Table.of(self.prior.standard).integrals(self._strength)

    def _shaped(self, values: Floats) -> Values:
        return shaped(values, np.shape(self.gamma))

    def __repr__(self) -> str:
        return f"Channel({', '.join(f'{name}={getattr(self, name)!r}' for name in QUANTITIES)})"


def channel(prior: PriorLike, gamma: ArrayLike) -> Channel:
    """The scalar channel at one strength γ or an array of them.

    For a prior on ℝᵏ the result is a `VectorChannel`, and γ may be a matrix.

    >>> f"{channel('rademacher', 50).mmse:.10e}"
    '2.4042525188e-12'
    """
    prior = as_prior(prior)
    if prior.is_vector:
        from rsnum.rank_k.channel import channel as of_vector

        return of_vector(prior, gamma)
    if type(gamma) in (float, int) and 0 < gamma < 1e100:  # type: ignore[operator]
        strength = float(gamma)  # type: ignore[arg-type]
    else:
        checked = non_negative("gamma", gamma, prior.second_moment)
        strength = shaped(checked, checked.shape)
    prior.standard.require(strength * prior.standard.variance)
    return Channel(prior, strength)


def mmse(gamma: Floats, gain: Floats, unit: Floats | float) -> Floats:
    """`unit` times the mmse in standard form, even where that alone would underflow."""
    root = np.exp(-gain / 2)
    return unit * root * (root / (gamma + root * root))


def overlap(prior: Standard, gamma: Floats, gain: Floats) -> Floats:
    """G in the units of X, from the strength and the gain in standard form."""
    return prior.mean_squared + prior.variance * (gamma / (gamma + np.exp(-gain)))
