"""junit.xml: one test case for each claim."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report import wording
from verify.report.records import Report, Status

# JUnit has no "undecided". A skip would show as green, so it is an error.
_TAGS = {
    Status.FAIL: "failure",
    Status.ERROR: "error",
    Status.UNDECIDED: "error",
    Status.SKIP: "skipped",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(report: Report) -> str:
    tags = [_TAGS.get(result.status) for result in report.results]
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
    for result, tag in zip(report.results, tags, strict=True):
        case = SubElement(suite, "testcase", classname=result.section, name=result.id)
        if tag:
            lines = [
                line
                for check in result.checks
                if check.status != Status.PASS
                for line in (check.title, *wording.diagnosis(check), check.repeat)
            ]
            SubElement(case, tag, message=result.status).text = "\n".join(filter(None, lines))
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="utf-8", xml_declaration=True).decode())
