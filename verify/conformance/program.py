"""Get an answer to every case from a program that may crash, hang or drop requests."""

import json
import os
import random
import shlex
import sys
from collections import Counter, deque
from collections.abc import Callable, Sequence
from pathlib import Path

from verify.conformance.cases import Case, described
from verify.conformance.conventions import Conventions
from verify.conformance.process import Run
from verify.conformance.series import Answer, Refusal
from verify.report.records import Status

_IMPORT_TIME = 20.0  # seconds, at least, for a Python file to load
# When to stop restarting: crashes or time-outs with no answer at all, and none for one quantity;
# and the time-outs for one quantity on one prior.
_MOST_IN_ALL, _MOST_PER_QUANTITY, _MOST_PER_PRIOR = 5, 6, 2


class Program:
    def __init__(
        self,
        command: Sequence[str],
        timeout: float,
        conventions: Conventions,
        python_target: str | None = None,
    ) -> None:
        self.command, self.timeout, self.conventions = command, timeout, conventions
        self.python_target = python_target
        self.log: deque[str] = deque(maxlen=20)
        self.progress: Callable[[int, int], None] = lambda done, total: None
        self._answered: set[str] = set()  # quantities
        self._strikes: Counter[object] = Counter()

    @staticmethod
    def from_command(
        text: str | Sequence[str], timeout: float, conventions: Conventions
    ) -> "Program":
        try:
            words = shlex.split(text, posix=os.name == "posix") if isinstance(text, str) else text
        except ValueError as error:
            raise ValueError(f"the command {text!r} cannot be split into words: {error}") from None
        if not words:
            raise ValueError("the command is empty")
        return Program(words, timeout, conventions)

    @staticmethod
    def from_python(target: str, timeout: float, conventions: Conventions) -> "Program":
        source, colon, attribute = target.rpartition(":")
        if not (
            colon and all(part.isidentifier() for part in attribute.split(".")) and len(source) > 1
        ) or target.endswith(".py"):
            source, attribute = target, ""
        child = str(Path(__file__).with_name("child.py"))
        return Program(
            [sys.executable, "-P", child, source, attribute], timeout, conventions, target
        )

    def ask(self, cases: Sequence[Case]) -> dict[str, Answer]:
        """An answer, in our conventions, for each case id."""
        answers: dict[str, Answer] = {}
        pending = [list({case.id: case for case in cases}.values())]
        while pending:
            batch = []
            for case in pending.pop():
                if reason := self._given_up(case):
                    answers[case.id] = Refusal(Status.ERROR, f"not run, after {reason}")
                else:
                    batch.append(case)
            if batch:
                pending += self._attempt(batch, answers)
        return answers

    def _attempt(self, batch: list[Case], answers: dict[str, Answer]) -> list[list[Case]]:
        """Run a batch, and return what is to be run again; the last batch goes first."""
        run = self._start(batch)
        left = []
        for case in batch:
            answer = run.answers.get(case.id)
            if answer is None:
                left.append(case)
                continue
            if not isinstance(answer, Refusal):
                answer = float(self.conventions.our_value(case.quantity, answer))
            answers[case.id] = answer
            self._answered.add(case.quantity)
        if not left:
            return []
        # Our own child answers in order and at once. Any other program may have lost its buffer.
        if len(batch) == 1 or self.python_target:
            self._blame(left[0], run, answers)
            left = left[1:]
        if not self._answered:
            random.Random(0).shuffle(left)  # so that giving up rests on varied cases
        if self.python_target:
            return [left]
        middle = len(left) if run.answers else (len(left) + 1) // 2
        return [left[middle:], left[1:middle], left[:1]] if left else []

    def _start(self, batch: Sequence[Case]) -> Run:
        requests = {case.id: self._request(case) for case in batch}
        first = max(self.timeout, _IMPORT_TIME) if self.python_target else self.timeout
        run = Run(self.command, requests, lambda count: self.progress(count, len(batch)))
        try:
            run.finish(self.timeout, first)
        except OSError as error:
            raise ValueError(f"cannot start {self.command[0]!r}: {error.strerror}") from None
        self.log.extend(run.log.copy())
        if self.python_target and "ready" not in run.notices:
            cause = run.notices.get("unloadable", run.trouble.removesuffix(" without answering"))
            raise ValueError(f"cannot load {self.python_target}: {cause}")
        return run

    def _request(self, case: Case) -> str:
        arguments = case.arguments
        for name in arguments.keys() & {"gamma", "lam"}:
            arguments[name] = self.conventions.their_strength(arguments[name])
        request = {"id": case.id, "quantity": case.quantity, "prior": described(case.prior)}
        return json.dumps(request | arguments)

    def _blame(self, case: Case, run: Run, answers: dict[str, Answer]) -> None:
        last_words = f"; its last line was: {run.log[-1]}" if run.log else ""
        answers[case.id] = Refusal(Status.ERROR, run.trouble + last_words)
        self._strikes.update([None, case.quantity])
        self._strikes[case.quantity, case.prior] += run.timed_out

    def _given_up(self, case: Case) -> str:
        if not self._answered and self._strikes[None] >= _MOST_IN_ALL:
            return f"{_MOST_IN_ALL} cases in a row got no answer"
        if (
            case.quantity not in self._answered
            and self._strikes[case.quantity] >= _MOST_PER_QUANTITY
        ):
            return f"{_MOST_PER_QUANTITY} cases of this quantity got no answer"
        if self._strikes[case.quantity, case.prior] >= _MOST_PER_PRIOR:
            return f"{_MOST_PER_PRIOR} time-outs for this quantity and prior"
        return ""
