"""Time proofs, general priors and the `rsnum` command: `python benchmarks/calculator.py`."""

import tempfile
from math import exp
from pathlib import Path

import numpy as np
from mpmath import mp
from scipy import integrate, stats
from timing import command, seconds

import rsnum

FIVE_ATOMS = "discrete([-3,-1,0.5,2,7],[10,20,40,29,1])"


def mpmath_q_star(digits: int) -> object:
    """The baseline for many digits: a local root for the prior ±1 at λ = 2, with no proof."""

    def overlap(gamma: object) -> object:
        reach = mp.sqrt(5 * digits)
        return mp.quad(
            lambda z: mp.npdf(z) * mp.tanh(gamma + mp.sqrt(gamma) * z),
            mp.linspace(-reach, reach, 5),
        )

    with mp.workdps(digits + 2):
        return mp.findroot(lambda q: overlap(2 * q) - q, 0.6)


def nested_overlap() -> float:
    """The baseline for a density: `quad` over y of two `quad`s over x; logistic, at γ = 1."""

    def joint(y: float, power: int) -> float:
        def body(x: float) -> float:
            tail = exp(-abs(x))
            return x**power * tail / (1 + tail) ** 2 * exp(-((y - x) ** 2) / 2)

        return integrate.quad(body, y - 10, y + 10)[0] / (2 * np.pi) ** 0.5

    return integrate.quad(lambda y: joint(y, 1) ** 2 / (joint(y, 0) or 1), -np.inf, np.inf)[0]


def beside(job: str, ours: float, name: str = "", theirs: float = 0) -> None:
    other = f"{name} | {theirs:.3g} | {theirs / ours:.3g}x" if name else "| |"
    print(f"| {job} | {ours:.3g} | {other} |")


def library() -> None:
    print("| Job | Seconds | Baseline | Its seconds | Ratio |\n|---|--:|---|--:|--:|")
    rsnum.certify("gaussian", 1)  # imports are not counted here
    for n in (30, 100):
        ours = seconds(lambda n=n: rsnum.certify("rademacher", 2, n))
        beside(f"Certify ±1, {n} digits", ours, "mpmath", seconds(lambda n=n: mpmath_q_star(n)))
    for n in (30, 100, 300):
        beside(
            f"Certify five atoms, {n} digits",
            seconds(lambda n=n: rsnum.certify(FIVE_ATOMS, 0.2, n)),
        )
    beside("Certify 100 atoms, 30 digits", seconds(lambda: rsnum.certify(range(100), 1e-6)))
    for spec in ("two_point(0.1)", "gauss_bernoulli(0.1)"):
        beside(
            f"Certify the thresholds of `{spec}`",
            seconds(lambda s=spec: rsnum.certify_thresholds(s)),
        )
    for name in ("sparse_rademacher", "bernoulli", "two_point"):
        ours = seconds(lambda name=name: rsnum.critical_values(f"{name}(t)", 0.001, 0.9))
        beside(f"Critical values of `{name}(t)`", ours)
    ours = seconds(lambda: rsnum.channel(rsnum.prior(stats.logistic()), 1).overlap)
    theirs = seconds(nested_overlap)
    beside("One overlap of `scipy.stats.logistic`", ours, "nested `quad`", theirs)
    draws = np.random.default_rng(0).laplace(size=100_000)
    scipy_specs = (
        f"scipy.stats.{each}" for each in ("gamma(0.5)", "poisson(1e4)", "t(3)", "zipf(6)")
    )
    for given in ("uniform(-1,1)", "laplace(1)", *scipy_specs, draws):
        name = f"`{given}`" if isinstance(given, str) else "100,000 draws"
        beside(f"Thresholds of {name}", seconds(lambda p=given: rsnum.thresholds(rsnum.prior(p))))


def commands(folder: Path) -> None:
    print('\n| `rsnum …` | Seconds | Times `python -c "import numpy"` |\n|---|--:|--:|')
    unit = command("python", "-c", "import numpy", folder=folder, rounds=9)[0]
    for line in (
        "solve rademacher --lam 2",
        "solve sparse_rademacher(0.05) --lam 0.5:3:100000 --format csv",
        "solve sparse_rademacher(0.05) --lam 0.5:3:200 --plot a.pdf",
        "certify two_point(0.05) --lam 0.8",
        "phase-diagram two_point(t) --over t=0.01:0.5:200",
        "phase-diagram gauss_bernoulli(t) --over t=0.01:0.5:200 --plot a.pdf",
        "critical sparse_rademacher(t) --over t=0.001:1",
    ):
        elapsed = command("rsnum", *line.split(), folder=folder, rounds=5)[0]
        print(f"| `{line}` | {elapsed:.2f} | {elapsed / unit:.1f} |")


if __name__ == "__main__":
    library()
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
