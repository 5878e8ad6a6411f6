"""Check another implementation against the theory."""

import os
from pathlib import Path
from typing import Any

from verify.conformance.runner import run
from verify.conformance.settings import Target, settings_for
from verify.report import files
from verify.report.check_records import CheckReport


def check(
    target: Target | None = None,
    *,
    baseline: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> CheckReport:
    """Do what `rsverify check` does, and return the report; files are written only to `out`.

    The options are `command`, `priors`, `tiers`, `cases`, `conventions`, `digits`, `fuzz`,
    `seed`, `timeout` and `allow_skips`. Bad input raises ValueError or OSError.
    """
    report = run(settings_for(target, **options), baseline)
    if out is not None:
        files.write(report, Path(out))
    return report
