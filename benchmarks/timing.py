"""Clocks that the benchmarks share."""

import os
import subprocess
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

Work = Callable[[], object]


def seconds(work: Work) -> float:
    """The median time of the runs that fit in 30 ms, or that of one run."""
    times: list[float] = []
    while sum(times) < 0.03:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def command(name: str, *arguments: str, folder: Path, rounds: int = 3) -> tuple[float, float]:
    """The median seconds and the peak MB of a program of this environment; Linux only."""
    program, found = Path(sysconfig.get_path("scripts")) / name, []
    for _ in range(rounds):
        start = time.perf_counter()
        process = subprocess.Popen([program, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) > 1:
            raise RuntimeError(f"{name} {arguments} did not do its job")
        found.append(time.perf_counter() - start)
    return median(found), usage.ru_maxrss / 1e3
