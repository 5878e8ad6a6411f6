"""Run a program once on a batch of requests, with bounded time and memory."""

import os
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

import psutil

from verify.conformance import replies
from verify.conformance.series import Answer, Refusal
from verify.report.records import Status

_MARK = "RSVERIFY_RUN"
_LONGEST_LINE = 16_384
_KEPT_LINES = 20
_GRACE = 1.0  # seconds that a program has to exit after its last answer


class Run:
    """One start of a program. After `finish`, `trouble` says why any request went unanswered."""

    def __init__(
        self, command: Sequence[str], requests: Mapping[str, str], on_answer: Callable[[int], None]
    ) -> None:
        self.answers: dict[str, Answer] = {}
        self.log: deque[str] = deque(maxlen=_KEPT_LINES)
        self.notices: dict[str, object] = {}
        self.timed_out, self.trouble = False, ""
        self._command, self._requests, self._on_answer = command, requests, on_answer
        self._progress = time.monotonic()

    def finish(self, timeout: float, first_timeout: float) -> "Run":
        mark = uuid.uuid4().hex
        # A file as standard input never blocks us, and ends for a program that reads it all first.
        with tempfile.TemporaryFile() as requests:
            requests.write("".join(line + "\n" for line in self._requests.values()).encode())
            requests.seek(0)
            process = subprocess.Popen(
                self._command,
                stdin=requests,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                env=os.environ | {_MARK: mark},
            )
        readers = [
            threading.Thread(target=_read, args=pair, daemon=True)
            for pair in ((process.stdout, self._reply), (process.stderr, self._note))
        ]
        try:
            for reader in readers:
                reader.start()
            self._wait(process, timeout, first_timeout)
        finally:
            _kill(process, mark)
        for reader in readers:
            reader.join(2 * _GRACE)
        self._requests = {}  # a reader that outlives its program may change nothing more
        return self

    def _wait(self, process: "subprocess.Popen[bytes]", timeout: float, first: float) -> None:
        while True:
            with suppress(subprocess.TimeoutExpired):
                code = process.wait(0.02)
                ending = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
                self.trouble = f"the program {ending} without answering"
                return
            limit = timeout if self.answers or self.notices else first
            complete = len(self.answers) == len(self._requests)
            if time.monotonic() - self._progress > (_GRACE if complete else limit):
                self.timed_out, self.trouble = True, f"no answer within {limit:g} s"
                return

    def _note(self, line: str) -> None:
        if line.strip():
            self.log.append(line.strip()[:300])

    def _reply(self, line: str) -> None:
        reply = replies.parse(line) or {}
        name = reply.get("id")
        if isinstance(name, str) and name in self._requests:
            answer = replies.answer(reply)
            if name not in self.answers:
                self.answers[name], self._progress = answer, time.monotonic()
                self._on_answer(len(self.answers))
            elif repr(answer) != repr(self.answers[name]):
                self.answers[name] = Refusal(Status.ERROR, "answered more than once, differently")
        elif reply.keys() in ({"ready"}, {"unloadable"}) and not self.notices:
            self.notices, self._progress = reply, time.monotonic()
        else:
            self._note(line)


def _read(stream: IO[bytes], handle: Callable[[str], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            handle(line.decode(errors="replace"))


def _kill(process: "subprocess.Popen[bytes]", mark: str) -> None:
    """Its whole group, and whatever left the group but inherited the mark."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    for other in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if other.environ().get(_MARK) == mark:
                other.kill()
