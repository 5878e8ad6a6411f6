import json
import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from verify import claims
from verify.report import files

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "data" / "report-schema-1.json"
HOSTILE = "<script>alert(1)</script> | [a](b) `*x*` & \x00"


@pytest.fixture
def data():
    return json.loads(STORED.read_text(encoding="utf-8"))


def saved(data, folder):
    path = folder / "edited.json"
    path.write_text(json.dumps(data))
    return path


def test_a_stored_report_opens_whole(data):
    assert json.loads(files.read(STORED).model_dump_json(by_alias=True, exclude_unset=True)) == data


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_saved_again_by_an_editor(tmp_path, encoding):
    path = tmp_path / "report.json"
    path.write_text(STORED.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert files.read(path) == files.read(STORED)


def test_every_format_shows_the_failure(tmp_path):
    files.write(files.read(STORED), tmp_path)
    for name in ("report.html", "report.md", "junit.xml"):
        assert "rsverify run global-maximum --prior" in (tmp_path / name).read_text(
            encoding="utf-8"
        )
    suite_element = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite_element.get("tests"), suite_element.get("failures")) == ("3", "1")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Verification failed" in page
    assert page.count("<img") == 2
    assert not re.search(r"""(src|href)="(?!#|data:)|<script|@import|url\(""", page)


def test_text_stays_text(data, tmp_path):
    data["settings"]["prior"] = HOSTILE
    for result in data["results"]:
        result |= {"title": HOSTILE, "source": HOSTILE, "id": HOSTILE}
        result["statement"] = [rf"\text{{{HOSTILE}}} \href{{javascript:a}}{{b}} \class{{c}}{{d}}"]
        for check in result["checks"]:
            check |= {"message": HOSTILE, "repeat": HOSTILE}
    files.write(files.read(saved(data, tmp_path)), tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert 'href="javascript' not in page
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    outside_code = re.sub(r"(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
    assert not re.search(r"(?<!\\)(<script|\[a\])", outside_code)
    assert HOSTILE[:-1] in ElementTree.parse(tmp_path / "junit.xml").find(".//failure").text


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda data: data.update(schema=2), "schema"),
        (lambda data: data.pop("results"), "results: Field required"),
        (lambda data: data["summary"].update(fail=0), "summary contradicts"),
        (lambda data: data["results"][1].update(status="pass"), "contradicts its checks"),
    ],
)
def test_a_damaged_report_is_refused(data, tmp_path, edit, cause):
    edit(data)
    with pytest.raises(ValueError, match=cause):
        files.read(saved(data, tmp_path))


def test_ctrl_c_while_writing_waits_for_the_last_file(tmp_path, monkeypatch):
    replace = os.replace

    def interrupted(source, target):
        signal.raise_signal(signal.SIGINT)
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write(files.read(STORED), tmp_path)
    assert {"report.html", "report.md", "report.json", "junit.xml"} <= set(os.listdir(tmp_path))


def test_the_committed_report_has_every_claim():
    text = (ROOT / "reports" / "report.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `([\w-]+)` .*\*\*PASS\*\* \|$", text, re.MULTILINE) == list(
        claims.BY_ID
    )
