"""The mpmath oracle's value of a case: for the fixed list, and to confirm rsnum's verdicts."""

from functools import lru_cache

import numpy as np
from mpmath import mp

import rsnum
from verify.conformance.cases import Case
from verify.conformance.quantities import MISMATCHED, OF_GAMMA
from verify.oracle import Real, Undecided, channel, parisi, vector
from verify.oracle.law import summary
from verify.oracle.solution import Point, critical_lambda, stable_points

_DIGITS = 18


@lru_cache(maxsize=16)
def _points(spec: str, lam: float) -> list[Point]:
    prior = rsnum.prior(spec)
    found = rsnum.solve(prior, lam)
    return stable_points(prior, lam, (found.q_alg, found.q_star, found.q_informed))


def _on_vectors(case: Case, prior: rsnum.Prior) -> float:
    """At rsnum's q*, which confirms the fixed point and its values but not the search."""
    if case.quantity == "lambda_c" or not prior.is_mixture or prior.dimension > 3:
        raise Undecided("the oracle has no such value on ℝᵏ")
    identity, power = np.eye(prior.dimension), vector.second_moment(prior)
    if case.quantity == "potential":
        return vector.potential(prior, case.x, case.q * identity)
    if case.quantity in OF_GAMMA:
        gain = vector.channel(prior, case.x * identity).free_energy
        return gain if case.quantity == "free_energy" else case.x * np.trace(power) / 2 - gain
    q = rsnum.solve(prior, case.x).q_star
    if case.quantity == "mutual_information":
        return case.x * np.sum(power**2) / 4 - vector.potential(prior, case.x, q)
    square = np.sum(vector.channel(prior, case.x * q).overlap ** 2)
    return square if case.quantity == "q_norm_sq" else np.sum(power**2) - square


def _mismatched(case: Case, prior: rsnum.Prior) -> float:
    """At rsnum's saddle point; where symmetry is broken, only the pressure."""
    (nu, field), beta = case.q, case.x**0.5
    found = rsnum.solve_mismatched(prior, case.x, nu, field)
    if len(found.measure.atoms) == 1:
        x, q = parisi.symmetric(prior, beta, nu, field, (found.magnetization, found.q_ea))
        value = parisi.functional(prior, beta, nu * x + field, [q], [])
        if case.quantity == "mse":
            return prior.second_moment**2 / 4 - x * x / 2 + q * q / 4
    elif case.quantity == "pressure":
        x = found.magnetization
        value = parisi.of_measure(prior, beta, nu * x + field, found.measure)
    else:
        raise Undecided("the oracle does not solve for the Parisi measure")
    return value - nu * x * x / 2


def values(case: Case) -> list[Real]:
    """The right value; on a jump, that of each side."""
    prior = rsnum.prior(case.prior)
    if case.quantity in MISMATCHED:
        return [_mismatched(case, prior)]
    if prior.is_vector:
        return [_on_vectors(case, prior)]
    with mp.workdps(40):
        if case.quantity in OF_GAMMA:
            return [getattr(channel.values(prior, case.x, _DIGITS), case.quantity)]
        if case.quantity == "potential":
            gamma = mp.mpf(case.x) * case.q
            return [channel.values(prior, gamma, _DIGITS).free_energy - gamma * case.q / 4]
        exact = summary(prior)
        if case.quantity == "lambda_c":
            return [critical_lambda(rsnum.prior(f"standardized({case.prior})")) / exact.variance**2]
        points = _points(case.prior, case.x)
        if case.quantity == "q_alg":
            return [points[0].q]
        least = min(point.mutual_information for point in points)
        return [
            {
                "q_star": point.q,
                "q_norm_sq": point.q**2,
                "mutual_information": least,
                "matrix_mmse": point.vector_mmse * (exact.second_moment + point.q),
            }[case.quantity]
            for point in points
            if point.mutual_information <= least * (1 + 1e-12)
        ]
