"""The cases as `rsverify cases` prints them, which is also how the fixed ones are stored."""

from collections.abc import Callable, Sequence
from math import isclose

import numpy as np

import rsnum
from verify.conformance.cases import Case, described
from verify.conformance.quantities import MISMATCHED, Truth


def with_values(
    cases: Sequence[Case], regenerate: bool, progress: Callable[[int, int], None]
) -> list[Case]:
    """Each case with the oracle's value, stored or new; failing that, with rsnum's."""
    valued: list[Case] = []
    truth = Truth()
    for case in cases:
        if regenerate and case.quantity not in MISMATCHED:
            from verify.conformance import reference

            case = case._replace(value=float(reference.values(case)[-1]))
        elif case.value is None:
            arguments = np.array([case.x]), np.array([case.q])
            value = truth(case.quantity, rsnum.prior(case.prior), *arguments)
            case = case._replace(value=value.item())
        valued.append(case)
        progress(len(valued), len(cases))
    return valued


def changed(old: Sequence[Case], new: Sequence[Case]) -> list[str]:
    return [
        before.id
        for before, after in zip(old, new, strict=True)
        if before.value is not None and not isclose(before.value, after.value or 0, rel_tol=1e-14)
    ]


def rows(cases: Sequence[Case], with_components: bool) -> list[dict[str, object]]:
    names = ("means", "variances", "weights") if with_components else ()
    return [
        {"id": case.id, "tier": case.tier, "quantity": case.quantity, "prior": case.prior}
        | dict.fromkeys(("gamma", "lam", "q", "mu", "nu", "field"))
        | case.arguments
        | {"value": case.value}
        | {name: described(case.prior)[name] for name in names}
        for case in cases
    ]
