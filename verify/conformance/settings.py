"""The options of a check, and the cases that they select."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import rsnum
from rsnum.errors import suggest
from verify.conformance import cases as catalogue
from verify.conformance import placement
from verify.conformance.cases import TIERS, Case, label
from verify.conformance.conventions import Conventions
from verify.report.check_records import CheckSettings

Target = str | os.PathLike[str] | ModuleType

_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".txt", ".dat")
_NOT_TABLES = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".npy", ".npz", ".mat"), "save it as CSV"),
    **dict.fromkeys((".jl", ".m", ".c", ".cpp", ".r", ".sh", ".exe", ""), "run it with --command"),
}


def settings_for(
    target: Target | None = None,
    *,
    command: str | Sequence[str] | None = None,
    priors: Sequence[str] | str = (),
    tiers: Sequence[str] | str = (),
    cases: Sequence[str] | str = (),
    conventions: Sequence[str] | str = (),
    digits: int = 6,
    fuzz: int = 0,
    seed: int = 0,
    timeout: float = 30.0,
    allow_skips: bool = False,
) -> CheckSettings:
    """Checked settings. The arguments are those of `rsverify check`."""
    if (target is None) == (command is None):
        raise ValueError("give either a target (a Python file, a module or a table) or a command")
    if not 1 <= digits <= 12:
        raise ValueError(f"digits must be from 1 to 12, got {digits}")
    if not 0 < timeout < float("inf"):
        raise ValueError(f"timeout must be a positive number of seconds, got {timeout}")
    if not 0 <= fuzz <= 10_000:
        raise ValueError(f"fuzz must be from 0 to 10,000, got {fuzz}")
    priors, tiers, cases, conventions = (
        [each] if isinstance(each, str) else list(each)
        for each in (priors, tiers, cases, conventions)
    )
    if isinstance(target, ModuleType):
        target = target.__name__ if target.__package__ else target.__file__
    path = None if target is None else os.fspath(target)
    is_table = bool(path) and _is_table(Path(path or ""))
    if is_table and (suffix := Path(path or "").suffix.lower()) in _NOT_TABLES:
        raise ValueError(f"{path} cannot be checked as it is; {_NOT_TABLES[suffix]}")
    if is_table and fuzz:
        raise ValueError("a table cannot be fuzzed: it has no answers for new priors")
    return CheckSettings(
        target=path,
        command=command if command is None or isinstance(command, str) else shlex.join(command),
        table=is_table,
        cases_version=catalogue.VERSION,
        priors=tuple(
            sorted({label(spec): spec for spec in (rsnum.prior(p).spec for p in priors)}.values())
        ),
        tiers=tiers_named(tiers) or TIERS[:2],
        cases=tuple(sorted(set(cases))),
        conventions=Conventions.of(conventions).names,
        digits=digits,
        fuzz=fuzz,
        seed=seed,
        timeout=timeout,
        # For a table, --prior only names the prior; an empty cell may be a NaN.
        allow_skips=allow_skips or (bool(priors or tiers) and not is_table),
    )


def tiers_named(given: Sequence[str]) -> tuple[str, ...]:
    names = {name.strip().lower() for tier in given for name in tier.split(",")}
    for name in names - {*TIERS, "all"}:
        raise ValueError(f"unknown tier {name!r}; {suggest(name, [*TIERS, 'all'])}")
    return tuple(tier for tier in TIERS if names & {tier, "all"})


def _is_table(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in _TABLE_SUFFIXES or (path.is_file() and suffix != ".py")


def selected(priors: Sequence[str], tiers: Sequence[str]) -> list[Case]:
    cases = placement.for_priors(priors) if priors else placement.fixed()
    return [case for case in cases if case.tier in tiers]


def planned(settings: CheckSettings) -> list[Case]:
    """The cases that a program is asked."""
    if settings.cases:
        tier = "extreme" if settings.tiers == ("extreme",) else "hard"
        chosen = [catalogue.parse_id(name, settings.priors, tier) for name in settings.cases]
    else:
        chosen = selected(settings.priors, settings.tiers)
    if "inverse-snr" in settings.conventions:
        chosen = [case for case in chosen if case.x or not {"gamma", "lam"} & {*case.arguments}]
    return chosen
