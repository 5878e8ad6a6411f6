"""`rsnum.simulate`."""

import os
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, finite_list, single, whole
from rsnum.errors import suggest
from rsnum.finite.amp import STARTS
from rsnum.finite.enumeration import check_size
from rsnum.finite.instance import MAX_LAZY
from rsnum.finite.pca import MAX_STEPS
from rsnum.parallel import Died, completed
from rsnum.priors.prior import Prior, PriorLike, as_prior
from rsnum.rank_one.solve import solve
from rsnum.sweep import journal
from rsnum.sweep.run import METHODS, Run, Task, block_model, measure

MAX_RUNS = 500_000
_STARTS = {"amp": STARTS, "bp": ("auto", "random", "informed")}


def simulate(
    prior: PriorLike,
    lam: ArrayLike,
    n: ArrayLike,
    seeds: int = 10,
    *,
    method: str = "amp",
    start: str = "auto",
    steps: int | None = None,
    degree: float | None = None,
    rng: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Run]:
    """Run a method on `seeds` instances at each λ and n. No result depends on the workers.

    Each run is added to the CSV file `out` as it ends, and those that it holds are not run again.
    """
    prior, lambdas = as_prior(prior), list(dict.fromkeys(finite_list("lam", lam).tolist()))
    sizes = [whole("n", size, 2, MAX_LAZY) for size in dict.fromkeys(finite_list("n", n).tolist())]
    seeds, jobs = whole("seeds", seeds, 1, MAX_RUNS), whole("jobs", jobs, 1, 256)
    if len(lambdas) * len(sizes) * seeds > MAX_RUNS:
        raise ValueError(f"a sweep may have {MAX_RUNS:,} runs")
    _check(prior, method, start, degree, max(lambdas), sizes)
    steps = None if steps is None else whole("steps", steps, 1, MAX_STEPS)
    degree = None if degree is None else single("degree", degree)
    name = prior.spec
    if len(name) > 150 or not prior.name.islower():  # a sample, or a class of the user's
        name = f"{prior.name}~{zlib.crc32(repr((name, prior.mean, prior.variance)).encode()):08x}"
    common = name, method, start, steps, degree, whole("rng", rng, 0, 2**53)
    tasks = [Task(*common, *point) for point in product(lambdas, sizes, range(seeds))]
    theory = dict(zip(lambdas, _theory(prior, method, start, lambdas), strict=True))

    path = None if out is None else Path(out)
    if path and not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}")
    known = {run.key: run for run in journal.read(path)} if path else {}
    if path:
        journal.write(path, known.values())
    waiting, lost = [task for task in tasks if task.key not in known], []
    answers = completed(partial(measure, prior), waiting, jobs, scheduler)
    for done, (position, measured) in enumerate(answers, start=1):
        task = waiting[position]
        if isinstance(measured, Died):
            lost.append(task)
            continue
        numbers = *measured[:2], *theory[task.lam], *measured[2:]
        run = known[task.key] = Run(*task.key, *numbers)
        if path:
            journal.append(path, run)
        if progress:
            progress(len(tasks) - len(waiting) + done, len(tasks))
    if lost:
        raise ValueError(
            f"{len(lost)} runs, the first at n = {lost[0].n:,}, killed each process that tried "
            "them; if memory ran out, use fewer jobs or steps"
        )
    runs = [known.pop(task.key) for task in tasks]
    if path:
        journal.write(path, [*known.values(), *runs])
    return runs


def _check(
    prior: Prior, method: str, start: str, degree: float | None, lam: float, sizes: list[int]
) -> None:
    """What would fail in a worker, perhaps hours in, fails here."""
    if method not in METHODS:
        raise ValueError(f"there is no method {method!r}; {suggest(str(method), METHODS)}")
    if start not in (starts := _STARTS.get(method, ("auto",))):
        raise ValueError(f"for {method}, start must be {' or '.join(starts)}, got {start!r}")
    if (degree is None) == (method == "bp"):
        raise ValueError("method bp needs a degree, and no other takes one")
    if method == "bp":
        block_model(prior, lam, degree).check_fits(min(sizes))
    if method == "exact":
        if not prior.is_finite:
            raise ValueError(f"method exact needs a finite prior, got {prior.name}")
        check_size(len(prior.weights), max(sizes))


def _theory(prior: Prior, method: str, start: str, lambdas: list[float]) -> list[list[float]]:
    found, powers = solve(prior, lambdas), np.linalg.eigvalsh(np.atleast_2d(prior.second_moment))

    def size(overlaps: Floats) -> Floats:
        return np.linalg.norm(overlaps.reshape(len(lambdas), -1), axis=1)

    if method == "pca":
        spikes = np.maximum(np.outer(lambdas, powers**2), 1)
        overlap, error = size(powers * (1 - 1 / spikes)), found.mse_pca
    elif method == "exact":
        overlap, error = size(found.q_star), found.matrix_mmse
    elif start == "informed":
        overlap = size(found.q_informed)
        same = overlap == size(found.q_star)
        error = np.where(same, found.matrix_mmse, powers @ powers - overlap**2)
    else:
        overlap, error = size(found.q_alg), found.mse_alg
    return np.column_stack([overlap, error, found.matrix_mmse]).tolist()


def summary(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """For each λ and n, the means over the seeds and their standard errors."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.lam, run.n].append(run)
    rows = []
    for (lam, n), group in groups.items():
        row: dict[str, Any] = {"lam": lam, "n": n, "seeds": len(group)}
        row["converged"] = sum(run.converged for run in group)
        for name in ("overlap", "mse"):
            values = np.array([getattr(run, name) for run in group])
            error = float(values.std(ddof=1)) / len(group) ** 0.5 if len(group) > 1 else None
            row |= {name: float(values.mean()), f"{name}_error": error}
            row[f"theory_{name}"] = getattr(group[0], f"theory_{name}")
        rows.append(row | {"matrix_mmse": group[0].matrix_mmse})
    return rows
