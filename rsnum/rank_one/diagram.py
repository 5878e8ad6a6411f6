"""`rsnum.phase_diagram`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, finite_list
from rsnum.priors.template import FamilyLike, members
from rsnum.rank_one.thresholds import Thresholds, thresholds


@dataclass(frozen=True, eq=False)
class PhaseDiagram:
    """The thresholds of a family of priors. In the arrays, NaN stands for None."""

    parameter: str
    values: Floats
    thresholds: tuple[Thresholds, ...]

    @property
    def lambda_c(self) -> Floats:
        return np.array([each.lambda_c for each in self.thresholds], dtype=float)

    @property
    def lambda_stability(self) -> Floats:
        return np.array([each.lambda_stability for each in self.thresholds], dtype=float)

    @property
    def lambda_spinodal(self) -> Floats:
        return np.array([each.lambda_spinodal for each in self.thresholds], dtype=float)


def phase_diagram(
    family: FamilyLike,
    values: ArrayLike,
    parameter: str = "t",
    *,
    progress: Callable[[int, int], None] | None = None,
) -> PhaseDiagram:
    """Every threshold at each value of a family's parameter. `progress` is told (done, total).

    >>> phase_diagram("two_point(t)", [0.1, 0.3]).lambda_c.round(6)
    array([0.847495, 1.      ])
    """
    member, checked = members(family, parameter), finite_list("values", values)
    # The ends first: a range that the family does not have should fail at once.
    member(float(checked.min())), member(float(checked.max()))
    found = []
    for value in checked.tolist():
        found.append(thresholds(member(value)))
        if progress:
            progress(len(found), len(checked))
    return PhaseDiagram(parameter, checked, tuple(found))
