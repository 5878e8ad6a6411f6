"""Plant bugs in a copy of rsnum, one at a time. `rsverify run` should go red for each.

python benchmarks/planted.py [NUMBER…]

The claims named beside a bug run first, to save time. If they pass, every claim runs.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The file, its text, the wrong text, and the claims that should notice.
BUGS = [
    ("priors/families", "(on, 2 * off, on)", "(on, off, on)", "rho-star"),
    ("priors/families", "(b - a) ** 2 / 12", "(b - a) ** 2 / 6", "named-priors"),
    ("priors/families", "(off, on), Fraction(on + off, on)", "(off, on), ONE", "named-priors"),
    ("priors/law", "unit_squared * c * c, tail", "unit_squared * abs(c), tail", "covariance"),
    ("priors/spec", "return value / divisor", "return value // divisor", "named-priors"),
    ("priors/draw", "np.sqrt(prior.variances)[chosen]", "prior.variances[chosen]", "named-priors"),
    (
        "priors/distributions",
        "loc + scale * Fraction(mean)",
        "loc + Fraction(mean) + 1",
        "special-routes",
    ),
    ("scalar/piecewise", "_MARGIN = 46", "_MARGIN = 20", "nishimori-overlap"),
    ("scalar/pairs", "np.arange(-228, 229)", "np.arange(-80, 81)", "nishimori-overlap"),
    ("scalar/posterior", "(1 + np.multiply.outer", "(1.001 + np.multiply.outer", "nishimori-*"),
    ("scalar/channel", "standard.mean_squared / 2 +", "standard.mean_squared +", "scalar-*"),
    ("scalar/thinning", "_KEPT = 10", "_KEPT = 2", "special-routes"),
    ("scalar/simplex", "(count - 2) *", "(count - 1.99) *", "rank-k-envelope"),
    ("rank_one/branches", "TIE = 1e-13", "TIE = 1e-6", "envelope"),
    ("rank_one/solve", "spike * (2 - 1 / spike)", "spike * (2 - 1 / spike**2)", "gaussian-prior"),
    ("rank_one/solve", '"q_informed": q[2]', '"q_informed": q[0]', "state-evolution"),
    ("rank_one/thresholds", "min((stability, *jumps))", "stability", "threshold"),
    ("rank_one/critical", "xtol=1e-15 *", "xtol=1e-3 *", "rho-star"),
    ("certified/certify", "(ball(prior.second_moment) + q)", "(2 * q)", "special-routes"),
    ("finite/instance", "(lam / n) ** 0.25", "(lam / n / 2) ** 0.25", "rs-formula"),
    ("finite/amp", "reaction = given.lam *", "reaction = 0.5 * given.lam *", "amp-*"),
    ("finite/posterior", "given.lam / (2 * n)", "given.lam / (2 * n - 2)", "posterior"),
    ("finite/pca", "np.sqrt(power * (1 - 1 /", "np.sqrt(power * (1 - 0 /", "pca-*"),
    ("finite/sampler", "-given.lam / (2 * given.n)", "-given.lam / given.n", "posterior"),
    ("sbm/graph", "kept = i < j if", "kept = i != j if", "sbm-parameters"),
    ("rank_k/search", "        if close[number]", "        if number < 2", "rank-k-invariants"),
    ("rank_k/sobol", "mass /= 2 * mass.sum()", "mass /= 2.1 * mass.sum()", "rank-k-*"),
    ("rank_k/scan", "6 * form.variances[-1]", "0.95 * form.variances[-1]", "rank-k-invariants"),
    ("mismatched/solve", "x * x / 2 + q2 / 4", "x * x / 2 + q2 / 2", "mismatched-mse-limit"),
    ("mismatched/stepping", "late - start), span", "early - start), span", "sk-*"),
    ("mismatched/breaking", "lowest**2 / 4", "lowest**2 / 2", "four-phases"),
]


def red(copy: Path, *claims: str) -> list[str]:
    """The claims that did not pass. Python takes both packages from its starting folder."""
    words = [sys.executable, "-c", "from verify.cli import main; main()", "run", *claims]
    done = subprocess.run(words, cwd=copy, capture_output=True, check=False)
    if done.returncode != 1:
        return []
    results = json.loads((copy / "reports/latest/report.json").read_bytes())["results"]
    return [each["id"] for each in results if each["status"] in ("fail", "error")]


def main() -> None:
    for number in map(int, sys.argv[1:] or range(1, len(BUGS) + 1)):
        name, right, wrong, claims = BUGS[number - 1]
        with tempfile.TemporaryDirectory() as folder:
            for package in ("rsnum", "verify"):
                shutil.copytree(ROOT / package, Path(folder, package))
            path = Path(folder, "rsnum", f"{name}.py")
            if (text := path.read_text(encoding="utf-8")).count(right) != 1:
                raise SystemExit(f"bug {number}: {name} no longer has {right!r} just once")
            path.write_text(text.replace(right, wrong), encoding="utf-8")
            caught = red(Path(folder), claims) or red(Path(folder))
        print(number, name, "caught by " + ", ".join(caught) if caught else "SURVIVED", flush=True)


if __name__ == "__main__":
    main()
