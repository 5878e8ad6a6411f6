"""The replica-symmetric theory of low-rank matrix estimation, computed.

>>> import rsnum
>>> round(rsnum.solve("rademacher", 2).q_star, 10)
0.6184475093
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rsnum.errors import AccuracyError
from rsnum.priors.prior import Prior, prior
from rsnum.rank_one.potential import FixedPoint, fixed_points, potential
from rsnum.rank_one.solve import Solution, solve
from rsnum.rank_one.thresholds import Thresholds, thresholds
from rsnum.scalar.channel import Channel, channel

if TYPE_CHECKING:
    from rsnum import plots, sbm
    from rsnum.certified.certify import Certificate, certify
    from rsnum.certified.thresholds import CertifiedThresholds, certify_thresholds
    from rsnum.finite.amp import Iteration, amp, state_evolution
    from rsnum.finite.instance import Instance, sample
    from rsnum.finite.pca import Spectral, pca
    from rsnum.finite.posterior import Posterior, exact_posterior
    from rsnum.finite.sampler import Draws, sample_posterior
    from rsnum.mismatched.diagram import MismatchedDiagram, mismatched_diagram
    from rsnum.mismatched.measure import ParisiMeasure
    from rsnum.mismatched.solve import MismatchedSolution, parisi, solve_mismatched
    from rsnum.rank_k.channel import VectorChannel
    from rsnum.rank_k.solve import VectorSolution
    from rsnum.rank_k.thresholds import VectorThresholds
    from rsnum.rank_one.critical import CriticalValues, critical_values
    from rsnum.rank_one.diagram import PhaseDiagram, phase_diagram
    from rsnum.sweep.run import Run
    from rsnum.sweep.simulate import simulate

# Imported when first used, so that a quick call loads no more than it needs.
_LATER = {
    "certified.certify": ("Certificate", "certify"),
    "certified.thresholds": ("CertifiedThresholds", "certify_thresholds"),
    "finite.amp": ("Iteration", "amp", "state_evolution"),
    "finite.instance": ("Instance", "sample"),
    "finite.pca": ("Spectral", "pca"),
    "finite.posterior": ("Posterior", "exact_posterior"),
    "finite.sampler": ("Draws", "sample_posterior"),
    "sweep.run": ("Run",),
    "sweep.simulate": ("simulate",),
    "mismatched.diagram": ("MismatchedDiagram", "mismatched_diagram"),
    "mismatched.measure": ("ParisiMeasure",),
    "mismatched.solve": ("MismatchedSolution", "parisi", "solve_mismatched"),
    "rank_k.channel": ("VectorChannel",),
    "rank_k.solve": ("VectorSolution",),
    "rank_k.thresholds": ("VectorThresholds",),
    "rank_one.critical": ("CriticalValues", "critical_values"),
    "rank_one.diagram": ("PhaseDiagram", "phase_diagram"),
}

__all__ = [
    "AccuracyError",
    "Certificate",
    "CertifiedThresholds",
    "Channel",
    "CriticalValues",
    "Draws",
    "FixedPoint",
    "Instance",
    "Iteration",
    "MismatchedDiagram",
    "MismatchedSolution",
    "ParisiMeasure",
    "PhaseDiagram",
    "Posterior",
    "Prior",
    "Run",
    "Solution",
    "Spectral",
    "Thresholds",
    "VectorChannel",
    "VectorSolution",
    "VectorThresholds",
    "amp",
    "certify",
    "certify_thresholds",
    "channel",
    "critical_values",
    "exact_posterior",
    "fixed_points",
    "mismatched_diagram",
    "parisi",
    "pca",
    "phase_diagram",
    "plots",
    "potential",
    "prior",
    "sample",
    "sample_posterior",
    "sbm",
    "simulate",
    "solve",
    "solve_mismatched",
    "state_evolution",
    "thresholds",
]


def __getattr__(name: str) -> Any:
    if name in ("plots", "sbm"):
        return import_module(f"rsnum.{name}")
    for module, names in _LATER.items():
        if name in names:
            return getattr(import_module(f"rsnum.{module}"), name)
    raise AttributeError(f"module 'rsnum' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
