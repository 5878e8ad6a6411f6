import pickle
from fractions import Fraction
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rsnum


@pytest.mark.parametrize(
    ("spec", "means", "variances", "weights"),
    [
        ("gaussian", [0], [1], [1]),
        ("gaussian(mean=-2,var=1/4)", [-2], [0.25], [1]),
        ("gaussian(3, 0)", [3], [0], [1]),
        ("rademacher", [-1, 1], [0, 0], [0.5, 0.5]),
        ("bernoulli(0.3)", [0, 1], [0, 0], [0.7, 0.3]),
        ("bernoulli(0)", [0], [0], [1]),
        ("bernoulli(1)", [1], [0], [1]),
        ("sparse_rademacher(0.04)", [-5, 0, 5], [0, 0, 0], [0.02, 0.96, 0.02]),
        ("sparse_rademacher(1)", [-1, 1], [0, 0], [0.5, 0.5]),
        ("two_point(0.1)", [-1 / 3, 3], [0, 0], [0.9, 0.1]),
        ("gauss_bernoulli(0.25)", [0, 0], [0, 4], [0.75, 0.25]),
        ("gauss_bernoulli(1)", [0], [1], [1]),
        ("discrete(values=[2,0,1])", [0, 1, 2], [0, 0, 0], [1 / 3] * 3),
        ("discrete(values=[1,7,1.0,-1],weights=[1,0,2,1])", [-1, 1], [0, 0], [0.25, 0.75]),
        ("gaussian_mixture([1/3,0],[0,0.1],[3,1])", [0, 1 / 3], [0.1, 0], [0.25, 0.75]),
        ("centred(bernoulli(0.3))", [-0.3, 0.7], [0, 0], [0.7, 0.3]),
        ("standardized(bernoulli(0.1))", [-1 / 3, 3], [0, 0], [0.9, 0.1]),
        ("standardized(gaussian(5,9))", [0], [1], [1]),
        ("scaled(two_point(0.1),-3)", [-9, 1], [0, 0], [0.1, 0.9]),
        ("scaled(gauss_bernoulli(0.5),2)", [0, 0], [0, 8], [0.5, 0.5]),
        ("scaled(rademacher,0)", [0], [0], [1]),
    ],
)
def test_laws(spec, means, variances, weights, near):
    prior = rsnum.prior(spec)
    assert prior.means == near(means, 1e-15)
    assert prior.variances == near(variances, 1e-15)
    assert prior.weights == near(weights, 1e-15)
    second = np.dot(weights, np.square(means) + variances)
    assert prior.second_moment == near(second, 1e-15)
    assert (prior.values is None) == any(variances)


@pytest.mark.parametrize(
    "spec",
    [
        " Sparse-Rademacher ( 0.25 ) ",
        "SPARSE RADEMACHER(RHO = 1 / 4)",
        "sparserademacher(+.25,)",
        "sparse_rademacher(2.5E-1)",
        "centered(sparse_rademacher(25e-2))",
        "discrete(values=[−2, 0, 2.],\n weights=[1, 6, 1])",
    ],
)
def test_spellings(spec):
    prior = rsnum.prior(spec)
    assert (prior.values.tolist(), prior.weights.tolist()) == ([-2, 0, 2], [0.125, 0.75, 0.125])


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("radmacher", "did you mean 'rademacher'"),
        ("", "expected a name"),
        ("0.5", "starts with a name"),
        ("rademacher(1)", "too many arguments"),
        ("bernoulli", "needs eps"),
        ("bernoulli(1.5)", r"eps must lie in \[0, 1\], got 1.5"),
        ("bernoulli(0,5)", "too many arguments"),
        ("sparse_rademacher(0)", "rho must lie in"),
        ("two_point(1)", "p must lie in"),
        ("two_point(0.1", "found the end"),
        ("two_point(0.1))", "expected the end"),
        ("two_point(nan)", "not a finite number"),
        ("two_point(1/0)", "divides by zero"),
        ("two_point(p)", "p must be a decimal"),
        ("two_point(0.1,p=0.2)", "given twice"),
        ("gaussian(variance=2)", "no argument 'variance'; .*var"),
        ("gaussian(var=-1)", "var must not be negative"),
        ("gaussian(mean=1,2)", "follows a named one"),
        ("discrete(values=[])", "one or more numbers"),
        ("discrete(values=[1 2])", "found '1 2'"),
        ("discrete(values=[0,1],weights=[1])", "weights has length 1 but values has length 2"),
        ("discrete(values=[0,1],weights=[1,-1])", "weights must not be negative"),
        ("discrete(values=[0,1],weights=[0,0])", "must not all be zero"),
        ("discrete(values=[0,1],weights=[1,1e-400])", "a weight must be 0 or at least"),
        ("discrete(values=[0,1e999])", "smaller than"),
        ("discrete(values=[0,1e-999])", "rescale"),
        ("discrete(values=[0,1e-80,1])", "within a factor"),
        ("discrete(values=[0,1e999999999])", "too long"),
        ("standardized(bernoulli(1))", "point mass"),
        ("scaled(2,rademacher)", "prior must be a prior"),
        ("centred(" * 50 + "rademacher" + ")" * 50, "nest at most"),
        ("__import__('os').getcwd()", "expected a name"),
    ],
)
def test_bad_specs_name_the_cause(spec, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        rsnum.prior(spec)
    assert "\n" not in str(raised.value)


@given(st.lists(st.sampled_from([*"()[],=/-. 012e", "discrete", "scaled", "gaussian", "var"])))
def test_any_text_gives_a_prior_or_a_value_error(tokens):
    try:
        total = rsnum.prior("".join(tokens)).weights.sum()
    except ValueError as error:
        assert str(error).startswith("prior ")  # noqa: PT017
    else:
        assert total == pytest.approx(1)


def test_parameters_as_keywords():
    prior = rsnum.prior("discrete", values=np.array([0.1, 2]), weights=[Fraction(1, 3), 1])
    assert prior.spec == "discrete(values=[0.1,2.0],weights=[1/3,1])"
    assert prior.params == {"values": [0.1, 2], "weights": [1 / 3, 1]}
    assert rsnum.prior("scaled", prior=prior, c=np.float64(2)).values.tolist() == [0.2, 4]


def test_rounding_does_not_uncentre_a_prior():
    values = np.random.default_rng(0).normal(size=50)
    assert rsnum.prior("discrete", values=values - values.mean()).mean == 0
    assert rsnum.prior("discrete", values=[-sqrt(3), 1 / sqrt(3)], weights=[1, 3]).is_centred
    assert not rsnum.prior("gaussian(mean=2e-14)").is_centred


def test_priors_do_not_change_and_can_be_pickled():
    prior = rsnum.prior("two_point(0.1)")
    with pytest.raises(AttributeError):
        prior.spec = "gaussian"
    with pytest.raises(ValueError, match="read-only"):
        prior.weights[0] = 1
    assert pickle.loads(pickle.dumps(prior)).means.tolist() == prior.means.tolist()


def test_other_objects_are_refused():
    with pytest.raises(ValueError, match="prior must be a spec"):
        rsnum.solve(0.5, 1)
