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
    from rsnum import plots
    from rsnum.certified.certify import Certificate, certify
    from rsnum.certified.thresholds import CertifiedThresholds, certify_thresholds
    from rsnum.rank_one.critical import CriticalValues, critical_values
    from rsnum.rank_one.diagram import PhaseDiagram, phase_diagram

# These load flint, scipy or matplotlib, so they are imported when first used.
_LATER = {
    "certified.certify": ("Certificate", "certify"),
    "certified.thresholds": ("CertifiedThresholds", "certify_thresholds"),
    "rank_one.critical": ("CriticalValues", "critical_values"),
    "rank_one.diagram": ("PhaseDiagram", "phase_diagram"),
}

__all__ = [
    "AccuracyError",
    "Certificate",
    "CertifiedThresholds",
    "Channel",
    "CriticalValues",
    "FixedPoint",
    "PhaseDiagram",
    "Prior",
    "Solution",
    "Thresholds",
    "certify",
    "certify_thresholds",
    "channel",
    "critical_values",
    "fixed_points",
    "phase_diagram",
    "plots",
    "potential",
    "prior",
    "solve",
    "thresholds",
]


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("rsnum.plots")
    for module, names in _LATER.items():
        if name in names:
            return getattr(import_module(f"rsnum.{module}"), name)
    raise AttributeError(f"module 'rsnum' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
