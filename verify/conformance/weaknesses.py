"""A numerical weakness is named when the error vanishes as a case gets easy in that one respect.

Each test takes the failures that are still unexplained, and returns those that it explains.
"""

from collections.abc import Iterator

import numpy as np

from verify.conformance.evidence import Evidence
from verify.conformance.faults import Model
from verify.conformance.quantities import IN_NATS, OF_LAM

_FAR_LESS = 0.03
_EASY = 4  # up to this sharpness, any rule does the integral


def explaining(seen: Evidence, left: np.ndarray) -> Iterator[str]:
    if seen.quantity in OF_LAM:
        # A value that sits on another stable fixed point was computed well, at the wrong place.
        settled = left & (seen.on_branch("uninformed-branch") | seen.on_branch("informed-branch"))
        if settled.any() and _in_the_middle(seen)[settled].all():
            yield "missed-branch"
        left = left & ~settled
    if not seen.is_rank_one:
        return
    for cause, test in (
        ("unit-variance-assumed", _unit_variance),
        ("cancellation", _cancellation),
        ("lost-root", _lost_root),
        ("not-converged", _not_converged),
        ("quadrature", _quadrature),
        ("out-of-range", _out_of_range),
    ):
        if left.any() and (explained := left & test(seen, left)).any():
            yield cause
            left = left & ~explained


def _in_the_middle(seen: Evidence) -> np.ndarray:
    """Where the right value is at neither the lowest fixed point nor the highest."""
    ends = (seen.predicted(Model(formula=f"{end}-branch")) for end in ("uninformed", "informed"))
    return np.all([np.abs(end - seen.expected) > seen.room for end in ends], axis=0)


def _in_range(seen: Evidence) -> np.ndarray:
    room = 1e-6 * seen.scale + seen.room
    below = seen.found <= seen.ceiling + room
    return below & ((seen.found >= -room) | (seen.quantity == "potential"))


def _unit_variance(seen: Evidence, left: np.ndarray) -> np.ndarray:
    unit = seen.per_prior([abs(prior.second_moment - 1) < 1e-9 for prior in seen.priors])
    # A centred prior must fail too, or the fault could as well be an assumed mean of 0.
    scaled = np.unique(seen.prior[~unit & seen.per_prior([p.is_centred for p in seen.priors])])
    gross = left & (seen.error > 1e-3)
    broken = any(gross[seen.prior == number].mean() > 0.5 for number in scaled)
    return ~unit & (broken and unit.any() and gross[unit].mean() < 0.1)


def _cancellation(seen: Evidence, left: np.ndarray) -> np.ndarray:
    total = seen.per_prior([prior.second_moment for prior in seen.priors])
    terms = total**2 if seen.quantity in ("matrix_mmse", "q_norm_sq") else total
    terms = 1 + seen.gamma * total if seen.quantity in IN_NATS else terms
    miss = np.abs(seen.found - seen.expected) / terms
    # A lost tail is as small, but leaves a value far below the last bit of the terms.
    return (miss < 2e-14) & (left & (miss < 2e-14) & (np.abs(seen.found) > 5e-17 * terms)).any()


def _lost_root(seen: Evidence, left: np.ndarray) -> np.ndarray:
    if seen.quantity not in ("q_star", "q_alg"):
        return ~left
    lost = (seen.unknown < 0.01) & (np.abs(seen.found) < 1e-6 * seen.scale)
    centred = seen.per_prior([prior.is_centred for prior in seen.priors])
    return lost & centred & (~seen.failed & (seen.expected > 0)).any()


def _not_converged(seen: Evidence, left: np.ndarray) -> np.ndarray:
    if seen.quantity not in OF_LAM:
        return ~left
    slow = left & (seen.rate > 0.3) & (seen.error > 1e-9) & _in_range(seen)
    witnesses = slow & (seen.rate > 0.7) & (seen.gamma < seen.sound_below)
    among = np.isin(seen.prior, seen.prior[witnesses]) & (seen.gamma > 0)
    brisk, instant = among & (seen.rate > 0.01) & (seen.rate < 0.4), among & (seen.rate <= 0.01)
    if not (witnesses.any() and (brisk | instant).any()):
        return ~left
    worst = np.quantile(seen.error[witnesses], 0.9)
    falls_away = all(
        np.quantile(errors, 0.75) <= share * worst
        for errors, share in (
            (seen.relative_error[brisk], _FAR_LESS),
            (seen.error[instant], _FAR_LESS**2),
        )
        if len(errors)
    )
    # Poor quadrature also shows near a jump, but not while the integral is easy.
    not_the_integral = (seen.sharpness[witnesses] <= _EASY).any() or not (left & brisk).any()
    return slow & (falls_away and not_the_integral)


def _quadrature(seen: Evidence, left: np.ndarray) -> np.ndarray:
    if seen.quantity == "lambda_c":
        return ~left
    sharp = seen.sharpness > _EASY
    votes = []
    for number in np.unique(seen.prior[left]):
        own = (seen.prior == number) & (seen.gamma > 0) & (left | ~seen.failed)
        if (easy := np.flatnonzero(own & ~sharp)).size:
            easiest = easy[np.argsort(seen.sharpness[easy])[: max(len(easy) // 2, 1)]]
            if _grows(seen, easiest, own & left & sharp) or _truncated(seen, easiest, own):
                votes.append(True)
            elif seen.priors[number].is_finite:  # a window barely harms a Gaussian
                votes.append(False)
    # An error that is either none or gross is a wrong branch or formula.
    gradual = (seen.error[left] < 3e-2).any()
    return left & bool(votes and np.mean(votes) >= 0.6 and gradual)


def _grows(seen: Evidence, easiest: np.ndarray, hard: np.ndarray) -> bool:
    before = np.median(seen.relative_error[easiest])
    if seen.quantity in OF_LAM:  # the fixed point magnifies an error of the channel
        hard = hard & (seen.rate < 0.7)
    return bool(hard.any() and before <= max(_FAR_LESS**2 * seen.error[hard].max(), 1e-9))


def _truncated(seen: Evidence, easiest: np.ndarray, own: np.ndarray) -> bool:
    """A short window loses a little mass at any strength, and much of the mmse at a high one."""
    if seen.quantity not in ("mmse", "overlap"):
        return False
    signed = ((seen.found - seen.expected) / seen.scale)[own & (seen.error > 1e-10)]
    share = np.abs(seen.found - seen.expected) / seen.scale / np.maximum(seen.unknown, 1e-300)
    one_sided = len(signed) >= 3 and abs(np.sign(signed).sum()) == len(signed)
    uneven = one_sided and np.ptp(signed) > 0.1 * np.abs(signed).max()
    grows = share[own].max() * _FAR_LESS > max(share[easiest].max(), 1e-4)
    return bool(uneven and grows and seen.error[own].max() < _FAR_LESS)


def _out_of_range(seen: Evidence, left: np.ndarray) -> np.ndarray:
    outside = left & ~_in_range(seen)
    return outside & (outside.sum() >= 0.75 * left.sum())
