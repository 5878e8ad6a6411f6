import json
import os
import subprocess
import sysconfig
from pathlib import Path

import hypothesis
import pytest

# The tests already run a process on each core, and further threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Computed apart from this project. `floor` is the change caused by rounding a row's inputs.
REFERENCE = json.loads((Path(__file__).parent / "data" / "reference.json").read_text())


def pytest_generate_tests(metafunc):
    """An argument such as `solve_row` runs a test on each reference row of that kind."""
    for kind, rows in REFERENCE.items():
        if f"{kind}_row" in metafunc.fixturenames:
            ids = ["-".join(str(value)[:40] for value in list(row.values())[:2]) for row in rows]
            metafunc.parametrize(f"{kind}_row", rows, ids=ids)


@pytest.fixture
def near():
    """Relative closeness, with none of the absolute slack that would hide a wrong tail."""
    return lambda expected, rel=1e-12: pytest.approx(expected, rel=rel, abs=1e-300)


def _command(name, folder):
    def run(*arguments, **environment):
        return subprocess.run(
            [Path(sysconfig.get_path("scripts")) / name, *arguments],
            cwd=folder,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture
def calculator(tmp_path):
    return _command("rsnum", tmp_path)


@pytest.fixture
def rsverify(tmp_path):
    return _command("rsverify", tmp_path)
