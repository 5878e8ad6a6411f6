import hashlib

import numpy as np
import pytest

import rsnum
from verify.conformance import cases, listing
from verify.conformance.quantities import Truth


def test_an_id_names_one_case_and_says_all_of_it():
    stored = cases.stored()
    assert len({case.id for case in stored}) == len(stored)
    assert cases.parse_id("potential:two_point(0.2):lam=3:q=0.5", [], "hard") == (
        "potential", "two_point(0.2)", 3, 0.5, "hard", None,
    )  # fmt: skip


def test_version_1_is_frozen():
    """Baselines rely on it. To change the list, add a version."""
    text = "".join(f"{case.id} {case.tier}\n" for case in cases.stored())
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "305955a35a03bada"


def test_rsnum_meets_every_stored_value():
    priors = {spec: rsnum.prior(spec) for spec in {case.prior for case in cases.stored()}}
    for case in cases.stored():
        found = Truth()(case.quantity, priors[case.prior], *np.array([[case.x], [case.q]]))
        assert found.item() == pytest.approx(case.value, rel=1e-10, abs=1e-300), case.id


def test_the_oracle_regenerates_the_values():
    sample = list(cases.stored()[::41])
    spoilt = [case._replace(value=case.value + 1) for case in sample]
    fresh = listing.with_values(spoilt, True, lambda *_: None)
    assert listing.changed(sample, fresh) == []
    assert len(listing.changed(spoilt, fresh)) == len(sample)
