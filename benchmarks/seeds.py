"""Run the simulations on many seeds: their verdicts, and how much of each allowance is used.

python benchmarks/seeds.py [SEEDS] [CLAIM…] [--full]
"""

import sys
from collections import Counter, defaultdict

import numpy as np

from rsnum.parallel import completed
from verify import claims
from verify.engine.trial import run_check
from verify.report import wording
from verify.report.records import Evidence, Settings


def simulations(settings):
    return [
        (claim.id, run_check(claim, check, settings))
        for claim in claims.select(settings.claims)
        for check in claim.checks
        if check.evidence == Evidence.SIMULATION
    ]


def main():
    count = int(next((word for word in sys.argv[1:] if word.isdigit()), 50))
    names = tuple(word for word in sys.argv[1:] if not (word.isdigit() or word == "--full"))
    runs = [
        Settings(claims=names, seed=seed, full="--full" in sys.argv) for seed in range(1, count + 1)
    ]
    verdicts, pooled, weakest = Counter(), defaultdict(list), defaultdict(list)
    for _, results in completed(simulations, runs, 2, None):
        for name, result in results:
            verdicts["pass" if result.status == "pass" else f"{name}: {result.status}"] += 1
            weakest[name].append(result.control.worst.severity[1] if result.control.worst else 0)
            for each in result.estimates:
                pooled[name, str(each.input), each.quantity, wording.size(each.estimate)].append(
                    each
                )
    print("claim | case | quantity | size | bias ± s.e. | allowance | most of the tolerance used")
    for key, found in pooled.items():
        first, values = found[0].estimate, np.array([each.estimate.value for each in found])
        error = np.mean([each.estimate.standard_error for each in found]) / len(found) ** 0.5
        bias = f"{values.mean() - first.limit:.2g} ± {error:.1g}"
        used = max(each.severity[1] for each in found)
        print(*key, bias, f"{first.allowance:.2g}", f"{used:.2f}", sep=" | ")
    for name, ratios in weakest.items():
        print(f"{name}: its control was at least {min(ratios):.2f} tolerances away")
    print(dict(verdicts), f"from {len(pooled)} comparisons a run")


if __name__ == "__main__":
    main()
