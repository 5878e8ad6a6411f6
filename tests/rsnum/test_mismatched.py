"""The Parisi solution. Expected values come from outside the project, or from the oracle."""

import json
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from scipy.integrate import quad
from scipy.optimize import brentq

import rsnum
from rsnum.mismatched import breaking
from verify.oracle import parisi as oracle

GLASS = {1.1: 0.995485633574, 2: 1.58235514987, 5: 3.825366595513, 10: 7.63406686041}
INSTABILITIES = {
    "gaussian": [1.899233, 2.726610, 4.310960, 7.383929, 14.941323],
    "rademacher": [1.957785, 2.992729, 5.408647, 11.584066, 33.944528],
}


def test_reference(mismatched_row):
    row = mismatched_row
    found = rsnum.solve_mismatched(row["signal"], row["mu"], row["nu"], row["field"])
    for name in ("pressure", "magnetization", "q2", "mse"):
        assert getattr(found, name) == pytest.approx(row[name], abs=1e-10), name
    assert found.q_ea == pytest.approx(row["q_ea"], abs=1e-10 + row["q_ea_error"])
    assert (found.phase, found.gap < 1e-9) == (row["phase"], True)


@pytest.mark.parametrize(("beta", "pressure"), GLASS.items())
def test_the_glass(beta, pressure):
    found = rsnum.parisi("rademacher", beta)
    assert found.pressure == pytest.approx(pressure, abs=1e-10)
    assert found.measure.moment(1) == pytest.approx(1 - 1 / beta, abs=1e-10)
    assert found.gap < 1e-9


def test_more_steps_come_closer_and_each_gap_bounds_the_excess():
    found = [rsnum.parisi("rademacher", 2, steps=k) for k in (0, 1, 2, 16)]
    excess = np.array([each.pressure for each in found]) - GLASS[2]
    assert excess[[0, 1, 3]] == pytest.approx([2.43e-3, 6.25e-5, 5e-9], rel=0.06)
    assert (np.diff(excess) < 0).all()
    assert all(miss < each.gap < 10 * miss for miss, each in zip(excess, found, strict=True))
    assert [len(each.measure.atoms) for each in found] == [1, 2, 3, 17]


@pytest.mark.parametrize("nu", [1, 2.01, 2.4])
def test_one_step_with_a_mattis_term(nu):
    prior = rsnum.prior("gaussian")
    found = rsnum.solve_mismatched(prior, 4, nu, steps=1)
    x = found.magnetization
    values = [oracle.one_step(prior, 2, nu * at) - nu * at * at / 2 for at in (x, x + 0.02)]
    assert values[1] < values[0] == pytest.approx(found.pressure, abs=1e-9)


def test_a_gaussian_signal_obeys_steins_lemma():
    """∂𝒫/∂h = h·(1 − ∫q dχ), which the solver does not use."""
    h = np.array([1e-9, 1e-5, 1e-3, 0.3, 2])
    found = rsnum.parisi("gaussian", 3, h)
    means = np.array([measure.moment(1) for measure in found.measure])
    assert found.magnetization == pytest.approx(h * (1 - means), rel=1e-7, abs=0)


def test_the_magnetisation_just_above_its_threshold(monkeypatch):
    """It grows as the power ¾, and the two methods for it agree where they meet."""
    surplus = np.array([-1e-12, 0, 2**-42, 2**-38, 2**-32, 2**-28, 2**-24])
    found = rsnum.solve_mismatched("rademacher", 4, 2 * (1 + surplus))
    assert found.phase.tolist() == ["spin_glass"] * 2 + ["mixed"] * 5
    assert not found.magnetization[:2].any()
    scaled = found.magnetization[2:] / surplus[2:] ** 0.75
    assert scaled == pytest.approx(scaled[1], rel=2e-3)
    monkeypatch.setattr(breaking, "_FAINT", 1e-6)
    newton = rsnum.solve_mismatched("rademacher", 4, 2 * (1 + 2**-28))
    assert newton.magnetization == pytest.approx(found.magnetization[5], abs=1e-9)


@pytest.mark.parametrize("signal", INSTABILITIES)
def test_the_instability_line(signal):
    nu, mu = np.array([1.5, 2, 3, 5, 10]), np.array(INSTABILITIES[signal])
    assert rsnum.mismatched_diagram(signal, mu, 12).nu_stable == pytest.approx(nu, abs=1e-6)
    found = rsnum.solve_mismatched(signal, mu[1] + np.array([-1e-3, 1e-3]), 2)
    assert found.phase.tolist() == ["ferromagnetic", "mixed"]
    assert [1e-5 < np.ptp(measure.atoms) < 1e-3 for measure in found.measure] == [False, True]
    simple = rsnum.solve_mismatched(signal, mu[1] + 1e-3, 2, steps=0)
    assert simple.pressure == pytest.approx(found.pressure[1], abs=1e-10)


