"""Run one check: its cases, then its control."""

import shlex
import traceback
import warnings
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mpmath import mp

import rsnum
from rsnum import Prior
from verify.engine.claim import Case, Check, Claim, Generated, Listed
from verify.engine.search import search
from verify.oracle import Undecided
from verify.report.records import (
    CheckResult,
    ControlResult,
    Evidence,
    Input,
    Measurement,
    Settings,
    Status,
    Step,
    overall,
    worst,
)

FULL_FACTOR = 10  # times as many generated examples
_OWN_EXAMPLES = 12  # a user's prior leaves only the strength to vary


class Outcome(NamedTuple):
    """Of one case."""

    status: Status
    worst: Measurement | None = None
    steps: tuple[Step, ...] = ()
    message: str = ""
    estimates: tuple[Measurement, ...] = ()


def judge(
    check: Check,
    given: Input,
    settings: Settings,
    priors: dict[str, Prior],
    changes: Mapping[str, Any] | None = None,
) -> Outcome:
    findings: list[Measurement | Step] = []
    stopped = None
    try:
        with mp.workdps(settings.digits + 40), warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            if given.prior and given.prior not in priors:
                priors[given.prior] = rsnum.prior(given.prior)
            case = Case.of(given, settings, priors.get(given.prior or ""))
            for finding in check.judge(case, **(changes or {})):
                findings.append(finding)
    except Undecided as reason:
        stopped = Outcome(Status.UNDECIDED, message=str(reason))
    except (Exception, SystemExit) as error:
        stopped = Outcome(Status.ERROR, message=describe(error))
    found = worst(each for each in findings if isinstance(each, Measurement))
    # A refutation of the claim stands, whatever then stopped the check. A control must finish.
    if stopped and (changes or found is None or found.holds):
        return stopped
    if found is None:
        return Outcome(Status.ERROR, message="the check compared nothing")
    steps = tuple(each for each in findings if isinstance(each, Step))
    status = Status.PASS if found.holds else Status.FAIL
    estimates = tuple(
        each.model_copy(update={"input": given})
        for each in findings
        if isinstance(each, Measurement) and each.estimate
    )
    message = stopped.message if stopped else ""
    if found.holds and not all(each.estimate and each.estimate.precise for each in estimates):
        status, message = Status.UNDECIDED, "An estimate is too noisy to confirm its limit."
    return Outcome(status, found.model_copy(update={"input": given}), steps, message, estimates)


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


def unfinished(check: Check, status: Status, message: str) -> CheckResult:
    return CheckResult(
        title=check.title,
        evidence=check.evidence,
        status=status,
        control=ControlResult(description=check.control.description),
        message=message,
    )


def run_check(claim: Claim, check: Check, settings: Settings) -> CheckResult:
    """Never raises: a crash anywhere in the check is its result."""
    try:
        own = rsnum.prior(settings.prior) if settings.prior else None
        if own and not (
            own.is_vector == claim.on_vectors and claim.applies(own) and check.applies(own)
        ):
            return unfinished(check, Status.SKIP, "It does not apply to this prior.")
        return _Trial(claim, check, settings, own).run()
    except Undecided as reason:  # while the cases were being placed
        return unfinished(check, Status.UNDECIDED, str(reason))
    except (Exception, SystemExit) as error:
        return unfinished(check, Status.ERROR, describe(error))


