"""The mutual information of the scalar channel."""

from math import log

import rsnum
from verify.claims.cases import GENERIC_CHANNELS, HARD_CHANNELS, LOPSIDED
from verify.engine.claim import Case, Claim, Findings, Generated, at_gamma, check, wrong
from verify.engine.compare import CHANNEL, SOLVER, close, identical
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.report.records import Evidence
from verify.symbolic import channel, evaluate
from verify.symbolic.replica import gamma


@check(Evidence.SYMBOLIC, wrong("the factor ½ lost", divisor=1))
def from_the_exponent(case: Case, divisor: int = 2) -> Findings:
    """i + ψ is the exponent at the truth, on average."""
    gap = channel.information_gap()
    yield from gap.steps
    yield identical(
        "i + ψ", channel.to_prior(gap.result), gamma * channel.prior_moment(2) / divisor
    )


@check(Evidence.NUMERIC, wrong("the sign of ψ flipped", sign=-1), GENERIC_CHANNELS)
def against_entropy(case: Case, sign: int = 1) -> Findings:
    """The derived i against the entropy of Y less the entropy of the noise."""
    expected = oracle.values(case.prior, case.gamma, case.digits + 2)
    per_gamma = channel.information_gap().result / gamma
    (rate,) = evaluate.expectation([per_gamma], case.prior, case.gamma, case.digits + 2)
    total = expected.scalar_information + sign * expected.free_energy
    yield close("i + ψ", case.gamma * rate, total, case.tolerance)


@check(Evidence.NUMERIC, wrong("bits in place of nats", unit=log(2)), HARD_CHANNELS)
def information_and_free_energy(case: Case, unit: float = 1) -> Findings:
    """rsnum's i and ψ against the oracle, each in its own right."""
    found = rsnum.channel(case.prior, case.gamma)
    expected = oracle.values(case.prior, case.gamma, case.digits)
    yield close("i", found.scalar_information / unit, expected.scalar_information, CHANNEL)
    yield close("ψ", found.free_energy / unit, expected.free_energy, CHANNEL)


@check(
    Evidence.PROPERTY,
    wrong("Var X in place of m₂", at_gamma(LOPSIDED, 1), total="variance"),
    Generated("gamma", 60),
)
def information_identity(case: Case, total: str = "second_moment") -> Findings:
    """rsnum's i equals an independent one, and its ψ makes that up to γm₂/2."""
    dense, found = Dense(case.prior), rsnum.channel(case.prior, case.gamma)
    expected = dense.values(case.gamma).scalar_information
    error = dense.information_error(expected)
    yield close("i", found.scalar_information, expected, SOLVER, error)
    half = case.gamma * getattr(dense, total) / 2
    yield close("i + ψ", expected + found.free_energy, half, SOLVER, error)


SCALAR_INFORMATION = Claim(
    id="scalar-information",
    title="Information and free energy of the scalar channel",
    source="Lelarge–Miolane, (6)",
    statement=(r"i(\gamma) = \frac{\gamma m_2}{2} - \psi(\gamma)",),
    hypotheses="m₂ < ∞ and γ ≥ 0.",
    checks=(from_the_exponent, against_entropy, information_and_free_energy, information_identity),
)
