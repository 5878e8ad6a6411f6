"""Cases for any prior, placed around its own scales and thresholds."""

from collections.abc import Iterator, Sequence

import numpy as np

import rsnum
from rsnum import Prior
from verify.conformance import quantities
from verify.conformance.cases import Case, same_law, stored
from verify.conformance.quantities import MISMATCHED, OF_GAMMA, OF_LAM, Truth
from verify.scales import extent, gaps, lambda_unit, largest

_SIGNALS = "gaussian", "rademacher", "sparse_rademacher(0.1)", "bernoulli(0.3)"
_POINTS = (
    (0.5, 0.5, 0, "core"),
    (0.8, 2, 0, "core"),
    (1.5, 1.5, 0, "core"),
    (1.2, 1, 0.5, "core"),
    (0.6, 0.3, -0.4, "core"),
    (6.0, 6, 0, "hard"),
    (4.0, 1, 0, "hard"),
    (4.0, 2.2, 0, "hard"),
    (9.0, 1, 0.3, "hard"),
)


def for_priors(specs: Sequence[str]) -> list[Case]:
    """The fixed cases of each prior that has some; new ones for the others."""
    listed = {spec: rsnum.prior(spec) for spec in {case.prior for case in stored()}}
    found: dict[str, Case] = {}
    for prior in map(rsnum.prior, specs):
        # The program is told the user's spec, as it may know the prior by that name only.
        fixed = [case for case in stored() if same_law(listed[case.prior], prior)]
        cases = [case._replace(prior=prior.spec) for case in fixed]
        if all(case.tier == "extreme" for case in cases):
            cases = [*place(prior), *cases]
        found |= {case.id: case for case in (*cases, *mismatched(prior))}
    return list(found.values())


def fixed() -> list[Case]:
    """The stored cases, and those of the mismatched model, for which the oracle has no values."""
    return [*stored(), *(case for spec in _SIGNALS for case in mismatched(rsnum.prior(spec)))]


def mismatched(prior: Prior) -> list[Case]:
    """In each phase: ν and the field are in the units of the signal."""
    names = quantities.asked_of(prior, MISMATCHED)
    power = (prior.second_moment or 1) if names else 1
    return [
        Case(name, prior.spec, mu, (_short(nu / power), _short(field / power**0.5)), tier)
        for mu, nu, field, tier in _POINTS
        for name in names
    ]


def place(prior: Prior) -> list[Case]:
    found = rsnum.thresholds(prior)
    ordinary = prior.is_centred and abs(largest(prior.variance) - 1) < 1e-9 and not found.jumps
    usual = "core" if ordinary else "hard"
    cases = [
        Case(quantity, prior.spec, x, tier=tier or usual)
        for names, strengths in ((OF_GAMMA, _gammas(prior)), (OF_LAM, _lambdas(prior, found)))
        for x, tier in dict(strengths).items()
        for quantity in quantities.asked_of(prior, names)
        # On ℝᵏ the accuracy is not relative, so the tails cannot be judged.
        if not (prior.is_vector and tier == "extreme")
    ]
    unit, total = lambda_unit(prior), largest(prior.second_moment) or 1
    for lam, share in ((0.8, 0.25), (2.5, 0.9)):
        cases.append(
            Case("potential", prior.spec, _short(lam * unit), _short(share * total), usual)
        )
    if prior.is_centred and largest(prior.variance):
        cases.append(Case("lambda_c", prior.spec, tier=usual))
    truth = Truth()
    return [case for case in cases if _fits_a_double(case, prior, truth)]


def _short(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def _gammas(prior: Prior) -> Iterator[tuple[float, str]]:
    if prior.is_vector:
        yield from ((_short(x / (largest(prior.variance) or 1), 2), "") for x in (0.1, 1, 4))
        return
    variance, steps, size = prior.variance or 1, gaps(prior), extent(prior) or 1
    yield _short(1e-10 / variance), "extreme"
    yield _short(300 / steps.min() ** 2 if len(steps) else 1e6 / variance), "extreme"
    # The posterior sharpens at γ·size of about 10, whatever the variance.
    for value in (0.4 / size, 3 / size, 16 / size, 50 / size, 8 / variance):
        yield _short(value, 2), ""


def _lambdas(prior: Prior, found: rsnum.Thresholds) -> Iterator[tuple[float, str]]:
    unit = lambda_unit(prior)
    for jump in found.jumps:
        yield from ((_short(jump * (1 + side * 1e-8), 11), "extreme") for side in (-1, 1))
    if prior.is_centred and largest(prior.variance):
        yield _short(unit * (1 + 1e-5), 8), "extreme"
    yield from ((_short(factor * unit), "") for factor in (0.5, 1.6, 4, 12))
    if prior.is_centred:
        yield _short(1.02 * unit), "hard"
    for jump in found.jumps:
        # On each side, both branches still exist: only the potential tells which is right.
        start = found.lambda_spinodal or jump
        end = next((end for _, end in found.hard_intervals if end >= jump), jump)
        for other in (start, end):
            for offset in (
                (other - jump) / 2,
                np.clip((other - jump) / 4, -1e-3 * jump, 1e-3 * jump),
            ):
                if abs(offset) > max(1e-5, 3 * getattr(found, "error", 0)) * jump:
                    yield _short(jump + offset, 2 - int(np.log10(abs(offset) / jump) - 1)), "hard"


def _fits_a_double(case: Case, prior: Prior, truth: Truth) -> bool:
    """Beside a large mean, a double may have no digits left for what the data change."""
    if prior.is_vector:  # the judge allows for rsnum's error there
        return True
    x, q = np.array([case.x]), np.array([case.q])
    try:
        value = truth(case.quantity, prior, x, q)
    except rsnum.AccuracyError:  # beyond the reach of a heavy-tailed prior
        return False
    measure = quantities.own_scale if case.tier == "extreme" else quantities.scale
    size = measure(case.quantity, prior, x, q, value)
    changed = (
        case.tier != "extreme"
        or abs(value - quantities.without_data(case.quantity, prior, x, q)) > 0
    )
    return bool(quantities.rounding(value) < 1e-2 * size) and (bool(changed) or value[0] == 0)
