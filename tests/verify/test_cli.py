import json
import os
import signal
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

from verify.engine import suite
from verify.report import files
from verify.report.records import Settings

COMMAND = str(Path(sysconfig.get_path("scripts")) / "rsverify")
FILES = ["junit.xml", "report.html", "report.json", "report.md"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups and signals")


def results(folder):
    return json.loads((folder / "report.json").read_text(encoding="utf-8"))["results"]


def test_run_and_render_beside_a_file_called_verify(rsverify, tmp_path):
    (tmp_path / "verify.py").write_text("raise SystemExit('the wrong verify')")
    done = rsverify("run", "dummy-mse", "misprint-1", "--jobs", "2")
    assert (done.returncode, done.stderr) == (0, "")
    assert "PASS: 2 passed, 0 failed" in done.stdout
    assert sorted(os.listdir(tmp_path)) == ["reports", "verify.py"]
    assert rsverify("render", "reports/latest/report.json", "--out", "again").returncode == 0
    for name in FILES:
        first = (tmp_path / "reports" / "latest" / name).read_bytes()
        assert first == (tmp_path / "again" / name).read_bytes()


def test_one_seed_gives_one_result_for_any_jobs(rsverify, tmp_path):
    claims = "q-star-limits", "dummy-mse"
    rsverify("run", *claims, "--seed=5", "--jobs=2", "--out=.")
    here = suite.run(Settings(claims=claims, seed=5), jobs=1)
    assert files.read(tmp_path / "report.json").results == here.results


def test_a_users_prior(rsverify, tmp_path):
    done = rsverify(
        "run", "threshold", "global-maximum", "rho-star", "--prior", "Bernoulli(0.02)", "--jobs=1"
    )
    found = results(tmp_path / "reports" / "latest")
    assert (done.returncode, [each["status"] for each in found]) == (0, ["pass", "skip", "skip"])
    assert {check["worst"]["input"]["prior"] for check in found[0]["checks"]} == {"Bernoulli(0.02)"}


def test_a_run_that_checked_nothing_is_inconclusive(rsverify):
    assert rsverify("run", "rho-star", "--prior", "gaussian", "--jobs=1").returncode == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "nishimory"], "did you mean 'nishimori'"),
        (["explain", "imse"], "did you mean 'i-mmse'"),
        (["run", "--prior", "radmacher"], "did you mean 'rademacher'"),
        (["run", "--prior", "discrete(values=[0,1],weights=[1,-1])"], "must not be negative"),
        (["run", "--prior", "rademacher", "--lam", "nan"], "--lam must be finite"),
        (["run", "--prior", "rademacher", "--lam", "-1"], "non-negative"),
        (["run", "--gamma", "1"], "--gamma needs --prior"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--sed", "1"], "--seed"),
        (["run", "--out", f"{__file__}/inside"], "inside"),
        (["render", "missing.json"], "missing.json"),
        (["render", __file__], "is not JSON"),
    ],
)
def test_bad_input_gets_one_line(rsverify, tmp_path, arguments, cause):
    done = rsverify(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not os.listdir(tmp_path)


def test_list_and_explain(rsverify):
    assert "Prop. 19(i)" in rsverify("list").stdout
    assert "ψ' = E[⟨x⟩^2/2]" in rsverify("explain", "i-mmse").stdout
    assert rsverify("explain", "i-mmse", PYTHONIOENCODING="ascii").returncode == 0


@posix
def test_a_check_that_kills_its_process_is_one_error(rsverify, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, rsnum\nrsnum.sample_posterior = lambda *arguments: os._exit(1)\n"
    )
    done = rsverify("run", "posterior", "cavity-site", "--jobs", "2", PYTHONPATH=str(tmp_path))
    found = results(tmp_path / "reports" / "latest")
    assert (done.returncode, [each["status"] for each in found]) == (1, ["error", "pass"])
    assert [check["status"] for check in found[0]["checks"]] == ["pass", "pass", "error"]


@posix
def test_ctrl_c_leaves_the_earlier_report(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("earlier")
    running = subprocess.Popen(
        [COMMAND, "run", "--full", "--out", str(tmp_path)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    time.sleep(5)
    os.killpg(running.pid, signal.SIGINT)
    errors = running.communicate(timeout=60)[1]
    assert running.returncode == 130
    assert "rsverify: interrupted" in errors
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(
        FILES, "earlier"
    )
