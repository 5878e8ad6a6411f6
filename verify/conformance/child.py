"""Serve a user's Python functions over the JSON-lines protocol.

This file is run as a script, and imports nothing from `verify`: the user's file may have that name.
"""

import importlib
import importlib.util
import json
import os
import reprlib
import sys
import traceback
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import rsnum

_ARGUMENTS = "gamma", "lam", "q", "mu", "nu", "field"


def load(source: str, attribute: str) -> Any:
    if source.lower().endswith(".py"):
        path = Path(source).resolve()
        sys.path.insert(0, str(path.parent))
        name = f"{path.stem}_checked" if path.stem in sys.modules else path.stem
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{source} is not a Python file")
        found: Any = importlib.util.module_from_spec(spec)
        sys.modules[name] = found
        spec.loader.exec_module(found)
    else:
        sys.path.insert(0, os.getcwd())
        found = importlib.import_module(source)
    for part in filter(None, attribute.split(".")):
        found = getattr(found, part)
    return found() if isinstance(found, type) else found


def describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    mine = frame.filename == __file__ or frame.filename.startswith("<")
    where = "" if mine else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {str(error)[:300]}{where}"


_prior = cache(rsnum.prior)


def answer(implementation: Any, request: dict[str, Any]) -> dict[str, Any]:
    function = getattr(implementation, request["quantity"], None)
    if not callable(function):
        return {"skip": "there is no function of this name"}
    arguments = [request[name] for name in _ARGUMENTS if name in request]
    try:
        value = function(_prior(request["prior"]["spec"]), *arguments)
        if (
            isinstance(value, str | bytes | bool | np.bool_)
            or np.ndim(value)
            or np.iscomplexobj(value)
        ):
            return {"error": f"returned {reprlib.repr(value)}, which is not one real number"}
        return {"value": None if value is None else float(value)}
    except NotImplementedError as reason:
        return {"skip": str(reason)[:300] or "NotImplementedError"}
    except (Exception, SystemExit) as error:
        return {"error": describe(error)}


def main() -> None:
    requests = [json.loads(line) for line in sys.stdin]
    # Whatever the user's code prints, even from C, goes to standard error.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    source, attribute = sys.argv[1:]
    sys.argv = [source]
    try:
        implementation = load(source, attribute)
    except (Exception, SystemExit) as error:
        print(json.dumps({"unloadable": describe(error)}), file=replies)
        return
    print(json.dumps({"ready": True}), file=replies)
    for request in requests:
        print(json.dumps({"id": request["id"]} | answer(implementation, request)), file=replies)


if __name__ == "__main__":
    main()
