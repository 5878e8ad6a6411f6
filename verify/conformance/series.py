"""An implementation's answers for one quantity and one prior, as columns."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from rsnum import Prior
from rsnum.arrays import Floats
from rsnum.priors.prior import as_prior
from verify.conformance.cases import Case
from verify.report.records import Status


class Refusal(NamedTuple):
    """Why there is no number to judge."""

    status: Status
    message: str


Answer = float | Refusal


@dataclass
class Series:
    quantity: str
    prior: Prior
    ids: list[str]
    tiers: list[str]
    x: Floats
    q: Floats
    found: Floats  # NaN where refused
    refusals: dict[int, Refusal] = field(default_factory=dict)
    stored: Floats | None = None  # the oracle's values; NaN where there is none
    # For a printed table: where x and q may really lie, and half a unit of each value's last digit.
    x_range: tuple[Floats, Floats] | None = None
    q_error: Floats | float = 0.0
    half_unit: Floats | float = 0.0
    printed_digits: float = np.inf
    rows: list[int] | None = None

    def case(self, k: int) -> Case:
        q = tuple(self.q[k].tolist()) if self.q.ndim > 1 else float(self.q[k])
        return Case(self.quantity, self.prior.spec, float(self.x[k]), q, self.tiers[k])

    def only(self, ids: Collection[str]) -> "Series | None":
        """The cases with these ids, if it has any."""
        chosen = np.array([name in ids for name in self.ids])
        return self.rows_at(chosen) if chosen.any() else None

    def rows_at(self, chosen: np.ndarray) -> "Series":
        kept = np.flatnonzero(chosen).tolist()

        def cut(column: Any) -> Any:
            if isinstance(column, tuple):
                return tuple(map(cut, column))
            if isinstance(column, dict):
                return {new: column[old] for new, old in enumerate(kept) if old in column}
            if isinstance(column, list):
                return [column[k] for k in kept]
            return column[kept] if isinstance(column, np.ndarray) else column

        return Series(**{name: cut(column) for name, column in vars(self).items()})


def gather(cases: Iterable[Case], answers: Mapping[str, Answer]) -> list[Series]:
    groups: dict[tuple[str, str], list[Case]] = {}
    for case in cases:
        groups.setdefault((case.quantity, case.prior), []).append(case)
    priors = {spec: as_prior(spec) for _, spec in groups}
    gathered = []
    for (quantity, spec), group in groups.items():
        ids = [case.id for case in group]
        given = [answers[name] for name in ids]
        gathered.append(
            Series(
                quantity,
                priors[spec],
                ids,
                tiers=[case.tier for case in group],
                x=np.array([case.x for case in group]),
                q=np.array([case.q for case in group]),
                found=np.array([np.nan if isinstance(a, Refusal) else a for a in given]),
                refusals={k: a for k, a in enumerate(given) if isinstance(a, Refusal)},
                stored=np.array([case.value for case in group], dtype=float),
            )
        )
    return gathered
