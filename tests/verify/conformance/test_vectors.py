"""Checking an implementation for priors on ℝᵏ."""

import pytest

import rsnum
from verify.conformance import check

PAIR = "product(rademacher,sparse_rademacher(0.05))"
GAUSSIAN = """
import numpy as np

def q_norm_sq(prior, lam):
    spectrum = np.linalg.eigvalsh(prior.variances[0])
    return np.sum(np.maximum(spectrum - 1 / (lam * spectrum), 0) ** 2)
"""
UNINFORMED = """
import rsnum

def q_norm_sq(prior, lam):
    return sum(rsnum.solve(factor, lam).q_alg ** 2 for factor in prior.factors)
"""


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_a_right_program(tmp_path):
    report = check(
        written(tmp_path, "a.py", GAUSSIAN), priors="gaussian(cov=[[2,1],[1,1]])", fuzz=3
    )
    assert (report.exit_code, report.offered) == (0, ("q_norm_sq",))
    assert "rsnum, confirmed by the oracle" in report.judges


def test_a_local_maximiser(tmp_path):
    report = check(written(tmp_path, "a.py", UNINFORMED), priors=PAIR)
    assert (report.exit_code, [each.cause for each in report.diagnoses]) == (
        1,
        ["uninformed-branch"],
    )


@pytest.mark.parametrize(("value", "code"), [("0.64711386", 0), ("0.64721386", 1)])
def test_a_table_with_both_kinds_of_prior(tmp_path, value, code):
    rows = f"prior;lam;q_star;q_norm_sq\nrademacher;2;0.61844751;\n{PAIR};0.9;;{value}\n"
    assert check(written(tmp_path, "a.csv", rows)).exit_code == code


def test_a_number_for_a_matrix_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"row 2: .* give q_norm_sq"):
        check(written(tmp_path, "a.csv", "lam,q_star\n2,0.7468916\n"), priors="communities(3)")


@pytest.mark.parametrize(("digits", "value", "code"), [(6, 2.294285, 3), (2, 2.294285, 0)])
def test_sampling_error_is_never_a_pass(tmp_path, digits, value, code):
    prior = rsnum.prior("discrete", values=rsnum.prior("communities(5)").values).spec
    table = written(tmp_path, "a.csv", f"lam,q_norm_sq\n1.5,{value:.7f}\n")
    assert check(table, priors=prior, digits=digits).exit_code == code
