"""Check one implementation, from its settings to its report."""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from verify.conformance import baseline as baselines
from verify.conformance import identities, overview, table
from verify.conformance.cases import Case, label
from verify.conformance.confirm import confirm
from verify.conformance.conventions import Conventions
from verify.conformance.diagnosis import diagnose
from verify.conformance.judge import Verdicts, judge
from verify.conformance.program import Program
from verify.conformance.quantities import ARGUMENTS, Truth
from verify.conformance.series import gather
from verify.conformance.settings import planned
from verify.report import check_wording
from verify.report.check_records import CaseResult, CheckReport, CheckSettings
from verify.report.records import Status, count
from verify.report.stamp import stamp

Progress = Callable[[int, int], None]


@dataclass
class _Findings:
    verdicts: list[Verdicts]
    notes: list[str] = field(default_factory=list)
    identities: list[CaseResult] = field(default_factory=list)
    smallest_failure: CaseResult | None = None
    log: tuple[str, ...] = ()

    @property
    def offered(self) -> list[str]:
        names = {v.series.quantity for v in self.verdicts if (v.status != Status.SKIP).any()}
        return [name for name in ARGUMENTS if name in names]


def run(
    settings: CheckSettings,
    baseline: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> CheckReport:
    start, truth = time.perf_counter(), Truth()
    old = baselines.read(Path(baseline), settings) if baseline else None
    found = (
        _from_table(settings, truth) if settings.table else _from_program(settings, truth, progress)
    )
    confirm(found.verdicts, settings.seed)
    results = [result for each in found.verdicts for result in each.results()] + found.identities
    if not settings.cases:
        results += identities.monotone(found.verdicts)
    _add_commands([*results, *filter(None, [found.smallest_failure])], settings)

    # A column of empty cells is still a quantity that the table offers.
    offered = [v.series.quantity for v in found.verdicts] if settings.table else found.offered
    verdicts = [each for each in found.verdicts if each.series.quantity in set(offered)]
    return CheckReport(
        summary=count(result.status for result in results),
        settings=settings,
        tolerances={"error": 10.0**-settings.digits},
        offered=tuple(dict.fromkeys(offered)),
        judges=dict(Counter(result.judge for result in results if result.judge)),
        diagnoses=diagnose(verdicts, truth),
        accuracy=overview.accuracy(verdicts),
        regions=overview.regions(verdicts),
        figures=tuple(overview.figures(verdicts, truth)),
        smallest_failure=found.smallest_failure,
        baseline=baselines.compare(str(baseline), old, results) if old else None,
        notes=tuple(found.notes),
        log=found.log,
        results=tuple(results),
        **stamp(start),
    )


def _from_table(settings: CheckSettings, truth: Truth) -> _Findings:
    found, notes = table.read(
        Path(settings.target or ""),
        settings.priors,
        "extreme" if "extreme" in settings.tiers else "table",
        settings.digits,
        Conventions(settings.conventions),
    )
    if settings.cases:
        found = [kept for series in found if (kept := series.only(settings.cases))]
        if missing := set(settings.cases) - {name for series in found for name in series.ids}:
            raise ValueError(f"{settings.target} has no case {min(missing)!r}")
    return _Findings([judge(series, settings.digits, truth) for series in found], notes)


def _from_program(settings: CheckSettings, truth: Truth, progress: Progress | None) -> _Findings:
    start = Program.from_python if settings.command is None else Program.from_command
    source = settings.command or settings.target or ""
    program = start(source, settings.timeout, Conventions(settings.conventions))
    program.progress = progress or program.progress

    def assess(cases: Sequence[Case]) -> list[Verdicts]:
        answered = gather(cases, program.ask(cases))
        return [judge(series, settings.digits, truth) for series in answered]

    cases = planned(settings)
    found = _Findings(assess(cases))
    offered = found.offered
    absent = [name for name in ARGUMENTS if name in {c.quantity for c in cases} - set(offered)]
    if absent:
        found.notes.append(f"Not offered, and so skipped: {', '.join(absent)}.")
    if not settings.cases:
        found.identities += identities.asked(found.verdicts, settings.digits, program.ask)
    if settings.fuzz and offered:
        from verify.conformance.fuzz import fuzz  # hypothesis takes a while to import

        more, found.smallest_failure = fuzz(settings, offered, {c.id for c in cases}, assess)
        found.verdicts += more
    found.log = tuple(program.log)
    return found


def _add_commands(results: Sequence[CaseResult], settings: CheckSettings) -> None:
    """Give each failure a command that repeats it."""
    specs = {label(spec): spec for spec in settings.priors}

    @cache
    def opening(prior: str, tier: str) -> str:
        named = prior in specs or (tier == "identity" and not settings.table)
        tiers = settings.tiers if tier == "identity" else ("core", "hard")
        changes = {
            "priors": (specs.get(prior, prior),) if named else (),
            "tiers": ("extreme",) if tier == "extreme" else tiers,
        }
        rest = {"cases": (), "fuzz": 0, "seed": 0, "allow_skips": False}
        return check_wording.command(settings.model_copy(update=changes | rest))

    bad = (Status.FAIL, Status.ERROR)
    for result in results:
        if result.status in bad:
            # An id is made of a parsed spec and numbers, so it holds no quote.
            case = "" if result.tier == "identity" else f" --case '{result.id}'"
            result.repeat = opening(result.prior, result.tier) + case
