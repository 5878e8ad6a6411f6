from math import sqrt

import numpy as np
import pytest

import rsnum
from rsnum.priors.template import members

P_STAR = 1 / 2 - 1 / sqrt(12)


@pytest.mark.parametrize(
    ("family", "first_order", "below_stability"),
    [
        ("sparse_rademacher(t)", [0.09641578288021472609], [0.08559342299145330041]),
        ("gauss_bernoulli(rho=t)", [0.27220773632025421061], [0.23911023938875100664]),
        ("bernoulli(t)", [0.04139156518802747669], []),
        ("two_point(t)", [P_STAR, 1 - P_STAR], [P_STAR, 1 - P_STAR]),
        ("discrete([-3,0,3],[t/2,1-t,t/2])", [0.09641578288021472609], [0.08559342299145330041]),
        (lambda t: f"centred(bernoulli({t}))", [P_STAR, 1 - P_STAR], [P_STAR, 1 - P_STAR]),
        ("gaussian(0,t)", [], []),
    ],
)
def test_critical_values(family, first_order, below_stability, near):
    found = rsnum.critical_values(family, 0.02, 0.9, scan=9)
    assert list(found.first_order) == near(first_order)
    assert list(found.below_stability) == near(below_stability)


def test_phase_diagram(near):
    found = rsnum.phase_diagram("Sparse-Rademacher( Rho )", [0.05, 0.5], "rho")
    assert found.lambda_c == near([0.747309300909508, 1])
    assert np.isnan(found.lambda_spinodal).tolist() == [False, True]


@pytest.mark.parametrize(
    ("family", "name", "spec"),
    [
        ("scipy.stats.gamma(gamma)", "gamma", "scipy.stats.gamma(0.1)"),
        ("bernoulli(eps=eps)", "eps", "bernoulli(eps=0.1)"),
        ("discrete([-e, 1e-1-2*e, 1/e, e/3])", "e", "discrete([-0.1,-0.1,10.0,1/30])"),
    ],
)
def test_the_parameter_is_filled_in_exactly(family, name, spec):
    assert members(family, name)(0.1).spec == spec


@pytest.mark.parametrize(
    ("family", "values", "cause"),
    [
        ("two_point(p)", [0.1], "no parameter t"),
        ("two_point(t)", [0.1, 1], r"at t = 1.0, .*p must lie in \(0, 1\)"),
        ("two_point(t**2)", [0.1], "may use only"),
        ("gaussian(1/t)", [0], "divides by zero"),
        ("two_point(t)", [], "values must be"),
        (3, [0.1], "family must be"),
    ],
)
def test_bad_families(family, values, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.phase_diagram(family, values)