@pytest.mark.parametrize(
    "point", [(163.4, 15.8, 7e-5), (260, 27.4, 0), (400, 25, 0), (4, 2, 1e-12), (4, 0, 1e-320)]
)
def test_points_where_the_start_matters(point):
    _, nu, field = point
    for signal in ("rademacher", "gaussian"):
        found = rsnum.solve_mismatched(signal, *point)
        assert (found.phase, found.gap < 1e-9) == ("mixed", True)
    h = nu * found.magnetization + field
    assert found.magnetization == pytest.approx(h * (1 - found.measure.moment(1)), abs=1e-9)


def test_the_diagram_has_the_solvers_phases():
    mu, nu = np.array([0.5, 1, 1.7, 6]), np.array([0, 1, 1.35, 2.6, 9])
    found = rsnum.solve_mismatched("sparse_rademacher(0.1)", mu[:, None], nu, steps=0)
    diagram = rsnum.mismatched_diagram("sparse_rademacher(0.1)", mu, nu)
    assert diagram.phase.tolist() == found.phase.tolist()
    assert len(set(found.phase.ravel())) == 4


@pytest.mark.parametrize("law", [stats.uniform(-1, 3), stats.t(5), stats.expon(-2)])
def test_a_density_as_the_signal(law):
    """At μ = 0 this is a Curie-Weiss model, with one integral."""

    def mean(f):
        ends = np.clip([-1e4, -20, -1, 0, 1, 20, 1e4], *law.support())
        parts = pairwise(ends)
        return sum(quad(lambda xi: f(xi) * law.pdf(xi), a, b, epsabs=1e-13)[0] for a, b in parts)

    x = brentq(lambda x: mean(lambda xi: xi * np.tanh((2 * x + 0.1) * xi)) - x, 0, 2, xtol=1e-13)
    assert rsnum.solve_mismatched(law, 0, 2, 0.1).magnetization == pytest.approx(x, abs=1e-9)


def test_the_measure():
    measure = rsnum.parisi("rademacher", 2, 0.5).measure
    low, high = measure.support
    assert measure.cdf([-1, low - 1e-9, high, 2]).tolist() == [0, 0, 1, 1]
    assert measure.cdf(low) == pytest.approx(measure.masses[0])
    assert quad(measure.density, low, high)[0] + measure.masses.sum() == pytest.approx(1)
    assert measure.moment(0) == 1


def test_signs_scales_and_shapes():
    plain = rsnum.solve_mismatched("bernoulli(0.3)", [[0.5], [4]], 4, [0.2, -0.2])
    assert plain.gap.shape == plain.measure.shape == (2, 2)
    assert plain.magnetization[:, 0] == pytest.approx(-plain.magnetization[:, 1])
    tiny = rsnum.solve_mismatched("scaled(bernoulli(0.3),-1e-20)", 4, 4e40, 0.2e20)
    assert tiny.pressure == pytest.approx(plain.pressure[1, 0], abs=1e-11)
    nothing = rsnum.solve_mismatched("discrete([0])", 4, 9, 1)
    assert (nothing.pressure, nothing.phase) == (pytest.approx(GLASS[2]), "spin_glass")
    assert rsnum.solve_mismatched("gaussian", []).pressure.shape == (0,)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("gaussian", 401), "mu must be at most 400"),
        (("gaussian", -1), "mu must be finite and non-negative"),
        (("gaussian", 1, 1e7), "nu·E ξ² must be at most"),
        (("gaussian", 1, 1, np.nan), "field"),
        (("gaussian", [1, 2], [1, 2, 3]), "shapes"),
        (("scipy.stats.t(4)", 1), "fourth moment"),
        (("communities(3)", 1), "prior on numbers"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.solve_mismatched(*arguments)


def test_the_plots():
    first, second, third = Figure().subplots(1, 3)
    price = rsnum.plots.mismatched_mse("rademacher", [0, 3], first).lines
    assert price[0].get_ydata()[-1] == pytest.approx(price[1].get_ydata()[-1])
    phases = rsnum.plots.mismatched_diagram("gaussian", [0, 4.31096], [0, 4], second)
    assert phases.lines[1].get_ydata()[-1] == pytest.approx(3, abs=1e-5)
    steps = rsnum.plots.parisi_measure(rsnum.parisi("rademacher", 2), third).lines[0]
    assert (np.diff(steps.get_ydata()) >= -1e-9).all()


def test_the_command(calculator, tmp_path):
    words = "mismatched", "gaussian", "--mu", "4", "--nu", "2.5,4", "--format", "json"
    rows = json.loads(calculator(*words, "--plot", "a.svg").stdout)
    assert [row["phase"] for row in rows] == ["mixed", "ferromagnetic"]
    assert rows[0]["pressure"] == pytest.approx(1.5971047313622, abs=1e-10)
    assert (tmp_path / "a.svg").exists()
    assert calculator("mismatched", "gaussian", "--mu", "1e4").returncode == 2
