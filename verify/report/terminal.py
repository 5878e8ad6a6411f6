"""Results and derivations as terminal text."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from verify.report import check_wording, wording
from verify.report.check_records import CaseResult, CheckReport
from verify.report.records import Result, RunReport, Status

_COLOURS = {Status.PASS: "green", Status.SKIP: "dim", Status.UNDECIDED: "yellow"}


def console() -> Console:
    """Text is never read as markup, and lines are left for the terminal to wrap."""
    made = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not made.is_terminal:
        made.width = 200
    return made


def table(*headings: str) -> Table:
    columns = (Column(heading, overflow="fold") for heading in headings)
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def _verdict(status: Status) -> Text:
    return Text(status.upper(), style=f"bold {_COLOURS.get(status, 'red')}")


def show_report(report: RunReport) -> None:
    out = console()
    rows = table("Claim", "Evidence", "Cases", "Worst error", "Control", "Verdict")
    for _, results in [*wording.sections(report), ("", wording.misprints(report))]:
        for result in results:
            evidence = " ".join(wording.INITIALS[kind] for kind in result.evidence)
            error, control = wording.error(result.worst), wording.control(result.ran)
            rows.add_row(
                result.id, evidence, str(result.cases), error, control, _verdict(result.status)
            )
        rows.add_section()
    out.print(rows, soft_wrap=False)
    key = ", ".join(f"{wording.INITIALS[kind]} {kind}" for kind in wording.EVIDENCE)
    out.print(f"\n{key}. {wording.totals(report)}")
    for result, check in wording.problems(report):
        out.print(Text.assemble("\n", _verdict(check.status), f" {result.id}: {check.title}"))
        for line in wording.diagnosis(check):
            out.print(f"  {line}")
        if check.repeat:
            out.print(f"  Repeat: {check.repeat}")
    out.print(Text.assemble("\n", _verdict(report.status), f": {wording.summary(report)}"))


def show_check(report: CheckReport) -> None:
    out, tell = console(), check_wording

    def listed(title: str, lines: list[str], most: int) -> None:
        if lines:
            out.print(f"\n{title}", style="bold")
            for line in filter(None, [*lines[:most], tell.rest(lines, most)]):
                out.print(f"  {_printable(line)}")

    def case(result: CaseResult) -> None:
        said = _printable(f" {result.id}: {tell.failure(result)}")
        out.print(Text.assemble("  ", _verdict(result.status), said))
        if result.repeat:
            out.print(f"    {result.repeat}", style="dim")

    if report.accuracy:
        rows = table(*tell.ACCURACY_HEADINGS)
        for row in report.accuracy:
            rows.add_row(*tell.accuracy(row))
        out.print(rows, soft_wrap=False)
    out.print("\n" + _printable(" ".join([tell.judges(report), *report.notes])))
    regions = [f"{r.quantity}, {r.prior}: {tell.region(r)}" for r in report.regions]
    listed("Where it fails", regions, 8)
    if problems := tell.problems(report):
        out.print("\nCases, worst first", style="bold")
        for result in tell.worst_first(problems, 5):
            case(result)
    if report.smallest_failure:
        out.print("\nThe smallest failure that fuzzing found", style="bold")
        case(report.smallest_failure)
    if not report.summary[Status.PASS]:
        listed("The last of its other output", list(report.log[-5:]), 5)
    if baseline := report.baseline:
        for title, changes in (("Better", baseline.better), ("Worse", baseline.worse)):
            listed(f"{title} than the baseline", [f"{c.id}: {c.what}" for c in changes], 10)
    unexplained = ["No known cause explains the failures."] * bool(report.summary[Status.FAIL])
    listed("Causes", list(map(tell.cause, report.diagnoses)) or unexplained, 20)
    closing = f": {tell.headline(report)}. {wording.summary(report)}"
    out.print(Text.assemble("\n", _verdict(report.status), closing))


def _printable(text: str) -> str:
    """Another program's words must not drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def show_claim(result: Result) -> None:
    """The statement, each check with its control, and the steps of those that were run."""
    out = console()
    out.print(f"{result.id}: {result.title}", style="bold")
    out.print(f"Source: {wording.source(result)}")
    if result.printed:
        out.print(f"Printed: {result.printed}")
    for line in result.statement:
        out.print(f"Statement: {line}")
    out.print(f"Hypotheses: {result.hypotheses}")
    for check in result.checks:
        out.print(f"\n[{check.evidence}] {check.title}", style="bold")
        for step in check.steps:
            if step.reason:
                out.print(f"  {step.reason}")
            out.print(f"      {step.text}")
        out.print(f"  Control: {check.control.description}.")
        if check.status not in (Status.PASS, Status.SKIP):
            out.print(
                Text.assemble("  ", _verdict(check.status), " ", " ".join(wording.diagnosis(check)))
            )
