"""Generated priors, and the smallest one on which an implementation fails."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any

from hypothesis.strategies import sampled_from

import rsnum
from rsnum import Prior
from verify import strategies
from verify.conformance.cases import Case
from verify.conformance.judge import Verdicts
from verify.conformance.quantities import MISMATCHED, OF_GAMMA, asked_of
from verify.engine.claim import Generated
from verify.engine.search import search
from verify.report.check_records import CaseResult, CheckSettings
from verify.report.records import Input, Status
from verify.scales import lambda_unit, largest

_SHRINK_CASES, _SHRINK_SECONDS = 60, 60


def fuzz(
    settings: CheckSettings,
    offered: Sequence[str],
    known: Collection[str],
    assess: Callable[[Sequence[Case]], list[Verdicts]],
) -> tuple[list[Verdicts], CaseResult | None]:
    """The verdicts on the examples whose ids are not yet known, and the smallest failure.

    All examples go to the program in one batch; only shrinking starts it again and again.
    """
    extreme = "extreme" in settings.tiers
    drawn = strategies.finite_priors() if extreme else strategies.moderate_priors()
    if settings.priors:
        drawn = sampled_from([rsnum.prior(spec) for spec in settings.priors])
    inputs = Generated("lam", settings.fuzz, drawn, closest=8 if extreme else 2)
    generated: dict[str, Case] = {}

    def collect(given: Input, prior: Prior) -> bool:
        generated.update({case.id: case for case in _cases(given, prior, offered)})
        return True

    search(inputs, None, settings.fuzz, settings.seed, collect)
    found = assess([case for name, case in generated.items() if name not in known])
    if not (failed := _failures(found)):
        return found, None

    # A wrong value says more than a crash, and is quicker to repeat than a time-out.
    first = min(failed.values(), key=lambda result: result.status != Status.FAIL)
    deadline, culprits = time.monotonic() + _SHRINK_SECONDS, {}

    def passes(given: Input, prior: Prior) -> bool:
        for case in _cases(given, prior, [first.quantity]):
            if case.id not in generated and time.monotonic() < deadline:
                failed.update(_failures(assess([case])))
            if case.id in failed and failed[case.id].status == first.status:
                culprits[given] = failed[case.id]
        return given not in culprits

    smallest = search(inputs, None, settings.fuzz, settings.seed, passes, _SHRINK_CASES)
    return found, culprits[smallest] if smallest else first


def _cases(given: Input, prior: Prior, names: Sequence[str]) -> list[Case]:
    lam, q = given.lam or 0.0, float(f"{largest(prior.second_moment) / 2:.3g}")
    arguments: dict[str, tuple[float, Any]] = {"potential": (lam, q), "lambda_c": (0.0, 0.0)}
    mu = float(f"{min(3 * lam / lambda_unit(prior), 25):.3g}")
    nu = float(f"{1.3 * mu**0.5 / (2 * q or 1):.3g}")
    arguments |= dict.fromkeys(MISMATCHED, (mu, (nu, 0.0)))
    arguments |= dict.fromkeys(OF_GAMMA, (float(f"{lam * q:.3g}"), 0.0))
    return [
        Case(name, prior.spec, *arguments.get(name, (lam, 0.0)), "fuzz")
        for name in asked_of(prior, names)
        if name != "lambda_c" or (prior.is_centred and largest(prior.variance))
    ]


def _failures(all_verdicts: Sequence[Verdicts]) -> dict[str, CaseResult]:
    return {
        result.id: result
        for verdicts in all_verdicts
        for result in verdicts.results()
        if result.status in (Status.FAIL, Status.ERROR)
    }
