"""Random priors over the whole stated range, against the oracle.

python benchmarks/stress.py [COUNT] [FIRST SEED] [JOBS]
"""

import sys
import time
import warnings
from collections import Counter

import mpmath
import numpy as np

import rsnum
from rsnum.parallel import completed
from rsnum.scalar.channel import QUANTITIES
from verify.oracle import Undecided, channel
from verify.oracle.dense import Dense
from verify.scales import extent, lambda_unit


def random_spec(rng: np.random.Generator) -> str:
    """Most are ordinary; the rest reach the limits on weights, gaps, the mean and the scale."""
    count = rng.integers(2, 6)
    rare, wide, far, scale = (
        rng.choice(depths, p=[0.55, 0.3, 0.15])
        for depths in ([3, 12, 250], [1, 6, 20], [0, 6, 20], [0, 10, 45])
    )
    values = rng.choice([-1, 1], count) * 10 ** rng.uniform(-wide, 0, count)
    weights = np.append(1, 10 ** rng.uniform(-rare, 0, count - 1))
    weights[1] = max(weights[1], 1e-40)  # or the deviation is too small beside the gaps

    def listed(numbers: np.ndarray, shift: int = 0) -> str:
        exact = (rsnum.priors.spec.number(f"{x:.2g}") + shift for x in numbers)
        return f"[{','.join(map(str, exact))}]"

    shift = int(10 ** rng.uniform(0, far)) * bool(far)
    spec = f"discrete({listed(values, shift)},{listed(weights)})"
    if rng.random() < 0.25:
        spreads = 10 ** rng.uniform(-wide, 1, count) * (rng.random(count) < 0.6)
        spec = f"gaussian_mixture({listed(values, shift)},{listed(spreads)},{listed(weights)})"
    spec = f"centred({spec})" if rng.random() < 0.4 else spec
    return f"scaled({spec},1e{rng.integers(-scale, scale + 1)})"


def misses(prior: rsnum.Prior, rng: np.random.Generator) -> dict[str, float]:
    """Each error as a share of its stated bound."""
    gamma = 10 ** rng.uniform(-12 if rng.random() < 0.3 else -2, 2.5)
    gamma /= rng.choice([prior.variance, extent(prior) / 10]) or 1
    found, marks = rsnum.channel(prior, gamma), rsnum.thresholds(prior)
    values = {name: getattr(found, name) for name in QUANTITIES}
    lam = rng.choice(
        [*marks.jumps, *marks.alg_jumps, lambda_unit(prior) * 10 ** rng.uniform(-1, 1.5)]
    )
    lam *= 1 + rng.choice([-1, 1]) * 10 ** rng.uniform(-7, -0.5)
    best = rsnum.solve(prior, lam)

    def share(value: float, exact: object, bound: float) -> float:
        return float(abs(value - exact) / max(abs(exact), 1e-300) / bound)

    exact, at = (channel.values(prior, g, 15) for g in (gamma, mpmath.mpf(lam) * best.q_star))
    shares = {name: share(values[name], getattr(exact, name), 1e-12) for name in QUANTITIES}
    shares["q*"] = share(best.q_star, at.overlap, 1e-10)
    information = at.scalar_information + lam * at.mmse**2 / 4
    shares["information"] = share(best.mutual_information, information, 1e-10)
    dense, costs = Dense(prior), []
    for excess in np.append(0, dense.grid(lam)[::3]):
        try:
            costs.append(dense.cost(lam, excess))
        except Undecided:  # too strong for doubles
            spent = channel.values(prior, dense.strength(lam, excess), 13).scalar_information
            costs.append(float(spent) + lam * (dense.variance - excess) ** 2 / 4)
    rival = min(costs)
    excess = best.mutual_information - rival - dense.information_error(rival)
    shares["global"] = max(excess, 0) / (1e-10 * rival or 1)
    return shares


def trial(seed: int) -> tuple[str, str, float]:
    rng, start = np.random.default_rng(seed), time.perf_counter()
    spec = random_spec(rng)
    try:
        prior = rsnum.prior(spec)
    except ValueError:
        return "past a limit", spec, 0.0
    try:
        with warnings.catch_warnings(), mpmath.workdps(80):
            warnings.simplefilter("error")
            rsnum.thresholds(prior)
            taken = time.perf_counter() - start
            wrong = {name: f"{x:.2g}" for name, x in misses(prior, rng).items() if not x <= 1}
    except Undecided:
        return "beyond the oracle", spec, taken
    except Exception as error:
        return f"BAD {error!r}", spec, 0.0
    return f"BAD {wrong}" if wrong else "right", spec, taken


def main() -> None:
    count, first, jobs = (*map(int, sys.argv[1:]), *(5000, 0, 2)[len(sys.argv) - 1 :])
    verdicts, slowest = Counter(), 0.0
    for number, (verdict, spec, taken) in completed(trial, range(first, first + count), jobs, None):
        verdicts[verdict[:3] if verdict.startswith("BAD") else verdict] += 1
        slowest = max(slowest, taken)
        if verdict.startswith("BAD"):
            print(first + number, verdict, spec, flush=True)
    print(dict(verdicts), f"slowest thresholds {slowest:.2g} s")


if __name__ == "__main__":
    main()
