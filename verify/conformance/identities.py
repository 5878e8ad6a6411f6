"""Relations among an implementation's own outputs. No true value enters them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from rsnum import Prior
from verify.conformance.cases import Case, label, number
from verify.conformance.judge import Verdicts
from verify.conformance.series import Answer, Refusal
from verify.report.check_records import CaseResult
from verify.report.records import Status

# The quantities that are not listed rise.
_DIRECTIONS = {
    "mmse": -1,
    "matrix_mmse": -1,
    "potential": 0,
    "lambda_c": 0,
    "pressure": 0,
    "mse": 0,
}
_NODES, _WEIGHTS = leggauss(6)


class Relation(NamedTuple):
    """`constant` + Σ factor·answer = 0, to within `allowed`."""

    name: str
    prior: Prior
    suffix: str
    terms: list[tuple[float, Case]]
    constant: float
    scale: float
    allowed: float
    statement: str


def _result(
    name: str, prior: Prior, suffix: str, status: Status, message: str | None
) -> CaseResult:
    spec = label(prior.spec)
    full = ":".join(filter(None, [name, spec, suffix]))
    return CaseResult(
        full, status, name, spec, "identity", judge="its own outputs", message=message
    )


def monotone(all_verdicts: Sequence[Verdicts]) -> Iterator[CaseResult]:
    """No quantity moves the wrong way by more than the errors that its values may have."""
    seen = set()
    for verdicts in all_verdicts:
        series = verdicts.series
        direction = _DIRECTIONS.get(series.quantity, 1)
        order = np.flatnonzero(verdicts.numeric & (verdicts.status != Status.UNDECIDED))
        if not direction or len(order) < 2 or (series.quantity, label(series.prior.spec)) in seen:
            continue
        seen.add((series.quantity, label(series.prior.spec)))
        order = order[series.x[order].argsort()]
        room = (verdicts.allowed + verdicts.blur)[order]
        with np.errstate(over="ignore"):
            fall = -direction * np.diff(series.found[order]) - room[1:] - room[:-1]
        a, b = order[fall.argmax() :][:2]
        message = (
            f"{series.quantity} must {'rise' if direction > 0 else 'fall'}, but goes from "
            + " to ".join(f"{series.found[k]:.9g} at {series.x[k]:.9g}" for k in (a, b))
        )
        broken = fall.max() > 0
        status = Status.FAIL if broken else Status.PASS
        yield _result(
            "monotone", series.prior, series.quantity, status, message if broken else None
        )


def asked(
    all_verdicts: Sequence[Verdicts],
    digits: int,
    ask: Callable[[Sequence[Case]], Mapping[str, Answer]],
) -> Iterator[CaseResult]:
    """I-MMSE and the fixed-point equation, which need further answers from the program."""
    by_prior: dict[str, dict[str, Verdicts]] = {}
    for verdicts in all_verdicts:
        if verdicts.numeric.any():
            by_prior.setdefault(verdicts.series.prior.spec, {})[verdicts.series.quantity] = verdicts
    relations = [
        relation
        for offered in by_prior.values()
        for build in (_integrals, _fixed_points)
        for relation in build(offered, 10.0**-digits)
    ]
    answers = (
        ask([case for relation in relations for _, case in relation.terms]) if relations else {}
    )
    for name, prior, suffix, terms, total, scale, allowed, statement in relations:
        given = [answers[case.id] for _, case in terms]
        refusal = next((answer for answer in given if isinstance(answer, Refusal)), None)
        if refusal is None:
            total += sum(factor * a for (factor, _), a in zip(terms, given, strict=True))  # type: ignore[operator, misc]
            message = (
                None
                if abs(total) <= allowed
                else f"{statement} is off by {total / scale:.2g} of its scale"
            )
            yield _result(name, prior, suffix, Status.FAIL if message else Status.PASS, message)
        elif refusal.status != Status.SKIP:
            yield _result(name, prior, suffix, refusal.status, refusal.message)


def _integrals(offered: Mapping[str, Verdicts], tolerance: float) -> Iterator[Relation]:
    """i′ = mmse/2 and ψ′ = G/2, integrated over a short range of γ."""
    for total, slope in (("scalar_information", "mmse"), ("free_energy", "overlap")):
        if total in offered and slope in offered:
            outer, inner = offered[total], offered[slope]
            usable = np.flatnonzero(outer.numeric & (np.array(outer.series.tiers) != "extreme"))
            if len(usable):
                k = usable[min(1, len(usable) - 1)]
                prior, end = outer.series.prior, float(outer.series.x[k])
                half = end / 10
                terms = [
                    (1.0, Case(total, prior.spec, end)),
                    (-1.0, Case(total, prior.spec, end - 2 * half)),
                ]
                terms += [
                    (-half * weight / 2, Case(slope, prior.spec, end - half * (1 - node)))
                    for node, weight in zip(_NODES.tolist(), _WEIGHTS.tolist(), strict=True)
                ]
                allowed = 2 * (outer.allowed[k] + outer.blur[k])
                allowed += half * (tolerance * (prior.variance or 1) + inner.blur.max())
                statement = f"the growth of {total} = ½∫{slope}"
                yield Relation("i-mmse", prior, total, terms, 0, outer.scale[k], allowed, statement)


def _fixed_points(offered: Mapping[str, Verdicts], tolerance: float) -> Iterator[Relation]:
    """q = G(λq), at the program's own q* for its largest ordinary λ."""
    channel = next((name for name in ("overlap", "mmse") if name in offered), None)
    for name in filter(offered.__contains__, ("q_star", "q_alg") if channel else ()):
        verdicts, series = offered[name], offered[name].series
        usable = np.flatnonzero(verdicts.numeric & (np.array(series.tiers) != "extreme"))
        for k in usable[1:4:2]:
            prior, lam, q = series.prior, float(series.x[k]), float(series.found[k])
            if 0 < q <= 2 * prior.second_moment and lam:
                factor, constant = (
                    (1.0, -q) if channel == "overlap" else (-1.0, prior.second_moment - q)
                )
                terms = [(factor, Case(str(channel), prior.spec, lam * q))]
                allowed = 3 * (verdicts.allowed[k] + verdicts.blur[k])
                suffix, statement = f"{name}:lam={number(lam)}", f"{name} = G(λ·{name})"
                yield Relation(
                    "fixed-point",
                    prior,
                    suffix,
                    terms,
                    constant,
                    verdicts.scale[k],
                    allowed,
                    statement,
                )
