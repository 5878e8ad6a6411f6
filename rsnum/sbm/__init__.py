"""The stochastic block model, with two communities or one.

>>> from rsnum import sbm
>>> graph = sbm.sample(sbm.two_communities(p=0.3, lam=3, d=20), n=5000, rng=0)
>>> found = sbm.belief_propagation(graph)
>>> found.converged, round(sbm.overlap(found.labels, graph.labels), 1)
(True, 0.4)
"""

from rsnum.sbm.graph import Graph, overlap, sample
from rsnum.sbm.model import Model, from_rates, largest_lam, one_community, two_communities
from rsnum.sbm.propagation import Marginals, belief_propagation

__all__ = [
    "Graph",
    "Marginals",
    "Model",
    "belief_propagation",
    "from_rates",
    "largest_lam",
    "one_community",
    "overlap",
    "sample",
    "two_communities",
]
