"""Figures for a paper. Each is drawn on the given axes, or on new ones, which are returned."""

from rsnum.plots.mismatched import mismatched_diagram, mismatched_mse, parisi_measure
from rsnum.plots.rank_one import channel, mmse, phase_diagram, potential, simulation
from rsnum.plots.style import SIZE, STYLE

__all__ = [
    "SIZE",
    "STYLE",
    "channel",
    "mismatched_diagram",
    "mismatched_mse",
    "mmse",
    "parisi_measure",
    "phase_diagram",
    "potential",
    "simulation",
]
