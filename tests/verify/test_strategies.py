import hypothesis
import numpy as np
import pytest

import rsnum
from verify import strategies


@pytest.mark.parametrize(
    ("strategy", "feature"),
    [
        (strategies.sparse_priors(), lambda prior: rsnum.thresholds(prior).hard_intervals),
        (strategies.layered_priors(), lambda prior: len(rsnum.thresholds(prior).jumps) > 2),
        (strategies.skewed_priors(), lambda prior: prior.weights.min() < 1e-4),
        (strategies.multiscale_priors(), lambda prior: prior.weights.min() < 1e-11),
        (strategies.coincident_priors(), lambda prior: np.diff(prior.values).min() < 1e-8),
        (strategies.finite_priors(), lambda prior: prior.is_centred),
        (strategies.priors(), lambda prior: not prior.is_finite),
    ],
)
def test_each_strategy_reaches_its_hard_cases(strategy, feature):
    quick = hypothesis.settings(max_examples=500, phases=[hypothesis.Phase.generate])
    assert feature(hypothesis.find(strategy, feature, settings=quick))


def test_lambda_is_steered_into_coexistence():
    several = []

    @hypothesis.given(strategies.problems(strategies.sparse_priors()))
    def record(problem):
        several.append(sum(point.stable for point in rsnum.fixed_points(*problem)) > 1)

    record()
    assert np.mean(several) > 0.3
