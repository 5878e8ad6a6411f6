"""Graphs of the block model. Belief propagation stands in for the posterior."""

from functools import lru_cache
from typing import Any

import numpy as np

from rsnum import sbm
from rsnum.sweep.run import scores
from verify.simulations.streams import Columns, repeated


@lru_cache
def beliefs(seed: int, p: float, lam: float, d: float, n: int, count: int, start: str) -> Columns:
    model = sbm.two_communities(p, lam, d)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        graph = sbm.sample(model, n, rng)
        found = sbm.belief_propagation(graph, start=start, steps=40, tolerance=1e-3, rng=rng)
        # The error of the guess 0 has mean 1; dividing by it removes the noise of class sizes.
        error, blind = (scores(k * found.estimate, graph.signal)[1] for k in (1, 0))
        return {
            "information": _log_ratio_at_truth(graph) / n - found.log_evidence,
            "mmse": error / blind,
            "overlap": sbm.overlap(found.labels, graph.labels),
        }

    return repeated(measure, count, seed, "graph", p, lam, d, n, start)


@lru_cache
def edge_rates(seed: int, p: float, lam: float, d: float, n: int, count: int) -> Columns:
    """n times the share of pairs that are joined, within each class and between them."""
    model = sbm.two_communities(p, lam, d)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        edges, pairs = _counts(sbm.sample(model, n, rng))
        return dict(zip("abc", (n * edges / pairs)[np.triu_indices(2)], strict=True))

    return repeated(measure, count, seed, "edges", p, lam, d, n)


def _counts(graph: sbm.Graph) -> tuple[np.ndarray, np.ndarray]:
    """Ordered pairs of vertices by their classes: those that are joined, and all of them."""
    classes = np.column_stack([graph.labels, ~graph.labels]).astype(float)
    sizes = classes.sum(axis=0)
    return classes.T @ (graph.adjacency @ classes), np.outer(sizes, sizes) - np.diag(sizes)


def _log_ratio_at_truth(graph: sbm.Graph) -> float:
    """log P(A | X), less that for ε = 0."""
    (edges, pairs), n = _counts(graph), len(graph.labels)
    chances, flat = graph.model.rates / n, graph.model.d / n
    present, absent = np.log(chances / flat), np.log1p(-chances) - np.log1p(-flat)
    return float(np.sum(edges * present + (pairs - edges) * absent)) / 2
