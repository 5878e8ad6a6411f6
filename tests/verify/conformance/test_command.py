import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify.report import files

EXAMPLES = Path(__file__).parents[3] / "examples"
STORED = Path(__file__).parents[2] / "data" / "check-schema-1.json"
WRONG = "def mmse(prior, gamma): return 1 / (1 + gamma) + (gamma == 3)"


def saved(folder):
    return json.loads((folder / "reports/latest/report.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("program", [sys.executable, "octave", "cc"], ids=["python", "octave", "c"])
def test_the_examples_pass(rsverify, tmp_path, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    arguments = [str(EXAMPLES / "adapter.py")]
    if program == "octave":
        arguments = ["--command", shlex.join(["octave", "--quiet", str(EXAMPLES / "adapter.m")])]
    elif program == "cc":
        subprocess.run(["cc", EXAMPLES / "adapter.c", "-o", tmp_path / "a", "-lm"], check=True)
        arguments = ["--command", "./a"]
    assert rsverify("check", *arguments, "--allow-skips").returncode == 0
    assert saved(tmp_path)["summary"]["pass"] > 60


@pytest.mark.parametrize("target", ["verify.py", "verify", "t.csv"])
def test_the_line_under_a_failure_repeats_it(rsverify, script, tmp_path, target):
    script(WRONG, "verify.py")
    script("gamma,mmse\n1,0.500000\n3,1.250000\n", "t.csv")
    done = rsverify("check", target, "--prior", "gaussian")
    failure = next(each for each in saved(tmp_path)["results"] if each["status"] == "fail")
    assert (done.returncode, failure["repeat"] in done.stdout) == (1, True)
    assert rsverify(*shlex.split(failure["repeat"])[1:]).returncode == 1
    assert saved(tmp_path)["results"] == [failure]


def test_the_listed_cases_are_a_table_that_passes(rsverify, tmp_path):
    for form in ("csv", "json"):
        listed = rsverify("cases", "--format", form, "--prior", "two_point(0.05)").stdout
        (tmp_path / f"cases.{form}").write_text(listed, encoding="utf-8")
        assert rsverify("check", f"cases.{form}").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give either a target"),
        (["missing.py"], "cannot load missing.py"),
        (["missing.csv"], "missing.csv"),
        (["broken.py"], "SyntaxError"),
        (["broken.jl"], "run it with --command"),
        (["--command", "./missing"], "cannot start './missing'"),
        (["broken.py", "--tier", "extrem"], "did you mean 'extreme'"),
        (["broken.py", "--convention", "bit"], "did you mean 'bits'"),
        (["broken.py", "--baseline", "broken.py"], "is not JSON"),
    ],
)
def test_bad_input_gets_one_line(rsverify, script, arguments, cause):
    script("def", "broken.py")
    script("def", "broken.jl")
    done = rsverify("check", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_the_pytest_helper_makes_a_test_of_each_case(script, tmp_path):
    script(WRONG)
    script(
        "from verify.testing import conformance_test\n"
        "test_mine = conformance_test('mine.py', priors='gaussian')",
        "test_mine.py",
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "FAILED test_mine.py::test_mine[mmse:gaussian:gamma=3]" in done.stdout
    assert "2 failed, 4 passed" in done.stdout


def test_a_stored_report_opens_whole_and_its_text_stays_text(tmp_path):
    report = files.read(STORED)
    dumped = report.model_dump_json(by_alias=True, exclude_none=True, exclude_unset=True)
    assert json.loads(dumped) == json.loads(STORED.read_text(encoding="utf-8"))
    files.write(report, tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("&lt;script&gt;" in page, "<script" in page, page.count("<img")) == (True, False, 1)
    assert r"\<script\>" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_large_report_is_written_in_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BATCH", 2)
    files.write(files.read(STORED), tmp_path)
    assert files.read(tmp_path / "report.json") == files.read(STORED)


def test_a_density_is_described_by_its_parameters(rsverify, tmp_path):
    (tmp_path / "flat.py").write_text(
        "import rsnum\n"
        "def mmse(prior, gamma):\n"
        "    assert prior.means is None\n"
        "    return rsnum.channel(rsnum.prior(prior.name, **prior.params), gamma).mmse\n"
        "def q_star(prior, lam):\n"
        "    return 1.01 * rsnum.solve(prior, lam).q_star\n"
    )
    done = rsverify("check", "flat.py", "--prior", "uniform(-1,2)", "--out", "out")
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    verdicts = {(each["id"].split(":")[0], each["status"]) for each in report["results"]}
    assert done.returncode == 1
    assert {("mmse", "pass"), ("q_star", "fail")} <= verdicts
    assert not {("mmse", "fail"), ("mmse", "error"), ("q_star", "error")} & verdicts
