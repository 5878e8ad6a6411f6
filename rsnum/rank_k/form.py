"""A prior on ℝᵏ in standard form, X = mean + basis·U, and the rule that integrates its channel.

U is centred, has unit covariance, and has as many entries as the covariance of X has rank.
"""

from math import ceil, exp, log2
from typing import cast

import numpy as np

from rsnum.arrays import Floats, square_root
from rsnum.errors import AccuracyError
from rsnum.priors.continuous import Continuous
from rsnum.priors.prior import Prior
from rsnum.priors.vector import Blend, principal_axes, side_by_side
from rsnum.rank_k import lattice, sobol
from rsnum.rank_k.moments import Moments, Sums, packing
from rsnum.rank_k.observed import Observed
from rsnum.scalar import smooth, thinning

MAX_EXACT, MAX_SAMPLED, MAX_GAUSSIAN = 3, 8, 40
# A grade is a rule's fineness. The first serves to search, the next to solve, the rest to check.
ROUGH, WORKING = 0, 1
_DEPTHS = 10, 20, 25, 30, lattice.DEEPEST
_POWERS, _SCRAMBLES = (12, 15, 16), 12


class Form:
    def __init__(self, prior: Prior) -> None:
        self.prior = prior
        self.variances, axes = principal_axes(prior.variance)
        self.size = len(self.variances)
        self.basis = axes * np.sqrt(self.variances)
        self.whitener = (axes / np.sqrt(self.variances)).T
        self.lift = self.basis.T @ prior.mean  # at q = mean·meanᵀ, U has the strength λ·lift·liftᵀ
        self.packing = packing(self.size)
        self.scales = np.sqrt(np.outer(self.variances, self.variances))
        self._laws: dict[tuple[int, ...], tuple[Blend, Floats | None]] = {}
        law, spreads = self._law(np.zeros((self.size, self.size)))
        self.is_gaussian = len(law.weights) == 1
        self.is_sampled = self.size > MAX_EXACT and not self.is_gaussian
        self.finest = len(_POWERS if self.is_sampled else _DEPTHS) - 1
        # Each point costs a term for each component, so a large sample gets fewer points.
        self._fewer = min(max(ceil(log2(len(law.weights) / 256)), 0), 4)
        squares = np.square(law.offsets).sum(axis=1)
        squares += 0 if spreads is None else np.square(spreads).sum(axis=(1, 2))
        self.kurtosis = float(law.weights @ squares**2) / max(self.size, 1) ** 2
        self.extent = float(squares.max()) / max(self.size, 1)
        self.outliers = law.offsets[np.argsort(-law.weights * squares**2)[:8]]

    @staticmethod
    def of(prior: Prior) -> "Form":
        return prior.derived.get(Form) or prior.derived.setdefault(Form, Form(prior))

    def check_size(self) -> None:
        if self.size > (most := MAX_GAUSSIAN if self.is_gaussian else MAX_SAMPLED):
            raise ValueError(
                f"this needs an integral over {self.size} dimensions, and the limit is {most}; "
                "centred Gaussians, communities and products of centred factors need none"
            )

    def noise(self, grade: int) -> float:
        """How far from smooth the overlap is, relative to its size."""
        if self.is_sampled:
            return 1e-6 if grade else 1e-4
        return exp(-_DEPTHS[-1 if self.is_gaussian else grade])

    def at(self, root: Floats, grade: int, scramble: int = 0) -> Moments:
        """The channel of U at the strength rootᵀ·root."""
        seen = self.observed(root)
        if self.is_gaussian:
            seen.add_unconfused(sums := Sums(self.size))
            sums.information = seen.information_within()
            return sums.moments()
        if self.is_sampled:
            found = sobol.integrate(seen, _POWERS[grade] - self._fewer, scramble)
        else:
            found = lattice.integrate(seen, _DEPTHS[grade])
        # No prior of this covariance gives more than the Gaussian does.
        most = np.log1p(np.linalg.svd(root, compute_uv=False) ** 2).sum() / 2
        found = found._replace(information=min(max(found.information, 0), most))
        return found if most else found._replace(overlap=0 * root, mmse=np.eye(self.size))

    def estimates(self, root: Floats, grade: int) -> list[Moments]:
        """One from quadrature, or several independent ones from sampling."""
        count = _SCRAMBLES if self.is_sampled else 1
        return [self.at(root, grade, scramble) for scramble in range(1, count + 1)]

    def margin(self, values: Floats, coarser: Floats) -> float:
        """The error in the mean of values from `estimates`, given the value one grade below."""
        if not self.is_sampled:
            return float(np.linalg.norm(values[0] - coarser))
        # Student's t at 11 degrees of freedom passes 6 once in 10,000 times.
        return 6 * float(np.linalg.norm(values.std(axis=0, ddof=1))) / len(values) ** 0.5

    @property
    def unseen(self) -> float:
        """What no margin shows: rounding, or events too rare to have been sampled."""
        return 4 / _SCRAMBLES / 2 ** (_POWERS[-1] - self._fewer) if self.is_sampled else 1e-12

    def observed(self, root: Floats) -> Observed:
        law, spreads = self._law(root)
        return Observed.of(law, root, spreads)

    def _law(self, root: Floats) -> tuple[Blend, Floats | None]:
        """U as a mixture. A density becomes atoms that lie closer than this noise can resolve."""
        blocks, levels = self.prior.blocks, []
        for own, factor in blocks:
            if not factor.is_mixture:
                strength = np.square(root @ self.whitener[:, own]).sum() * factor.variance
                levels.append(ceil(log2(max(strength, 1e-2)) / 2))
        if (key := tuple(levels)) not in self._laws:
            parts = [f.blend if f.is_mixture else _as_atoms(f, levels.pop(0)) for _, f in blocks]
            law = (side_by_side(parts) if parts else self.prior.blend).mapped(self.whitener)
            if key:
                kept = law.weights * (1 + np.square(law.offsets).sum(axis=1)) > 1e-17
                spread = None if law.covariances is None else law.covariances[kept]
                law = Blend(law.mean, law.offsets[kept], spread, law.weights[kept])
            self._laws[key] = law, None if law.covariances is None else square_root(law.covariances)
        return self._laws[key]


def _as_atoms(prior: Prior, level: int) -> Blend:
    """Gauss rules on cells three noise widths long, at the strength 4^level in standard form."""
    standard, scale = cast(Continuous, prior.standard), 2.0**level
    points, masses = standard.density.standard_points.ravel(), standard.density.masses.ravel()
    order = np.argsort(-np.abs(points))
    edge = abs(points[order][(masses * points**2)[order].cumsum().searchsorted(1e-12)])
    if edge * scale > 3000:
        raise AccuracyError("a density is too wide at this strength to be coupled to other factors")
    atoms, weights = smooth.atoms_near(standard, scale**2, np.zeros(1), edge * scale + 1)
    atoms, weights = atoms[weights > 0], weights[weights > 0]
    cuts = np.flatnonzero(np.diff(np.floor((atoms - atoms[0]) * scale / 3))) + 1
    atoms, weights = thinning.gauss_rules(atoms, weights, cuts)
    return Blend(np.array([prior.mean]), atoms[:, None] * prior.variance**0.5, None, weights)
