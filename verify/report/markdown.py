"""report.md, in GitHub's dialect, with its figures in files beside it."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify.report import wording
from verify.report.plots import Plot
from verify.report.records import Report


class _Formatted(str):
    """Markdown that is not to be escaped again."""


def _text(value: object) -> str:
    if isinstance(value, _Formatted):
        return value
    return re.sub(r"[\\`*_\[\]<>|&$~#@]", r"\\\g<0>", " ".join(str(value).split()))


def _code(value: object) -> _Formatted:
    text = " ".join(str(value).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return _Formatted(fence + padding + text.replace("|", r"\|") + padding + fence)


def _math(latex: str | Sequence[str]) -> _Formatted:
    lines = [latex] if isinstance(latex, str) else latex
    return _Formatted("<br>".join(f"${_code(line)}$" for line in lines))


def render(report: Report, plots: Sequence[Plot]) -> str:
    environment = Environment(
        loader=PackageLoader("verify.report"),
        finalize=_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(math=_math, code=_code)
    return environment.get_template("report.md").render(report=report, plots=plots, say=wording)
