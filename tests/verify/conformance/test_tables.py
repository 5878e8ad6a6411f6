import json

import numpy as np
import pytest

from verify.conformance import check, confirm, runner, table

LAM = np.linspace(0.5, 3, 40)
Q = np.maximum(0, 1 - 1 / LAM)  # for the Gaussian prior
CLEAN = "lam,q_star\n0.5,0.0000000\n1.5,0.3333333\n2.5,0.6100000\n3.5,0.7142857\n"


@pytest.fixture
def judged(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "confirm", lambda *_: None)  # slow, and tested on its own

    def run(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return check(tmp_path / name, **{"priors": "gaussian"} | options)

    return run


def printed(lam_format, value_format, lam=LAM, q=Q):
    rows = (f"{a:{lam_format}},{b:{value_format}}\n" for a, b in zip(lam, q, strict=True))
    return "lam,q_star\n" + "".join(rows)


GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [{"lam": 0.5, "q_star": 0}, {"lam": 1.5, "q_star": 0.3333333}]
ROWS += [{"lam": 2.5, "q_star": 0.61}, {"lam": 3.5, "q_star": 0.7142857}]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "t.csv"),
        (GERMAN, "t.csv"),
        (("Größen für q\r\n\r\n" + GERMAN.replace("\n", "\r\n;\r\n")).encode("cp1252"), "t.csv"),
        (CLEAN.replace("lam", "λ"), "t.csv"),
        ("Duê ✅\n" + CLEAN.replace("lam", "λ"), "t.csv"),
        (CLEAN.replace("lam", "Lambda").upper().encode("utf-8-sig"), "T.CSV"),
        (CLEAN.replace(",", "\t").replace("lam", "λ").encode("utf-16"), "t.tsv"),
        ("# " + CLEAN.replace(",", " "), "t.txt"),
        (json.dumps(ROWS), "t.json"),
        (json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}), "t.json"),
    ],
)
def test_a_table_as_people_save_it(judged, content, name):
    statuses = {result.id: result.status for result in judged(content, name).results}
    assert [statuses[f"q_star:gaussian:lam={x}"] for x in (0.5, 1.5, 2.5, 3.5)] == [
        "pass", "pass", "fail", "pass",
    ]  # fmt: skip


def test_savetxt_and_unused_columns(tmp_path):
    np.savetxt(tmp_path / "t.dat", np.c_[LAM, Q, Q], header="lambda q_star seconds")
    report = check(tmp_path / "t.dat", priors="gaussian")
    assert (report.exit_code, report.notes) == (0, ("Columns not used: seconds.",))
    assert report.judges[confirm.CONFIRMED] == 3


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (printed(".4g", ".4g"), 0),
        (printed(".4f", ".4f"), 0),
        (printed(".4g", ".10f"), 0),
        (printed(".2f", ".10f"), 0),
        (printed(".17g", ".2f"), 3),
        (printed(".17g", ".4f", q=Q + 2e-4 * (Q > 0)), 1),
        (printed(".4g", ".4g", q=Q * 1.002), 1),
        # A short grid is exact, so it excuses nothing.
        (printed(".1f", ".8f", lam=[1.5, 2, 4], q=[1 / 3, 0.50001, 0.75]), 1),
    ],
    ids=range(8),
)
def test_a_table_is_judged_at_the_digits_it_has(judged, content, code):
    assert judged(content).exit_code == code


def test_the_report_says_how_many_digits_that_was(judged):
    assert "q_star is printed to 4 digits" in judged(printed(".4g", ".4g")).notes[-1]


@pytest.mark.parametrize(("q", "code"), [("0.000000", 0), ("0.582934", 0), ("0.300000", 1)])
def test_on_a_jump_either_side_is_right_and_nothing_between(judged, q, code):
    content = f"lam,q_star\n0.747309300909508,{q}\n0.999,0.865841\n"
    assert judged(content, priors="sparse_rademacher(0.05)").exit_code == code


def test_a_large_mean_does_not_flatter(judged):
    content = "gamma,overlap\n1,1000000.4000000\n3,1000000.7500000\n"
    report = judged(content, priors="gaussian(mean=1000,var=1)")
    assert [result.status for result in report.results[:2]] == ["fail", "pass"]


def test_an_empty_cell_is_not_a_pass(judged):
    assert judged(CLEAN.replace("0.6100000", "")).exit_code == 3


def test_a_column_of_noise_variances(judged):
    content = "Δ,q_star\n0.5,0.5000001\n0.25,0.7500001\n"
    assert judged(content, conventions="inverse-snr").exit_code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("0.3333333", "third"), "row 3: q_star is 'third'"),
        (CLEAN.replace("2.5", "-2.5"), "row 4: lam must be a number from 0"),
        (CLEAN.replace("0.3333333", "0,333"), "row 3 has 3 cells for 2 columns"),
        (GERMAN.replace("1,5", "1.5"), "row 3: .* which mark is the decimal one"),
        (CLEAN.replace("q_star", "qstarr"), "did you mean 'q_star'"),
        (CLEAN.replace("q_star", "mmse"), "mmse needs a column gamma"),
        ("0.5,0\n1.5,0.33\n", "no header row"),
        ("prior,lam,q_star\nradmacher,1,0\n", "row 2: .* did you mean 'rademacher'"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(judged, content, cause):
    with pytest.raises(ValueError, match=cause):
        judged(content)


def test_the_size_limit(judged, monkeypatch):
    monkeypatch.setattr(table, "MAX_VALUES", 3)
    with pytest.raises(ValueError, match="more than 3 values"):
        judged(CLEAN)


def test_the_oracle_overrules_a_broken_rsnum(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "verify.conformance.quantities.Truth.__call__", lambda _, a, b, x, q: 0 * x + 0.123456
    )
    (tmp_path / "t.csv").write_text("lam,q_star\n2,0.123456\n")
    report = check(tmp_path / "t.csv", priors="gaussian")
    assert (report.exit_code, report.results[0].status) == (1, "error")


@pytest.mark.parametrize("cell", ["#DIV/0!", "#VALUE!", "#N/A", '"#REF!"'])
def test_a_row_that_starts_with_a_spreadsheet_error_is_not_a_comment(tmp_path, cell):
    (path := tmp_path / "a.csv").write_text(f"lam,q_star\n#Note\n2,0.61844751\n{cell},0.5\n")
    with pytest.raises(ValueError, match="row 4: lam must be a number"):
        check(path, priors="rademacher")
