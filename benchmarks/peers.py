"""Public programs beside rsnum, in one run.

python benchmarks/peers.py FOLDER

FOLDER holds working copies named tramp, reconstructing_memories, EBPCA, LowRAMP and sbm-bp; any
that is missing is left out. Errors are relative to rsnum's values, which the oracle confirms.
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.integrate import quad
from scipy.optimize import minimize_scalar
from scipy.sparse import triu
from timing import seconds

import rsnum

N = 4000


def row(job: str, peer: str, theirs: float, mine: float, error: float | None = None) -> None:
    miss = "" if error is None else f"{error:.0e}"
    times = f"{1e3 * theirs:.3g} | {1e3 * mine:.3g} | {theirs / mine:.3g}x"
    print(f"| {job} | {peer} | {times} | {miss} |")


def per_step(run: Callable[[int], object], few: int = 5, many: int = 35) -> float:
    """A long run less a short one, which leaves the set-up out."""
    run(few)
    short, long = (min(seconds(lambda k=k: run(k)) for _ in range(2)) for k in (few, many))
    return (long - short) / (many - few)


def one_mmse(peer: str, mmse: Callable[[float], float]) -> None:
    for gamma in (1.7, 50.0):
        mine = seconds(lambda g=gamma: rsnum.channel(rsnum.prior("rademacher"), g).mmse)
        error = abs(mmse(gamma) / rsnum.channel("rademacher", gamma).mmse - 1)
        row(f"One mmse, γ = {gamma:g}", peer, seconds(lambda g=gamma: mmse(g)), mine, error)


def amp_step(spec: str, lam: float) -> float:
    instance = rsnum.sample(spec, lam, N, 0)
    return per_step(lambda k: rsnum.amp(instance, start="random", steps=k, tolerance=0))


def tramp(folder: Path) -> None:
    from tramp.priors import BinaryPrior

    one_mmse("tramp", BinaryPrior(1).compute_forward_error)
    rare, variance = BinaryPrior(1, p_pos=0.1), 0.36

    def critical() -> float:
        """inf γ²/4ψ for the standardized prior, from tramp's information."""

        def ratio(gamma: float) -> float:
            return gamma**2 / (2 * gamma - 4 * rare.compute_mutual_information(gamma / variance))

        return minimize_scalar(ratio, bounds=(0.05, 3), options={"xatol": 1e-7}).fun

    mine = seconds(lambda: rsnum.thresholds(rsnum.prior("two_point(0.1)")))
    error = abs(critical() / rsnum.thresholds("two_point(0.1)").lambda_c - 1)
    row("λ_c alone, against all thresholds", "tramp", seconds(critical), mine, error)


def reconstructing_memories(folder: Path) -> None:
    import se_p1

    one_mmse("Goldt", lambda gamma: 1 - quad(se_p1.integrand_hf, -8, 8, args=(gamma,))[0])
    lam, start = 1 / np.linspace(0.05, 2.2, 200), time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        se_p1.se(se_p1.hf.PRIOR_HF, init=se_p1.amp.INIT_INFORMATIVE)
    theirs = time.perf_counter() - start
    errors = np.loadtxt(printed.getvalue().strip().splitlines(), delimiter=",")[:, -1]
    error = np.abs(errors / rsnum.solve("rademacher", lam).vector_mmse - 1).max()
    row(
        "200 λ",
        "Goldt",
        theirs,
        seconds(lambda: rsnum.solve(rsnum.prior("rademacher"), lam)),
        error,
    )


def ebpca(folder: Path) -> None:
    from src import amp, empbayes, pca

    rng = np.random.default_rng(0)
    u, v = rng.choice([-1.0, 1.0], (2, N, 1))
    data = 2 * u @ v.T / N + rng.standard_normal((N, N)) / N**0.5
    u, v = (x + 0.6 * rng.standard_normal((N, 1)) for x in (u, v))
    pack = pca.PcaPack(data, u, v, None, 1, N, N, np.array([2.0]), *np.full((2, 1), 0.86))
    known = empbayes.NonparBayes(np.array([[-1.0], [1.0]]), np.array([0.5, 0.5]))
    theirs = per_step(lambda k: amp.ebamp_gaussian(pack, k, known, known))
    row("AMP step, ±1, per product", "EBPCA", theirs / 2, amp_step("rademacher", 4))


def lowramp(folder: Path) -> None:
    script = (
        "function m = mean2(a); m = mean(a(:)); end; addpath Functions Subroutines;"
        f"n = {N}; x = randn(n, 1); z = randn(n); s = (z + z') / sqrt(2) + x * x' * sqrt(2 / n);"
        "o = LowRAMP_XX_Opt(); o.prior = 'Gauss'; o.conv_criterion = 0; o.verbose_n = 1000;"
        "for k = [5 25]; o.nb_iter = k; tic; LowRAMP_XX(s * sqrt(2), 0.5, 1, o); t(k) = toc; end;"
        "disp((t(25) - t(5)) / 20)"
    )
    printed = subprocess.check_output(
        ["octave", "--quiet", "--eval", script], cwd=folder, text=True
    )
    row(
        "AMP step, Gaussian",
        "LowRAMP in Octave",
        float(printed.split()[-1]),
        amp_step("gaussian", 2),
    )


def sbm_bp(folder: Path) -> None:
    model = rsnum.sbm.two_communities(0.5, 1.5, 3)
    graph = rsnum.sbm.sample(model, 100_000, 0)
    rates = map(str, model.rates[np.triu_indices(2)])
    with tempfile.NamedTemporaryFile(suffix=".edgelist") as file:
        np.savetxt(file.name, np.column_stack(triu(graph.adjacency).nonzero()), "%d")
        words = [folder / "bin" / "bp", "-l", file.name, "-n", "50000", "50000", "--cab", *rates]
        words += ["--pa", "0.5", "0.5", "-i", "0", "-m", "infer", "--bp_conv_crit", "0", "-t"]
        theirs = per_step(
            lambda k: subprocess.run([*words, str(k)], capture_output=True, check=True)
        )
    mine = per_step(lambda k: rsnum.sbm.belief_propagation(graph, steps=k, tolerance=0))
    row("Belief propagation step, n = 1e5, d = 3", "sbm-bp", theirs, mine)


PEERS = {
    "tramp": tramp,
    "reconstructing_memories": reconstructing_memories,
    "EBPCA": ebpca,
    "LowRAMP": lowramp,
    "sbm-bp": sbm_bp,
}

if __name__ == "__main__":
    for name, compare in PEERS.items():
        if (path := Path(sys.argv[1]).resolve() / name).is_dir():
            sys.path.insert(0, str(path))
            compare(path)
