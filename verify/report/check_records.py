"""What `rsverify check` found in another implementation."""

from dataclasses import dataclass
from typing import Literal

from verify.report.records import Record, Report, Status


class CheckSettings(Record):
    """All that is needed to repeat a check."""

    target: str | None = None
    command: str | None = None
    table: bool = False
    cases_version: int
    priors: tuple[str, ...] = ()
    tiers: tuple[str, ...]
    cases: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()
    digits: int
    fuzz: int = 0
    seed: int = 0
    timeout: float
    allow_skips: bool = False


@dataclass(slots=True)
class CaseResult:
    """One case. A table may have a million, so this is lighter than a `Record`."""

    id: str
    status: Status
    quantity: str
    prior: str
    tier: str
    found: float | None = None  # in nats, and at γ or λ, whatever the conventions
    expected: float | None = None
    digits: float | None = None
    judge: str | None = None
    row: int | None = None  # of a table
    message: str | None = None
    repeat: str | None = None  # a command


class Diagnosis(Record):
    cause: str
    quantities: tuple[str, ...]
    explanation: str


class Accuracy(Record):
    quantity: str
    tier: str
    counts: dict[Status, int]
    worst_digits: float | None = None
    median_digits: float | None = None


class Region(Record):
    """The ranges of the strength over which one quantity fails for one prior."""

    quantity: str
    prior: str
    axis: str
    intervals: tuple[tuple[float, float], ...]
    failed: int
    cases: int


@dataclass(slots=True)
class Change:
    id: str
    what: str


class Comparison(Record):
    """With a baseline."""

    path: str
    worse: tuple[Change, ...]
    better: tuple[Change, ...]
    still_failing: int


class CheckReport(Report):
    kind: Literal["check"] = "check"
    settings: CheckSettings
    offered: tuple[str, ...]  # the quantities with a case that was not skipped
    judges: dict[str, int]
    diagnoses: tuple[Diagnosis, ...]
    accuracy: tuple[Accuracy, ...]
    regions: tuple[Region, ...]
    smallest_failure: CaseResult | None = None  # of those that fuzzing found
    baseline: Comparison | None = None
    notes: tuple[str, ...] = ()
    log: tuple[str, ...] = ()  # the program's last lines, other than its replies
    results: tuple[CaseResult, ...]

    @property
    def unmeant_skips(self) -> int:
        """Cases that were skipped although their quantity is offered."""
        return 0 if self.settings.allow_skips else sum(a.counts[Status.SKIP] for a in self.accuracy)

    @property
    def status(self) -> Status:
        plain = super().status
        if self.baseline is None:
            return Status.UNDECIDED if plain == Status.PASS and self.unmeant_skips else plain
        if self.baseline.worse:
            return Status.FAIL
        return Status.PASS if self.summary[Status.PASS] else Status.UNDECIDED
