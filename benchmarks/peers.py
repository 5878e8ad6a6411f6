"""Public programs beside rsnum, in one run.

python benchmarks/peers.py FOLDER

FOLDER holds working copies named replicant, tramp, reconstructing_memories, EBPCA, LowRAMP and
sbm-bp; any that is missing is left out. Errors are relative to rsnum's values, which the oracle
confirms.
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
from mismatched import fresh
from scipy.integrate import quad
from scipy.optimize import brentq, minimize_scalar
from scipy.sparse import triu
from timing import seconds

import rsnum

N = 4000
VERTICES, GRAPH_MODEL = 100_000, rsnum.sbm.two_communities(0.5, 1.5, 3)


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


def propagation_step() -> float:
    graph = rsnum.sbm.sample(GRAPH_MODEL, VERTICES, 0)
    return per_step(lambda k: rsnum.sbm.belief_propagation(graph, steps=k, tolerance=0))


def amp_step(spec: str, lam: float) -> float:
    instance = rsnum.sample(spec, lam, N, 0)
    return per_step(lambda k: rsnum.amp(instance, start="random", steps=k, tolerance=0))


def curve(job: str, peer: str, spec: str, q_star: Callable[[float], float]) -> None:
    lam, start = np.linspace(0.5, 3, 200), time.perf_counter()
    found = np.array([q_star(each) for each in lam.tolist()])
    theirs = time.perf_counter() - start
    mine = seconds(lambda: rsnum.solve(rsnum.prior(spec), lam))
    right = rsnum.solve(spec, lam).q_star
    row(job, peer, theirs, mine, np.max(np.abs(found - right) / np.where(right, right, 1)))


def replicant(folder: Path) -> None:
    """Its `snr` is √λ."""
    sys.path.insert(0, str(folder / "tools"))
    from replicant.families.parisi import sk_frsb
    from replicant.inference import sbm, spiked
    from replicant.inference import spiked_diluted as sparse

    def root(lam: float) -> float:
        def drift(q: float) -> float:
            return spiked.scalar_overlap("rademacher", lam * q) - q

        return brentq(drift, 1e-6, 1) if lam > 1 else 0

    def solved(*prior: object) -> Callable[[float], float]:
        return lambda lam: spiked.spiked_state_evolution(lam**0.5, *prior).q

    def critical() -> float:
        sparse.clear_caches()
        return float(sparse.diluted_it_threshold(0.05)) ** 2

    name, spec = "replicant", "sparse_rademacher(0.05)"
    one_mmse(name, lambda gamma: spiked.scalar_mmse("rademacher", gamma))
    curve("200 λ, its kernel and a root finder", name, "rademacher", root)
    curve("200 λ", name, "rademacher", solved("rademacher"))
    curve("200 λ, sparse", name, spec, solved("diluted_rademacher", 0.05))
    mine = seconds(lambda: rsnum.thresholds(rsnum.prior(spec)))
    error = abs(critical() / rsnum.thresholds(spec).lambda_c - 1)
    row("Thresholds, sparse", name, seconds(critical), mine, error)

    fresh("gaussian", 3, 2)  # loads scipy
    start, pressure = time.perf_counter(), -2 * float(sk_frsb(2, grid=3).f)
    theirs, mine = time.perf_counter() - start, seconds(lambda: fresh("rademacher", 4, 0))
    row("SK, β = 2", name, theirs, mine, abs(pressure / fresh("rademacher", 4, 0).pressure - 1))

    matrix, x = spiked.spiked_matrix(N, 2, "rademacher", 0)
    options = {"snr": 2, "seed": 0, "init": "planted", "gamma0": 1, "x0": x}
    theirs = per_step(lambda k: spiked.spiked_amp(matrix, "rademacher", iters=k, **options))
    row("AMP step, ±1", name, theirs, amp_step("rademacher", 4))
    within, between = GRAPH_MODEL.rates[0]
    graph = sbm.sbm_sample(VERTICES, within, between, 0)
    theirs = per_step(lambda k: sbm.sbm_bp(graph, within, between, iters=k, seed=0, tol=0))
    row("Belief propagation step", name, theirs, propagation_step())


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
    graph = rsnum.sbm.sample(GRAPH_MODEL, VERTICES, 0)
    rates = map(str, GRAPH_MODEL.rates[np.triu_indices(2)])
    with tempfile.NamedTemporaryFile(suffix=".edgelist") as file:
        np.savetxt(file.name, np.column_stack(triu(graph.adjacency).nonzero()), "%d")
        words = [folder / "bin" / "bp", "-l", file.name, "-n", "50000", "50000", "--cab", *rates]
        words += ["--pa", "0.5", "0.5", "-i", "0", "-m", "infer", "--bp_conv_crit", "0", "-t"]
        theirs = per_step(
            lambda k: subprocess.run([*words, str(k)], capture_output=True, check=True)
        )
    row("Belief propagation step", "sbm-bp", theirs, propagation_step())


PEERS = {
    "replicant": replicant,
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
