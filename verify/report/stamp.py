"""When and with what a report was made."""

import platform
import time
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

_PACKAGES = ("rsnum", "numpy", "scipy", "sympy", "mpmath", "hypothesis")


def stamp(start: float) -> dict[str, Any]:
    """The fields that every report opens with; `start` is from `time.perf_counter`."""
    return {
        "schema": 1,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.perf_counter() - start, 1),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _PACKAGES},
    }
