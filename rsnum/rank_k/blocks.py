"""A prior on ℝᵏ as independent blocks, as many as possible of which the rank-one solver takes.

If at most one block has a mean, state evolution keeps q block-diagonal, and there the potential is
the sum of the blocks'. Means couple their factors, so those stay in one block.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.communities import Communities
from rsnum.priors.law import mixture
from rsnum.priors.mixture import Mixture
from rsnum.priors.prior import Prior
from rsnum.priors.standard import Standard
from rsnum.priors.vector import Blend, Product
from rsnum.rank_k.form import MAX_EXACT, Form

RANK_ONE_ERROR = 1e-10  # relative, of whatever a `Standard` block gives


class Block(NamedTuple):
    axes: Floats  # orthonormal columns
    model: Standard | Form  # the first is for a q that is a multiple of I on these axes


def blocks(prior: Prior) -> list[Block]:
    return prior.derived.get(Block) or prior.derived.setdefault(Block, _split(prior))


def _split(prior: Prior) -> list[Block]:
    law, axes = prior.law, np.eye(prior.dimension)
    if not prior.is_vector:
        return [Block(axes, prior.standard)]
    if isinstance(law, Blend):
        if law.simplex:
            return [Block(axes, Communities(len(law.weights), law.simplex))]
        if not prior.variance.any():
            size = float(np.linalg.norm(prior.mean))
            return [Block(prior.mean[:, None] / size if size else axes, _gaussian(size, 0))]
        if len(law.weights) == 1 and prior.is_centred:
            variances, axes = law.principal_axes()
            return [Block(axes[:, [k]], _gaussian(0, v)) for k, v in enumerate(variances.tolist())]
        return [Block(axes, _form(prior))]
    shifted = [(own, factor) for own, factor in prior.blocks if not factor.is_centred]
    found = [
        Block(axes[:, own] @ block.axes, block.model)
        for own, factor in prior.blocks
        if factor.is_centred or len(shifted) == 1
        for block in blocks(factor)
    ]
    if len(shifted) > 1:
        joint = prior.part(Product(tuple(factor.law for _, factor in shifted)))
        inner = Block(np.eye(joint.dimension), _form(joint)) if joint.variance.any() else None
        inner = inner or _split(prior.part(joint.blend))[0]
        found.append(
            Block(np.hstack([axes[:, own] for own, _ in shifted]) @ inner.axes, inner.model)
        )
    return found


def _form(prior: Prior) -> Form:
    form = Form.of(prior)
    form.check_size()
    return form


def _gaussian(mean: float, variance: float) -> Standard:
    return Mixture(mixture([Fraction(mean)], [Fraction(variance)], [Fraction(1)]))


def searched(prior: Prior) -> str:
    """The set of q that the solver covers."""
    parts = blocks(prior)
    gaussian = not prior.factors and len(prior.weights) == 1
    if (
        prior.dimension <= MAX_EXACT
        or gaussian
        or (len(parts) == 1 and isinstance(parts[0].model, Form))
    ):
        where = "the whole cone"
    elif len(parts) == 1:
        where = "isotropic q"
    else:
        plain = all(isinstance(part.model, Standard) for part in parts)
        where = "diagonal q" if plain else "block-diagonal q"
    return f"{where}; the global maximum is searched for, not proved"
