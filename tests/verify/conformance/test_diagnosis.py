import pytest

from verify.conformance import check


def causes(report):
    return {diagnosis.cause for diagnosis in report.diagnoses}


@pytest.mark.parametrize("name", ["Scanning", "Iterating"])
def test_an_honest_program_passes(programs, name):
    report = check(f"{programs}/correct.py:{name}")
    assert (report.exit_code, report.diagnoses) == (0, ())
    assert report.summary["pass"] > 1000


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Bits", {"bits"}),
        ("NoiseVariance", {"inverse-snr"}),
        ("Amplitude", {"sqrt-snr"}),
        ("ExtraRoot", {"sqrt-snr"}),
        ("Doubled", {"snr-factor"}),
        ("LostHalf", {"constant-factor"}),
        ("PhysicistsSign", {"sign"}),
        ("VectorError", {"vector-mmse"}),
        ("Uninformed", {"uninformed-branch"}),
        ("Informed", {"informed-branch"}),
        ("BothEnds", {"missed-branch"}),
        ("StoppedEarly", {"not-converged"}),
        ("UnitVariance", {"unit-variance-assumed"}),
        ("GaussHermite", {"quadrature"}),
        ("NarrowWindow", {"quadrature"}),
        ("Overflowing", {"not-finite"}),
        ("Clipped", {"out-of-range"}),
        ("EndOfBracket", {"lost-root"}),
        ("SmallBias", set()),
        ("EqualWeights", set()),
    ],
)
def test_a_fault_is_caught_and_given_its_cause_alone(programs, name, expected):
    report = check(f"{programs}/faulty.py:{name}")
    assert (report.exit_code, causes(report)) == (1, expected)


@pytest.mark.parametrize(
    ("name", "case", "cause"),
    [
        ("FixedWindow", "mmse:rademacher:gamma=50", "quadrature"),
        ("CoarseGrid", "mmse:gauss_bernoulli(0.001):gamma=50", "quadrature"),
        ("Cancelling", "scalar_information:rademacher:gamma=1e-12", "cancellation"),
    ],
)
def test_a_fault_in_the_tails_needs_the_extreme_tier(programs, name, case, cause):
    target = f"{programs}/faulty.py:{name}"
    assert check(target, allow_skips=True).exit_code == 0
    report = check(target, tiers="all")
    assert {result.id: result.status for result in report.results}[case] == "fail"
    assert cause in causes(report)


@pytest.mark.parametrize(
    ("name", "convention"), [("NoiseVariance", "inverse-snr"), ("Amplitude", "sqrt-snr")]
)
def test_a_declared_convention_is_judged_in_its_own_terms(programs, name, convention):
    assert check(f"{programs}/faulty.py:{name}", conventions=convention).exit_code == 0


def test_a_users_prior_gets_cases_around_its_own_jump(programs):
    report = check(f"{programs}/faulty.py:Informed", priors="two_point(0.1)")
    (region,) = (each for each in report.regions if each.quantity == "q_star")
    ((low, high),) = region.intervals
    assert 0.8363424324 < low < high < 0.8474954617  # the spinodal and the jump
    assert causes(report) == {"informed-branch"}
    assert report.judges["rsnum, confirmed by the oracle"] == 6


def test_identities_need_no_true_value(programs):
    report = check(f"{programs}/faulty.py:Bits", priors="rademacher")
    statuses = {result.id: result.status for result in report.results}
    assert statuses["i-mmse:rademacher:scalar_information"] == "fail"
    assert statuses["i-mmse:rademacher:free_energy"] == "pass"


def test_fuzzing_finds_and_shrinks_what_the_fixed_cases_miss(script):
    target = script("""
        import rsnum
        def mmse(prior, gamma):
            return rsnum.channel(prior, gamma).mmse * (2 if len(prior.means) > 3 else 1)
    """)
    assert check(target).exit_code == 0
    report = check(target, fuzz=60)
    assert report.exit_code == 1
    assert report.smallest_failure.prior.split("]")[0].count(",") == 3
