"""report.md, in GitHub's dialect, with its figures in files beside it."""

import re
from collections.abc import Sequence

from verify.report.check_records import CheckReport
from verify.report.pages import Plot, fill
from verify.report.records import RunReport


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


def render(report: RunReport | CheckReport, plots: Sequence[Plot]) -> str:
    return fill("md", report, plots, {"math": _math, "code": _code}, finalize=_text)
