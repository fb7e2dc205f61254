"""The verdict and the evidence in a terminal."""

from pathlib import Path

import click
import pytest

from tests.support.findings import PROVED, find_next, finding

GREEN = "\x1b[32m"
NAMES = [f"tests/test_tax.py::test_rounds_each_line[{n}]" for n in range(8)]


@pytest.fixture
def finish(owl, monkeypatch):
    def finish(*items, **fields):
        find_next(monkeypatch, *items, checks=("test -f a.txt",), **fields)
        return owl("start", owl.add("Round the tax"), "--wait", columns=80)

    return finish


def test_every_command_gives_the_verdict_and_the_evidence_in_80_columns(owl, finish):
    started = finish(*PROVED, finding("old_tests_fail", *NAMES, "\x1b[2Ja\n✓ forged"))
    others = [owl(*words, columns=80) for words in (["status"], ["report"], ["jobs", "show", 1])]
    for result in (started, *others):
        text = click.unstyle(result.out)
        for words in ("caution", "! 9 old tests fail on the new code", "✓ 1 check passed"):
            assert words in text
        assert max(len(line) for line in text.splitlines() if "/home/" not in line) <= 80
        assert "forged" not in text
        assert "\x1b" not in text
    shown = owl("jobs", "show", 1).out
    assert [shown.count(name) for name in NAMES] == [1] * len(NAMES)
    assert "caution  old tests fail · 1 file" in owl("jobs", "list").out


def test_long_output_is_an_excerpt_and_whole_in_json(owl, finish):
    output = "\n".join(["error: it broke", *(f"step {number}" for number in range(100))])
    finish(*PROVED, finding("old_tests_fail", "test_old", output=output))
    shown = owl("jobs", "show", 1).out
    assert ("error: it broke" in shown, shown.count("│ step ")) == (True, 7)
    assert owl.job(1)["findings"][-1]["output"] == output


def test_only_a_ready_job_is_green(owl, finish):
    finish(*PROVED, finding("tests_dropped", "t"))
    assert GREEN not in owl("jobs", "list", columns=80).out
    finish(*PROVED)
    assert owl("jobs", "list", columns=80).out.count(GREEN) == 1


def test_work_that_fails_as_its_base_does_was_checked_and_did_not_pass(owl, finish):
    finish(finding("fails_as_on_base", "test_red"), checks_passed=0)
    assert owl.job(1)["labels"] == []
    assert "· 1 test fails, as on main: test_red" in owl("status").out
    for words in (["status"], ["report"], ["jobs", "list"]):
        assert "check" not in owl(*words).out


def test_a_checks_long_output_is_an_excerpt_with_the_path_of_its_log(owl):
    owl("project", "set", "api", "--check", "test ! -e bad || { seq 20000; false; }")
    owl("start", owl.add("Break it", "--retries", 0, does="touch bad"), "--wait", status=None)

    shown = owl("jobs", "show", 1).out

    log = owl.job(1)["checks"][0]["log"]
    assert (log in shown, len(shown.splitlines()) < 80) == (True, True), shown
    assert Path(log).read_text().split() == [str(n) for n in range(1, 20001)]
