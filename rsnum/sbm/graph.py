"""Graphs of a block model, and how alike two labellings of one are."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from rsnum.arrays import Floats, whole
from rsnum.priors.draw import Seed, generator
from rsnum.sbm.model import Model

MAX_VERTICES, MAX_EDGES = 100_000_000, 250_000_000
_BATCH = 1_000_000


@dataclass(frozen=True, eq=False)
class Graph:
    model: Model
    labels: np.ndarray  # True in the first class
    adjacency: Any  # a symmetric scipy.sparse.csr_array

    @property
    def signal(self) -> Floats:
        return self.model.values[1 - self.labels]


def sample(model: Model, n: int, rng: Seed = None) -> Graph:
    """Draw labels and edges, in time and memory linear in their number."""
    if not isinstance(model, Model):
        raise ValueError("model must come from two_communities, one_community or from_rates")
    n, rng = whole("n", n, 2, MAX_VERTICES), generator(rng)
    model.check_fits(n)
    shares = np.array([model.p, 1 - model.p])
    if (expected := n * (shares @ model.rates @ shares) / 2) > MAX_EDGES:
        raise ValueError(f"a graph may have {MAX_EDGES:,} edges; this has about {expected:,.0f}")
    labels = rng.random(n) < model.p
    classes = [np.flatnonzero(labels == first).astype(np.int32) for first in (True, False)]
    blocks = [
        _edges(classes[r], classes[s], min(model.rates[r, s] / n, 1), rng)
        for r, s in ((0, 0), (0, 1), (1, 1))
    ]
    ends = np.concatenate(blocks, axis=1)
    # Not a narrower type, in which a user's A @ A would overflow.
    half = sparse.csr_array((np.ones(ends.shape[1], np.int32), tuple(ends)), shape=(n, n))
    return Graph(model, labels, half + half.T)


def _edges(left: np.ndarray, right: np.ndarray, chance: float, rng: np.random.Generator) -> Any:
    """Walk through the pairs by geometric leaps. Within a class, each pair is met twice."""
    pairs, position, found = len(left) * len(right), -1, [np.empty((2, 0), np.int32)]
    while chance and position < pairs - 1:
        expected = (pairs - position) * chance
        count = min(int(expected + 6 * sqrt(expected)) + 1, _BATCH)
        places = position + np.minimum(rng.geometric(chance, count), pairs + 1).cumsum()
        position = places[-1]
        i, j = np.divmod(places[places < pairs], len(right))
        kept = i < j if left is right else slice(None)
        found.append(np.stack([left[i[kept]], right[j[kept]]]))
    return np.concatenate(found, axis=1)


def overlap(first: ArrayLike, second: ArrayLike) -> float:
    """The community overlap of two labellings (Lelarge and Miolane, Def. 7), in any two symbols.

    It is 0 for independent labellings, and 2p(1 − p) for equal ones.
    """
    one, other = _classes("first", first), _classes("second", second)
    if len(one) != len(other):
        raise ValueError(f"the labellings have lengths {len(one)} and {len(other)}")
    return float(2 * abs(np.mean(one & other) - one.mean() * other.mean()))


def _classes(name: str, labels: ArrayLike) -> np.ndarray:
    array = np.asarray(labels)
    if array.ndim == 1 and len(array):
        inside = array == array[0]
        if (array[~inside] == array[~inside][:1]).all():
            return inside
    raise ValueError(f"{name} must be a list of labels that take at most two values")
