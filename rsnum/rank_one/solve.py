"""`rsnum.solve`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Values, shaped
from rsnum.priors.prior import PriorLike, as_prior
from rsnum.priors.standard import Standard
from rsnum.rank_one.branches import Branches
from rsnum.rank_one.potential import checked_lam, levels, potential_values
from rsnum.scalar.channel import mmse, overlap


@dataclass(frozen=True, eq=False)
class Solution:
    """The large-n limit of the matrix model. Every field has the shape of `lam`."""

    q_star: Values  # the global maximiser of the potential; the larger one at a tie
    q_alg: Values  # the limit of state evolution from 0⁺
    q_informed: Values  # the limit of state evolution from m₂
    potential: Values  # φ(λ)
    mutual_information: Values  # λm₂²/4 − φ, in nats
    matrix_mmse: Values  # m₂² − q*²
    vector_mmse: Values  # m₂ − q*
    mse_alg: Values  # m₂² − q_alg²
    mse_pca: Values
    dmse: Values  # m₂² − m₁⁴, the error without data
    phase: Values  # "easy", "hard" or "impossible"
    unique: Values  # False where two maximisers tie

    @property
    def q_norm_sq(self) -> Values:
        """q*². On ℝᵏ the squared Frobenius norm, which maximisers that tie by symmetry share."""
        return self.q_star**2


def solve(prior: PriorLike, lam: ArrayLike) -> Solution:
    """Maximise the potential globally, at one λ or an array of them.

    For a prior on ℝᵏ the result is a `VectorSolution`.

    >>> solution = solve("sparse_rademacher(0.05)", 0.999)
    >>> round(solution.q_star, 3), solution.q_alg, solution.phase
    (0.866, 0.0, 'hard')
    """
    prior = as_prior(prior)
    if prior.is_vector:
        from rsnum.rank_k.solve import solve as of_vector

        return of_vector(prior, checked_lam(prior, lam))
    return of_standard(prior.standard, checked_lam(prior, lam))


def of_standard(standard: Standard, checked: Floats) -> Solution:
    lam, m2 = checked.ravel(), standard.second_moment
    gamma, gain, hard, unique = _locate(standard, lam)
    q = overlap(standard, gamma, gain)
    vector_mmse = mmse(gamma[0], gain[0], standard.variance)
    matrix_errors = mmse(gamma[:2], gain[:2], standard.variance * (m2 + q[:2]))
    potential, information = potential_values(standard, lam, q[0])
    fields = {
        "q_star": q[0],
        "q_alg": q[1],
        "q_informed": q[2],
        "potential": np.maximum(potential, 0),
        "mutual_information": information + lam * vector_mmse * vector_mmse / 4,
        "matrix_mmse": matrix_errors[0],
        "vector_mmse": vector_mmse,
        "mse_alg": matrix_errors[1],
        "mse_pca": pca_error(lam, m2),
        "dmse": np.full_like(lam, standard.variance * (m2 + standard.mean_squared)),
        "phase": np.array(["easy", "impossible", "hard"])[np.where(hard, 2, q[0] == 0)],
        "unique": unique,
    }
    return Solution(**{name: shaped(values, checked.shape) for name, values in fields.items()})


def pca_error(lam: Floats, power: Floats | float) -> Floats:
    """For one direction, in which the second moment is `power`."""
    spike = np.maximum(lam * power**2, 1)
    return power**2 / spike * (2 - 1 / spike)


def _locate(prior: Standard, lam: Floats) -> tuple[Floats, Floats, np.ndarray, np.ndarray]:
    """γ and the gain at q*, q_alg and q_informed, a row each; where it is hard; where unique."""
    if not prior.variance:
        zeros = np.zeros((3, len(lam)))
        return zeros, zeros, lam < 0, lam >= 0
    branches, level = Branches.of(prior), levels(prior, lam)
    chosen = np.stack(
        [pick.at(level) for pick in (branches.optimal, branches.algorithmic, branches.informed)]
    )
    # The three mostly lie on one branch, which is then solved once.
    distinct = chosen != chosen[0]
    distinct[0] = True
    gamma, gain = np.empty((2, *chosen.shape))
    found = branches.curve.strengths(2 * chosen[distinct], level[np.nonzero(distinct)[1]])
    prior.require(found)
    gamma[distinct], gain[distinct] = found, branches.curve.table.gain(found)
    gamma, gain = np.where(distinct, gamma, gamma[0]), np.where(distinct, gain, gain[0])
    return gamma, gain, chosen[1] < chosen[0], branches.rival.at(level) == chosen[0]
