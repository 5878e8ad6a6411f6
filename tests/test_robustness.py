"""Garbage gets a clear error, limits hold on both sides, and callers' state is left alone."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import rsnum
from verify.conformance import replies, table
from verify.conformance.conventions import Conventions
from verify.conformance.judge import judge
from verify.conformance.quantities import Truth
from verify.conformance.series import Refusal

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "200"))
NUMBERS = st.sampled_from(
    ["0", "1", "-1", "2", "3", "0.5", "1/3", "1e-30", "1e69", "1e300", "1e-999", "1/0", "nan", ""]
)
NAMES = st.sampled_from(
    [*(f.name for f in rsnum.priors.families._FAMILIES.values()), "scipy.stats.norm", "x"]
)
KEYS = st.sampled_from(["", "", "", "", "weights=", "cov=", "mean=", "var=", "factors=", "="])


def nested(inner):
    arguments = st.lists(st.tuples(KEYS, inner).map("".join), max_size=3).map(",".join)
    lists = st.lists(inner, max_size=3).map(",".join).map("[{}]".format)
    return lists | st.builds("{}({})".format, NAMES, arguments)


@st.composite
def spoilt(draw, texts):
    text = draw(texts)
    cut = draw(st.integers(0, len(text)))
    return (
        text[:cut] + draw(st.just("") | st.text(max_size=2)) + text[cut + draw(st.integers(0, 1)) :]
    )


TERMS = st.recursive(NUMBERS | NAMES, nested, max_leaves=8)
SPECS = st.builds("{}({})".format, NAMES, st.lists(TERMS, min_size=1, max_size=3).map(",".join))


@settings(max_examples=EXAMPLES)
@given(SPECS | spoilt(SPECS))
def test_any_spec_is_a_prior_or_a_clear_error(spec):
    try:
        prior, message = rsnum.Prior(spec), "prior "
    except (ValueError, rsnum.AccuracyError) as error:
        prior, message = None, str(error)
    assert message.startswith("prior ")
    assert prior is None or np.isfinite(prior.second_moment).all()


HEADERS = st.sampled_from(
    ["prior", "lam", "gamma", "q", "mu", "nu", "delta", "quantity", "value", "mmse", "q_star",
     "potential", "pressure", "lambda_c", "q_norm_sq", "x", ""]
)  # fmt: skip
CELLS = NUMBERS | st.sampled_from(
    ["0.4321", "1,5", '"', "rademacher", "communities(3)", "mmse", "[1]", "#N/A", "1e999", "{}"]
)


@st.composite
def tables(draw):
    headers = draw(st.lists(HEADERS, min_size=2, max_size=4, unique=True))
    rows = draw(st.lists(st.lists(CELLS, min_size=len(headers), max_size=len(headers)), max_size=3))
    if (separator := draw(st.sampled_from([",", ";", "\t", " ", "json"]))) == "json":
        pairs = (",".join(map('"{}":{}'.format, headers, row)) for row in rows)
        return "[" + ",".join(map("{{{}}}".format, pairs)) + "]"
    return "\n".join(map(separator.join, [headers, *rows]))


@settings(max_examples=EXAMPLES)
@given((tables() | spoilt(tables())).map(str.encode) | st.binary(max_size=30))
@example(b"lam,q_star\n1e999,0")
@example(b"lam,lambda_c\n0,1e999")
def test_any_table_is_judged_or_gets_a_clear_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / ("a.json" if content[:1] == b"[" else "a.csv")
    path.write_bytes(content)
    try:
        found, message = table.read(path, ["rademacher"], "table", 6, Conventions())[0], str(path)
    except ValueError as error:
        found, message = [], str(error)
    assert message.startswith(str(path))
    for series in found:
        with suppress(rsnum.AccuracyError):
            verdicts = judge(series, 6, Truth())
            assert np.isfinite(series.found[verdicts.status == "pass"]).all()


REPLIES = st.builds(
    '{{"id": "a", "{}": {}}}'.format, st.sampled_from(["value", "skip", "error", "id"]), CELLS
)


@settings(max_examples=EXAMPLES)
@given(REPLIES | spoilt(REPLIES) | st.text())
def test_any_line_is_a_reply_or_is_logged(line):
    reply = replies.parse(line)
    assert reply is None or isinstance(replies.answer(reply), float | Refusal)


def test_threads_share_priors_and_leave_the_callers_precision_alone():
    def jobs():
        scalar, plane = (
            rsnum.prior("two_point(0.1)"),
            rsnum.prior("discrete([[1,0],[0,2],[-1,-1]])"),
        )
        return [
            lambda k: rsnum.solve(scalar, 0.8 + k / 50).mutual_information,
            lambda k: rsnum.channel(scalar, 10.0**k).free_energy,
            lambda k: rsnum.solve(plane, 0.3 * k).q_norm_sq,
            lambda k: rsnum.solve_mismatched(scalar, 2, k / 2).pressure,
            lambda k: str(rsnum.certify(scalar, 0.9, 10 + 5 * k)),
            lambda k: rsnum.amp(rsnum.sample(scalar, 2, 100, k)).estimate.round(9).tolist(),
        ]

    alone = [job(k) for job in jobs() for k in range(4)]
    with mpmath.workdps(5), flint.ctx.workprec(20), ThreadPoolExecutor(8) as pool:
        before = np.geterr(), mpmath.mp.prec
        futures = [pool.submit(job, k) for job in jobs() for k in range(4)]
        assert [future.result() for future in futures] == alone
        assert (np.geterr(), mpmath.mp.prec, flint.ctx.prec) == (*before, 20)


# A call just inside a stated limit, and one just outside.
LIMITS = [
    ("solve('discrete([0,1,2],[1,1,{}])', 2)", "3e-300", "1e-301"),
    ("solve('scaled(rademacher,{})', 1e-279)", "0.9e70", "1.1e70"),
    ("solve('scaled(rademacher,{})', 1e279)", "1.1e-70", "0.9e-70"),
    ("solve('gaussian({})', 1e-100)", "0.9e50", "1.1e50"),
    ("channel('gauss_bernoulli(0.1)', {}).free_energy", "0.9e300", "1.1e300"),
    ("solve('two_point(0.1)', {})", "0.9e300", "1.1e300"),
    ("prior('bernoulli(0.' + '1' * {} + ')')", 198, 199),
    ("solve('centred(' * {0} + 'rademacher' + ')' * {0}, 2)", 20, 21),
    ("solve('communities({})', 0.3)", 100, 101),
    ("solve(prior('gaussian', mean=[1] * {}), 2)", 40, 41),
    ("solve(prior('discrete', values=prior('communities({})').values), 3)", 9, 10),
    ("solve('discrete([[0,0],[1,0],[0,1]],[1,1,{}])', 20)", "3e-30", "1e-30"),
    ("solve_mismatched('gaussian', {}, 30)", 400, 400.001),
    ("solve_mismatched('gaussian', 2, {0}, {0})", 1e6, 1.001e6),
    ("parisi('gaussian', 1.5, steps={})", 32, 33),
    ("certify('gaussian', 2, {})", 300, 301),
]
CAPPED = """
import resource, sys, time, warnings
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
warnings.simplefilter("error")
from rsnum import *
for inside, outside in zip(sys.argv[1::2], sys.argv[2::2]):
    print(inside, flush=True)
    eval(inside)
    try:
        eval(outside)
    except ValueError as error:
        print("refused:", error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_each_limit_from_both_sides():
    calls = [call.format(value) for call, *values in LIMITS for value in values]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *calls], capture_output=True, text=True, timeout=200,
        env=environment,
    )  # fmt: skip
    assert (done.stderr, done.stdout.count("refused:")) == ("", len(LIMITS)), done.stdout
