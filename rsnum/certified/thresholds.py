"""`rsnum.certify_thresholds`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from rsnum.certified.balls import Balls, ball, middle
from rsnum.certified.certify import most_bits, working
from rsnum.certified.channel import Effort
from rsnum.certified.exact import Exact
from rsnum.certified.landscape import Landscape, Point
from rsnum.certified.search import maximiser
from rsnum.errors import AccuracyError
from rsnum.priors.prior import Prior, PriorLike, as_prior
from rsnum.rank_one.solve import solve
from rsnum.rank_one.thresholds import thresholds

_MAX_NEWTON_STEPS = 12


@dataclass(frozen=True, eq=False, repr=False)
class CertifiedThresholds(Balls):
    """`flint.arb` balls. Each of `jumps` holds a jump of q*; that these are all is not proved."""

    lambda_c: arb | None  # None unless the mean is exactly 0
    jumps: tuple[arb, ...]


def certify_thresholds(prior: PriorLike, digits: int = 30) -> CertifiedThresholds:
    """Prove enclosures of λ_c and of each jump that `rsnum.thresholds` finds.

    >>> certify_thresholds("two_point(0.1)", digits=15).lambda_c.str(15, radius=False)
    '0.847495461687699'
    """
    prior = as_prior(prior)
    prior.require_scalar("a certificate")
    exact = Exact(prior)
    with working(digits) as bits:

        def landscape(lam: Fraction) -> Landscape:
            return Landscape(exact, lam, most_bits(bits), Effort())

        proofs = [
            _enclosed(landscape, _located(landscape, prior, guess, bits + 8), bits)
            for guess in thresholds(prior).jumps
        ]
        jumps, critical = tuple(jump for jump, _ in proofs), None
        if not exact.variance and not exact.mean_squared:
            critical = arb.pos_inf()
        elif not exact.mean_squared:
            critical = next((jump for jump, from_zero in proofs if from_zero), None)
            if critical is None:
                # q = 0 is unstable above this, so λ_c is here if q* is still 0.
                if maximiser(landscape(exact.variance**-2)).right.excess:
                    raise AccuracyError("λ_c is too close to 1/m₂² to be told apart from it")
                critical = ball(exact.variance**-2)
    return CertifiedThresholds(digits, critical, jumps)


def _located(
    landscape: Callable[[Fraction], Landscape], prior: Prior, guess: float, bits: int
) -> Fraction:
    """Newton's method on the difference of two branches' costs. It proves nothing."""
    sides = solve(prior, [guess * (1 - 1e-12), guess * (1 + 1e-12)])
    small = prior.mean**2 < prior.variance
    starts = sides.q_star - prior.mean**2 if small else prior.variance - sides.vector_mmse
    lam, excesses = Fraction(guess), [Fraction(max(start, 0)) for start in starts]
    extra = 0
    for _ in range(_MAX_NEWTON_STEPS):
        here = landscape(lam)
        low, high = (_branch(here, excess, bits + extra) for excess in excesses)
        excesses, offset = [low.excess, high.excess], here.prior.mean_squared
        rate = ((offset + high.excess) ** 2 - (offset + low.excess) ** 2) / 4
        if not rate:
            break
        step, unit = (high.cost - low.cost) / ball(rate), lam / 2**bits
        lam += round(middle(step) / unit) * unit
        if abs(step) < ball(8 * unit):
            return lam
        if step.rad() > ball(unit):  # the branches lie close, and their costs nearly cancel
            extra += int(middle(step.rad()) / unit).bit_length() + 4
    raise AccuracyError("a jump of q* could not be located")


def _branch(landscape: Landscape, excess: Fraction, bits: int) -> Point:
    if excess or landscape.prior.mean_squared:
        # The cost is stationary, so half the bits of the fixed point give all of its own.
        starts = excess + landscape.resolution(excess, 40), excess
        first, second = (landscape.at(start, bits + 40) for start in starts)
        excess, _ = landscape.fixed_point(first, second, bits // 2 + 20)
    return landscape.at(excess, bits)


def _enclosed(
    landscape: Callable[[Fraction], Landscape], lam: Fraction, bits: int
) -> tuple[arb, bool]:
    """A ball about λ that holds a jump, and whether q* is 0 below it."""
    sides = [landscape(lam * (1 + side * Fraction(1, 2 ** (bits + 1)))) for side in (-1, 1)]
    below, above = (maximiser(side, bits + 16) for side in sides)
    low, high = sides[0].strength(below.right.excess), sides[1].strength(above.left.excess)
    # A strength between the two that is a fixed point at no λ of the ball is one that q* skips.
    for share in (Fraction(1, 3), Fraction(3, 4)):
        gamma = low + share * (high - low)
        first, second = (
            side.signed(gamma / side.lam - side.prior.mean_squared).sign for side in sides
        )
        if low < high and first == second != 0:
            return ball(sides[0].lam).union(ball(sides[1].lam)), not low
    raise AccuracyError("a jump of q* could not be proved")
