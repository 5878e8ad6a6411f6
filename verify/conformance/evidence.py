"""The answers for one quantity, with the features of each case that a diagnosis looks at."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

import rsnum
from rsnum.arrays import Floats
from verify.conformance import faults, quantities
from verify.conformance.faults import Model
from verify.conformance.judge import Verdicts
from verify.conformance.quantities import OF_LAM, Truth
from verify.scales import extent

_SAMPLE, _PRIORS = 300, 30  # cases of each verdict per prior, and priors, that are examined
_NEGLIGIBLE = 3e-3  # of a deviation, which a model may leave unexplained


class Evidence:
    """A sample of the finite answers for one quantity, over all priors."""

    def __init__(
        self, all_verdicts: Sequence[Verdicts], truth: Truth, sound_below: Mapping[str, float]
    ) -> None:
        """`sound_below` says, for a prior on which the program's channel fails, from which γ."""
        self.quantity, self.truth = all_verdicts[0].series.quantity, truth
        ranked = sorted(all_verdicts, key=lambda each: not each.failed.any())
        chosen = ranked[:_PRIORS] + ranked[_PRIORS:][-_PRIORS // 3 :]
        self.parts = [(each, _sample(each)) for each in chosen if each.numeric.any()]
        self.found = self._join(lambda v: v.series.found)
        self.expected, self.failed = (
            self._join(lambda v: v.expected),
            self._join(lambda v: v.failed),
        )
        self.room = self._join(lambda v: v.allowed + v.blur)
        self.scale = self._join(
            lambda v: quantities.scale(
                self.quantity, v.series.prior, v.series.x, v.series.q, v.expected
            )
        )
        self.error = self._join(lambda v: v.error) / self.scale
        self.prior = np.repeat(np.arange(len(self.parts)), [len(at) for _, at in self.parts])
        self.priors = [verdicts.series.prior for verdicts, _ in self.parts]
        self.is_rank_one = not any(quantities.is_costly(self.quantity, p) for p in self.priors)
        self.sound_below = self.per_prior([sound_below.get(p.spec, np.inf) for p in self.priors])
        self._predictions: dict[Model, Floats] = {}

    def _join(self, column: Callable[[Verdicts], np.ndarray]) -> np.ndarray:
        return np.concatenate([column(verdicts)[at] for verdicts, at in self.parts])

    def _each(self) -> Iterator[tuple[rsnum.Prior, Floats, Floats]]:
        return ((v.series.prior, v.series.x[at], v.series.q[at]) for v, at in self.parts)

    def per_prior(self, values: Sequence[object]) -> np.ndarray:
        return np.array(values)[self.prior]

    def predicted(self, model: Model) -> Floats:
        key = model._replace(factor=1)
        if key not in self._predictions:
            parts = [
                faults.predict(
                    key.power, key.formula, self.quantity, prior, key.stretch * x, q, self.truth
                )
                for prior, x, q in self._each()
            ]
            self._predictions[key] = np.concatenate(parts)
        return model.factor * self._predictions[key]

    def matches(self, model: Model, against: Floats) -> np.ndarray:
        """Where the model accounts for nearly all of a value's distance from `against`."""
        predicted = self.predicted(model)
        room = 2 * self.room * max(abs(model.factor), 1) + _NEGLIGIBLE * np.abs(predicted - against)
        return np.abs(self.found - predicted) <= room

    def on_branch(self, formula: str) -> np.ndarray:
        """The failures whose value belongs to the lowest or the highest fixed point."""
        return self.failed & self.matches(Model(formula=formula), self.expected)

    @cached_property
    def ceiling(self) -> Floats:
        """A bound that the quantity keeps for any prior of these moments."""
        bounds = []
        for prior, x, _ in self._each():
            m2: float = prior.second_moment
            known: dict[str, Floats | float] = {
                "scalar_information": np.log1p(x * prior.variance) / 2,
                "free_energy": x * m2 / 2,
                "mutual_information": x * m2**2 / 4,
                "potential": x * m2**2 / 4,
                "matrix_mmse": m2**2,
                "q_norm_sq": m2**2,
                "lambda_c": (m2 or 1) ** -2,
            }
            bounds.append(np.broadcast_to(known.get(self.quantity, m2), x.shape))
        return np.concatenate(bounds)

    @cached_property
    def gamma(self) -> Floats:
        """The strength of the scalar channel behind each value."""
        if self.quantity not in OF_LAM:
            return np.concatenate(
                [x * q if self.quantity == "potential" else x for _, x, q in self._each()]
            )
        field = "q_alg" if self.quantity == "q_alg" else "q_star"
        return np.concatenate(
            [x * getattr(self.truth.solve(p, x), field) for p, x, _ in self._each()]
        )

    @cached_property
    def unknown(self) -> Floats:
        """The mmse at that strength, as a share of the variance."""
        shares = (
            self.truth.channel(prior, self.gamma[self.prior == number]).mmse / (prior.variance or 1)
            for number, prior in enumerate(self.priors)
        )
        return np.concatenate(list(shares))

    @cached_property
    def relative_error(self) -> Floats:
        own = self._join(
            lambda v: quantities.own_scale(
                self.quantity, v.series.prior, v.series.x, v.series.q, v.expected
            )
        )
        return self.error * self.scale / np.maximum(own, 1e-4 * self.scale)

    @cached_property
    def sharpness(self) -> Floats:
        """How hard the integral is: γ times the squared extent of the prior."""
        return self.gamma * self.per_prior(list(map(extent, self.priors)))

    @cached_property
    def rate(self) -> Floats:
        """The factor by which a step of state evolution shrinks the error; 1 near a bottleneck."""
        rates = []
        for number, (prior, lam, _) in enumerate(self._each()):
            gamma = self.gamma[self.prior == number]
            step = 1e-4 * gamma + 1e-12 / (prior.variance or 1)
            before, after = (self.truth.channel(prior, each).mmse for each in (gamma, gamma + step))
            found = rsnum.thresholds(prior)
            marks = filter(None, [found.lambda_stability, found.lambda_spinodal, *found.alg_jumps])
            near = np.any([np.abs(lam / mark - 1) < 0.1 for mark in marks], axis=0)
            rates.append(np.where(near, 1, lam * (before - after) / step))
        return np.concatenate(rates)


def _sample(verdicts: Verdicts) -> np.ndarray:
    groups = (
        np.flatnonzero(verdicts.numeric & (verdicts.failed == wanted)) for wanted in (True, False)
    )
    return np.sort(np.concatenate([at[:: len(at) // _SAMPLE + 1] for at in groups]))
