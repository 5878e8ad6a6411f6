"""What a run found. report.json is these records, and every other format is drawn from them."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    SKIP = "skip"
    UNDECIDED = "undecided"


class Evidence(StrEnum):
    SYMBOLIC = "symbolic"
    NUMERIC = "numeric"
    PROPERTY = "property"
    EXACT = "exact"
    CERTIFIED = "certified"
    SIMULATION = "simulation"


def overall(statuses: Iterable[Status]) -> Status:
    """The worst of several verdicts. Nothing at all is a skip, never a pass."""
    found = set(statuses)
    ranking = (Status.FAIL, Status.ERROR, Status.UNDECIDED, Status.PASS)
    return next((status for status in ranking if status in found), Status.SKIP)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings", populate_by_name=True)


class Step(Record):
    """One line of a derivation."""

    reason: str
    latex: str
    text: str


class Input(Record):
    """One case. The prior is a spec."""

    prior: str | None = None
    gamma: float | None = None
    lam: float | None = None
    mu: float | None = None
    nu: float | None = None
    field: float | None = None

    def __str__(self) -> str:
        strengths = {"γ": self.gamma, "λ": self.lam, "μ": self.mu, "ν": self.nu, "h": self.field}
        shown = [f"{name} = {value!r}" for name, value in strengths.items() if value is not None]
        return ", ".join([self.prior, *shown] if self.prior else shown)


class Estimate(Record):
    """A mean over independent instances of size n, and the limit that it should approach."""

    value: float
    standard_error: float
    samples: int
    n: int
    degree: float | None = None  # of a graph
    limit: float
    relation: Literal["=", "≤"] = "="
    allowance: float  # for the bias at this size
    precise: bool  # enough to confirm the limit


class Measurement(Record):
    """One comparison. An exact one has tolerance 0, and error 1 if it does not hold."""

    quantity: str
    found: str
    expected: str
    error: float
    tolerance: float
    input: Input = Input()
    estimate: Estimate | None = None

    @property
    def holds(self) -> bool:
        return self.error <= self.tolerance

    @property
    def severity(self) -> tuple[bool, float]:
        """Failures first, then by the share of the tolerance that is used; NaN is the worst."""
        if not self.tolerance:
            return not self.holds, -1
        return not self.holds, self.error / self.tolerance if self.error >= 0 else float("inf")


def worst(measurements: Iterable[Measurement | None]) -> Measurement | None:
    return max(filter(None, measurements), key=lambda each: each.severity, default=None)


class ControlResult(Record):
    """How a check treated a deliberately wrong version of its statement."""

    description: str
    rejected: bool | None = None  # None if it was not run
    worst: Measurement | None = None


class CheckResult(Record):
    title: str
    evidence: Evidence
    status: Status
    control: ControlResult
    cases: int = 0
    several_fixed_points: int | None = None  # generated cases with more than one stable one
    worst: Measurement | None = None
    steps: tuple[Step, ...] = ()
    estimates: tuple[Measurement, ...] = ()  # every comparison of a simulation
    message: str = ""
    culprit: Input | None = None
    repeat: str = ""  # a command


class Result(Record):
    """One claim."""

    id: str
    status: Status
    section: str
    title: str
    source: str
    statement: tuple[str, ...]  # lines of LaTeX
    hypotheses: str
    printed: str = ""  # for a misprint, the LaTeX of what the paper has
    reconstructed: bool = False  # the statement was rebuilt from the rest of its paper
    checks: tuple[CheckResult, ...]

    @property
    def ran(self) -> list[CheckResult]:
        return [check for check in self.checks if check.status != Status.SKIP]

    @property
    def evidence(self) -> list[Evidence]:
        return [kind for kind in Evidence if any(check.evidence == kind for check in self.ran)]

    @property
    def cases(self) -> int:
        return sum(check.cases for check in self.checks)

    @property
    def worst(self) -> Measurement | None:
        return worst(check.worst for check in self.checks)


class Unchecked(Record):
    source: str
    reason: str


class Settings(Record):
    """All that is needed to repeat a run."""

    claims: tuple[str, ...] = ()
    seed: int = 0
    full: bool = False
    digits: int = 30
    prior: str | None = None
    gamma: float | None = None
    lam: float | None = None


class Figure(Record):
    """The data of a plot, as named columns."""

    id: Literal["mmse-pca", "phase-diagram", "comparison"]
    labels: dict[str, str] = {}
    columns: dict[str, tuple[float, ...]]


class Report(Record):
    """What the reports of both commands have in common."""

    schema_version: Literal[1] = Field(alias="schema")
    summary: dict[Status, int]
    created: str
    seconds: float
    versions: dict[str, str]
    tolerances: dict[str, float]
    figures: tuple[Figure, ...] = ()

    @property
    def status(self) -> Status:
        return overall(status for status, number in self.summary.items() if number)

    @property
    def exit_code(self) -> int:
        return {Status.PASS: 0, Status.FAIL: 1, Status.ERROR: 1}.get(self.status, 3)


class RunReport(Report):
    kind: Literal["run"] = "run"
    settings: Settings
    results: tuple[Result, ...]
    unchecked: tuple[Unchecked, ...] = ()


def count(statuses: Iterable[Status]) -> dict[Status, int]:
    counts = Counter(statuses)
    return {status: counts[status] for status in Status}
