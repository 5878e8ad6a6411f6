import os
import time

import psutil
import pytest

from verify.conformance import check, replies

CULPRIT = "mmse:gaussian:gamma=3"


def verdicts(report):
    """That of the culprit, and the set of those of the other mmse cases."""
    found = {r.id: r for r in report.results if r.quantity == "mmse"}
    return found.pop(CULPRIT), {result.status for result in found.values()}


@pytest.mark.parametrize(
    ("misdeed", "status", "said"),
    [
        ("os._exit(7)", "error", "exited with code 7"),
        ("time.sleep(60)", "error", "no answer within 0.5 s"),
        ("continue", "error", "without answering"),
        ("print(reply.replace('0.25', '0.3'))", "error", "more than once"),
        ("reply = reply.replace('0.25', '-nan(ind)')", "fail", "not a finite number"),
        ("reply = reply.replace('0.25', 'null')", "fail", "not a finite number"),
        ("reply = reply.replace('0.25', '\"0.25\"')", "error", "not one number"),
        ("reply = reply.replace('0.25', '[0.25]')", "error", "not one number"),
        ("reply = reply.replace('0.25', 'true')", "error", "not one number"),
        ("[print('x' * 10**6, end='') for _ in range(10**9)]", "error", "no answer within"),
        ("print('{noise', 'x' * 10**7); print('warn', file=sys.stderr)", "pass", ""),
    ],
)
def test_a_command_misbehaves_on_one_case(speaker, misdeed, status, said):
    command = speaker(f"if gamma == 3:\n    {misdeed}\nprint(reply)")
    report = check(command=command, priors="gaussian", timeout=0.5 if "within" in said else 30)
    culprit, others = verdicts(report)
    assert (culprit.status, others) == (status, {"pass"})
    assert said in (culprit.message or "")
    assert sum(map(len, report.log)) < 10_000


@pytest.mark.parametrize(
    ("misdeed", "status", "said"),
    [
        ("raise KeyError('k')", "error", "KeyError: 'k' (mine.py, line 4)"),
        ("raise SystemExit(0)", "error", "SystemExit"),
        ("os.abort()", "error", "without answering"),
        ("time.sleep(60)", "error", "no answer within 1 s"),
        ("return numpy.array([0.25, 0.25])", "error", "not one real number"),
        ("return '0.25'", "error", "not one real number"),
        ("return float('inf')", "fail", "not a finite number"),
        ("raise NotImplementedError", "skip", ""),
        ('print(\'{"id": "mmse:gaussian:gamma=3", "value": 9}\')', "pass", ""),
    ],
)
def test_a_function_misbehaves_on_one_case(script, misdeed, status, said):
    target = script(f"""\
        import numpy, os, time
        def mmse(prior, gamma):
            if gamma == 3:
                {misdeed}
            return 1 / (1 + gamma)
    """)
    culprit, others = verdicts(
        check(target, priors="gaussian", timeout=1 if "within" in said else 30)
    )
    assert (culprit.status, others) == (status, {"pass"})
    assert said in (culprit.message or "")


@pytest.mark.skipif(os.name != "posix", reason="needs sessions")
def test_no_process_is_left_behind(speaker, tmp_path):
    command = speaker(f"""
        sleeper = subprocess.Popen(["sleep", "60"], start_new_session=gamma > 5)
        print(sleeper.pid, file=open({str(tmp_path / "pids")!r}, "a"))
        print(reply)
    """)
    assert check(command=command, priors="gaussian").exit_code == 0
    time.sleep(0.2)
    pids = set(map(int, (tmp_path / "pids").read_text().split()))
    alive = [p for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"]
    assert len(pids) == 5
    assert not pids & {process.pid for process in alive}


def test_a_program_that_never_answers_is_given_up(script):
    report = check(script("import os\ndef mmse(prior, gamma): os._exit(1)"))
    assert (report.exit_code, report.summary["pass"]) == (1, 0)
    assert (
        sum(
            "not run" not in result.message for result in report.results if result.status == "error"
        )
        < 10
    )


def test_skips_are_inconclusive_unless_meant(script):
    target = script("""
        def mmse(prior, gamma):
            if prior.spec != "gaussian":
                raise NotImplementedError
            return 1 / (1 + gamma)
    """)
    assert check(target).exit_code == 3
    assert check(target, allow_skips=True).exit_code == 0
    assert check(target, priors="rademacher").exit_code == 3
    assert check(script("x = 1"), allow_skips=True).exit_code == 3


@pytest.mark.parametrize(("text", "value"), [(".5", 0.5), ("1.", 1), ("1.0D-3", 1e-3), ("2", 2)])
def test_numbers_as_other_languages_print_them(text, value):
    assert replies.answer(replies.parse(f'ans = {{"id": "a", "value": {text}}}')) == value
