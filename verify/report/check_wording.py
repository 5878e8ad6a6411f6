"""Phrases about another implementation, which every format shares."""

import shlex
from collections.abc import Sequence, Sized
from heapq import nsmallest
from itertools import chain, islice, zip_longest

from verify.report.check_records import (
    Accuracy,
    CaseResult,
    CheckReport,
    CheckSettings,
    Diagnosis,
    Region,
)
from verify.report.records import Status

ACCURACY_HEADINGS = ["Quantity", "Tier", "Passed", "Failed", "Errors", "Skipped", "Undecided"]
ACCURACY_HEADINGS += ["Worst digits", "Median digits"]
LEGEND = (
    "Digits are counted against what the data can change: Var X for an overlap or an mmse, the "
    "dummy error for the matrix MMSE, and for information its own size or one nat, but no more "
    "than the entropy of the prior. In the tier extreme they are counted against the value itself. "
    "On a jump either side is right. Values are shown in nats, at γ or λ."
)
_SYMBOLS = {"gamma": "γ", "lam": "λ"}


def subject(report: CheckReport) -> str:
    return report.settings.command or report.settings.target or ""


def headline(report: CheckReport) -> str:
    counts = report.summary
    if report.baseline and report.status != Status.UNDECIDED:
        worse, better = len(report.baseline.worse), len(report.baseline.better)
        return (
            f"Against the baseline: {worse:,} worse, {better:,} better, "
            f"{report.baseline.still_failing:,} still failing"
        )
    if report.status == Status.FAIL:
        return "Some values are wrong"
    if report.status == Status.ERROR:
        return "Some cases got no usable answer"
    if counts[Status.UNDECIDED]:
        return "Inconclusive: some cases are undecided"
    if not counts[Status.PASS]:
        return "Inconclusive: nothing passed"
    if report.status == Status.UNDECIDED:
        return (
            f"Inconclusive: {report.unmeant_skips:,} cases of an offered quantity were skipped; "
            "if that is meant, add --allow-skips"
        )
    digits = "the digits printed, up to " * report.settings.table
    return f"Every answer is right to {digits}{report.settings.digits} digits"


def judges(report: CheckReport) -> str:
    named = "; ".join(f"{number:,} by {name}" for name, number in report.judges.items())
    return f"Judged: {named or 'none'}."


def cause(diagnosis: Diagnosis) -> str:
    return f"{diagnosis.cause} in {', '.join(diagnosis.quantities)}. {diagnosis.explanation}"


def accuracy(row: Accuracy) -> list[str]:
    digits = (
        "–" if each is None else f"{each:g}" for each in (row.worst_digits, row.median_digits)
    )
    return [row.quantity, row.tier, *(f"{row.counts[status]:,}" for status in Status), *digits]


def region(found: Region) -> str:
    spans = (f"{a:.9g}" if a == b else f"{a:.9g} to {b:.9g}" for a, b in found.intervals)
    where = f" at {_SYMBOLS.get(found.axis, found.axis)} = {', '.join(spans)}" * bool(found.axis)
    return f"{found.failed:,} of {found.cases:,}{where}"


def failure(result: CaseResult) -> str:
    """What is wrong with one case."""
    parts = [f"row {result.row}"] if result.row else []
    if result.found is not None and result.expected is not None:
        digits = f" ({max(result.digits, 0):g} digits)" if result.digits is not None else ""
        parts.append(f"found {result.found:.12g}, expected {result.expected:.12g}{digits}")
    return "; ".join([*parts, result.message] if result.message else parts)


def problems(report: CheckReport) -> list[CaseResult]:
    """The cases that count against the run."""
    if report.baseline:
        worse = {change.id for change in report.baseline.worse}
        return [result for result in report.results if result.id in worse]
    harmless = (Status.PASS, Status.SKIP)
    return [result for result in report.results if result.status not in harmless]


def worst_first(results: Sequence[CaseResult], most: int) -> list[CaseResult]:
    """The worst of each quantity and status in turn, so that a short list shows every kind."""
    groups: dict[tuple[str, Status], list[CaseResult]] = {}
    for result in results:
        groups.setdefault((result.quantity, result.status), []).append(result)
    ranked = (
        nsmallest(most, group, key=lambda each: each.digits or 0) for group in groups.values()
    )
    return list(islice(filter(None, chain.from_iterable(zip_longest(*ranked))), most))


def rest(items: Sized, shown: int) -> str:
    return f"And {len(items) - shown:,} more, in report.json." if len(items) > shown else ""


def command(settings: CheckSettings) -> str:
    words = ["rsverify", "check"]
    words += ["--command", settings.command] if settings.command else [settings.target or ""]
    tiers = settings.tiers if settings.tiers != ("core", "hard") else ()
    repeated = {"prior": settings.priors, "tier": tiers, "convention": settings.conventions}
    for name, values in (repeated | {"case": settings.cases}).items():
        words += chain.from_iterable((f"--{name}", value) for value in values)
    for name, usual in (("digits", 6), ("fuzz", 0), ("seed", 0), ("timeout", 30)):
        if (value := getattr(settings, name)) != usual:
            words += [f"--{name}", str(value)]
    return shlex.join(words + ["--allow-skips"] * (settings.allow_skips and not settings.cases))
