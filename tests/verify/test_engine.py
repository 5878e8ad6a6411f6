"""Every way in which a check could pass without deserving to."""

import math
import sys

import mpmath
import pytest

from verify import strategies
from verify.claims import BY_ID
from verify.engine.claim import Claim, Generated, Listed, at_lam, check, wrong
from verify.engine.compare import at_least, at_most, close, same
from verify.engine.trial import run_check
from verify.oracle import Undecided
from verify.report.records import Evidence, Settings, Status, overall


def run(judge, inputs=None, witnesses=(), **settings):
    made = check(Evidence.NUMERIC, wrong("two", witnesses, value=2), inputs)(judge)
    return run_check(Claim("toy", "", "", (), "", (made,)), made, Settings(**settings))


def test_a_sound_check_passes():
    result = run(lambda case, value=1: [close("x", value, 1, 1e-9)])
    assert (result.status, result.control.rejected, result.cases) == ("pass", True, 1)


def test_a_check_that_accepts_its_control_fails():
    result = run(lambda case, value=1: [close("x", value, 1, 10)])
    assert (result.status, result.control.rejected) == ("fail", False)


def test_crashing_on_the_control_is_not_rejecting_it():
    assert run(lambda case, value=1: [same("x", 1 / (2 - value), 1)]).status == "error"


def test_nor_is_failing_a_comparison_and_then_crashing():
    def judge(case, value=1):
        yield same("x", value, 1)
        yield same("y", 1 / (2 - value), 1)

    result = run(judge)
    assert (result.status, result.control.rejected) == ("error", None)


def test_a_check_that_compares_nothing_is_an_error():
    assert run(lambda case, value=1: []).status == "error"
    assert run(lambda case, value=1: [same("x", value, 1)], Listed([])).status == "error"


def test_a_generated_check_needs_a_witness():
    assert run(lambda case, value=1: [same("x", value, 1)], Generated(None, 3)).status == "fail"


@pytest.mark.parametrize("compare", [close, at_most, at_least])
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_numbers_that_are_not_finite_never_pass(compare, bad):
    assert not compare("x", bad, 1, 1e-9).holds
    assert not compare("x", 1, bad, 1e-9).holds
    assert not compare("x", 1, 2, 1e-9, bad).holds
    findings = [close("a", 1, 1, 1e-9), compare("x", bad, 1, 1e-9), same("b", 1, 1)]
    assert run(lambda case, value=1: findings).worst.quantity == "x"


def test_small_values_are_compared_in_their_own_right():
    assert not close("x", 0, 1e-200, 1e-12).holds
    assert close("x", 0, mpmath.mpf("1e-400"), 1e-12).holds


def test_a_crash_names_its_case():
    def judge(case, value=1):
        yield same("x", value, 1)
        if case.lam == 3:
            sys.exit("gave up")

    result = run(judge, Listed(at_lam("rademacher", 2, 3, 4)))
    assert (result.status, result.cases, result.culprit.lam) == ("error", 3, 3)
    assert "gave up" in result.message


def test_undecided_is_not_a_pass():
    def judge(case, value=1):
        if case.lam == 3:
            raise Undecided("too hard")
        yield same("x", value, 1)

    assert run(judge, Listed(at_lam("rademacher", 2, 3))).status == "undecided"
    assert overall([]) == overall([Status.SKIP]) == "skip"


def test_a_failure_is_shrunk_and_comes_with_a_command():
    def judge(case, value=1):
        yield at_most("atoms", value * len(case.prior.weights), 2)

    inputs = Generated("lam", 50, strategies.plain_priors())
    result = run(judge, inputs, at_lam("rademacher", 1))
    assert result.status == "fail"
    assert result.worst.found == "3.0"
    assert result.culprit.prior.endswith("weights=[1,1,1])")
    assert (
        result.repeat
        == f"rsverify run toy --prior '{result.culprit.prior}' --lam {result.culprit.lam}"
    )


def test_the_seed_decides_the_examples():
    def seen(seed):
        cases = []

        def judge(case, value=1):
            cases.append((case.prior.spec, case.lam))
            yield same("x", value, 1)

        run(judge, Generated("lam", 10), at_lam("rademacher", 1), seed=seed)
        return cases

    assert seen(1) == seen(1) != seen(2)


def test_the_callers_precision_comes_back():
    with mpmath.workdps(7):
        run(lambda case, value=1: [close("x", value, 1, 1e-9)])
        assert mpmath.mp.dps == 7


def test_a_prior_that_the_oracle_lacks_is_undecided():
    claim, settings = BY_ID["i-mmse"], Settings(prior="scipy.stats.logistic")
    found = {run_check(claim, each, settings).status for each in claim.checks}
    assert found == {Status.PASS, Status.UNDECIDED}  # the symbolic check needs no prior


@pytest.mark.parametrize("trouble", [Undecided("too hard"), ZeroDivisionError()])
def test_a_refutation_stands_if_the_check_then_stops(trouble):
    def judge(case, value=1):
        yield same("x", value + (case.lam == 3), 1)
        if case.lam == 3:
            raise trouble

    result = run(judge, Listed(at_lam("rademacher", 2, 3)))
    assert (result.status, result.culprit.lam, result.worst.found) == ("fail", 3, "2")
