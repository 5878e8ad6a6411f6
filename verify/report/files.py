"""Read report.json, and write a report's files so that an interruption harms none of them."""

import json
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from verify.report import html, junit, markdown, plots
from verify.report.records import Report, count, overall

MAX_BYTES = 100_000_000


def read(path: Path) -> Report:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, which no report is")
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    try:
        report = Report.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise ValueError(f"{path} is not a report of schema 1: {where}: {first['msg']}") from None
    # A page that says PASS above a failed check must not come out of an edited file.
    for result in report.results:
        if result.status != overall(check.status for check in result.checks):
            raise ValueError(f"{path}: the status of {result.id!r} contradicts its checks")
    if report.summary != count(report.results):
        raise ValueError(f"{path}: the summary contradicts the results")
    return report


def prepare(folder: Path) -> None:
    """Fail now, not after the run, if the folder cannot take a report."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def write(report: Report, folder: Path, source: Path | None = None) -> None:
    """Write every format. If the report came from `source`, its JSON is that file, unchanged."""
    drawn = [plots.draw(figure) for figure in report.figures]
    data = (
        source.read_bytes() if source else report.model_dump_json(by_alias=True, indent=1).encode()
    )
    contents = {plot.name: plot.svg for plot in drawn} | {
        "report.html": html.render(report, drawn).encode(),
        "report.md": markdown.render(report, drawn).encode(),
        "junit.xml": junit.render(report).encode(),
        "report.json": data,
    }
    prepare(folder)
    with _uninterrupted(), tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        for name, content in contents.items():
            Path(staging, name).write_bytes(content)
        for name in contents:
            os.replace(Path(staging, name), folder / name)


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
