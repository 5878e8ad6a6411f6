import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import rsnum

SPARSE = "sparse_rademacher(0.05)"


@pytest.fixture
def axes():
    before = dict(matplotlib.rcParams.copy())
    yield Figure().subplots()
    assert dict(matplotlib.rcParams.copy()) == before


def parts(axes):
    handles, labels = axes.get_legend_handles_labels()
    return dict(zip(labels, handles, strict=True))


def test_mmse(axes, near):
    assert rsnum.plots.mmse(SPARSE, [0.5, 2], axes) is axes
    drawn = parts(axes)
    lam, error = drawn["MMSE"].get_data()
    assert lam[np.diff(error).argmin()] == near(0.7473093009, 1e-8)
    assert drawn["hard phase"].get_x() == near(0.7473093009, 1e-8)
    assert drawn["PCA"].get_ydata()[-1] == 0.75
    assert {"AMP", "no data"} < set(drawn)


def test_potential(axes):
    drawn = parts(rsnum.plots.potential(SPARSE, 0.8, axes))
    found = [
        np.round(drawn[name].get_xdata(), 4).tolist() for name in ("stable", "unstable", "$q^*$")
    ]
    assert found == [[0, 0.6945], [0.1774], [0.6945]]


def test_each_region_of_a_diagram_holds_its_phase(axes):
    diagram = rsnum.phase_diagram("two_point(t)", np.linspace(0.4, 0.02, 20))
    drawn = parts(rsnum.plots.phase_diagram(diagram, axes))
    for point, phase in (((0.1, 0.5), "impossible"), ((0.1, 0.9), "hard"), ((0.3, 1.1), "easy")):
        inside = [
            name
            for name in ("easy", "hard", "impossible")
            if any(path.contains_point(point) for path in drawn[name].get_paths())
        ]
        assert inside[-1] == phase


def test_a_range_is_needed(axes):
    with pytest.raises(ValueError, match="two different values"):
        rsnum.plots.channel(SPARSE, 1, axes)
