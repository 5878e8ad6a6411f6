"""The claims of `rsverify run`, one test for each check."""

import pytest

from verify import claims
from verify.engine.trial import run_check
from verify.report import html, wording
from verify.report.records import Settings

CHECKS = [
    pytest.param(claim, check, id=f"{claim.id}-{check.judge.__name__}")
    for claim in claims.BY_ID.values()
    for check in claim.checks
]


@pytest.mark.parametrize(("claim", "check"), CHECKS)
def test_check_passes_rejects_its_control_and_is_typeset(claim, check):
    result = run_check(claim, check, Settings())
    assert result.status == "pass", "\n".join([*wording.diagnosis(result), result.repeat])
    assert result.control.rejected
    for latex in (*claim.statement, *(step.latex for step in result.steps), claim.printed or "0"):
        typeset = html.mathml(latex)
        assert "<code>" not in typeset, latex
        assert "\\" not in typeset, latex


def test_selection():
    chosen = claims.select(["Q_STAR-*", "i-mmse", "q-star-limits"])
    assert [claim.id for claim in chosen] == ["i-mmse", "q-star-monotone", "q-star-limits"]
    with pytest.raises(ValueError, match="did you mean 'envelope'"):
        claims.select(["i-mmse", "envelop"])


@pytest.mark.parametrize("name", ["posterior", "information-free-energy", "guerra-derivative"])
def test_a_strength_beyond_the_quadrature_is_undecided(name):
    claim = claims.BY_ID[name]
    result = run_check(claim, claim.checks[1], Settings(prior="rademacher", lam=1e4))
    assert result.status == "undecided"


@pytest.mark.parametrize(
    ("name", "judge", "settings"),
    [
        ("nishimori-overlap", "overlap_identity", {"prior": "bernoulli(1e-40)", "gamma": 200}),
        ("potential-information-form", "both_forms", {"prior": "two_point(1e-25)"}),
        ("bernoulli-prior", "free_energy", {"prior": "bernoulli(1e-25)", "gamma": 0.5}),
        ("q-star-monotone", "never_decreases", {"prior": "scaled(two_point(0.1),1e60)"}),
        ("matrix-i-mmse", "slope_summed", {"prior": "scaled(two_point(0.2),1e-3)"}),
        ("posterior", "enumerated", {"prior": "scaled(two_point(0.1),1e60)"}),
        ("guerra-bound", "bound_of_two", {"prior": "scaled(bernoulli(0.01),1e-60)"}),
        (
            "information-free-energy",
            "information_summed",
            {"prior": "discrete([0,1,2],[1,1,1e-250])"},
        ),
    ],
)
def test_a_true_claim_passes_on_an_extreme_prior(name, judge, settings):
    claim = claims.BY_ID[name]
    (check,) = (each for each in claim.checks if each.judge.__name__ == judge)
    result = run_check(claim, check, Settings(**settings))
    assert result.status == "pass", wording.diagnosis(result)


def test_a_bernoulli_prior_that_counts_as_centred_is_skipped():
    claim = claims.BY_ID["bernoulli-prior"]
    result = run_check(claim, claim.checks[1], Settings(prior="bernoulli(1e-40)"))
    assert result.status == "skip"
