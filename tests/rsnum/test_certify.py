from fractions import Fraction

import flint
import pytest
from flint import arb
from hypothesis import given, settings
from mpmath import mp

import rsnum
from rsnum.certified import channel, thresholds
from rsnum.certified.balls import ball, decimal
from rsnum.certified.exact import Exact
from verify import strategies
from verify.oracle import channel as oracle

FIELDS = ("q_star", "mutual_information", "matrix_mmse")
FIVE_ATOMS = "discrete([-3,-1,0.5,2,7],[10,20,40,29,1])"
MIXTURE = "gaussian_mixture([-1,0,2],[0.25,0,1],[7,5,3])"


@pytest.fixture(autouse=True)
def precision():
    with flint.ctx.workprec(600), mp.workdps(90):
        yield


def holds(enclosure, value, digits):
    """Whether a ball meets a value that is known to so many digits."""
    return enclosure.overlaps(arb(str(value)) * arb(1, 10.0**-digits))


def is_tight(enclosure, digits):
    return enclosure.rad() <= abs(enclosure.mid()) / arb(10) ** digits


def test_reference(solve_row):
    if not rsnum.prior(solve_row["prior"]).is_mixture:
        with pytest.raises(ValueError, match="finite or a Gaussian mixture"):
            rsnum.certify(solve_row["prior"], solve_row["lam"])
        return
    coarse, fine = (rsnum.certify(solve_row["prior"], solve_row["lam"], n) for n in (8, 30))
    for name in FIELDS:
        wide, narrow, expected = getattr(coarse, name), getattr(fine, name), solve_row[name]
        assert holds(narrow, expected, 24) or (expected == "0" and 0 < narrow < 1e-300)
        assert wide.overlaps(narrow)
        assert is_tight(wide, 8)
        assert is_tight(narrow, 30)


def test_reference_thresholds(thresholds_row):
    if rsnum.prior(thresholds_row["prior"]).is_mixture:
        found = rsnum.certify_thresholds(thresholds_row["prior"], 22)
        expected = [thresholds_row["lambda_c"], *thresholds_row["jumps"]]
        for each, value in zip([found.lambda_c, *found.jumps], expected, strict=True):
            assert each is None if value is None else holds(each, value, 24) and is_tight(each, 22)
    else:
        with pytest.raises(ValueError, match="finite or a Gaussian mixture"):
            rsnum.certify_thresholds(thresholds_row["prior"])


@pytest.mark.parametrize("bits", [3, 130])
@pytest.mark.parametrize(
    ("spec", "gamma"),
    [(FIVE_ATOMS, "0.7"), (MIXTURE, "3"), ("rademacher", "400"), ("bernoulli(1e-9)", "1e-7")],
)
def test_the_channel_contains_the_oracle(spec, gamma, bits):
    prior = rsnum.prior(spec)
    expected = oracle.values(prior, mp.mpf(gamma), 55)
    found = channel.enclose(Exact(prior), Fraction(gamma), bits, channel.Effort())
    assert holds(found[0], expected.mmse, 54)
    assert holds(found[1], expected.scalar_information, 54)


@pytest.mark.parametrize("spec", [FIVE_ATOMS, MIXTURE, "two_point(0.01)"])
@pytest.mark.parametrize("gamma", ["1e-6", "0.03", "5"])
def test_the_bounds_on_the_bend_hold(spec, gamma):
    prior = rsnum.prior(spec)
    bend = oracle.derivatives(prior, mp.mpf(gamma), 6)[1].overlap
    least, most = Exact(prior).bend(Fraction(gamma), Fraction(gamma))
    assert float(least) < bend < float(most)


def test_a_hundred_digits():
    found = rsnum.certify("gaussian", "7/3", 100)
    assert found.q_star.contains(ball(Fraction(4, 7)))
    assert found.mutual_information.overlaps(ball(Fraction(7, 3)).log() / 2 + arb(3) / 28)
    coarse, fine = (rsnum.certify(FIVE_ATOMS, 0.2, digits) for digits in (60, 100))
    for name in FIELDS:
        assert getattr(coarse, name).overlaps(getattr(fine, name))
        assert is_tight(getattr(fine, name), 100)


@settings(max_examples=15)
@given(strategies.problems(strategies.priors()))
def test_generated_problems_agree_with_the_solver(problem):
    found, expected = rsnum.certify(*problem, 12), rsnum.solve(*problem)
    for name in FIELDS:
        assert float(getattr(found, name)) == pytest.approx(getattr(expected, name), 1e-6, 1e-300)


def test_inputs_are_exact():
    above = rsnum.certify("rademacher", "1." + "0" * 38 + "1", 10)
    assert holds(above.q_star, "1e-39", 9)
    assert rsnum.certify("rademacher", 1).q_star == 0
    assert rsnum.certify("rademacher", 0.1).lam == Fraction(1, 10)
    # The solver takes this prior as centred. Here q = λq + m₁² to first order.
    assert holds(rsnum.certify("discrete([-1,1.00000000000000000002])", 0.5).q_star, "2e-40", 18)


def test_both_sides_of_a_jump_and_the_tie():
    jump = Fraction(decimal(rsnum.certify_thresholds("two_point(0.1)", 150).lambda_c, 150)[0])
    sides = [jump - Fraction(1, 10**60), jump + Fraction(1, 10**60)]
    below, above = rsnum.certify("two_point(0.1)", sides, 5).q_star
    assert below == 0
    assert above > 0.3
    with pytest.raises(rsnum.AccuracyError, match="tie"):
        rsnum.certify("two_point(0.1)", jump, 5)


def test_a_wrong_guess_proves_nothing(monkeypatch):
    monkeypatch.setattr(thresholds, "_located", lambda *_: Fraction(9, 10))
    with pytest.raises(rsnum.AccuracyError, match="could not be proved"):
        rsnum.certify_thresholds("two_point(0.1)", 10)
    monkeypatch.setattr(thresholds, "thresholds", lambda _: rsnum.thresholds("rademacher"))
    with pytest.raises(rsnum.AccuracyError, match="λ_c"):
        rsnum.certify_thresholds("two_point(0.1)", 10)


def test_effort_is_limited_and_the_precision_comes_back(monkeypatch):
    monkeypatch.setattr(channel, "MAX_TERMS", 1000)
    with pytest.raises(rsnum.AccuracyError, match="no proof was found"):
        rsnum.certify("rademacher", 2)
    assert flint.ctx.prec == 600


def test_trivial_cases_and_shapes():
    found = rsnum.certify("bernoulli(0.5)", [[0, 1]], 5)
    assert found.q_star.shape == (1, 2)
    assert [getattr(found, name)[0, 0] for name in FIELDS] == [0.25, 0, 0.1875]
    assert rsnum.certify("discrete([3])", 2).q_star == 9
    assert "q_star=[0.6184475093488229126" in repr(rsnum.certify("rademacher", 2))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("rademacher", -1), "lam must be"),
        (("rademacher", float("nan")), "lam must be"),
        (("rademacher", None), "lam must be"),
        (("rademacher", 1, 0), "digits must be"),
        (("rademacher", 1, 301), "digits must be"),
        (("scipy.stats.poisson(2)", 1), "exact weights"),
        ((range(201), 1), "200 components"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.certify(*arguments)
