"""Belief propagation on a sparse graph.

A message is the likelihood ratio of the two classes that one end of an edge sends to the other.
The missing edges act through one field, common to all vertices.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit, logit

from rsnum.arrays import Floats, single, vector, whole
from rsnum.priors.draw import Seed, generator
from rsnum.sbm.graph import Graph
from rsnum.sbm.model import Model

_BATCH = 16_384  # edges at once; they fit in cache
_SURE = 200.0  # the largest log-odds, which keeps every product finite
_SETTLED = 0.01  # the root mean square of a step
_EMERGED = 0.02  # the self-overlap at which BP is no longer linear


@dataclass(frozen=True, eq=False)
class Marginals:
    probabilities: Floats  # of the first class
    estimate: Floats  # of the posterior mean of X
    labels: np.ndarray  # True where the first class has become likelier than p
    log_evidence: float  # Bethe's value of log P(A)/n, less that for ε = 0
    converged: bool
    steps: int


def belief_propagation(
    graph: Any,
    model: Model | None = None,
    *,
    start: str | ArrayLike = "random",
    steps: int = 300,
    tolerance: float = 1e-6,
    rng: Seed = 0,
) -> Marginals:
    """Estimate the classes in a `Graph`, or in a symmetric 0-1 adjacency matrix under `model`.

    `start` is "random", "informed" or the probabilities of the first class. It stops when a step
    moves them by less than `tolerance` in the root mean square.
    """
    labels = graph.labels if isinstance(graph, Graph) else None
    if isinstance(graph, Graph):
        graph, model = graph.adjacency, model or graph.model
    if not isinstance(model, Model):
        raise ValueError("with an adjacency matrix of your own, give the model too")
    steps, tolerance = whole("steps", steps, 1, 10**6), single("tolerance", tolerance)
    n, ends = _edge_list(graph)
    model.check_fits(n)
    state = _State(model, ends, _first_odds(model, n, start, labels, generator(rng)))
    # From a random start the classes may emerge swapped, and unequal ones can then stay so.
    unsure = isinstance(start, str) and start == "random" and not model.single and model.p != 0.5
    taken, converged = 0, False
    while taken < steps and not converged:
        earlier = state.moved
        state.step()
        # Small steps that grow are those of an iteration that is leaving an unstable point.
        taken, converged = taken + 1, state.moved <= min(tolerance**2, earlier)
        if unsure and np.mean(state.estimate(state.probabilities) ** 2) > _EMERGED:
            state, trial = _likelier(state, steps - taken)
            taken, unsure = taken + trial, False
    chances = state.probabilities
    return Marginals(
        chances, state.estimate(chances), chances > model.p, state.log_evidence(), converged, taken
    )


def _likelier(state: "_State", most: int) -> tuple["_State", int]:
    """Run it beside its mirror image. Bethe's evidence means little until the leader settles."""
    both, taken = (state, state.mirrored()), 0
    steps = int(10 + 8 / max(state.model.lam - 1, 0.1))
    while steps := min(steps, most - taken):
        for each in both * steps:
            each.step()
        state, taken = max(both, key=_State.log_evidence), taken + steps
        steps = 4 if state.moved > _SETTLED**2 else 0
    return state, taken


def _edge_list(given: Any) -> tuple[int, np.ndarray]:
    """The number of vertices, and the two ends of each edge. Loops are left out."""
    try:
        matrix = sparse.csr_array(given)
    except (TypeError, ValueError):
        raise ValueError("the graph must be a scipy.sparse or NumPy adjacency matrix") from None
    if matrix.ndim != 2 or not 2 <= matrix.shape[0] == matrix.shape[1]:
        raise ValueError(f"the adjacency matrix must be square, got shape {matrix.shape}")
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if (matrix.data != 1).any():
        bad = matrix.data[matrix.data != 1][0]
        raise ValueError(f"the adjacency matrix must hold only 0 and 1, got {bad}")
    mirror = matrix.tocsc()
    if not (
        np.array_equal(matrix.indices, mirror.indices) and (matrix.indptr == mirror.indptr).all()
    ):
        i, j = (each[0] for each in (matrix > matrix.T).nonzero())
        raise ValueError(
            f"the adjacency matrix must be symmetric, but has [{i}, {j}] and not [{j}, {i}]"
        )
    upper = sparse.triu(matrix, 1, format="coo")
    return matrix.shape[0], np.array(upper.coords, dtype=np.intp)


