"""The replica-symmetric theory of low-rank matrix estimation, computed.

>>> import rsnum
>>> round(rsnum.solve("rademacher", 2).q_star, 10)
0.6184475093
"""

from rsnum.errors import AccuracyError
from rsnum.priors.prior import Prior, prior
from rsnum.rank_one.potential import FixedPoint, fixed_points, potential
from rsnum.rank_one.solve import Solution, solve
from rsnum.rank_one.thresholds import Thresholds, thresholds
from rsnum.scalar.channel import Channel, channel

__all__ = [
    "AccuracyError",
    "Channel",
    "FixedPoint",
    "Prior",
    "Solution",
    "Thresholds",
    "channel",
    "fixed_points",
    "potential",
    "prior",
    "solve",
    "thresholds",
]
