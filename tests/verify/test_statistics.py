"""A simulation must neither cry wolf nor pass for want of power."""

import math

import numpy as np
import pytest
from scipy import stats

from verify import claims
from verify.claims.mismatched import mse, parisi
from verify.engine import statistics, suite
from verify.engine.claim import Claim, check, wrong
from verify.engine.statistics import estimated
from verify.engine.trial import run_check
from verify.report import files
from verify.report.records import Evidence, Settings
from verify.simulations import graphs, matrices

NOISE = np.tile([-1.0, 1.0], 8)  # mean 0, standard error 1/√15


def run(samples, wrong_limit):
    def judge(case, limit=0):
        yield estimated("x", samples, limit, 0.01, 100)

    made = check(Evidence.SIMULATION, wrong("", limit=wrong_limit))(judge)
    return run_check(Claim("toy", "", "", (), "", (made,)), made, Settings(seed=7))


def test_the_margin_is_students():
    found = estimated("x", 0.01 * NOISE, 0, 0.5, 100)
    chance = 2 * stats.t(15).sf((found.tolerance - 0.5) / (0.01 / 15**0.5))
    assert chance * statistics.MOST_COMPARISONS == pytest.approx(1e-3)


@pytest.mark.parametrize(
    ("samples", "wrong_limit", "status"),
    [
        (0.01 * NOISE, 1, "pass"),
        (0.01 * NOISE, 0.02, "undecided"),
        (NOISE, 100, "undecided"),
        (0.01 * NOISE[:4], 1, "undecided"),
        (0.01 * NOISE + 0.1, 1, "fail"),
        (NOISE + 50, 1, "fail"),
        ([*NOISE, math.nan], 1, "fail"),
    ],
)
def test_verdicts(samples, wrong_limit, status):
    result = run(samples, wrong_limit)
    assert result.status == status
    assert status != "fail" or result.repeat == "rsverify run toy --seed 7"


def test_a_bound_is_one_sided():
    assert estimated("x", 0.01 * NOISE, 1, 0, 9, relation="≤").holds
    assert not estimated("x", 0.01 * NOISE, -1, 0, 9, relation="≤").holds
    assert not estimated("x", [*NOISE, math.nan], 1, 0, 9, relation="≤").holds


def test_a_full_run_keeps_within_the_union_bound(monkeypatch):
    class Zeros(dict):
        def __missing__(self, name):
            return np.zeros(24)

    for module, names in ((matrices, "posteriors spectra"), (graphs, "beliefs edge_rates")):
        for name in names.split():
            monkeypatch.setattr(module, name, lambda *arguments: Zeros())
    for module in (parisi, mse):
        monkeypatch.setattr(module, "spins", lambda *arguments: Zeros())
    monkeypatch.setattr(matrices, "final_errors", lambda *arguments: np.zeros(12))
    for name in ("overlap_moments", "iterations"):
        monkeypatch.setattr(matrices, name, lambda *arguments: np.zeros((12, 30)))
    results = [
        run_check(claim, each, Settings(full=claim.id != "pinned-overlap"))
        for claim in claims.BY_ID.values()
        for each in claim.checks
        if each.evidence == Evidence.SIMULATION
    ]
    assert all(result.estimates for result in results)
    assert sum(len(result.estimates) for result in results) <= statistics.MOST_COMPARISONS - 3


def test_the_report_shows_estimates_and_their_convergence(tmp_path):
    report = suite.run(Settings(claims=("mmse-limit",), seed=3))
    files.write(report, tmp_path)
    estimates = report.results[0].checks[0].estimates
    assert [each.estimate.n for each in estimates] == [5, 10, 20]
    assert estimates[0].estimate.limit == pytest.approx(1 - 0.6184475093**2)
    for name in ("report.md", "report.html"):
        assert estimates[-1].found in (tmp_path / name).read_text(encoding="utf-8")
    assert "mmse-limit" in (tmp_path / "figure-convergence.svg").read_text(encoding="utf-8")
    assert files.read(tmp_path / "report.json") == report


def test_beliefs_do_not_keep_the_classes_swapped():
    # One of these starts is almost orthogonal to the classes, which then emerge late.
    assert graphs.beliefs(49, 0.3, 3.0, 24, 6000, 12, "random")["mmse"].max() < 0.35
