"""The cases and the sizes that the claims on the mismatched model share."""

from collections.abc import Callable
from typing import Any

from rsnum import Prior
from verify.claims.small import reach
from verify.engine.claim import Case, Listed, at_mu
from verify.oracle import small_mismatched
from verify.oracle.small_mismatched import Spins
from verify.report.records import Input

SPARSE_SIGNAL = "sparse_rademacher(0.5)"


def _faint(prior: Prior) -> list[Input]:
    return at_mu(prior.spec, 0.5 / max(reach(prior), 1) ** 4)


FEW_SPINS = Listed(
    at_mu("bernoulli(0.3)", 0.6),
    full=at_mu(SPARSE_SIGNAL, 0.3) + at_mu("two_point(0.3)", 0.4),
    near=_faint,
)


def exactly(case: Case, n: int, numbers: Callable[[Spins], Any]) -> Any:
    return small_mismatched.averaged(numbers, case.prior, case.mu, case.nu, case.field, n)


def in_each_phase(prior: Prior) -> list[Input]:
    unit = 1 / (prior.second_moment or 1)
    points = (4, 2.3 * unit, 0), (0.8, 2 * unit, 0), (3, unit, 0.3 * unit**0.5)
    return [case for point in points for case in at_mu(prior.spec, *point)]


def spin_sizes(case: Case) -> list[tuple[int, int]]:
    """Pairs of N and a number of instances."""
    return [(5, 80), (10, 80), (20, 150), *[(26, 300)] * case.full]
