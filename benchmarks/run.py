"""Time rsnum beside the textbook baseline: `python benchmarks/run.py` prints a Markdown table.

Every rsnum timing starts from the text of the spec, so parsing and tables are counted.
"""

import time
import tracemalloc
from collections.abc import Callable
from statistics import median

import baseline
import numpy as np

import rsnum

LAMBDAS = np.linspace(0.5, 3, 200)
GAMMAS = [0.1, 0.3, 1.0, 3.0]
SYMMETRIC = {
    "rademacher": (baseline.rademacher_mmse, baseline.sparse_free_energy(1)),
    "sparse_rademacher(0.05)": (baseline.sparse_mmse(0.05), baseline.sparse_free_energy(0.05)),
}
SMALL_PRIORS = [
    "two_point(0.1)",
    "two_point(0.01)",
    "bernoulli(0.005)",
    "sparse_rademacher(0.09)",
    "sparse_rademacher(1e-4)",
    "discrete(values=[0,1,5],weights=[0.99799,0.002,0.00001])",
    "discrete(values=[-2,0.3,1],weights=[0.02,0.9,0.08])",
]


def seconds(work: Callable[[], object], budget: float = 0.5) -> float:
    """The median time of as many runs as fit in the budget."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def row(job: str, spec: str, ours: float, theirs: float, target: str) -> None:
    times = f"{ours * 1e3:.3g} | {theirs * 1e3:.5g} | {theirs / ours:.3g}x"
    print(f"| {job} | `{spec}` | {times} | {target} |")


def per_call(mmse: Callable[[float], object], gammas: list[float]) -> float:
    return seconds(lambda: [mmse(gamma) for gamma in gammas]) / len(gammas)


def symmetric_prior(spec: str) -> None:
    mmse, free_energy = SYMMETRIC[spec]
    ours = seconds(lambda: rsnum.solve(rsnum.prior(spec), LAMBDAS))
    theirs = seconds(lambda: baseline.q_star_curve(mmse, free_energy, LAMBDAS.tolist()), 3)
    row("q* at 200 λ", spec, ours, theirs, "300x" if spec == "rademacher" else "100x")

    ours = per_call(lambda gamma: rsnum.channel(rsnum.prior(spec), gamma).mmse, GAMMAS)
    row("one mmse", spec, ours, per_call(mmse, GAMMAS), "3x")

    many = np.random.default_rng(0).permutation(np.geomspace(1e-3, 100, 100_000))
    ours = seconds(lambda: rsnum.channel(rsnum.prior(spec), many).mmse)
    row("mmse at 100,000 γ", spec, ours, per_call(mmse, many[:200].tolist()) * len(many), "300x")


def all_thresholds(spec: str) -> None:
    """The baseline is 50 mmse calls on the same prior, at strengths that span its transition."""
    prior = rsnum.prior(spec)
    mmse = baseline.finite_mmse(prior.means.tolist(), prior.weights.tolist())
    if prior.name in ("rademacher", "sparse_rademacher"):
        mmse = (
            SYMMETRIC[spec][0] if spec in SYMMETRIC else baseline.sparse_mmse(prior.params["rho"])
        )
    gammas = (np.geomspace(0.5, 50, 50) / np.abs(prior.means).max() ** 2).tolist()
    ours = seconds(lambda: rsnum.thresholds(rsnum.prior(spec)))
    row("all thresholds", spec, ours, 50 * per_call(mmse, gammas), "1x")


def large_prior(name: str, values: np.ndarray, lambdas: np.ndarray) -> None:
    def work() -> None:
        rsnum.solve(rsnum.prior("discrete", values=values / values.std()), lambdas)

    elapsed = seconds(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"| {len(values):,} {name} | {lambdas[-1]:g} | {elapsed:.2f} | {peak / 1e6:.0f} |")


def main() -> None:
    print("| Job | Prior | rsnum, ms | Baseline, ms | Ratio | Target |\n|---|---|--:|--:|--:|--:|")
    for spec in SYMMETRIC:
        symmetric_prior(spec)
    for spec in [*SYMMETRIC, *SMALL_PRIORS]:
        all_thresholds(spec)

    print("\n| Atoms | 200 λ up to | Seconds | Peak MB allocated |\n|---|--:|--:|--:|")
    rng = np.random.default_rng(0)
    large_prior("normal draws", rng.normal(size=1000), LAMBDAS)
    large_prior("Student t(3) draws", rng.standard_t(3, size=1000), LAMBDAS)
    large_prior("evenly spaced", np.linspace(-1, 1, 1000), np.geomspace(0.1, 1e4, 200))
    large_prior("normal draws", rng.normal(size=10_000), LAMBDAS)


if __name__ == "__main__":
    main()
