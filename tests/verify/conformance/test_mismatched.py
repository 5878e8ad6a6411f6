"""Checking an implementation of the mismatched model."""

import pytest

from verify.conformance import check

SYMMETRIC = """
import numpy as np

Z = np.linspace(-8, 8, 401)
W = np.exp(-Z * Z / 2) / np.exp(-Z * Z / 2).sum()

def saddle(signal, mu, nu, field):
    x, q = np.copysign(1, field), 1
    for _ in range(600):
        h = nu * x + field
        y = h * signal.means[:, None] + np.sqrt(mu * q + h * h * signal.variances)[:, None] * Z
        first, second = np.tanh(y) @ W, np.tanh(y) ** 2 @ W
        x = signal.weights @ (signal.means * first + h * signal.variances * (1 - second))
        q = signal.weights @ second
    return x, q, signal.weights @ np.logaddexp(y, -y) @ W

def pressure(signal, mu, nu, field):
    x, q, bare = saddle(signal, mu, nu, field)
    return bare + mu * (1 - q) ** 2 / 4 - nu * x * x / 2

def mse(signal, mu, nu, field):
    x, q, _ = saddle(signal, mu, nu, field)
    return signal.second_moment**2 / 4 - x * x / 2 + q * q / 4
"""


def test_a_program_that_stays_symmetric(tmp_path):
    (path := tmp_path / "mine.py").write_text(SYMMETRIC)
    assert check(path, tiers="core").exit_code == 0
    report = check(path)
    assert (report.exit_code, report.offered) == (1, ("pressure", "mse"))
    assert [(each.cause, each.quantities) for each in report.diagnoses] == [
        ("replica-symmetric", ("pressure", "mse"))
    ]
    failed = next(result for result in report.results if result.status == "fail")
    assert check(path, cases=failed.id).summary["fail"] == 1


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ("signal,μ,ν,field,pressure\ngaussian,4,2.5,0,1.59710473\ngaussian,4,1,-0.3,1.62139908", 0),
        ("Signal;mu;MSE\ngaussian;6;0,18604978\nsparse_rademacher(0.1);6;0,31445925", 0),
        ("prior,mu,nu,pressure\nrademacher,4,0,1.58478589", 1),
    ],
)
def test_tables(tmp_path, rows, code):
    (path := tmp_path / "mine.csv").write_text(rows, encoding="utf-8")
    assert check(path).exit_code == code


def test_a_row_beyond_the_range(tmp_path):
    (path := tmp_path / "mine.csv").write_text("mu,pressure\n1,0.94314718\n500,17.1234567\n")
    with pytest.raises(ValueError, match="row 3: mu must be a number from 0 to 400"):
        check(path, priors="gaussian")
