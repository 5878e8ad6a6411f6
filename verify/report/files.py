"""Read report.json, and write a report's files so that an interruption harms none of them."""

import json
import os
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from verify.report import html, junit, markdown
from verify.report.check_records import CaseResult, CheckReport
from verify.report.records import Record, RunReport, count, overall

MAX_BYTES = 1_000_000_000
_BATCH = 10_000  # results


def read(path: Path) -> RunReport | CheckReport:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, which no report is")
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    of_check = isinstance(data, dict) and data.get("kind") == "check"
    try:
        report = CheckReport.model_validate(data) if of_check else RunReport.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise ValueError(f"{path} is not a report of schema 1: {where}: {first['msg']}") from None
    # A page that says PASS above a failed check must not come out of an edited file.
    for result in report.results if isinstance(report, RunReport) else ():
        if result.status != overall(check.status for check in result.checks):
            raise ValueError(f"{path}: the status of {result.id!r} contradicts its checks")
    if report.summary != count(result.status for result in report.results):
        raise ValueError(f"{path}: the summary contradicts the results")
    return report


def prepare(folder: Path) -> None:
    """Fail now, not after the run, if the folder cannot take a report."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def write(report: RunReport | CheckReport, folder: Path, source: Path | None = None) -> None:
    """Write every format. If the report came from `source`, its JSON is that file, unchanged."""
    drawn = []
    if report.figures:
        from verify.report import plots  # matplotlib takes longer to load than a check to run

        drawn = [plots.draw(figure) for figure in report.figures]
    if isinstance(report, RunReport):
        from verify.report import convergence

        drawn += convergence.draw(report)
    contents: dict[str, Iterable[bytes]] = {
        **{plot.name: [plot.svg] for plot in drawn},
        "report.html": [html.render(report, drawn).encode()],
        "report.md": [markdown.render(report, drawn).encode()],
        "junit.xml": [junit.render(report).encode()],
        "report.json": [source.read_bytes()] if source else _json(report),
    }
    prepare(folder)
    with _uninterrupted(), tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        for name, content in contents.items():
            with Path(staging, name).open("wb") as file:
                file.writelines(content)
        for name in contents:
            os.replace(Path(staging, name), folder / name)


def _json(report: RunReport | CheckReport) -> Iterator[bytes]:
    if isinstance(report, RunReport) or len(report.results) <= _BATCH:
        sparse = isinstance(report, CheckReport)
        yield report.model_dump_json(by_alias=True, indent=1, exclude_none=sparse).encode()
        return
    # A large table's results are written a batch at a time, and not indented, to save memory.
    head = report.model_dump_json(by_alias=True, exclude_none=True, exclude={"results"})
    yield head.removesuffix("}").encode() + b',"results":['
    writer = TypeAdapter(tuple[CaseResult, ...], config=Record.model_config)
    for start in range(0, len(report.results), _BATCH):
        batch = writer.dump_json(report.results[start : start + _BATCH], exclude_none=True)
        yield b",\n" * bool(start) + batch[1:-1]
    yield b"]}"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C, so that the files are all old or all new."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if held:
        signal.raise_signal(signal.SIGINT)
