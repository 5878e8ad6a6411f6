"""junit.xml: one test case for each claim, or for each case of another implementation."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report import check_wording, wording
from verify.report.check_records import CaseResult, CheckReport
from verify.report.records import RunReport, Status, overall

# JUnit has no "undecided". A skip would show as green, so it is an error.
_TAGS = {
    Status.FAIL: "failure",
    Status.ERROR: "error",
    Status.UNDECIDED: "error",
    Status.SKIP: "skipped",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_CASES = 5000  # beyond this, which CI servers show poorly, a test case is a quantity


class _Entry(NamedTuple):
    group: str
    name: str
    status: Status
    lines: list[str]


def _claims(report: RunReport) -> Iterator[_Entry]:
    for result in report.results:
        lines = [
            line
            for check in result.checks
            if check.status != Status.PASS
            for line in (check.title, *wording.diagnosis(check), check.repeat)
        ]
        yield _Entry(result.section, result.id, result.status, lines)


def _cases(report: CheckReport) -> Iterator[_Entry]:
    worse = {change.id: change.what for change in report.baseline.worse} if report.baseline else {}
    groups: dict[str, list[CaseResult]] = {}
    for result in report.results:
        name = result.id if len(report.results) <= _MOST_CASES else result.quantity
        groups.setdefault(name, []).append(result)
    for name, results in groups.items():
        status = overall(result.status for result in results)
        shown = [result for result in results if result.status == status != Status.PASS]
        if regressed := [result for result in results if result.id in worse]:
            status, shown = Status.FAIL, regressed
        elif report.baseline and status != Status.PASS:
            status = Status.SKIP  # no worse than it was
        lines = [
            line
            for each in check_wording.worst_first(shown, 20)
            for line in (worse.get(each.id, ""), check_wording.failure(each), each.repeat or "")
        ]
        yield _Entry(results[0].quantity, name, status, lines)
    # Skips, and cases that have left a table, can spoil a run in which no case fails.
    yield _Entry("rsverify", "overall", _overall(report), [check_wording.headline(report)])


def _overall(report: CheckReport) -> Status:
    return Status.UNDECIDED if report.status == Status.SKIP else report.status


def render(report: RunReport | CheckReport) -> str:
    entries = list(_claims(report) if isinstance(report, RunReport) else _cases(report))
    tags = [_TAGS.get(entry.status) for entry in entries]
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="rsverify",
        tests=str(len(tags)),
        failures=str(tags.count("failure")),
        errors=str(tags.count("error")),
        skipped=str(tags.count("skipped")),
        time=str(report.seconds),
        timestamp=report.created,
    )
    for entry, tag in zip(entries, tags, strict=True):
        case = SubElement(suite, "testcase", classname=entry.group, name=entry.name)
        if tag:
            SubElement(case, tag, message=entry.status).text = "\n".join(filter(None, entry.lines))
    indent(root)
    text = tostring(root, encoding="unicode")
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("\ufffd", text)
