import dataclasses
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rsnum

SPARSE = "sparse_rademacher(0.05)"
SPARSE_JUMP = 0.7473093009095078707


def test_reference(solve_row, near):
    found = rsnum.solve(rsnum.prior(solve_row["prior"]), float(solve_row["lam"]))
    tolerance = max(1e-12, 10 * float(solve_row["floor"]))
    for name in ("q_star", "q_alg", "mutual_information", "matrix_mmse"):
        assert getattr(found, name) == near(float(solve_row[name]), tolerance)


@pytest.mark.parametrize(
    ("spec", "lam", "name", "right", "digits"),
    [
        ("gaussian(mean=0,var=0.5)", 8, "vector_mmse", 0.25, 12),
        (SPARSE, 0.7427, "q_star", 0, 12),
        (SPARSE, 0.7427, "q_informed", 0.568, 3),
        (SPARSE, 0.999, "q_star", 0.866, 3),
        ("rademacher", 1.001, "q_star", 0.00099966589215734, 12),
        ("rademacher", 70, "q_star", 1, 15),
        ("rademacher", 2, "potential", 0.0412853087, 8),
    ],
)
def test_values_that_other_programs_get_wrong(spec, lam, name, right, digits, near):
    assert getattr(rsnum.solve(spec, lam), name) == near(right, 10.0**-digits)


def test_both_sides_of_a_jump_and_the_tie():
    found = rsnum.solve(SPARSE, SPARSE_JUMP * np.array([1 - 1e-12, 1, 1 + 1e-12]))
    assert found.phase.tolist() == ["impossible", "hard", "hard"]
    assert found.unique.tolist() == [True, False, True]


@pytest.mark.parametrize("excess", [2.0**-20, 2.0**-40, 2.0**-52])
def test_exact_inputs_next_to_a_continuous_threshold(excess, near):
    found = rsnum.solve("gaussian", 1 + excess)
    assert found.q_star == near(excess / (1 + excess))
    assert found.potential == near(excess**3 / 12 - excess**4 / 8, 1e-10)


def test_at_the_stability_threshold_itself():
    assert rsnum.solve("rademacher", 1).q_star == 0
    assert rsnum.solve(SPARSE, 1).q_alg == 0
    assert rsnum.solve("sparse_rademacher(1e-12)", 1).q_alg == 0
    # Here G(γ) > γ next to 0, so state evolution leaves it.
    assert rsnum.solve("two_point(0.05)", 1).q_alg > 0.9


@pytest.mark.parametrize("value", [0, 3])
def test_point_mass(value):
    found = rsnum.solve(f"discrete(values=[{value}])", [0, 2])
    assert found.q_star.tolist() == found.q_alg.tolist() == [value**2] * 2
    assert found.potential.tolist() == [0, value**4 / 2]
    assert found.matrix_mmse.tolist() == found.mutual_information.tolist() == [0, 0]
    assert [p.q for p in rsnum.fixed_points(f"discrete(values=[{value}])", 2)] == [value**2]


def test_no_signal(near):
    found = rsnum.solve("bernoulli(0.5)", 0)
    assert (found.q_star, found.potential, found.mutual_information) == (0.25, 0, 0)
    assert found.matrix_mmse == found.dmse == near(0.1875)


@pytest.mark.parametrize("scale", [1e-60, 1e-8, 1e60])
def test_any_scale(scale, near):
    found = rsnum.solve(
        rsnum.prior("scaled", prior="two_point(0.05)", c=scale), 1.000001 / scale**4
    )
    assert found.q_star == near(0.9169778556444096 * scale**2)
    assert found.mutual_information == near(0.18572054735623430)


def test_many_atoms_approach_the_gaussian(near):
    values = np.linspace(-12, 12, 1001)
    prior = rsnum.prior("discrete", values=values.round(3), weights=np.exp(-(values**2) / 2))
    lam = np.array([0.5, 1.5, 30])
    assert rsnum.solve(prior, lam).q_star == near(np.maximum(1 - 1 / lam, 0), 1e-10)


def test_fixed_points():
    assert [p.stable for p in rsnum.fixed_points(SPARSE, 0.8)] == [True, False, True]
    assert [p.stable for p in rsnum.fixed_points(SPARSE, 1.002)] == [False, True, False, True]
    assert [(p.q, p.stable) for p in rsnum.fixed_points("rademacher", 1)] == [(0, True)]
    assert [p.stable for p in rsnum.fixed_points("two_point(0.05)", 1)] == [False, True]
    points = rsnum.fixed_points("discrete(values=[0,1,5],weights=[0.99799,0.002,0.00001])", 10000)
    assert [p.stable for p in points] == [True, False, True, False, True]


def test_potential_broadcasts(near):
    lam, q = np.array([[0.0], [0.5], [3]]), np.array([0, 0.2, 1, 50])
    expected = (lam * q - np.log1p(lam * q)) / 2 - lam * q**2 / 4
    assert rsnum.potential("gaussian", lam, q) == near(expected)


def test_shapes_and_types():
    single = dataclasses.asdict(rsnum.solve(SPARSE, 1))
    assert {type(value) for value in single.values()} == {float, str, bool}
    for shape in [(0,), (2, 3)]:
        fields = dataclasses.asdict(rsnum.solve(SPARSE, np.ones(shape)))
        assert {value.shape for value in fields.values()} == {shape}


def test_bad_arguments():
    with pytest.raises(ValueError, match=r"lam must be finite and non-negative, got -1"):
        rsnum.solve(SPARSE, [1, -1])
    with pytest.raises(ValueError, match="lam must be at most"):
        rsnum.solve("scaled(rademacher,1e60)", 1e100)
    with pytest.raises(ValueError, match="q must be finite"):
        rsnum.potential(SPARSE, 1, np.nan)
    with pytest.raises(ValueError, match=r"lam has shape \(2,\) but q has shape \(3,\)"):
        rsnum.potential(SPARSE, [1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="single number"):
        rsnum.fixed_points(SPARSE, [1, 2])


def test_threads_may_share_a_prior(near):
    prior, lam = rsnum.prior("gaussian"), np.geomspace(2, 1e30, 16)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda value: rsnum.solve(prior, value).mutual_information, lam))
    assert found == near(np.log(lam) / 2 + 1 / (4 * lam))


def test_import_is_light():
    heavy = "{'sympy', 'matplotlib', 'scipy', 'verify'} & set(sys.modules)"
    code = f"import sys, rsnum; rsnum.solve('rademacher', 2); print({heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
