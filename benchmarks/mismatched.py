"""The mismatched model. No public program takes a signal, so the baselines are approximations."""

import tempfile
from math import exp, pi, sqrt, tanh
from pathlib import Path

import numpy as np
from scipy.integrate import quad
from timing import command, seconds

import rsnum
from rsnum.mismatched import breaking
from verify.oracle import parisi


def iterated(mu: float, nu: float) -> float:
    """The replica-symmetric x for a Gaussian signal, by quadrature and iteration."""
    x = q = 1.0
    for _ in range(200):
        s, before = sqrt(nu * nu * x * x + mu * q), x
        q = quad(lambda z, s=s: tanh(s * z) ** 2 * exp(-z * z / 2), -10, 10)[0] / sqrt(2 * pi)
        if abs((x := nu * x * (1 - q) / 2 + x / 2) - before) < 1e-10:
            break
    return x


def fresh(spec: str, *arguments: float, **options: int) -> rsnum.MismatchedSolution:
    breaking._rough_glass.cache_clear(), breaking._glass.cache_clear()
    return rsnum.solve_mismatched(rsnum.prior(spec), *arguments, **options)


def main() -> None:
    fresh("gaussian", 3, 2)  # loads scipy
    for point in [
        ("rademacher", 3.3, 3.3),
        ("gaussian", 3.3, 3.3),
        ("laplace(1)", 70, 90),
        ("gaussian", 1.002, 1.002),
        ("rademacher", 3.3, 0),
        ("gaussian", 3.3, 2.1),
        ("gaussian", 3.3, 3.3**0.5 * (1 + 1e-6)),
        ("sparse_rademacher(0.2)", 30, 30),
        ("uniform(-1,2)", 100, 13, 0.1),
        ("rademacher", 400, 25),
    ]:
        taken = seconds(lambda point=point: fresh(*point))
        print(f"| {point} | {fresh(*point).phase} | {1e3 * taken:.3g} |")
    print(f"iteration: {1e3 * seconds(lambda: iterated(3.3, 3.3)):.3g} ms")
    simplex = seconds(lambda: parisi.one_step(rsnum.prior("rademacher"), 3.3**0.5, 0))
    print(f"one step by the simplex method: {1e3 * simplex:.3g} ms")
    for steps in (1, 32):
        taken = seconds(lambda steps=steps: fresh("rademacher", 3.3, 0, steps=steps))
        print(f"{steps} steps: {1e3 * taken:.3g} ms")
    grid = np.linspace(0, 8, 200)
    taken = seconds(lambda: rsnum.mismatched_diagram(rsnum.prior("gaussian"), grid, grid))
    print(f"200 × 200 diagram: {taken:.2g} s")
    with tempfile.TemporaryDirectory() as folder:
        for words in (
            "mismatched gaussian --mu 3.3",
            "mismatched gaussian --mu 3.3 --nu 2.1",
            "mismatched-diagram gaussian --mu 0:8:200 --plot a.pdf",
            "mismatched sparse_rademacher(0.2) --mu 0:10:11 --plot a.pdf",
        ):
            print(f"| {words} | {command('rsnum', *words.split(), folder=Path(folder))[0]:.2g} |")


if __name__ == "__main__":
    main()
