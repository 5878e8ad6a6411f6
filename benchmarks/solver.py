"""Time rsnum beside the textbook baseline: `python benchmarks/solver.py` prints Markdown tables.

Every rsnum timing starts from the text of the spec, so parsing and tables are counted.
"""

import tracemalloc
from collections.abc import Callable

import baseline
import numpy as np
from timing import Work, seconds

import rsnum

LAMBDAS = np.linspace(0.5, 3, 200)
GAMMAS = [0.1, 0.3, 1.0, 3.0]
ROUNDS = 7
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


def row(job: str, spec: str, ours: Work, theirs: Work, scale: tuple[float, float] = (1, 1)) -> None:
    """The two take turns, so that a change in the machine's speed touches both."""
    rounds = np.array([(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]) * scale
    mine, other = np.median(rounds, axis=0) * 1e3
    ratio = np.median(rounds[:, 1] / rounds[:, 0])
    print(f"| {job} | `{spec}` | {mine:.3g} | {float(f'{other:.3g}'):g} | {ratio:.3g}x |")


def calls(function: Callable[[float], object], gammas: list[float]) -> Work:
    return lambda: [function(gamma) for gamma in gammas]


def symmetric_prior(spec: str) -> None:
    mmse, free_energy = SYMMETRIC[spec]

    def ours(gamma: object) -> object:
        return rsnum.channel(rsnum.prior(spec), gamma).mmse

    row(
        "q* at 200 λ",
        spec,
        lambda: rsnum.solve(rsnum.prior(spec), LAMBDAS),
        lambda: baseline.q_star_curve(mmse, free_energy, LAMBDAS.tolist()),
    )
    each = 1 / len(GAMMAS)
    row("one mmse", spec, calls(ours, GAMMAS), calls(mmse, GAMMAS), (each, each))
    row("one mmse, γ = 200", spec, calls(ours, [200.0]), calls(mmse, [200.0]))
    many = np.random.default_rng(0).permutation(np.geomspace(1e-3, 100, 100_000))
    row("mmse at 100,000 γ", spec, lambda: ours(many), calls(mmse, many[:200].tolist()), (1, 500))


def all_thresholds(spec: str) -> None:
    """The baseline is 50 mmse calls on the same prior, at strengths that span its transition."""
    prior = rsnum.prior(spec)
    if spec in SYMMETRIC:
        mmse = SYMMETRIC[spec][0]
    elif prior.name == "sparse_rademacher":
        mmse = baseline.sparse_mmse(prior.params["rho"])
    else:
        mmse = baseline.finite_mmse(prior.means.tolist(), prior.weights.tolist())
    gammas = (np.geomspace(0.5, 50, 50) / np.abs(prior.means).max() ** 2).tolist()
    row("all thresholds", spec, lambda: rsnum.thresholds(rsnum.prior(spec)), calls(mmse, gammas))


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
    print("| Job | Prior | rsnum, ms | Baseline, ms | Ratio |\n|---|---|--:|--:|--:|")
    for spec in SYMMETRIC:
        symmetric_prior(spec)
    for spec in [*SYMMETRIC, *SMALL_PRIORS]:
        all_thresholds(spec)

    print("\n| Atoms | 200 λ up to | Seconds | Peak MB allocated |\n|---|--:|--:|--:|")
    rng = np.random.default_rng(0)
    large_prior("normal draws", rng.normal(size=1000), LAMBDAS)
    large_prior("Student t(3) draws", rng.standard_t(3, size=1000), LAMBDAS)
    large_prior("normal draws", rng.normal(size=1000), np.geomspace(0.1, 1e4, 200))
    large_prior("normal draws", rng.normal(size=10_000), LAMBDAS)


if __name__ == "__main__":
    main()
