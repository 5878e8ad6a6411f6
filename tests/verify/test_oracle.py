import pytest
from mpmath import mp

import rsnum
from verify.claims.simulated import limit
from verify.oracle import Undecided, channel, quadrature
from verify.oracle.dense import Dense
from verify.oracle.solution import critical_lambda, stable_points


def test_reference_channel(channel_row):
    with mp.workdps(40):
        found = channel.values(rsnum.prior(channel_row["prior"]), mp.mpf(channel_row["gamma"]), 24)
        for name in ("mmse", "overlap", "scalar_information"):
            assert abs(getattr(found, name) / mp.mpf(channel_row[name]) - 1) < 1e-23


def test_dense_reference_keeps_within_its_stated_error(channel_row):
    dense = Dense(rsnum.prior(channel_row["prior"]))
    found = dense.values(float(channel_row["gamma"]))
    expected = float(channel_row["scalar_information"])
    assert abs(found.scalar_information - expected) <= dense.information_error(expected)
    assert found.mmse == pytest.approx(float(channel_row["mmse"]), abs=1e-12 * dense.variance)


def test_all_branches_are_found_without_guesses(near):
    prior = rsnum.prior("discrete(values=[0,1,5],weights=[0.99799,0.002,0.00001])")
    points = stable_points(prior, 8000)
    best = max(points, key=lambda point: point.potential)
    assert [float(points[0].q), float(best.q)] == near(
        [4.3864889388842647e-6, 2.7832035475306587e-4]
    )


@pytest.mark.parametrize(
    ("spec", "count"), [("two_point(0.05)", 1), ("sparse_rademacher(0.05)", 2)]
)
def test_zero_at_its_stability_threshold(spec, count):
    assert len(stable_points(rsnum.prior(spec), 1)) == count


def test_a_threshold_barely_below_one_is_seen():
    assert critical_lambda(rsnum.prior("sparse_rademacher(0.0855934)")) < 1  # ρ* = 0.08559342…


def test_quadrature_gives_up_rather_than_guess(monkeypatch):
    monkeypatch.setattr(quadrature, "_MAX_SPLITS", 20)
    with pytest.raises(Undecided):
        quadrature.integrate(lambda x: [1 / x], [(mp.zero, mp.one)], 10)


def test_a_predicted_error_keeps_its_digits_under_a_large_mean():
    # Here γ = λq is 1 to twelve digits, so the error is (m₂ + q)/(1 + γ) = 1e12.
    assert limit("gaussian(1e6, 1)", 1e-12).mmse == pytest.approx(1e12, rel=1e-10)


def test_the_dense_channel_beside_an_atom_that_is_never_confused():
    # Two thirds of this prior are a copy of ±1, whose mmse and information at γ = 1 are known.
    found = Dense(rsnum.prior("discrete([-1,1,1e20])")).values(1.0)
    known = mp.log(3) - 2 / 3 * mp.log(2)
    assert found.scalar_information == pytest.approx(known + 2 / 3 * 0.336830820346832, rel=1e-12)
