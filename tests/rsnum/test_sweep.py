"""Sweeps: their numbers, their file, and the loss of workers."""

import csv
import json
import os

import numpy as np
import pytest

import rsnum
from rsnum.sweep.run import scores

SMALL = {"prior": "rademacher", "lam": [0.5, 3], "n": [60, 1500], "seeds": 2}


def test_scores_from_their_definition():
    estimate, signal = np.random.default_rng(0).standard_normal((2, 9))
    errors = (np.outer(estimate, estimate) - np.outer(signal, signal))[np.triu_indices(9, 1)]
    assert scores(estimate, signal) == pytest.approx(
        (abs(estimate @ signal) / 9, np.mean(errors**2))
    )


@pytest.mark.parametrize(
    ("options", "limit", "within"),
    [
        ({"method": "amp", "n": 20_000, "seeds": 2}, 0.61752, 0.03),
        ({"method": "pca", "n": 20_000, "seeds": 2}, 0.75, 0.03),
        ({"method": "exact", "n": 16, "seeds": 300}, 0.61752, 0.08),
        ({"method": "bp", "n": 10_000, "seeds": 2, "degree": 30}, 0.61752, 0.05),
    ],
)
def test_each_method_meets_its_theory(options, limit, within):
    runs = rsnum.simulate("rademacher", 2, **options)
    assert runs[0].theory_mse == pytest.approx(limit, abs=1e-5)
    assert np.mean([run.mse for run in runs]) == pytest.approx(limit, abs=within)


def test_results_depend_neither_on_workers_nor_on_the_rest_of_the_grid():
    runs = rsnum.simulate(**SMALL)
    assert rsnum.simulate(**SMALL, jobs=2) == runs
    assert rsnum.simulate("rademacher", 3, 1500, 2) == runs[-2:]
    assert len({run.overlap for run in runs + rsnum.simulate(**SMALL, rng=1)}) == 16


def test_an_interrupted_sweep_resumes(tmp_path):
    path, done = tmp_path / "runs.csv", []

    def interrupt(count, total):
        if count == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rsnum.simulate(**SMALL, out=path, progress=interrupt)
    with path.open("a") as file:
        file.write("rademacher,amp,auto,,,0,0.5,15")  # cut off in the middle of a row
    runs = rsnum.simulate(**SMALL, out=path, progress=lambda count, total: done.append(count))
    assert done == [4, 5, 6, 7, 8]
    assert runs == rsnum.simulate(**SMALL, out=tmp_path / "whole.csv")
    assert path.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    rsnum.simulate("gaussian", 2, 50, 1, out=path)
    assert len(path.read_text().splitlines()) == 10


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.rstrip(),
        lambda text: text.replace(",", ";").replace("\n", "\r\n \r\n"),
        lambda text: text.replace(",", ", ").replace("prior", "Prior").replace("true", "TRUE"),
        lambda text: "".join("\t".join(row.split(",")[::-1]) + "\n" for row in text.split()),
    ],
)
def test_a_file_that_was_saved_again_resumes(tmp_path, change):
    runs = rsnum.simulate("rademacher", 3, 50, 2, out=(path := tmp_path / "runs.csv"))
    path.write_bytes(change(path.read_text()).encode())
    assert rsnum.simulate("rademacher", 3, 50, 2, out=path, progress=pytest.fail) == runs


def test_another_file_is_not_overwritten(tmp_path):
    (path := tmp_path / "notes.csv").write_text("mine\n")
    with pytest.raises(ValueError, match="header"):
        rsnum.simulate(**SMALL, out=path)
    assert path.read_text() == "mine\n"


def test_a_killed_worker_loses_nothing(calculator, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, rsnum\n"
        "honest = rsnum.amp\n"
        "def amp(data, **options):\n"
        "    if data.lam == 3 and not os.path.exists('died'):\n"
        "        open('died', 'w').close()\n"
        "        os._exit(9)\n"
        "    return honest(data, **options)\n"
        "rsnum.amp = amp\n"
    )
    words = [
        "simulate",
        "rademacher",
        "--lam",
        "0.5,3",
        "--n",
        "60,1500",
        "--seeds",
        "2",
        "--jobs",
        "2",
        "--format",
        "json",
    ]
    done = calculator(*words, PYTHONPATH=str(tmp_path))
    assert (done.returncode, (tmp_path / "died").exists()) == (0, True)
    assert [row["mse"] for row in json.loads(done.stdout)] == [
        run.mse for run in rsnum.simulate(**SMALL)
    ]


def test_the_command_writes_a_table_and_a_plot(calculator, tmp_path):
    words = [
        "simulate",
        "rademacher",
        "--lam",
        "2",
        "--n",
        "4:8:3",
        "--method",
        "exact",
        "--seeds",
        "3",
        "--summary",
    ]
    done = calculator(*words, "--format=csv", "--out=runs.csv", "--plot=n.svg", "--jobs=1")
    means = list(csv.DictReader(done.stdout.splitlines()))
    runs = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert [row["n"] for row in means] == ["4", "6", "8"]
    assert float(means[0]["mse"]) == pytest.approx(np.mean([float(row["mse"]) for row in runs[:3]]))
    assert sorted(os.listdir(tmp_path)) == ["n.svg", "runs.csv"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "exact", "n": 50}, "too many"),
        ({"method": "bp"}, "needs a degree"),
        ({"method": "bp", "degree": 2}, "at most 2"),
        ({"method": "amps"}, "did you mean 'amp'"),
        ({"n": 2.5}, "n must"),
        ({"seeds": 400_000}, "500,000 runs"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.simulate(**SMALL | options)
