"""What got worse, and what got better, since an earlier report."""

from collections.abc import Sequence
from pathlib import Path

from verify.report import files
from verify.report.check_records import CaseResult, Change, CheckReport, CheckSettings, Comparison
from verify.report.records import Status

# Digits beyond these come and go with the order of a sum.
_MEANINGFUL_DIGITS = 10
_BAD = (Status.FAIL, Status.ERROR)
_MUST_MATCH = (
    "cases_version",
    "table",
    "tiers",
    "digits",
    "priors",
    "cases",
    "conventions",
    "fuzz",
)


def read(path: Path, settings: CheckSettings) -> CheckReport:
    old = files.read(path)
    if not isinstance(old, CheckReport):
        raise ValueError(f"{path} is a report of `rsverify run`, not of `rsverify check`")
    for name in (*_MUST_MATCH, *["seed"] * bool(settings.fuzz)):
        then, now = getattr(old.settings, name), getattr(settings, name)
        if then != now:
            raise ValueError(f"the baseline {path} was made with {name} = {then}, not {now}")
    return old


def compare(path: str, old: CheckReport, results: Sequence[CaseResult]) -> Comparison:
    before, after = ({r.id: r for r in each} for each in (old.results, results))
    changes = [
        _change(
            name, before.get(name), after.get(name), max(old.settings.digits, _MEANINGFUL_DIGITS)
        )
        for name in before | after
    ]
    worse = tuple(change for sign, change in changes if sign < 0)
    regressed = {change.id for change in worse}
    return Comparison(
        path=path,
        worse=worse,
        better=tuple(change for sign, change in changes if sign > 0),
        still_failing=sum(r.status in _BAD and r.id not in regressed for r in after.values()),
    )


def _change(
    name: str, old: CaseResult | None, new: CaseResult | None, most: int
) -> tuple[int, Change]:
    then, now = (result.status if result else Status.SKIP for result in (old, new))
    digits = [min(r.digits, most) for r in (old, new) if r and r.digits is not None]
    gained = digits[1] - digits[0] if len(digits) == 2 else 0
    if now == Status.FAIL and then not in _BAD:
        sign, what = -1, "a new failure"
    elif now == Status.ERROR and then != Status.ERROR:
        sign, what = -1, "a new error" if then == Status.SKIP else "no longer answered"
    elif now == Status.SKIP and then in (Status.PASS, Status.FAIL, Status.UNDECIDED):
        # An identity is only posed while the values that it needs are in range.
        sign, what = -(not old or old.tier != "identity"), "no longer answered"
    elif now == Status.UNDECIDED and then == Status.PASS:
        sign, what = -1, "no longer decided"
    elif now == Status.PASS and then != Status.PASS:
        sign, what = 1, "newly answered" if then == Status.SKIP else "now passes"
    elif old and new and old.digits is not None and new.digits is None:
        sign, what = -1, "no longer a finite number"
    elif abs(gained) >= 1:
        sign, what = (1 if gained > 0 else -1), f"from {digits[0]:g} digits to {digits[1]:g}"
    else:
        sign, what = 0, ""
    return sign, Change(name, what)
