"""The channel of k equal communities at the strength γ·I, as a double integral for any k.

With s = γk, the posterior is the softmax of √s·Zⱼ, plus s for the true class. A draw from it is
the largest of these after Gumbel noise is added to each. If F and f are the distribution and
density of √s·Z plus that noise, then

    mmse = k ∫ F(t − s)·F(t)^(k−2)·f(t) dt,    G = k ∫ (F(t) − F(t − s))·F(t)^(k−2)·f(t) dt.
"""

from math import expm1, hypot, log, sqrt

import numpy as np

# From this s on, a third class changes the mmse by less than k·exp(−s/12) of itself.
PAIRS_FROM = 420


def mmse_and_overlap(count: int, gamma: float) -> tuple[float, float]:
    """Each is a sum of positive terms."""
    lead = gamma * count
    spread = sqrt(lead)
    reach, stride = spread / 2 + 9, 0.2 * hypot(1, 0.6 * spread)
    z = np.linspace(-reach, reach, int(2 * reach * max(2, 4.5 * spread)) + 2)
    weights = np.exp(-z * z / 2)
    weights /= weights.sum()
    t = np.arange(-4 - 6 * spread, 40 + log(count) + lead / 2 + 7 * spread, stride)
    rate = np.exp(np.minimum(spread * z - t[:, None], 6.3))
    below, passed = np.exp(-rate), np.minimum(rate * expm1(lead), 250)
    measure = (below @ weights) ** (count - 2) * ((rate * below) @ weights) * (count * stride)
    mmse = measure @ ((below * np.exp(-passed)) @ weights)
    return mmse, -measure @ ((below * np.expm1(-passed)) @ weights)
