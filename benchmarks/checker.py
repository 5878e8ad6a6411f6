"""Time `rsverify check` as a whole process: `python benchmarks/checker.py` prints a table."""

import tempfile
from pathlib import Path

import numpy as np
from timing import command

import rsnum

PRIOR = "sparse_rademacher(0.05)"
TRIANGLE = "discrete([[1,0],[-0.5,1],[0.25,-1]],[5,3,2])"
WRAPPER = """
import rsnum
for name in ("mmse", "overlap", "scalar_information", "free_energy"):
    globals()[name] = lambda p, x, name=name: getattr(rsnum.channel(p, x), name)
for name in ("q_star", "q_alg", "mutual_information", "matrix_mmse"):
    globals()[name] = lambda p, x, name=name: getattr(rsnum.solve(p, x), name)
"""


def main(folder: Path) -> None:
    def row(job: str, *arguments: str) -> None:
        seconds, megabytes = command("rsverify", "check", *arguments, folder=folder)
        print(f"| {job} | {seconds:.1f} | {megabytes:.0f} |")

    print("| Checked | Seconds | Peak MB |\n|---|--:|--:|")
    (folder / "right.py").write_text(WRAPPER)
    (folder / "wrong.py").write_text(WRAPPER + "q_star = q_alg")
    row("A fast Python program with eight quantities", "right.py")
    row("The same with a wrong branch, diagnosed and plotted", "wrong.py")
    row("The same as the first, on a prior of the user's", "right.py", "--prior", "two_point(0.07)")
    (folder / "vector.py").write_text(
        "import rsnum\ndef mutual_information(p, x): return rsnum.solve(p, x).mutual_information"
    )
    row("One quantity, three atoms in the plane", "vector.py", "--prior", TRIANGLE)
    (folder / "spins.py").write_text(
        "import rsnum\ndef pressure(*given): return rsnum.solve_mismatched(*given).pressure"
    )
    row("The pressure of the mismatched model", "spins.py")

    lam = np.linspace(0.5, 3, 100_000)
    solution = rsnum.solve(PRIOR, lam)
    names = ["q_star", "q_alg", "mutual_information", "matrix_mmse"]
    for job, count, factor in (("", 1, 1), ("", 4, 1), (", all wrong", 4, 2)):
        columns = [factor * getattr(solution, name) for name in names[:count]]
        header = " ".join(["lam", *names[:count]])
        np.savetxt(folder / "table.txt", np.column_stack([lam, *columns]), header=header)
        row(f"100,000 rows × {count}{job}", "table.txt", "--prior", PRIOR)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
