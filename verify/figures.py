"""The data of the two figures of Lelarge and Miolane, recomputed by rsnum."""

from contextlib import suppress

import numpy as np

import rsnum
from verify.report.records import Figure


def recompute() -> tuple[Figure, ...]:
    figures = []
    for build in (_mmse_against_pca, _phase_diagram):
        # A solver that crashes shows in the claims, and must not cost the user their report.
        with suppress(Exception):
            figures.append(build())
    return tuple(figures)


def _mmse_against_pca() -> Figure:
    lam = np.linspace(0, 8, 161)
    solution = rsnum.solve(rsnum.prior("rademacher"), lam)
    columns = {"lam": lam, "matrix_mmse": solution.matrix_mmse, "mse_pca": solution.mse_pca}
    return Figure(id="mmse-pca", columns={name: tuple(data) for name, data in columns.items()})


def _phase_diagram() -> Figure:
    rows = []
    for p in np.concatenate([np.geomspace(1e-4, 0.02, 14), np.linspace(0.025, 0.25, 46), [0.5]]):
        found = rsnum.thresholds(rsnum.prior("two_point", p=p))
        first = found.lambda_spinodal or found.lambda_stability
        rows.append((p, first, found.lambda_c, found.lambda_stability))
    names = ("p", "lambda_spinodal", "lambda_c", "lambda_stability")
    return Figure(
        id="phase-diagram", columns=dict(zip(names, zip(*rows, strict=True), strict=True))
    )
