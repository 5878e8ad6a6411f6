"""Phrases that every format shares, so that they cannot disagree."""

import shlex
from itertools import groupby

from verify.report.records import (
    CheckResult,
    Estimate,
    Evidence,
    Measurement,
    Report,
    Result,
    RunReport,
    Settings,
    Status,
)

EVIDENCE = {
    Evidence.SYMBOLIC: "Derived in sympy, then compared with the statement.",
    Evidence.NUMERIC: "Compared with an independent mpmath oracle at fixed inputs.",
    Evidence.PROPERTY: "Tested on priors and strengths that hypothesis generates.",
    Evidence.EXACT: "Summed over every state of a small model, with quadrature for the noise.",
    Evidence.CERTIFIED: "Proved in ball arithmetic, for the priors that were tried.",
    Evidence.SIMULATION: "A mean over random instances: evidence for a limit, never proof. It must "
    "lie within Student's margin of the limit, plus an allowance for the bias at finite size. This "
    "error is absolute.",
}
INITIALS = {kind: kind[0].upper() for kind in Evidence} | {Evidence.SIMULATION: "M"}
ESTIMATE_HEADINGS = (
    "Case",
    "Quantity",
    "Size",
    "Instances",
    "Mean ± s.e.",
    "Limit",
    "Allowance",
    "Error",
)
HEADLINES = {
    Status.PASS: "Every claim that ran passed",
    Status.FAIL: "Verification failed",
    Status.ERROR: "Verification did not complete",
    Status.UNDECIDED: "Inconclusive: some claims are undecided",
    Status.SKIP: "Inconclusive: nothing was checked",
}
NOTATION = (
    r"Y = \sqrt{\gamma}\, X + Z, \quad m_k = \mathbb{E} X^k, \quad"
    r" G(\gamma) = \mathbb{E}\, X \langle x \rangle",
    r"\psi(\gamma) = \mathbb{E} \log \int"
    r" e^{\sqrt{\gamma} Z x + \gamma x X - \gamma x^2 / 2}\, dP_0(x)",
    r"\mathcal{F}(\lambda, q) = \psi(\lambda q) - \frac{\lambda q^2}{4}, \quad"
    r" \varphi(\lambda) = \mathcal{F}(\lambda, q^*) = \sup_{q \geq 0} \mathcal{F}",
    r"F_n = \mathbb{E} \log \mathcal{Z}_n / n, \quad I_n = I(X; Y) / n, \quad"
    r" u \cdot v = \sum_i u_i v_i / n",
    r"\mathrm{MMSE}_n = \mathbb{E} (X_1 X_2 - \langle x_1 x_2 \rangle)^2",
    r"p_N(\mu, \nu, h) = \mathbb{E} \log \sum_\sigma e^{-H_N} / N, \quad m = \sigma \cdot \xi,"
    r" \quad \mathcal{H} = -\mathbb{E} \log p_{\mathrm{receiver}}(y) / N",
)
LEGEND = (
    "Each check also runs on a control, a plausible wrong version of its statement, and fails "
    "unless it rejects that. Errors are relative; where a reference has an absolute error of its "
    "own, that error over the tolerance is added to the denominator. The worst error is the one "
    "that uses most of its tolerance. Only the symbolic checks speak for every prior. The "
    "certified ones prove their cases; the others are evidence on the cases that ran."
)
MISPRINTS = (
    "These are slips in the printed text, not failures of the theory. Each check must accept the "
    "right form and reject the printed one."
)
PAPER = (
    "Lelarge and Miolane, Fundamental limits of symmetric low-rank matrix estimation; and Camilli, "
    "Contucci and Mingione, An inference problem in a mismatched setting"
)


def summary(report: Report) -> str:
    counts = [report.summary[status] for status in Status]
    return "{:,} passed, {:,} failed, {:,} errors, {:,} skipped, {:,} undecided".format(*counts)


def totals(report: RunReport) -> str:
    checks = [check for result in report.results for check in result.ran]
    text = f"{len(checks)} checks on {sum(check.cases for check in checks):,} cases; "
    text += f"{sum(bool(check.control.rejected) for check in checks)} controls rejected."
    if steered := [check for check in checks if check.several_fixed_points is not None]:
        several = sum(check.several_fixed_points or 0 for check in steered)
        text += (
            f" Of {sum(check.cases for check in steered):,} examples with a generated λ, "
            f"{several:,} had several stable fixed points."
        )
    return text


def sections(report: RunReport) -> list[tuple[str, list[Result]]]:
    """The claims by section; misprints are shown apart."""
    claims = [result for result in report.results if not result.printed]
    return [(name, list(group)) for name, group in groupby(claims, key=lambda each: each.section)]


def source(result: Result) -> str:
    rebuilt = " (reconstructed: our text of the paper lacks this statement)"
    return result.source + rebuilt * result.reconstructed


def misprints(report: RunReport) -> list[Result]:
    return [result for result in report.results if result.printed]


def problems(report: RunReport) -> list[tuple[Result, CheckResult]]:
    return [
        (result, check)
        for result in report.results
        for check in result.ran
        if check.status != Status.PASS
    ]


def error(measurement: Measurement | None) -> str:
    if measurement is None:
        return "–"
    if not measurement.tolerance:
        return "exact" if measurement.holds else "mismatch"
    sign = "≤" if measurement.holds else ">"
    amount = f"{measurement.error:.1e}" if measurement.error else "0"
    return f"{amount} {sign} {measurement.tolerance:.{int(bool(measurement.estimate))}e}"


def size(estimate: Estimate) -> str:
    return f"n = {estimate.n:,}" + (f", d = {estimate.degree:g}" if estimate.degree else "")


def estimates(check: CheckResult) -> list[tuple[str, ...]]:
    """The rows under `ESTIMATE_HEADINGS`."""
    return [
        (
            *(str(each.input), each.quantity, size(each.estimate), f"{each.estimate.samples:,}"),
            *(each.found, each.expected, f"{each.estimate.allowance:.2g}", error(each)),
        )
        for each in check.estimates
        if each.estimate
    ]


def control(checks: list[CheckResult]) -> str:
    verdicts = [check.control.rejected for check in checks]
    if False in verdicts:
        return "ACCEPTED"
    return "–" if not verdicts else "not run" if None in verdicts else "rejected"


def shortened(text: str, most: int = 200) -> str:
    """A spec may list thousands of atoms; the command that repeats a case has them all."""
    return text if len(text) <= most else f"{text[: most - 41]}…{text[-40:]}"


def comparison(measurement: Measurement) -> str:
    where = f" at {size(measurement.estimate)}" if measurement.estimate else ""
    return (
        f"{measurement.quantity}{where}: found {measurement.found}, expected {measurement.expected}"
    )


def diagnosis(check: CheckResult) -> list[str]:
    """What went wrong in a check, a line at a time."""
    lines = (
        [f"Input: {shortened(str(check.culprit))}"] if check.culprit and str(check.culprit) else []
    )
    if check.worst and not check.worst.holds:
        lines.append(f"{comparison(check.worst)} ({error(check.worst)})")
    return [*lines, check.message] if check.message else lines


def command(settings: Settings) -> str:
    words = ["rsverify", "run", *settings.claims, *["--full"] * settings.full]
    for name in ("seed", "prior", "gamma", "lam"):
        if (value := getattr(settings, name)) is not None:
            words += [f"--{name}", str(value)]
    return shlex.join(words)


def versions(report: Report) -> str:
    return ", ".join(f"{name} {number}" for name, number in report.versions.items())
