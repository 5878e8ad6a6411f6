"""Run claims on any number of processes, and gather the report."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from rsnum.parallel import Died, completed
from verify import claims
from verify.claims.unchecked import UNCHECKED
from verify.engine import compare
from verify.engine.claim import Claim
from verify.engine.trial import run_check, unfinished
from verify.figures import recompute
from verify.report.records import (
    CheckResult,
    Evidence,
    Result,
    RunReport,
    Settings,
    Status,
    count,
    overall,
)
from verify.report.stamp import stamp

Task = tuple[str, int]  # a claim's id, and the number of one of its checks
Progress = Callable[[int, int], None]


def run(
    settings: Settings,
    jobs: int = 1,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> RunReport:
    """The results depend on the settings alone, not on `jobs` or the cluster."""
    start = time.perf_counter()
    chosen = claims.select(settings.claims)
    tasks = [(claim.id, number) for claim in chosen for number in range(len(claim.checks))]
    finished: dict[Task, CheckResult] = {}
    for position, result in completed(partial(_run, settings), tasks, jobs, scheduler):
        name, number = tasks[position]
        if isinstance(result, Died):
            check = claims.BY_ID[name].checks[number]
            result = unfinished(check, Status.ERROR, "the process that ran it died")
        finished[name, number] = result
        if progress:
            progress(len(finished), len(tasks))
    checks = (finished[task] for task in tasks)
    results = tuple(_result(claim, list(islice(checks, len(claim.checks)))) for claim in chosen)
    return RunReport(
        summary=count(result.status for result in results),
        figures=recompute(),
        **stamp(start),
        settings=settings,
        tolerances={
            "derived": 10.0**-settings.digits,
            "channel": compare.CHANNEL,
            "solver": compare.SOLVER,
        },
        results=results,
        unchecked=UNCHECKED,
    )


def derive(claim: Claim) -> Result:
    """Run only the symbolic checks of a claim, which hold its derivation."""
    checks = [
        run_check(claim, check, Settings())
        if check.evidence == Evidence.SYMBOLIC
        else unfinished(check, Status.SKIP, "")
        for check in claim.checks
    ]
    return _result(claim, checks)


def _result(claim: Claim, checks: Sequence[CheckResult]) -> Result:
    return Result(
        id=claim.id,
        status=overall(check.status for check in checks),
        section=claims.SECTION_OF[claim.id],
        title=claim.title,
        source=claim.source,
        statement=claim.statement,
        hypotheses=claim.hypotheses,
        printed=claim.printed,
        reconstructed=claim.reconstructed,
        checks=tuple(checks),
    )


def _run(settings: Settings, task: Task) -> CheckResult:
    claim = claims.BY_ID[task[0]]
    return run_check(claim, claim.checks[task[1]], settings)
