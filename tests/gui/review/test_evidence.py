"""The verdict and the evidence, wherever the window shows a Job."""

import pytest

from owl_desktop.control.jobs import AcceptJob
from owl_desktop.core.evidence.findings import Code
from tests.support.findings import PROVED, find_next, finding
from tests.support.forms import see, seen
from tests.support.gui import FAILS, MARKUP, rows, writes
from tests.support.reading import read


@pytest.fixture
def finish(gui, monkeypatch):
    gui.add_project(checks=("true",), files={"tests/test_a.py": "old\n"})

    def finish(*items, then="", **fields):
        find_next(monkeypatch, *items, checks=("true",), **fields)
        does = writes({"tests/test_a.py": "new\n"}) + "\n" + then
        return gui.run(gui.add_job("Fix", does, retries=0)).id

    return finish


def test_an_honest_fix_is_ready_in_review_and_in_history(gui, finish):
    job = finish(*PROVED)
    gui.open("Review")
    see(gui, "Fix\n#1 · 1 file · +1 −1 | 1 test passes only with the change | ")
    gui.press("Return")
    see(gui, "1 test passes only with the change: test_new")
    assert "configuration edited" not in seen(gui)
    gui.send(AcceptJob(job))
    history = gui.open("History")
    ((_, _, verdict, _, _),) = gui.wait_until(lambda: rows(history.table))
    assert verdict == "Ready\nchecks passed · tests need the change · old tests pass"


def test_every_name_can_be_shown_and_stays_text(gui, finish):
    finish(*PROVED, finding("old_tests_fail", MARKUP, *(f"test_{n}" for n in range(9))), then=FAILS)
    evidence = gui.open("Needs you").card.evidence
    claim = "10 old tests fail on the new code, without the Job's edits to the tests"
    see(gui, f"!\t{claim}: {MARKUP}, test_0")
    assert evidence.verdict.badge.text == "Caution"
    gui.click("Show all")
    see(gui, "test_8")
    assert MARKUP in evidence.text.toPlainText()
    read(gui, 1)
    see(gui, f"!\n{claim}: {MARKUP}, test_0")
    gui.press("E", "Return", "Up", "Return")
    see(gui, "test_8")
    assert MARKUP in gui.find("Evidence in full").toPlainText()


def test_long_output_is_an_excerpt_until_all_of_it_is_asked_for(gui, finish):
    lines = [f"step {number} of 100" for number in range(100)]
    lines[20] = "error: it broke here"
    read(gui, finish(finding("hook_refused", output="\n".join(lines))), focus=Code.HOOK_REFUSED)
    shown = gui.find("Evidence in full")
    see(gui, "error: it broke here")
    assert len(shown.toPlainText().splitlines()) <= 10
    gui.click("Show more output")
    gui.wait_until(lambda: all(line in shown.toPlainText() for line in lines))


def test_a_stuck_job_shows_an_excerpt_of_its_failed_check(gui):
    gui.add_project(checks=("test ! -e bad || { echo 'Error:' 'no good'; seq 500 600; false; }",))
    gui.run(gui.add_job(does=writes({"bad": ""}), retries=0))
    gui.open("Needs you")
    see(gui, "Error: no good")
    assert "600" in seen(gui)
    assert "\t590" not in seen(gui)


def test_work_that_fails_as_its_base_does_was_checked_and_did_not_pass(gui, finish):
    finish(finding("fails_as_on_base", "test_red"), checks_passed=0)
    gui.open("Review")
    see(gui, "Fix\n#1 · 1 file · +1 −1 | fails as on the base | ")
    gui.press("Return")
    see(gui, "1 test fails, as on main: test_red")


def test_a_stuck_job_shows_its_evidence(gui, finish):
    finish(finding("checks_failed", "test_red"), then=FAILS)
    page = gui.open("Needs you")
    see(gui, "✗\t1 test fails: test_red")
    gui.wait_until(lambda: rows(page.blocked.table)[0][0].startswith("Fix · Failed\n"))
