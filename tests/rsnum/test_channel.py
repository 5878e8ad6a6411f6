from math import log

import numpy as np
import pytest

import rsnum
from verify.oracle import channel as oracle

FIELDS = ("mmse", "overlap", "scalar_information", "free_energy")


@pytest.mark.parametrize("copies", [None, 3, 500], ids=["number", "few", "table"])
def test_reference(channel_row, copies, near):
    gamma = float(channel_row["gamma"])
    found = rsnum.channel(rsnum.prior(channel_row["prior"]), [gamma] * copies if copies else gamma)
    for name in FIELDS[:3]:
        assert getattr(found, name) == near(float(channel_row[name]))


@pytest.mark.parametrize(
    ("spec", "gamma", "name", "right"),
    [
        ("rademacher", 50, "mmse", 2.4042525188165e-12),
        ("gauss_bernoulli(0.001)", 50, "mmse", 2.2931249411567e-5),
        ("rademacher", 1e-12, "scalar_information", 4.9999999999975e-13),
        ("rademacher", 1500, "scalar_information", log(2)),
        ("rademacher", 1, "free_energy", 0.163169179653168),
    ],
)
def test_values_that_other_programs_get_wrong(spec, gamma, name, right, near):
    assert getattr(rsnum.channel(spec, gamma), name) == near(right)


def test_sparse_prior_does_not_overflow():
    assert 0 < rsnum.channel("sparse_rademacher(0.001)", 1).mmse < 1e-50


@pytest.mark.parametrize(("mean", "variance"), [(0, 1), (1e6, 1), (-3e-45, 1e-100), (0, 1e120)])
def test_gaussian_over_the_whole_range(mean, variance, near):
    snr = np.geomspace(1e-140, 1e140, 281)
    found = rsnum.channel(rsnum.prior("gaussian", mean=mean, var=variance), snr / variance)
    assert found.mmse == near(variance / (1 + snr))
    assert found.overlap == near(mean**2 + variance * snr / (1 + snr))
    assert found.scalar_information == near(np.log1p(snr) / 2)


def test_tail_below_the_range_of_doubles_in_standard_form(near):
    # The leading terms of √(π/2γ)·exp(−γ/2)·(1 − π²/8γ + 5π⁴/128γ² − …), times the variance.
    gamma = 1800
    series = 1 - np.pi**2 / (8 * gamma) + 5 * np.pi**4 / (128 * gamma**2)
    expected = np.sqrt(np.pi / (2 * gamma)) * series * np.exp(120 * log(10) - gamma / 2)
    assert rsnum.channel("scaled(rademacher,1e60)", gamma / 1e120).mmse == near(expected, 1e-7)


def test_atoms_closer_than_doubles_can_tell_apart(near):
    found = rsnum.channel("discrete(values=[0,1,1.0000000000000000000002],weights=[2,1,1])", 1e44)
    assert found.mmse == near(0.5 * 1e-44 * 0.4495995092066728297)


@pytest.mark.parametrize("spec", ["bernoulli(0.3)", "gauss_bernoulli(0.1)", "gaussian(2,0)"])
def test_no_signal_and_overwhelming_signal(spec, near):
    prior = rsnum.prior(spec)
    none = rsnum.channel(prior, 0)
    assert [getattr(none, name) for name in FIELDS] == near([prior.variance, prior.mean**2, 0, 0])
    huge = rsnum.channel(prior, 1e290)
    assert huge.overlap == near(prior.second_moment)
    assert huge.mmse == near(0 if prior.is_finite else 0.1 / 1e290)


@pytest.mark.parametrize(
    "spec",
    [
        "discrete(values=[-0.21,-0.2102,-0.147,1.75],weights=[2e-26,4e-23,1e-13,3e-35])",
        "gaussian_mixture([0,0.3,-1.7],[0,0,6e4],[1e-25,1e-5,1e-35])",
        "discrete([0,1,3],[1,1,1e-250])",
    ],
)
def test_table_agrees_with_quadrature_for_very_rare_components(spec, near):
    prior, gamma = rsnum.prior(spec), np.geomspace(1e-3, 1e4, 200)
    assert rsnum.channel(prior, gamma).overlap[::10] == near(
        rsnum.channel(prior, gamma[::10]).overlap
    )


def test_shapes_and_types():
    assert all(type(getattr(rsnum.channel("rademacher", 2), name)) is float for name in FIELDS)
    for shape in [(0,), (2, 3), (20, 10)]:
        found = rsnum.channel("rademacher", np.ones(shape, dtype=np.float32))
        assert {getattr(found, name).shape for name in FIELDS} == {shape}


def test_a_result_is_frozen_and_apart_from_its_input(near):
    gamma = np.array([1.0])
    found = rsnum.channel("gaussian", gamma)
    gamma[0] = 3
    assert found.mmse == near([0.5])
    with pytest.raises(AttributeError):
        found.mmse = 0


@pytest.mark.parametrize(
    "gamma", [-1, np.nan, np.inf, [1, -1e-300], "1", None, 1j, [[1], [1, 2]], 1e305]
)
def test_bad_gamma(gamma):
    with pytest.raises(ValueError, match="gamma must be"):
        rsnum.channel("rademacher", gamma)


@pytest.mark.parametrize(
    ("spec", "gamma"),
    [
        ("rademacher", 1300),
        ("discrete([0,1,2,3,4])", 141),
        ("discrete([0,1,2.02,3.1],[1,1e-30,1,1e-9])", 690),
        ("discrete([0,1,2,1000],[1e-40,1e-20,1,1e-3])", 880),
        ("bernoulli(1e-30)", 700),
    ],
)
def test_atoms_far_apart_meet_the_oracle(spec, gamma, near):
    expected = float(oracle.values(rsnum.prior(spec), gamma, 16).mmse)
    assert rsnum.channel(spec, gamma).mmse == near(expected)
    assert rsnum.channel(spec, [gamma] * 200).mmse == near(expected)
