import csv
import json
import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import rsnum
from rsnum.cli.grids import grid
from rsnum.cli.main import rsnum as group


def output(*arguments):
    result = CliRunner().invoke(group, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_every_format_has_every_digit():
    arguments = "solve", "two_point(0.05)", "--lam", "0.5:2:4", "--format"
    expected = rsnum.solve("two_point(0.05)", [0.5, 1, 1.5, 2]).mutual_information.tolist()
    header, *lines = (line.split() for line in output(*arguments, "table").splitlines())
    for rows in (
        json.loads(output(*arguments, "json")),
        csv.DictReader(output(*arguments, "CSV").splitlines()),
        (dict(zip(header, line, strict=True)) for line in lines),
    ):
        assert [float(row["mutual_information"]) for row in rows] == expected


def test_thresholds_and_their_proof(near):
    (row,) = json.loads(output("thresholds", "two_point(0.1)", "--format", "json"))
    assert row["hard_intervals"] == [near([0.847495461687699, 1])]
    rows = json.loads(output("certify", "two_point(0.1)", "--format", "json"))
    assert [(each["threshold"], each["lam"][:16]) for each in rows] == [
        (name, "0.84749546168769") for name in ("lambda_c", "jump")
    ]
    assert '"lambda_c": "Infinity"' in output("thresholds", "discrete([0])", "--format", "json")


def test_printed_balls_enclose():
    rows = json.loads(output("certify", "gaussian", "--lam", "1/3:7/3:3", "--format", "json"))
    assert [row["lam"] for row in rows] == ["1/3", "4/3", "7/3"]
    for row, exact in zip(rows, (0, Fraction(1, 4), Fraction(4, 7)), strict=True):
        assert (
            abs(Fraction(row["q_star"]) - exact) <= Fraction(row["q_star_radius"]) <= exact * 1e-30
        )


@pytest.mark.parametrize(
    ("text", "values"),
    [("0.1:0.3:3", [0.1, 0.2, 0.3]), ("1/4, 2,", [0.25, 2]), ("1e-2:1:3:LOG", [0.01, 0.1, 1])],
)
def test_grids(text, values):
    assert grid("--lam", text) == values


@pytest.mark.parametrize("name", group.commands)
def test_the_examples_in_the_help_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample.csv").write_text("x\n-1\n0.5\n2\n")
    examples = re.findall(r"^ +rsnum (.*)", output(name, "--help"), re.MULTILINE)
    assert examples
    for example in examples:
        assert output(*shlex.split(example)).strip()


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    pages = (
        page.read_text(encoding="utf-8") for page in (root / "README.md", *root.glob("docs/*.md"))
    )
    examples = set(re.findall(r"^rsnum ([a-z-]+ .*--.*)", "\n".join(pages), re.MULTILINE))
    assert len(examples) > 4
    monkeypatch.chdir(tmp_path)
    for example in examples:
        smaller = re.sub(r"--n 1e[56]", "--n 2000 --jobs 1", example)
        assert output(*shlex.split(smaller, comments=True)).strip()


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("channel laplace --gamma 0,5 --plot a.PNG", b"\x89PNG"),
        ("thresholds bernoulli(0.02) --plot a.svg", b"<?xml"),
        ("solve discrete([0]) --lam 1 --plot a.pdf", b"%PDF"),
        ("phase-diagram bernoulli(t) --over t=0.3,0.5 --plot a.svg", b"<?xml"),
    ],
)
def test_pictures(arguments, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output(*arguments.split())
    assert (tmp_path / arguments.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("solve radmacher --lam 1", 2, "did you mean 'rademacher'"),
        ("solve rademacher --lam 0:2:0.1", 2, "the count"),
        ("solve rademacher --lam 0:2:1e9", 2, "1,000,000"),
        ("solve rademacher --lam -1", 2, "non-negative"),
        ("solve rademacher --lam 1 --columns qstar", 2, "did you mean 'q_star'"),
        ("solve rademacher --lam 1 --plot a.gif", 2, ".png"),
        ("solve missing.csv --lam 1", 2, "missing.csv: No such file"),
        ("phase-diagram two_point(t) --over 0.1:0.5:3", 2, "must name the parameter"),
        ("channel scipy.stats.zipf(4) --gamma 1e-9", 3, "known to 1e-9 only"),
    ],
)
def test_errors_take_one_line(arguments, code, cause, calculator):
    result = calculator(*arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert cause in result.stderr


def test_solve_loads_nothing_heavy():
    code = (
        "import sys; from rsnum.cli.main import rsnum;"
        "rsnum('solve rademacher --lam 2'.split(), standalone_mode=False);"
        "print({'scipy', 'matplotlib', 'flint', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def test_long_work_shows_progress_on_a_terminal_only():
    pty = pytest.importorskip("pty")
    code = "import time; from rsnum.cli.shell import progress\n"
    code += "with progress('Working') as advance: advance(1, 4); time.sleep(1.5)"
    reader, terminal = pty.openpty()
    command, environment = [sys.executable, "-c", code], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stderr=terminal, env=environment):
        assert not subprocess.run(command, capture_output=True, check=True).stderr
    assert b"Working" in os.read(reader, 4096)
