import sys
import textwrap
from pathlib import Path

import pytest

collect_ignore = ["programs"]


@pytest.fixture
def programs():
    return Path(__file__).parent / "programs"


@pytest.fixture
def script(tmp_path):
    """Write Python source to a file, and return its path."""

    def write(source, name="mine.py"):
        (tmp_path / name).write_text(textwrap.dedent(source), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def speaker(script):
    """A command whose body sees each `request`, and the line `reply` with its right answer."""

    def write(body):
        source = (
            "import json, os, subprocess, sys, time\n"
            "for line in sys.stdin:\n"
            "    request = json.loads(line)\n"
            "    gamma = request.get('gamma')\n"
            "    if request['quantity'] != 'mmse':\n"
            "        print(json.dumps({'id': request['id'], 'skip': 'no'}))\n"
            "        continue\n"
            "    reply = json.dumps({'id': request['id'], 'value': 1 / (1 + gamma)})\n"
        )
        return [
            sys.executable,
            str(script(source + textwrap.indent(textwrap.dedent(body), "    "))),
        ]

    return write
