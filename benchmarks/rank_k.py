"""Priors on ℝᵏ, beside state evolution by Monte Carlo, which is how papers solve them."""

import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.special import softmax
from timing import command, seconds

import rsnum

SAMPLES, STEPS, REPEATS = 20_000, 30, 12


def monte_carlo(prior: rsnum.Prior, lam: float, rng: np.random.Generator) -> float:
    """‖q‖² after iterating from Σ, with the same draws at each step. It tries no other start."""
    atoms, q = prior.values, prior.second_moment
    truth = atoms[rng.choice(len(atoms), SAMPLES, p=prior.weights)]
    noise = rng.standard_normal(truth.shape)
    for _ in range(STEPS):
        values, axes = np.linalg.eigh(lam * q)
        fields = lam * truth @ q + noise @ (axes * np.sqrt(np.abs(values)) @ axes.T)
        levels = np.log(prior.weights) - lam * np.sum(atoms @ q * atoms, axis=1) / 2
        means = softmax(fields @ atoms.T + levels, axis=1) @ atoms
        q, before = means.T @ means / SAMPLES, q
        if np.linalg.norm(q - before) < 1e-4:
            break
    return float(np.sum(q * q))


def cloud(atoms: int, size: int, seed: int, bulk: float = 0) -> str:
    rng = np.random.default_rng(seed)
    values, weights = rng.normal(size=(atoms, size)).round(3), rng.uniform(0.2, 1, atoms).round(3)
    if bulk:
        values[0], weights[0] = 0, bulk
    return f"standardized({rsnum.prior('discrete', values=values, weights=weights).spec})"


def compare(name: str, spec: str, lam: float) -> None:
    """Monte Carlo's error falls as the root of its time, which gives the time at equal error."""
    mine = seconds(lambda: rsnum.solve(rsnum.prior(spec), lam))
    found, rng, start = rsnum.solve(spec, lam), np.random.default_rng(0), time.perf_counter()
    runs = [monte_carlo(rsnum.prior(spec), lam, rng) for _ in range(REPEATS)]
    theirs = (time.perf_counter() - start) / REPEATS
    # Like rsnum's estimate for sampling, this is six standard errors.
    error = 6 * np.std(runs, ddof=1)
    ratio = theirs * (error / found.norm_error) ** 2 / mine
    cells = f"{mine:.2g} | {found.norm_error:.0e} | {theirs:.2g} | {error:.0e} | {ratio:.0e}"
    print(f"| {name} | {cells} |")


def main() -> None:
    rsnum.solve(cloud(6, 4, 0), 2)  # loads scipy
    compare("6 atoms, k = 2", cloud(6, 2, 11), 2)
    compare("6 atoms, k = 3", cloud(6, 3, 12), 2)
    compare("6 atoms, k = 2, hard phase", cloud(6, 2, 13, bulk=60), 0.8)
    compare("6 atoms, k = 3, hard phase", cloud(6, 3, 14, bulk=60), 0.8)
    compare("1,000 atoms, k = 2", cloud(1000, 2, 15), 2)
    compare("12 atoms, k = 5", cloud(12, 5, 16), 2)
    compare("20 atoms, k = 8", cloud(20, 8, 17), 2)
    compare("`communities(10)`", "communities(10)", 2)
    grid = np.linspace(0.3, 3, 100)
    for name, work in {
        "100 λ, `communities(10)`": lambda: rsnum.solve(rsnum.prior("communities(10)"), grid),
        "100 λ, 6 atoms, k = 2": lambda: rsnum.solve(rsnum.prior(cloud(6, 2, 13, 60)), grid),
        "Thresholds, 6 atoms, k = 2": lambda: rsnum.thresholds(rsnum.prior(cloud(6, 2, 13, 60))),
        "Thresholds, 6 atoms, k = 3": lambda: rsnum.thresholds(rsnum.prior(cloud(6, 3, 14, 60))),
        "One λ, 1,000 atoms, k = 3": lambda: rsnum.solve(rsnum.prior(cloud(1000, 3, 18)), 2),
        "One λ, 5,000 atoms, k = 8": lambda: rsnum.solve(rsnum.prior(cloud(5000, 8, 19)), 2),
    }.items():
        print(f"| {name} | {seconds(work):.2g} |")
    with tempfile.TemporaryDirectory() as folder:
        for spec, lam in ("communities(10)", "0.3:3:100"), (cloud(6, 2, 11), "2"):
            taken, _ = command("rsnum", "solve", spec, "--lam", lam, folder=Path(folder))
            print(f"| rsnum solve {spec[:24]} --lam {lam} | {taken:.2g} |")


if __name__ == "__main__":
    main()
