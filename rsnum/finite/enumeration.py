"""Sums over all states of a pairwise model, by matrix products.

With the sites in three groups, the weight of a state (a, b, c) is A[a, b]·B[b, c]·C[c, a]. So
the exponentials number about states^⅔, and the sum over states is left to BLAS.
"""

from functools import lru_cache
from math import comb, log
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats, Indices

MAX_STATES, MAX_TABLE = 2**36, 2**25
# Factors below the first are dropped, as subnormal numbers are slow. That is harmless unless the
# three tables peak at such different states that the sum itself is below the second.
_NEGLIGIBLE, _TRUSTED = -345.0, 1e-100
_CYCLE = ((0, 1), (1, 2), (2, 0))


class Sums(NamedTuple):
    log_partition: float
    marginals: Floats
    correlations: Floats


def group_sizes(sites: int) -> list[int]:
    return [(sites + k) // 3 for k in range(3)]


def check_size(atoms: int, sites: int) -> None:
    largest = sum(group_sizes(sites)[1:])
    if sites * log(atoms) > log(MAX_STATES) + 1e-9 or atoms**largest > MAX_TABLE:
        raise ValueError(
            f"{atoms:,} values on {sites:,} sites are too many to enumerate: the limit is 2^36 "
            "states, and 2^25 on two thirds of the sites; use sample_posterior"
        )


@lru_cache(maxsize=16)
def _choices(atoms: int, sites: int) -> Indices:
    return np.indices((atoms,) * sites).reshape(sites, atoms**sites).T


class Enumeration:
    """The log weight of x is Σ local[i, xᵢ] + Σ_{i<j} couplings[i, j]·xᵢxⱼ − penalty·(xᵢxⱼ)².

    Values may be vectors. A state then lists their entries site by site, as the correlations do.
    """

    def __init__(self, values: Floats, local: Floats, couplings: Floats, penalty: float) -> None:
        values = values.reshape(len(values), -1)
        size, self._penalty = values.shape[1], penalty
        self._couplings = couplings if size == 1 else np.kron(couplings, np.eye(size))
        self._outer = (values[:, :, None] * values[:, None]).reshape(len(values), -1)
        self._local = local
        ends = np.cumsum([0, *group_sizes(len(local))]).tolist()
        self._sites = [slice(ends[k], ends[k + 1]) for k in range(3)]
        self._groups = [slice(size * ends[k], size * ends[k + 1]) for k in range(3)]
        self._choices = [_choices(len(values), size) for size in group_sizes(len(local))]
        self._states = [values[choice].reshape(len(choice), -1) for choice in self._choices]

    def _log_tables(self) -> list[Floats]:
        squares = [self._outer[choice].sum(axis=1) for choice in self._choices]
        # A site's product with itself is in the square of the sum, but not in the energy.
        local = self._local + self._penalty * np.square(self._outer).sum(axis=1) / 2
        tables = []
        for g, h in _CYCLE:
            rows, x, choice = self._groups[g], self._states[g], self._choices[g]
            own = local[self._sites[g]][np.arange(choice.shape[1]), choice].sum(axis=1)
            own += ((x @ self._couplings[rows, rows]) * x).sum(axis=1) / 2
            own -= self._penalty * np.square(squares[g]).sum(axis=1) / 2
            left = np.column_stack([x @ self._couplings[rows, self._groups[h]], squares[g], own])
            right = [self._states[h], -self._penalty * squares[h], np.ones(len(squares[h]))]
            tables.append(left @ np.column_stack(right).T)
        return tables

    def _joint_laws(self, factors: Floats | None = None) -> tuple[float, list[Floats]]:
        """log 𝒵 and the laws of (a, b), (b, c), (c, a); or of (c, a) times each factor of b."""
        tables, shift = self._log_tables(), 0.0
        for table in tables:
            shift += (top := table.max())
            table -= top
            table[table < _NEGLIGIBLE] = -np.inf
            np.exp(table, out=table)
        first, second, third = tables
        last = (second.T @ first.T) * third
        if not (total := last.sum()) > _TRUSTED:
            return self._joint_laws_in_logarithms(factors)
        if factors is None:
            laws = [(third.T @ second.T) * first, (first.T @ third.T) * second, last]
        else:
            laws = [(second.T @ (first * factor).T) * third for factor in factors]
        for law in laws:
            law /= total
        return shift + log(total), laws

    def _joint_laws_in_logarithms(self, factors: Floats | None) -> tuple[float, list[Floats]]:
        """For a strongly frustrated model: one exponential for each state that can matter."""
        first, second, third = self._log_tables()
        tops = np.array(
            [(row[:, None] + second + third[:, a]).max() for a, row in enumerate(first)]
        )
        shapes = [first.shape, second.shape, third.shape]
        laws = [np.zeros(s) for s in (shapes if factors is None else shapes[2:] * len(factors))]
        top, total = tops.max(), 0.0
        for a in np.flatnonzero(tops > top + _NEGLIGIBLE):
            weights = np.exp(np.maximum(first[a, :, None] + second + (third[:, a] - top), -700))
            total += weights.sum()
            if factors is None:
                laws[0][a], laws[2][:, a] = weights.sum(axis=1), weights.sum(axis=0)
                laws[1] += weights
            else:
                for law, factor in zip(laws, factors, strict=True):
                    law[:, a] = factor @ weights
        return top + log(total), [law / total for law in laws]

    def sums(self) -> Sums:
        log_partition, laws = self._joint_laws()
        sites, atoms = self._local.shape
        marginals, correlations = np.empty((sites, atoms)), np.empty(self._couplings.shape)
        for (g, h), law in zip(_CYCLE, laws, strict=True):
            rows, columns, x, alone = self._groups[g], self._groups[h], self._states[g], law.sum(1)
            for site, choice in enumerate(self._choices[g].T, start=self._sites[g].start):
                marginals[site] = np.bincount(choice, alone, atoms)
            correlations[rows, rows] = (x.T * alone) @ x
            correlations[rows, columns] = x.T @ law @ self._states[h]
            correlations[columns, rows] = correlations[rows, columns].T
        return Sums(log_partition, marginals, correlations)

    def moments(self, direction: Floats, offset: float, highest: int) -> Floats:
        """⟨(offset + Σ directionᵢ·xᵢ)ᵏ⟩ for k = 0, …, highest."""
        a, b, c = (x @ direction[rows] for x, rows in zip(self._states, self._groups, strict=True))
        _, laws = self._joint_laws(b ** np.arange(highest + 1)[:, None])
        rest, found = offset + c[:, None] + a, np.zeros(highest + 1)
        for j, law in enumerate(laws):
            for k in range(j, highest + 1):
                found[k] += comb(k, j) * law.sum()
                law *= rest
        return found
