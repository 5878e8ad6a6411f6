"""One pytest test for each case: `test_mine = conformance_test("mine.py")`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import pytest

from verify.conformance.runner import run
from verify.conformance.settings import Target, planned, settings_for
from verify.report import check_wording as tell
from verify.report import wording
from verify.report.check_records import CaseResult, CheckReport
from verify.report.records import Status

_OVERALL = "overall"


def conformance_test(target: Target | None = None, **options: Any) -> Callable[[str], None]:
    """The implementation runs once, at the first test. The options are those of `check`.

    A last test, `overall`, covers the identities and fuzzing, and fails a run that is inconclusive.
    """
    settings = settings_for(target, **options)

    @cache
    def outcome() -> CheckReport | Exception:
        try:
            return run(settings)
        except (ValueError, OSError) as error:  # kept, or every test would start the program again
            return error

    def report() -> CheckReport:
        if isinstance(found := outcome(), Exception):
            pytest.fail(str(found), pytrace=False)
        return found

    @cache
    def by_id() -> dict[str, CaseResult]:
        return {result.id: result for result in report().results}

    names = list(by_id()) if settings.table else [case.id for case in planned(settings)]

    @pytest.mark.parametrize("case", [*names, _OVERALL])
    def test(case: str) -> None:
        causes = [tell.cause(each) for each in report().diagnoses]
        if case == _OVERALL:
            if report().exit_code:
                failures = [
                    f"{each.id}: {tell.failure(each)}"
                    for each in tell.worst_first(tell.problems(report()), 5)
                ]
                lines = [tell.headline(report()), wording.summary(report()), *causes, *failures]
                pytest.fail("\n".join(lines), pytrace=False)
        elif (result := by_id()[case]).status == Status.SKIP:
            pytest.skip(result.message or "")
        elif result.status != Status.PASS:
            pytest.fail(
                "\n".join([tell.failure(result), *causes, result.repeat or ""]), pytrace=False
            )

    return test