def _first_odds(model: Model, n: int, start: Any, labels: Any, rng: np.random.Generator) -> Floats:
    if not isinstance(start, str):
        chances = vector("start", np.asarray(start) * 1, n)
        if chances.min() < 0 or chances.max() > 1:
            raise ValueError("start must hold probabilities, from 0 to 1")
        return logit(chances)
    if start == "random":
        # A stream of its own: the caller's seed may well be the one that drew the labels.
        return rng.spawn(2)[1].normal(logit(model.p), 0.2 / n**0.5, n)
    if start == "informed" and labels is not None:
        return np.where(labels, _SURE, -_SURE)
    raise ValueError(
        f"start must be 'random', probabilities, or for a sampled graph 'informed'; got {start!r}"
    )


class _State:
    def __init__(self, model: Model, ends: np.ndarray, log_odds: Floats) -> None:
        self.model, self.ends = model, ends
        (self.a, self.b), (_, self.c) = np.maximum(model.rates / model.d, 1e-12)
        self.messages = np.ones(ends.shape)  # row r arrives at ends[r]
        self.logs = np.zeros(ends.shape)
        self.field = self.moved = 0.0
        self.log_odds, self.probabilities = log_odds, expit(log_odds)

    def mirrored(self) -> "_State":
        other = _State(self.model, self.ends, 2 * logit(self.model.p) - self.log_odds)
        np.reciprocal(self.messages, out=other.messages)
        other.logs = self.logs  # only scratch space
        return other

    def estimate(self, chances: Any) -> Any:
        first, second = self.model.values
        return second + (first - second) * chances

    def _odds(self) -> Floats:
        return np.exp(np.clip(self.log_odds, -_SURE, _SURE))

    def step(self) -> None:
        odds = self._odds()
        for start in range(0, self.ends.shape[1], _BATCH):
            batch = np.s_[:, start : start + _BATCH]
            # What each end believes, leaving out what the other has told it.
            cavity = odds.take(self.ends[batch])
            cavity /= self.messages[batch]
            sent = np.divide(
                self.a * cavity + self.b, self.b * cavity + self.c, out=self.messages[batch][::-1]
            )
            np.log(sent, out=self.logs[batch][::-1])
        heard = np.bincount(self.ends.ravel(), self.logs.ravel(), len(odds))
        before = self.probabilities
        self._settle(heard + logit(self.model.p))
        self.moved = float(np.mean(np.square(self.probabilities - before)))

    def _settle(self, log_odds: Floats) -> None:
        """Add the field of the missing edges, which would oscillate if it only lagged."""
        model, before = self.model, self.probabilities.mean()
        gap = model.values[0] - model.values[1]
        lagged = -model.d * model.eps * gap * self.estimate(before)
        stiffness = model.d * abs(model.eps) * gap**2
        low, high = lagged - stiffness, lagged + stiffness
        field = min(max(self.field, low), high)
        for _ in range(100):
            self.field, self.log_odds = field, log_odds + field
            chances = self.probabilities = 1 / (1 + 1 / self._odds())
            share = chances.mean()
            miss = field - lagged + stiffness * (share - before)
            move = miss / (1 + stiffness * (share - chances @ chances / len(chances)))
            if abs(move) < 1e-9:
                return
            low, high = (low, field) if miss > 0 else (field, high)
            field = field - move if low < field - move < high else (low + high) / 2

    def log_evidence(self) -> float:
        model, odds, total = self.model, self._odds(), 0.0
        for start in range(0, self.ends.shape[1], _BATCH):
            batch = np.s_[:, start : start + _BATCH]
            cavity = odds.take(self.ends[batch]) / self.messages[batch]
            second = self.b * cavity + self.c  # what each message gives to the second class
            joint = cavity[0] * (self.a * cavity[1] + self.b) + second[1]
            total += np.log(second[0] / joint * second[1]).sum()
        mean, load = self.estimate(self.probabilities.mean()), model.d * model.eps
        sites = np.log1p(-model.p) + np.logaddexp(0, self.log_odds).mean()
        return float(total / len(odds) + sites + load * mean * (mean / 2 - model.values[1]))
