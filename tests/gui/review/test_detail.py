"""A Job's detail, in each state."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.control.app import Pause
from owl_desktop.control.jobs import RetryJob, StartJob
from owl_desktop.gui.review.text_tabs import ChecksTab
from owl_desktop.gui.review.transcript_tab import TranscriptTab
from tests.support.forms import answer, see, see_no, seen
from tests.support.gui import FAILS, KEEPS_WORKING, asks, writes

CAPTURES = Path(__file__).parents[2] / "support" / "captures"


def detail(gui, job_id):
    gui.open("Queue")
    gui.context.open_job(job_id)
    view = gui.window.shown
    gui.wait_until(lambda: view.detail)
    return view


def test_a_waiting_job_shows_its_prompt_and_why_it_waits(gui):
    detail(gui, gui.add_job("Title\n\nThe particulars.", model="small"))
    see(gui, "The particulars.")
    see(gui, "Starts when the machine has been idle")
    see(gui, "small")
    gui.press("Esc")
    see_no(gui, "The particulars.")


def test_the_transcript_follows_a_run_to_its_end(gui, tmp_path):
    gate = tmp_path / "gate"
    wait = f"echo First.; while [ ! -e {gate} ]; do sleep 0.05; done; rm {gate}"
    view = detail(gui, gui.add_job(does=f"{wait}; echo Second.; {wait}; echo Last."))
    gui.click("Start now")
    gui.press("Alt+3")
    for text in ("First.", "First.\nSecond.\nFirst."):
        gui.wait_until(
            lambda text=text: view.tab(TranscriptTab).reading.toPlainText() == text, text
        )
        gate.touch()
    see(gui, "The Agent’s summary")
    gui.wait_until(lambda: view.tab(TranscriptTab).reading.toPlainText().endswith("First.\nLast."))


def test_a_transcript_reads_as_a_conversation(gui):
    job = gui.run(gui.add_job())
    shutil.copy(CAPTURES / "claude-success-subscription.jsonl", job.runs[0].log)
    view = detail(gui, job.id)
    gui.press("Alt+3")
    view.tab(TranscriptTab).forget()
    view.tab(TranscriptTab).set_job(replace(job, driver="claude"))
    see(gui, "Claude Code started")
    text = view.tab(TranscriptTab).reading.toPlainText()
    assert "\n$ " in text
    assert '"type"' not in text


def test_a_long_log_opens_at_its_end_and_pages_back(gui):
    reading = detail(gui, gui.run(gui.add_job(does="seq 1000")).id).tab(TranscriptTab).reading
    gui.wait_until(lambda: reading.toPlainText().endswith("\n1000"))
    bar = reading.verticalScrollBar()
    gui.wait_until(lambda: bar.value() == bar.maximum() > 0)
    gui.click("Earlier")
    gui.wait_until(lambda: reading.toPlainText().split() == [str(n) for n in range(1, 401)])
    gui.click("Later")
    gui.wait_until(lambda: reading.toPlainText().startswith("401\n"))


def test_each_runs_transcript_and_briefing_can_be_chosen(gui):
    job = gui.run(gui.add_job("Count", 'echo "Said in $OWL_RUN_NUMBER."')).id
    gui.send(RetryJob(job, "Once more."))
    gui.run(job)
    detail(gui, job)
    see(gui, "Said in 2.")
    gui.find("Run").setFocus()
    gui.press("Down")
    see(gui, "Said in 1.")
    gui.press("Alt+5")
    gui.find("What to show").setFocus()
    gui.press("Down")
    see(gui, "Once more.")


def test_a_failed_check_is_shown_beside_its_run_on_the_base(gui, qtmodeltester):
    gui.add_project(checks=("true", "cat a.txt; grep -q one a.txt"))
    view = detail(gui, gui.run(gui.add_job(does=writes({"a.txt": "two\n"}), retries=0)).id)
    see(gui, "On the base: passed")
    results = view.tab(ChecksTab).results
    assert results.output.toPlainText().startswith("two")
    assert results.base_output.toPlainText() == "one"
    qtmodeltester.check(results.table.model())


def test_a_blocked_job_is_answered(gui):
    job = gui.run(gui.add_job(does=asks("Which currency?"))).id
    detail(gui, job)
    assert seen(gui).count("Which currency?") == 1
    gui.click("Retry")
    answer(gui, {"Your answer or advice, if any": "Euros."})
    assert (gui.job(job).state, gui.job(job).notes) == ("pending", ("Euros.",))


def test_an_exhausted_job_shows_how_its_runs_ended_and_is_extended(gui):
    job = gui.run(gui.add_job(does=FAILS, ttl=1)).id
    detail(gui, job)
    see(gui, "Run 1 · failed")
    gui.click("Extend")
    answer(gui)
    assert (gui.job(job).state, gui.job(job).ttl) == ("pending", 10)


def test_a_refused_start_says_why(gui):
    detail(gui, gui.add_job())
    gui.send(Pause())
    gui.click("Start now")
    gui.wait_until(gui.window.shown.bar.error.isVisible)
    assert "paused" in gui.window.shown.bar.error.label.text()


def test_starting_offers_to_end_the_frozen_run_that_holds_the_slot(gui):
    frozen, wanted = gui.add_job(does=KEEPS_WORKING), gui.add_job(manual=True)
    gui.leave()
    gui.wait_for_state(frozen, "active")
    gui.come_back()
    gui.wait_until(lambda: gui.job(frozen).run.frozen)
    detail(gui, wanted)
    gui.click("Start now")
    answer(gui)
    see(gui, "The Agent’s summary")
    assert gui.job(frozen).runs[0].outcome == "interrupted"


def test_a_working_job_is_stopped(gui):
    job = gui.add_job(does=KEEPS_WORKING)
    gui.send(StartJob(job))
    detail(gui, job)
    see(gui, "Thinking.")
    gui.click("Stop")
    see(gui, "9 of 10 Runs left")
    assert gui.job(job).runs[0].outcome == "interrupted"


def test_a_job_that_does_not_exist_is_explained(gui):
    gui.add_project()
    gui.context.open_job(99)
    see(gui, "#99")


def test_what_is_left_out_is_listed_with_the_reason(gui):
    job_id = gui.add_job(does="echo out > .gitignore; mkdir out; touch out/tool.py; ln -s /etc etc")
    gui.run(job_id)
    detail(gui, job_id)
    see(gui, "Left out of the commit: etc, out/tool.py")

    gui.press("Alt+7")

    see(gui, "out/tool.py: git ignores it")
    see(gui, "etc: a link that leads out of the repository")
    assert gui.find("Open kept files").isVisible()
