"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal

import pytest
from distributed import LocalCluster

import rsnum
from verify.engine import suite
from verify.report import files
from verify.report.records import Settings


@pytest.fixture
def cluster(tmp_path_factory):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    folder = str(tmp_path_factory.mktemp("dask"))
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **options) as made:
        yield made


def test_a_sweep_survives_a_killed_worker(cluster):
    sweep, killed = ("two_point(0.3)", [2, 3], 20_000, 6), []

    def kill(done, total):
        if not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGTERM)

    found = rsnum.simulate(*sweep, scheduler=cluster.scheduler_address, progress=kill)
    assert killed
    assert found == rsnum.simulate(*sweep)


def test_a_verification_is_the_same_on_a_cluster(cluster, rsverify, tmp_path):
    claims = "cavity-site", "sbm-likelihood", "mmse-limit"
    done = rsverify("run", *claims, "--scheduler", cluster.scheduler_address)
    assert (done.returncode, done.stderr) == (0, "")
    here = suite.run(Settings(claims=claims))
    assert files.read(tmp_path / "reports/latest/report.json").results == here.results
