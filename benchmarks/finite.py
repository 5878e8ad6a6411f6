"""Time the work at finite n: `python benchmarks/finite.py`."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from baseline import table_of_states
from scipy.linalg.blas import get_blas_funcs
from timing import Work, command, seconds

import rsnum
from rsnum import sbm

LARGE = {
    "Enumerate ±1, n = 30": "rsnum.exact_posterior(rsnum.sample('rademacher', 2, 30, 0))",
    "Enumerate three values, n = 20": "rsnum.exact_posterior("
    "rsnum.sample('sparse_rademacher(0.3)', 2, 20, 0))",
    "30 AMP steps, lazy, n = 1e6": "rsnum.amp(rsnum.sample('rademacher', 2, 10**6, 0, lazy=True), "
    "start='informed', steps=30, tolerance=0)",
    "The same in float32": "rsnum.amp(rsnum.sample('rademacher', 2, 10**6, 0, lazy=True, "
    "dtype='float32'), start='informed', steps=30, tolerance=0)",
    "The same with a spectral start": "rsnum.amp(rsnum.sample('rademacher', 2, 10**6, 0, "
    "lazy=True, dtype='float32'), steps=30, tolerance=0)",
    "8 Gibbs chains, 250 sweeps, n = 1,000": "rsnum.sample_posterior("
    "rsnum.sample('rademacher', 2, 1000, 0))",
    "A graph, n = 1e6, d = 20": "rsnum.sbm.sample(rsnum.sbm.two_communities(0.3, 3, 20), 10**6, 0)",
    "That, and belief propagation to 1e-6": "rsnum.sbm.belief_propagation("
    "rsnum.sbm.sample(rsnum.sbm.two_communities(0.3, 3, 20), 10**6, 0))",
}


def best(work: Work) -> float:
    return min(seconds(work) for _ in range(5))


def per_step(run: partial, few: int = 5, many: int = 45) -> float:
    """Leaves out the set-up."""
    short, long = (best(partial(run, steps=steps, tolerance=0)) for steps in (few, many))
    return (long - short) / (many - few)


def row(job: str, mine: float, baseline: str = "", theirs: float = 0) -> None:
    rest = f"{baseline} | {theirs * 1e3:.3g} | {theirs / mine:.3g}x" if baseline else " | | "
    print(f"| {job} | {mine * 1e3:.3g} | {rest} |")


def in_process() -> None:
    for n in (10, 20):
        instance = rsnum.sample("rademacher", 2, n, 0)
        table = best(partial(table_of_states, instance.matrix, 2))
        row(
            f"Enumerate ±1, n = {n}", best(partial(rsnum.exact_posterior, instance)), "table", table
        )
    for prior, n, dtype in (
        ("rademacher", 500, "float64"),
        ("rademacher", 4000, "float64"),
        ("rademacher", 8000, "float64"),
        ("rademacher", 16_000, "float64"),
        ("rademacher", 8000, "float32"),
        ("gauss_bernoulli(0.1)", 8000, "float64"),
        ("laplace(0.7)", 8000, "float64"),
        ("communities(4)", 8000, "float64"),
    ):
        instance = rsnum.sample(prior, 2, n, 0, dtype=dtype)
        matrix, vector = instance.matrix, np.ones(n, dtype)
        step = per_step(partial(rsnum.amp, instance, start="informed"))
        symv = partial(get_blas_funcs("symv", (matrix,)), 1, matrix.T, vector, lower=1)
        job = f"AMP step, `{prior}`, n = {n:,}, {dtype}"
        row(job, step, "`symv`", best(symv))
        row(job, step, "`Y @ x`", best(partial(np.matmul, matrix, vector)))
    graph = sbm.sample(sbm.two_communities(0.5, 1.5, 3), 100_000, 0)
    row("BP step, n = 1e5, d = 3", per_step(partial(sbm.belief_propagation, graph)))


def as_commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        jobs = {job: ("python", "-c", f"import rsnum; {code}") for job, code in LARGE.items()}
        for words in (
            "simulate rademacher --lam 2 --n 1000 --seeds 1",
            "simulate rademacher --lam 0.5,1.5,2,3 --n 1e5 --seeds 4",
        ):
            jobs[f"`rsnum {words}`"] = ("rsnum", *words.split())
        for job, words in jobs.items():
            time, memory = command(*words, folder=Path(name), rounds=1)
            print(f"| {job} | {time:.2g} | {memory:.0f} |")


if __name__ == "__main__":
    as_commands()  # first, as a child's peak memory starts from its parent's
    in_process()
