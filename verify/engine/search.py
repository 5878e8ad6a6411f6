"""Drive a test with hypothesis, from a seed, to the smallest case that fails."""

import tempfile
from collections.abc import Callable
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from rsnum import Prior
from verify import strategies
from verify.engine.claim import Generated
from verify.report.records import Input


class _Refuted(Exception):
    pass


def search(
    inputs: Generated,
    own: Prior | None,
    examples: int,
    seed: int,
    passes: Callable[[Input, Prior], bool],
    budget: int = 150,
) -> Input | None:
    """The smallest failing case found, if any. `passes` sees each distinct case once.

    `budget` limits the new cases tried after the first failure. It is a count, so that runs repeat.
    """
    strengths: dict[str, Callable[[Prior], st.SearchStrategy[float]]] = {
        "gamma": strategies.gammas,
        "lam": lambda prior: strategies.lambdas(prior, inputs.closest),
    }
    verdicts: dict[Input, bool] = {}
    priors: dict[str, Prior] = {}
    failed: list[Input] = []

    @st.composite
    def cases(draw: st.DrawFn) -> tuple[Input, Prior]:
        prior = own or draw(inputs.priors)
        # Hypothesis often returns to a prior, whose tables should then serve again.
        prior = priors.setdefault(prior.spec, prior)
        strength = {inputs.axis: draw(strengths[inputs.axis](prior))} if inputs.axis else {}
        return Input.model_validate({"prior": prior.spec, **strength}), prior

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(cases())
    def test(case: tuple[Input, Prior]) -> None:
        nonlocal budget
        given, prior = case
        if given not in verdicts:
            budget -= bool(failed)
            verdicts[given] = budget < 0 or passes(given, prior)
        if not verdicts[given]:
            failed.append(given)
            raise _Refuted

    # Left to itself, hypothesis would leave a cache in the user's folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, suppress(_Refuted):
        set_hypothesis_home_dir(scratch)
        try:
            test()
        finally:
            set_hypothesis_home_dir(None)
    # Hypothesis ends by replaying its smallest failure.
    return failed[-1] if failed else None
