"""Fill the template that suits a report."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify.report import check_wording, wording
from verify.report.check_records import CheckReport
from verify.report.records import RunReport


class Plot(NamedTuple):
    name: str
    caption: str
    svg: bytes
    wide: bool = False


def fill(
    suffix: str,
    report: RunReport | CheckReport,
    plots: Sequence[Plot],
    filters: Mapping[str, Callable[..., Any]],
    **escaping: Any,
) -> str:
    environment = Environment(
        loader=PackageLoader("verify.report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **escaping,
    )
    environment.filters.update(filters)
    template = environment.get_template(f"{report.kind}.{suffix}")
    return template.render(report=report, plots=plots, say=wording, tell=check_wording)
