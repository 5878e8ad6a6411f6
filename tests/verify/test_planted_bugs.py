"""Break the library on purpose: the claims must notice, and say how to see it again."""

import shlex
from dataclasses import replace

import pytest

import rsnum
from rsnum.finite import amp
from rsnum.rank_one.branches import Branches
from rsnum.scalar import piecewise
from rsnum.scalar.table import Table
from verify.engine import suite
from verify.report.records import Settings


def failures(*names, **settings):
    report = suite.run(Settings(claims=names, **settings))
    assert report.exit_code == 1
    return [check for result in report.results for check in result.checks if check.status == "fail"]


@pytest.mark.parametrize("branch", ["algorithmic", "informed"])
def test_a_local_maximiser(monkeypatch, branch):
    build = Branches.__init__

    def local(self, prior):
        build(self, prior)
        self.optimal = self.rival = getattr(self, branch)

    monkeypatch.setattr(Branches, "__init__", local)
    listed, generated = failures("global-maximum")
    assert listed.culprit.prior == "sparse_rademacher(0.05)"

    # The generated case is shrunk, and its command repeats it with no seed.
    _, _, name, _, prior, _, lam = shlex.split(generated.repeat)
    assert prior.count(",") <= 6
    again = failures(name, prior=prior, lam=float(lam), seed=99)[-1]
    assert (again.cases, again.worst.quantity) == (1, generated.worst.quantity)


def test_a_factor_two(monkeypatch):
    integrals = Table.integrals

    def doubled(self, gamma):
        information, *rest = integrals(self, gamma)
        return 2 * information, *rest

    monkeypatch.setattr(Table, "integrals", doubled)
    assert [check.evidence for check in failures("i-mmse")] == ["property"]


def test_a_truncated_tail(monkeypatch):
    monkeypatch.setattr(piecewise, "_MARGIN", 20)
    assert failures("nishimori-overlap")[0].worst.quantity.startswith("mmse")


def test_amp_without_its_onsager_term(monkeypatch):
    denoise = amp.denoise

    def forgetful(*arguments):
        found = denoise(*arguments)
        return found._replace(variance=0 * found.variance)

    monkeypatch.setattr(amp, "denoise", forgetful)
    assert [check.evidence for check in failures("amp-trajectory", seed=101)] == ["simulation"]


def test_instances_drawn_at_half_the_strength(monkeypatch):
    sample = rsnum.sample

    def faint(prior, lam, *arguments, **options):
        return replace(sample(prior, lam / 2, *arguments, **options), lam=lam)

    monkeypatch.setattr(rsnum, "sample", faint)
    assert len(failures("rs-formula", "pca-spectrum", seed=102)) == 2
