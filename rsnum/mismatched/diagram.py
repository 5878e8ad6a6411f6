"""`rsnum.mismatched_diagram`."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from rsnum.arrays import Floats, finite_list
from rsnum.mismatched.limits import checked
from rsnum.mismatched.signal import Signal, signal_of
from rsnum.mismatched.solve import PHASES
from rsnum.mismatched.symmetric import Branch
from rsnum.priors.prior import PriorLike, as_prior

_SCAN = 14


@dataclass(frozen=True, eq=False)
class MismatchedDiagram:
    """The phases without a field. The boundaries have an entry for each μ."""

    mu: Floats
    nu: Floats
    phase: np.ndarray  # a row for each μ
    nu_magnetized: Floats  # above it the magnetisation is not 0
    # Where the symmetric solution turns stable, or unstable again, up to the largest ν.
    instabilities: tuple[tuple[float, ...], ...]

    @property
    def nu_stable(self) -> Floats:
        """The de Almeida-Thouless line: the first of those, or NaN."""
        return np.array([each[0] if each else np.nan for each in self.instabilities])


def mismatched_diagram(signal: PriorLike, mu: ArrayLike, nu: ArrayLike) -> MismatchedDiagram:
    """The phase at each μ and ν, and the boundaries. No Parisi equation needs solving for it.

    >>> found = mismatched_diagram("gaussian", [0.5, 2.72661], [0.5, 1.8, 3])
    >>> found.phase[1].tolist(), found.nu_stable.round(5)
    (['spin_glass', 'mixed', 'ferromagnetic'], array([nan,  2.]))
    """
    prior, mu, nu = as_prior(signal), finite_list("mu", mu), finite_list("nu", nu)
    checked(prior, mu.max(), nu.max(), 0), checked(prior, mu.min(), nu.min(), 0)
    if not prior.second_moment:
        raise ValueError("the signal is 0, so nu has no effect")
    rule = signal_of(prior, nu.max() * sqrt(prior.second_moment))
    onset = np.sqrt(np.maximum(mu, 1)) / rule.power
    lines = tuple(_instabilities(rule, sqrt(each), float(nu.max())) for each in mu.tolist())
    crossed = np.array([np.searchsorted(line, nu, "right") for line in lines])
    broken = (mu > 1)[:, None] & (crossed % 2 == 0)
    phase = np.array(PHASES)[(nu > onset[:, None]) + 2 * broken]
    return MismatchedDiagram(mu, nu, phase, onset, lines)


def _instabilities(signal: Signal, beta: float, highest: float) -> tuple[float, ...]:
    """Along the symmetric branch ν = h/x rises with h, so h can be scanned in its place."""
    if beta <= 1 or highest * signal.power <= beta:
        return ()
    branch, top = Branch(signal, beta), highest * float(signal.weights @ signal.sizes)

    def excess(log_h: float) -> float:
        return branch.move(np.exp(log_h), 1e-13).replicon - 1

    # At the lowest of these the field is far too weak to stabilise anything.
    low = 0.01 * min(beta - 1, 1) ** 1.5 / sqrt(signal.power)
    grid = np.linspace(np.log(min(low, top / 2)), np.log(top), _SCAN)
    scanned = [(log_h, excess(log_h) > 0) for log_h in grid[::-1]][::-1]
    scanned[0] = grid[0], True
    found = []
    for (left, before), (right, after) in pairwise(scanned):
        if before != after:
            h = np.exp(
                brentq(excess, left, right, xtol=1e-11)
                if excess(left) * excess(right) < 0
                else left
            )
            found.append(max(h / branch.move(h, 1e-13).x, beta / signal.power))
    return tuple(float(nu) for nu in found if nu <= highest)
