"""The limits on size, from both sides and under caps on memory and time; Linux only.

python benchmarks/limits.py [WORD…]

The tests try the limits that are quick to reach.
"""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

import rsnum
from verify.conformance import check

GIGABYTES, SECONDS = 20, 600


def draws(count: int, *shape: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((count, *shape))


def written(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def sample_file(size: int) -> object:
    rows = ("1.5\n-0.5\n2.0\n" * (size // 13)).ljust(size)
    return rsnum.solve(written("draws.csv", rows), 2)


def table(rows: list[str]) -> None:
    report = check(written("table.csv", "\n".join(["prior,gamma,mmse", *rows])))
    if report.exit_code:
        raise RuntimeError("a right table did not pass")


def many_values(count: int) -> None:
    table([f"gaussian,{g},{1 / (1 + g)}" for g in np.linspace(0.1, 9, count).tolist()])


def many_priors(count: int) -> None:
    table([f"gaussian(var={v}),1.0000000000,{v / (1 + v):.12f}" for v in range(1, count + 1)])


def graph(edges: int) -> object:
    return rsnum.sbm.sample(rsnum.sbm.two_communities(0.5, 2, 100), edges // 50, 0)


def revealed(n: int) -> object:
    return rsnum.exact_posterior(rsnum.sample("rademacher", 2, n, 0), revealed=list(range(8, n)))


# Each job with the largest size that it takes, and the next.
LIMITS: dict[str, tuple[Callable[[int], object], int, int]] = {
    "Distinct entries of a sample": (lambda n: rsnum.solve(draws(n), 2), 10**6, 10**6 + 1),
    "Bytes of a sample's file": (sample_file, 10**8, 10**8 + 1),
    "Components for a proof": (lambda n: rsnum.certify(draws(n).round(6), 2, 10), 200, 201),
    "Values in a table": (many_values, 10**6, 10**6 + 1),
    "Priors in a table": (many_priors, 10**4, 10**4 + 1),
    "Hidden sites of ±1": (
        lambda n: rsnum.exact_posterior(rsnum.sample("rademacher", 2, n, 0)),
        36,
        37,
    ),
    "Sites, with the revealed ones": (revealed, 5000, 5001),
    "n of a stored matrix, float32": (
        lambda n: rsnum.amp(rsnum.sample("bernoulli(0.5)", 9, n, 0, dtype="float32"), steps=3),
        60_000,
        60_001,
    ),
    "n of a lazy matrix": (
        lambda n: rsnum.amp(rsnum.sample("bernoulli(0.5)", 9, n, 0, lazy=True), steps=3),
        50_000_000,
        50_000_001,
    ),
    "Edges of a graph": (graph, 250_000_000, 250_000_100),
}


def attempt(name: str, size: int) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES * 2**30,) * 2)
    warnings.simplefilter("error")
    start, verdict = time.perf_counter(), "done"
    try:
        LIMITS[name][0](size)
    except ValueError:
        verdict = "refused"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{verdict} in {time.perf_counter() - start:.2g} s and {peak:.2g} GB")


def main() -> None:
    for name, (_, *sizes) in LIMITS.items():
        if all(word in name for word in sys.argv[1:]):
            cells = []
            for size in sizes:
                with tempfile.TemporaryDirectory() as folder:
                    command = [sys.executable, Path(__file__).resolve(), "--one", name, str(size)]
                    done = subprocess.run(
                        command, cwd=folder, capture_output=True, text=True, timeout=SECONDS
                    )
                cells.append((done.stdout or done.stderr).splitlines()[-1])
            print(f"| {name} | {sizes[0]:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    attempt(sys.argv[2], int(sys.argv[3])) if sys.argv[1:2] == ["--one"] else main()
