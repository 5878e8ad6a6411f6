"""The truth is one more replica."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

import rsnum
from rsnum.arrays import Floats
from verify import strategies
from verify.claims.cases import HARD_CHANNELS, LOPSIDED
from verify.engine.claim import (
    Case,
    Claim,
    Findings,
    Generated,
    Listed,
    at_gamma,
    at_lam,
    check,
    wrong,
)
from verify.engine.compare import CHANNEL, SOLVER, close, identical
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.enumeration import Averages, matrix_laws, scalar_laws
from verify.report.records import Evidence, Measurement
from verify.symbolic import bayes, channel
from verify.symbolic.derivation import Expr
from verify.symbolic.replica import moment

Belief = Callable[[Floats], Floats]

_MATRIX_CASES = Listed(at_lam("two_point(0.3)", 0.6) + at_lam("bernoulli(0.2)", 2))
_MATRIX_TOLERANCE = 1e-8  # of the Gauss-Hermite rule over three noise entries


def _true(weights: Floats) -> Floats:
    return weights


def _flat(weights: Floats) -> Floats:
    return np.full_like(weights, 1 / len(weights))


@check(
    Evidence.SYMBOLIC, wrong("a posterior built on a flat prior", assumed=lambda w: [1] * len(w))
)
def bayes_rule(case: Case, assumed: Callable[[Sequence[Expr]], Sequence[Expr]] = list) -> Findings:
    """From Bayes' rule, for an arbitrary f of one or two replicas, with symbolic weights."""
    for replicas in (1, 2):
        (with_replica, with_truth), steps = bayes.exchange_sides(replicas, assumed)
        yield from steps
        difference = (with_replica - with_truth).together().as_numer_denom()[0]
        yield identical(f"the difference of the two sides, k = {replicas}", difference, 0)


def _same_laws(laws: Sequence[Averages], tolerance: float) -> Iterator[Measurement]:
    for name, (with_truth, with_replica) in zip(("1", "cos Y"), laws, strict=True):
        worst = np.unravel_index(np.abs(with_truth - with_replica).argmax(), with_truth.shape)
        quantity = f"E⟨{name}; a pair of states⟩ with the truth, against two replicas"
        yield close(quantity, with_truth[worst], with_replica[worst], tolerance, tolerance)


@check(
    Evidence.PROPERTY,
    wrong("a posterior built on a flat prior", at_gamma(LOPSIDED, 1), assumed=_flat),
    Generated("gamma", 40, strategies.finite_priors()),
    applies=lambda prior: prior.is_finite and len(prior.weights) <= 100,
)
def scalar_exchange(case: Case, assumed: Belief = _true) -> Findings:
    """In the scalar channel, (Y, x, X) and (Y, x¹, x²) have one law."""
    values, weights = case.prior.means - case.prior.mean, case.prior.weights
    yield from _same_laws(scalar_laws(values, weights, assumed(weights), case.gamma), SOLVER)


@check(Evidence.EXACT, wrong("a posterior built on a flat prior", assumed=_flat), _MATRIX_CASES)
def matrix_exchange(case: Case, assumed: Belief = _true) -> Findings:
    """The same in the matrix model at n = 2 and 3, over all states."""
    values, weights = case.prior.means, case.prior.weights
    for size in (2, 3):
        _, *laws = matrix_laws(values, weights, assumed(weights), case.lam, size)
        yield from _same_laws(laws, _MATRIX_TOLERANCE)


NISHIMORI = Claim(
    id="nishimori",
    title="The Nishimori identity",
    source="Lelarge–Miolane, Prop. 16",
    statement=(
        r"\mathbb{E}\langle f(Y, x^1, \dots, x^k) \rangle"
        r" = \mathbb{E}\langle f(Y, x^1, \dots, x^{k-1}, X) \rangle",
    ),
    hypotheses="The replicas are drawn from the true posterior; f is bounded and continuous.",
    checks=(bayes_rule, scalar_exchange, matrix_exchange),
)


@check(Evidence.SYMBOLIC, wrong("the cross term counted once", cross=1))
def overlap_forms(case: Case, cross: int = 2) -> Findings:
    """E X⟨x⟩ and the mmse, reduced to posterior moments."""
    overlap, mmse = channel.overlap(), channel.mmse()
    yield from (*overlap.steps, *mmse.steps)
    yield identical("E X⟨x⟩", overlap.result, moment(1) ** 2)
    yield identical("mmse", mmse.result, moment(2) + (1 - cross) * overlap.result)


@check(Evidence.EXACT, wrong("a posterior built on a flat prior", assumed=_flat), _MATRIX_CASES)
def overlap_law(case: Case, assumed: Belief = _true) -> Findings:
    """At n = 3, x¹·x² and x·X take each value with the same probability."""
    values, weights = case.prior.means, case.prior.weights
    states, laws, _ = matrix_laws(values, weights, assumed(weights), case.lam, 3)
    overlaps = np.round(states @ states.T / 3, 12)
    for value in np.unique(overlaps):
        found, expected = (law[overlaps == value].sum() for law in laws)
        yield close(
            f"P(overlap = {value:.3g})", found, expected, _MATRIX_TOLERANCE, _MATRIX_TOLERANCE
        )


@check(
    Evidence.NUMERIC,
    wrong(
        "the mmse taken as m₂ − G in double precision",
        mmse=lambda found: found.prior.second_moment - found.overlap,
    ),
    HARD_CHANNELS,
)
def overlap_and_mmse(
    case: Case, mmse: Callable[[rsnum.Channel], Floats] = lambda found: found.mmse
) -> Findings:
    """rsnum's G and mmse against the oracle, each in its own right, singly and from the table."""
    expected = oracle.values(case.prior, case.gamma, case.digits)
    for route, gamma in (("", case.gamma), (" in an array", np.full(500, case.gamma))):
        found = rsnum.channel(case.prior, gamma)
        yield close("mmse" + route, np.ravel(mmse(found))[-1], expected.mmse, CHANNEL)
        yield close("G" + route, np.ravel(found.overlap)[-1], expected.overlap, CHANNEL)


@check(
    Evidence.PROPERTY,
    wrong("Var X in place of m₂", at_gamma(LOPSIDED, 1), total="variance"),
    Generated("gamma", 60),
)
def overlap_identity(case: Case, total: str = "second_moment") -> Findings:
    """rsnum's G equals an independent E⟨x⟩², and m₂ less an independent mmse."""
    dense, found = Dense(case.prior), rsnum.channel(case.prior, case.gamma)
    expected = dense.values(case.gamma)
    overlap, error = dense.mean_squared + expected.excess, dense.excess_error(expected.excess)
    yield close("G", found.overlap, overlap, SOLVER, error)
    yield close("G + mmse", found.overlap + expected.mmse, getattr(dense, total), SOLVER)
    yield close("mmse", found.mmse, expected.mmse, SOLVER, CHANNEL * dense.variance)


NISHIMORI_OVERLAP = Claim(
    id="nishimori-overlap",
    title="Overlaps with the truth and between replicas agree",
    source="Lelarge–Miolane, §2.1 and (8)",
    statement=(
        r"x^1 \cdot x^2 \overset{\text{law}}{=} x \cdot X",
        r"\mathbb{E}\langle x \rangle^2 = \mathbb{E}\, X \langle x \rangle = m_2 - \mathrm{mmse}",
    ),
    hypotheses="m₂ < ∞.",
    checks=(overlap_forms, overlap_law, overlap_and_mmse, overlap_identity),
)
