from xml.etree import ElementTree

import pytest

from verify.conformance import check

SOURCE = """
    def mmse(prior, gamma):
        if gamma == 3:
            {}
        return 1 / (1 + gamma) + (gamma == 8)
"""


@pytest.fixture
def against(script, tmp_path):
    def run(old, new, **options):
        check(script(SOURCE.format(old), "old.py"), priors="gaussian", out=tmp_path / "old")
        settings = {"priors": "gaussian", "baseline": tmp_path / "old/report.json"} | options
        return check(script(SOURCE.format(new)), out=tmp_path / "new", **settings)

    return run


def test_an_old_failure_does_not_fail_the_run(against, tmp_path):
    report = against("return 0.26", "pass")
    assert (report.exit_code, report.baseline.worse) == (0, ())
    assert [(c.id, c.what) for c in report.baseline.better] == [
        ("mmse:gaussian:gamma=3", "now passes")
    ]
    assert report.baseline.still_failing == 2  # the value at γ = 8, and monotonicity
    suite = ElementTree.parse(tmp_path / "new/junit.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("errors")) == ("0", "0")


@pytest.mark.parametrize(
    ("new", "what"),
    [
        ("return 0.26", "a new failure"),
        ("return 0.2500001", "from 10 digits to 7"),
        ("raise NotImplementedError", "no longer answered"),
        ("raise KeyError", "no longer answered"),
    ],
)
def test_what_got_worse_fails_the_run(against, new, what):
    report = against("pass", new)
    assert report.exit_code == 1
    assert [(c.id, c.what) for c in report.baseline.worse] == [("mmse:gaussian:gamma=3", what)]


@pytest.mark.parametrize("other", [{"digits": 4}, {"tiers": "core"}, {"priors": "rademacher"}])
def test_a_baseline_with_other_settings_is_refused(against, other):
    with pytest.raises(ValueError, match=f"was made with {next(iter(other))}"):
        against("pass", "pass", **other)
