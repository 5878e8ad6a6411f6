import numpy as np
import pytest

import rsnum
from rsnum.scalar import thinning


@pytest.mark.parametrize(
    "content",
    [
        b"1.5\n-0.25\n1.5\n",
        b"\xef\xbb\xbfx\r\n1.5\r\n\r\n-.25\r\n15E-1",
        "Run 7\n\nλ\n1.5\n−0.25\n1.5\n".encode("utf-16"),
        b'x;\n"1,5";\n-0,25;\n1,5;\n',
        b"# 3 draws\n 1.5,\n-0.25,\n1.5,\n",
    ],
)
def test_files_as_they_are_saved(content, tmp_path):
    (path := tmp_path / "Draws.CSV").write_bytes(content)
    for given in (path, str(path)):
        prior = rsnum.prior(given)
        assert (prior.values.tolist(), prior.weights.tolist()) == ([-0.25, 1.5], [1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x\n", "one column of numbers"),
        ("1.5 2.5\n3.5 4.5\n", "one column of numbers"),
        ("1\nnan\n2\n", "row 2"),
        ("x\nabout 1.5\n2\n", "row 2"),
        ("x\n#DIV/0!\n2\n", "row 2"),
        ("x,weight\n1,5\n2,7\n", "one number or two"),
        ("1,200\n3,400\n", "thousands"),
        ("0\n" + "0.5\n" * 30, "may be a header"),
    ],
)
def test_doubtful_files_are_refused(text, cause, tmp_path):
    (path := tmp_path / "draws.txt").write_text(text)
    with pytest.raises(ValueError, match=cause):
        rsnum.prior(path)


def test_arrays(tmp_path):
    np.save(tmp_path / "draws.npy", [[0], [2], [0]])
    for given in ([0, 2, 0], np.array([0, 2, 0], dtype=np.float32), tmp_path / "draws.npy"):
        assert rsnum.prior(given).weights.tolist() == [2 / 3, 1 / 3]
    draws = np.random.default_rng(0).normal(size=50)
    assert rsnum.prior(draws - draws.mean()).is_centred
    for bad, cause in (([], "one or more"), ([1, np.nan], "entry 1"), (np.eye(2), "one column")):
        with pytest.raises(ValueError, match=cause):
            rsnum.prior(bad)


def test_thinning_a_large_sample_changes_nothing(monkeypatch, near):
    draws = np.random.default_rng(1).standard_t(3, size=3000)
    prior, gamma = rsnum.prior(draws - draws.mean()), [1e-9, 1e-3, 1, 100]
    thinned = rsnum.channel(prior, gamma).overlap
    monkeypatch.setattr(thinning, "FEWEST", 10**9)
    assert thinned == near(rsnum.channel(prior, gamma).overlap)
