"""A claim is one record: what is stated, how it is checked, and how each check could fail."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from hypothesis.strategies import SearchStrategy

from rsnum import Prior
from verify import strategies
from verify.report.records import Evidence, Input, Measurement, Settings, Step

Axis = Literal["gamma", "lam"]
Findings = Iterable[Measurement | Step]


@dataclass(frozen=True)
class Case:
    """What a check is given. Fields that its inputs do not set are None, whatever their type."""

    prior: Prior
    gamma: float
    lam: float
    mu: float
    nu: float
    field: float
    digits: int
    seed: int
    full: bool

    @staticmethod
    def of(given: Input, settings: Settings, prior: Prior | None) -> "Case":
        strengths = given.model_dump(exclude={"prior"})
        run = settings.model_dump(include={"digits", "seed", "full"})
        return Case(cast(Prior, prior), **strengths, **run)

    @property
    def tolerance(self) -> float:
        """For comparisons made wholly in mpmath."""
        return 10.0**-self.digits


def at_gamma(prior: str, *values: float) -> list[Input]:
    return [Input(prior=prior, gamma=value) for value in values]


def at_lam(prior: str, *values: float) -> list[Input]:
    return [Input(prior=prior, lam=value) for value in values]


def at_mu(prior: str, mu: float, nu: float | None = None, field: float = 0) -> list[Input]:
    return [Input(prior=prior, mu=mu, nu=mu if nu is None else nu, field=field)]


def priors(*specs: str) -> list[Input]:
    return [Input(prior=spec) for spec in specs]


def any_prior(prior: Prior) -> bool:
    return True


def no_prior(prior: Prior) -> bool:
    return False


def varies(prior: Prior) -> bool:
    return prior.variance > 0


@dataclass(frozen=True)
class Listed:
    """Fixed cases, with more for `--full`.

    `near` makes the cases for a user's prior. A check without it is about the listed priors only.
    """

    cases: Sequence[Input] = (Input(),)
    full: Sequence[Input] = ()
    near: Callable[[Prior], Sequence[Input]] | None = None


@dataclass(frozen=True)
class Generated:
    """Cases drawn by hypothesis: a prior and, if there is an axis, a strength on it."""

    axis: Axis | None
    examples: int
    priors: SearchStrategy[Prior] = field(default_factory=strategies.priors)
    closest: int = 8  # λ keeps at least 10^−closest from the transition that it is steered to


@dataclass(frozen=True)
class Control:
    """A plausible wrong version of a statement, as keyword arguments for the check's function.

    The check must reject it on the witnesses, which default to the first listed case.
    """

    description: str
    wrong: Mapping[str, Any]
    witnesses: Sequence[Input] = ()


@dataclass(frozen=True)
class Check:
    title: str
    evidence: Evidence
    judge: Callable[..., Findings]
    control: Control
    inputs: Listed | Generated
    applies: Callable[[Prior], bool]

    @property
    def witnesses(self) -> Sequence[Input]:
        listed = self.inputs.cases[:1] if isinstance(self.inputs, Listed) else ()
        return self.control.witnesses or listed


@dataclass(frozen=True)
class Claim:
    id: str
    title: str
    source: str
    statement: tuple[str, ...]  # lines of LaTeX
    hypotheses: str
    checks: tuple[Check, ...]
    applies: Callable[[Prior], bool] = any_prior  # to a user's prior
    printed: str = ""  # for a misprint, the LaTeX of what the paper has
    reconstructed: bool = False  # our text of the paper lacks the statement
    on_vectors: bool = False  # whether its priors lie on ℝᵏ


def wrong(description: str, on: Sequence[Input] = (), **changes: Any) -> Control:
    return Control(description, changes, on)


def check(
    evidence: Evidence,
    control: Control,
    inputs: Listed | Generated | None = None,
    applies: Callable[[Prior], bool] = any_prior,
) -> Callable[[Callable[..., Findings]], Check]:
    """Make a check of a function that yields comparisons, and the steps of any derivation.

    The function takes a `Case`. Its keyword defaults are the right version of the statement, and
    the first paragraph of its docstring is the title.
    """

    def decorate(judge: Callable[..., Findings]) -> Check:
        title = " ".join((judge.__doc__ or judge.__name__).split("\n\n")[0].split())
        return Check(title, evidence, judge, control, inputs or Listed(), applies)

    return decorate
