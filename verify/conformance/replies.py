"""Read one line of a program's output."""

import json
import re
import reprlib
from math import nan
from typing import Any

from verify.conformance.series import Answer, Refusal
from verify.report.records import Status

# NaN and infinity as C, Fortran, Julia, MATLAB, R and spreadsheets print them.
NOT_FINITE = re.compile(
    r"[-+]?(?:[qs]?nan\w*(?:\(\w*\))?|inf\w*|∞|1\.#\w+|n/?a|none|null|nothing|missing|#[\w/]+[!?]?)",
    re.IGNORECASE,
)
_BARE_VALUE = re.compile(r'("value"\s*:\s*)([^\s,}"\[]+)')


def _as_json(match: re.Match[str]) -> str:
    if NOT_FINITE.fullmatch(match[2]):
        return match[1] + "NaN"
    try:  # numbers such as .5, 1. and 1.0D-3, which JSON forbids
        return match[1] + json.dumps(float(match[2].lower().replace("d", "e")))
    except ValueError:
        return match[1] + json.dumps(match[2])


def parse(line: str) -> dict[str, Any] | None:
    """The JSON object that ends the line, whatever was printed before it; else None."""
    for start in [match.start() for match in re.finditer(r'\{\s*"', line)][:4]:
        for text in (line[start:], _BARE_VALUE.sub(_as_json, line[start:])):
            try:
                return json.loads(text, parse_int=float)
            except (ValueError, RecursionError):
                continue
    return None


def answer(reply: dict[str, Any]) -> Answer:
    for key, status in (("error", Status.ERROR), ("skip", Status.SKIP)):
        # Languages with fixed records write every key, and leave the unused ones empty.
        if reply.get(key) or (key in reply and "value" not in reply):
            return Refusal(status, str(reply[key])[:400])
    if "value" not in reply:
        return Refusal(Status.ERROR, "the reply has no value, skip or error")
    value = reply["value"]
    if value is None or (isinstance(value, str) and NOT_FINITE.fullmatch(value.strip())):
        return nan
    if isinstance(value, float):
        return value
    return Refusal(Status.ERROR, f"the value {reprlib.repr(value)} is not one number")
