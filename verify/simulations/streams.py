"""Random streams that depend on the run's seed and on what is simulated, and on nothing else."""

from collections.abc import Callable, Mapping
from hashlib import sha256

import numpy as np

from rsnum.arrays import Floats

Columns = dict[str, Floats]


def stream(*key: object) -> np.random.Generator:
    return np.random.default_rng(list(sha256(repr(key).encode()).digest()))


def repeated(
    measure: Callable[[np.random.Generator], Mapping[str, object]], count: int, *key: object
) -> Columns:
    rng = stream(*key)
    rows = [measure(rng) for _ in range(count)]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