class _Trial:
    def __init__(self, claim: Claim, check: Check, settings: Settings, own: Prior | None) -> None:
        self.claim, self.check, self.settings = claim, check, settings
        inputs = check.inputs
        self.takes_own = isinstance(inputs, Generated) or inputs.near is not None
        self.own = own if self.takes_own else None
        self.outcomes: dict[Input, Outcome] = {}
        self.several: int | None = None
        # One object for each spec, so that the cases and the control share what is built for it.
        self.priors: dict[str, Prior] = {self.own.spec: self.own} if self.own else {}

    def run(self) -> CheckResult:
        inputs, culprit = self.check.inputs, None
        if (chosen := self._chosen()) is not None:
            self._try_all(chosen)
        elif isinstance(inputs, Generated):
            culprit = self._generate(inputs)
        cases = len(self.outcomes)
        if not cases:
            return unfinished(self.check, Status.ERROR, "the check had no cases")
        # A control proves nothing unless the right version passes where the wrong one fails.
        self._try_all(self.check.witnesses)
        control, doubt = self._control()

        status = overall(outcome.status for outcome in self.outcomes.values())
        if culprit is None and status != Status.PASS:
            culprit = next(k for k, outcome in self.outcomes.items() if outcome.status == status)
        shown = self.outcomes[culprit] if culprit else next(iter(self.outcomes.values()))
        counted = list(self.outcomes.values())[:cases] if self.own else self.outcomes.values()
        return CheckResult(
            title=self.check.title,
            evidence=self.check.evidence,
            status=overall([status, doubt.status]),
            control=control,
            cases=len(counted),
            several_fixed_points=self.several,
            worst=shown.worst if culprit else worst(outcome.worst for outcome in counted),
            steps=shown.steps,
            estimates=tuple(each for outcome in counted for each in outcome.estimates),
            message=shown.message or doubt.message,
            culprit=culprit,
            repeat=self._command(culprit) if culprit else "",
        )

    def _chosen(self) -> Sequence[Input] | None:
        """The cases, if they are known in advance."""
        inputs, settings = self.check.inputs, self.settings
        if self.own:
            axes = self.check.witnesses[0].model_dump(exclude={"prior"}, exclude_none=True)
            strengths = {axis: getattr(settings, axis, None) for axis in axes}
            if None not in strengths.values():
                return [Input(prior=self.own.spec, **strengths)]
        if not isinstance(inputs, Listed):
            return None
        if self.own and inputs.near:
            return inputs.near(self.own)
        return [*inputs.cases, *(inputs.full if settings.full else ())]

    def _try_all(self, cases: Sequence[Input]) -> None:
        for given in cases:
            if given not in self.outcomes:
                self.outcomes[given] = judge(self.check, given, self.settings, self.priors)

    def _generate(self, inputs: Generated) -> Input | None:
        self.several = 0 if inputs.axis == "lam" and not self.claim.on_vectors else None

        def passes(given: Input, prior: Prior) -> bool:
            outcome = judge(self.check, given, self.settings, {prior.spec: prior})
            self.outcomes[given] = outcome
            if self.several is not None and given.lam and outcome.status != Status.ERROR:
                with suppress(Exception):  # `fixed-point` reports that, and with its case
                    self.several += sum(p.stable for p in rsnum.fixed_points(prior, given.lam)) > 1
            return outcome.status in (Status.PASS, Status.UNDECIDED)

        examples = _OWN_EXAMPLES if self.own else inputs.examples
        examples *= FULL_FACTOR if self.settings.full else 1
        name = f"{self.settings.seed} {self.claim.id} {self.check.judge.__name__}"
        return search(inputs, self.own, examples, zlib.crc32(name.encode()), passes)

    def _control(self) -> tuple[ControlResult, Outcome]:
        """What became of the wrong version, and what that means for the check."""
        control = self.check.control
        outcomes = [
            judge(self.check, given, self.settings, self.priors, control.wrong)
            for given in self.check.witnesses
        ]
        # Crashing on the wrong version is not rejecting it.
        broken = next((each for each in outcomes if each.worst is None), None)
        if broken:
            doubt = Outcome(broken.status, message=f"The control did not run. {broken.message}")
            return ControlResult(description=control.description), doubt
        rejected = bool(outcomes) and all(each.status == Status.FAIL for each in outcomes)
        result = ControlResult(
            description=control.description,
            rejected=rejected,
            worst=worst(each.worst for each in outcomes),
        )
        if rejected:
            return result, Outcome(Status.PASS)
        if outcomes and self.check.evidence == Evidence.SIMULATION:
            weak = "The simulation has too little power to reject its control."
            return result, Outcome(Status.UNDECIDED, message=weak)
        return result, Outcome(Status.FAIL, message="The check accepted its control.")

    def _command(self, given: Input) -> str:
        words = ["rsverify", "run", self.claim.id]
        if given.mu is not None:  # which no option sets, so its whole list is run again
            words += ["--prior", self.own.spec] if self.own else []
        elif self.takes_own:
            for name, value in given.model_dump(exclude_none=True).items():
                words += [f"--{name}", str(value)]
        if self.check.evidence == Evidence.SIMULATION:
            words += ["--seed", str(self.settings.seed)]
        return shlex.join(words + ["--full"] * self.settings.full)
