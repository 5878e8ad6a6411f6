"""The Parisi measure."""

from dataclasses import dataclass, field

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Values, real, shaped
from rsnum.mismatched.panels import Panels, rule


@dataclass(frozen=True, eq=False)
class ParisiMeasure:
    """A law of the overlap on [0, 1]: atoms, and perhaps a density between them."""

    atoms: Floats  # ascending
    _beta: float = field(repr=False)
    _levels: Floats = field(repr=False)  # the distribution function at the nodes between each two

    @property
    def masses(self) -> Floats:
        """Of the atoms."""
        return np.append(self._levels[:, 0], 1) - np.append(0, self._levels[:, -1])

    @property
    def support(self) -> tuple[float, float]:
        """The least interval that holds it."""
        return float(self.atoms[0]), float(self.atoms[-1])

    def cdf(self, q: ArrayLike) -> Values:
        """χ([0, q])."""
        return self._at(q, slope=False)

    def density(self, q: ArrayLike) -> Values:
        """Of the part that is not in atoms."""
        return self._at(q, slope=True)

    def moment(self, order: int) -> float:
        """∫qᵏ dχ."""
        panels, degree = Panels(self._beta, self.atoms), self._levels.shape[1] - 1
        slopes = order * panels.q(rule(degree)[0]) ** max(order - 1, 0)
        return float(
            self.atoms[-1] ** order - np.sum(panels.weights(degree) * slopes * self._levels)
        )

    def _at(self, given: ArrayLike, slope: bool) -> Values:
        array = real("q", given)
        q, panels = array.ravel(), Panels(self._beta, self.atoms)
        found = np.where(np.isnan(q), np.nan, (q >= self.atoms[-1]) * (not slope))
        x = panels.x(np.clip(q, self.atoms[:-1, None], self.atoms[1:, None]))
        stretch, number = panels.stretch(x), self.atoms.searchsorted(q, "right") - 1
        for k, values in enumerate(self._levels):
            series = (values - values[0]) @ rule(len(values) - 1)[1]
            own = number == k
            if slope:
                found[own] = (
                    chebyshev.chebval(x[k, own], chebyshev.chebder(series)) / stretch[k, own]
                )
            else:
                found[own] = values[0] + chebyshev.chebval(x[k, own], series)
        return shaped(found, array.shape)
