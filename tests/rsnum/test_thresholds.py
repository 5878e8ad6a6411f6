import numpy as np
import pytest

import rsnum


def test_reference(thresholds_row, near):
    found = rsnum.thresholds(rsnum.prior(thresholds_row["prior"]))
    for name in ("lambda_c", "lambda_stability", "lambda_spinodal", "jumps", "alg_jumps"):
        expected = thresholds_row[name]
        if expected is None:
            assert getattr(found, name) is None
        else:
            assert getattr(found, name) == near(np.array(expected, dtype=float))


def test_a_hard_interval_runs_through_a_second_jump(near):
    found = rsnum.thresholds("discrete(values=[0,1,5],weights=[0.99799,0.002,0.00001])")
    assert np.array(found.hard_intervals) == near(
        np.array([[7180.425697321768, 36855.62545989082]])
    )


def test_a_hard_phase_five_billionths_wide():
    assert 1 - rsnum.thresholds("two_point(0.2113)").lambda_c == pytest.approx(4.9e-9, rel=0.02)


@pytest.mark.parametrize(
    ("family", "critical"),
    [
        ("sparse_rademacher", 0.09641578288021472609),
        ("gauss_bernoulli", 0.27220773632025421061),
        ("bernoulli", 0.04139156518802747669),
        ("two_point", 0.21132486540518711775),
    ],
)
@pytest.mark.parametrize("distance", [1e-3, 1e-6, 1e-9])
def test_a_jump_is_seen_as_soon_as_it_exists(family, critical, distance):
    assert len(rsnum.thresholds(f"{family}({critical * (1 - distance)})").jumps) == 1
    assert rsnum.thresholds(f"{family}({critical * (1 + distance)})").jumps == ()


def test_one_jump_for_each_scale(near):
    # Far apart, each pair ±x jumps as if alone with the atom at 0, on top of the overlap so far.
    sizes, weights = [1e9, 1e6, 1e3], [1e-25, 1e-17, 1e-9]
    values = [0, *sizes, *(-size for size in sizes)]
    prior = rsnum.prior("discrete", values=values, weights=[1, *weights, *weights])
    found = rsnum.thresholds(prior)
    assert len(found.jumps) == 3
    steps = np.diff(rsnum.solve(prior, np.outer(found.jumps, [1 - 1e-8, 1 + 1e-8])).q_star)
    assert steps.ravel() == near([2e-7, 2e-5, 2e-3], 0.03)


def test_jumps_of_extremely_rare_atoms_converge():
    values, weights = "[-2.2e16,1.8e17,0,-1.5e18,-2.3e17]", "[5.7e-34,1.8e-35,0.9,7.6e-37,2.1e-35]"
    found = rsnum.thresholds(f"centred(discrete({values},{weights}))")
    assert found.lambda_spinodal < found.lambda_c == found.jumps[0] < found.lambda_stability


def test_point_masses():
    assert rsnum.thresholds("bernoulli(1)") == rsnum.Thresholds(None, None, None, (), (), ())
    assert rsnum.thresholds("bernoulli(0)").lambda_c == np.inf
