"""A Gaussian mixture as rationals, and what its moments alone prove about G."""

from fractions import Fraction
from math import comb, prod

from rsnum.priors.law import Law
from rsnum.priors.prior import Prior

MAX_COMPONENTS = 200


class Exact:
    """X − E X is √square·(position + √spread·Z), with the weight of its component."""

    def __init__(self, prior: Prior) -> None:
        law = prior.law
        if not isinstance(law, Law) or law.tail:
            raise ValueError(
                f"prior must be finite or a Gaussian mixture with exact weights, got {prior.name}"
            )
        if len(law.counts) > MAX_COMPONENTS:
            raise ValueError(
                f"prior may have {MAX_COMPONENTS} components for a proof, got {len(law.counts):,}"
            )
        total, first, _ = law.sums()
        self.mean_squared = Fraction(first, total) ** 2 * law.unit_squared
        self.positions, self.spreads, counts, self.square, _ = law.centred()
        self.weights = [Fraction(count, total) for count in counts]
        self.variance = self._moment(2) * self.square
        self.second_moment = self.mean_squared + self.variance
        self._sixth, eighth = self._moment(6) * self.square**3, self._moment(8) * self.square**4
        self._initial_bend = self._moment(3) ** 2 * self.square**3 - 2 * self.variance**3  # G″(0)
        self._third_derivative = 70 * eighth  # bounds |G‴|

    def _moment(self, order: int) -> Fraction:
        def of(position: int, spread: int) -> int:
            return sum(
                comb(order, k) * position ** (order - k) * spread ** (k // 2) * prod(range(1, k, 2))
                for k in range(0, order + 1, 2)
            )

        terms = zip(self.weights, self.positions, self.spreads, strict=True)
        return sum((weight * of(*rest) for weight, *rest in terms), Fraction(0))

    def bend(self, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
        """A lower and an upper bound on G″ for γ from `low` to `high`."""
        sixth = min(self._sixth, 15 / low**3) if low else self._sixth
        change = self._third_derivative * high
        return (
            max(-2 * sixth, self._initial_bend - change),
            min(6 * sixth, self._initial_bend + change),
        )

    def departure(self, lam: Fraction) -> tuple[int, Fraction]:
        """For a centred prior, a sign that G(γ) − γ/λ keeps from 0 to a strength; 0 if unknown."""
        if slope := self.variance**2 - 1 / lam:
            # |G/γ − G′(0)| ≤ sup|G″|·γ/2, which must stay below |slope|.
            strength = abs(slope) / (4 * self._sixth)
            while max(map(abs, self.bend(Fraction(0), 2 * strength))) * strength < abs(slope):
                strength *= 2
            return (1 if slope > 0 else -1), strength
        bend = self._initial_bend
        return (bend > 0) - (bend < 0), 2 * abs(bend) / self._third_derivative
