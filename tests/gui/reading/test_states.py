"""The Reading screen, for a Job in each state."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.control.app import Pause
from owl_desktop.control.jobs import RetryJob, StartJob
from owl_desktop.gui.reading.tabs.texts import ChecksTab
from owl_desktop.gui.reading.tabs.transcript import TranscriptTab
from tests.support.forms import answer, see, seen
from tests.support.gui import FAILS, KEEPS_WORKING, asks, writes
from tests.support.reading import diff_of, read

CAPTURES = Path(__file__).parents[2] / "support" / "captures"


def test_a_waiting_job_shows_its_prompt_and_why_it_waits(gui):
    read(gui, gui.add_job("Title\n\nThe particulars.", model="small"))
    see(gui, "The particulars.")
    see(gui, "Starts when the machine has been idle")
    see(gui, "small")
    gui.press("Esc")
    assert gui.window.shown.table.hasFocus()


def test_the_transcript_follows_a_run_to_its_end(gui, tmp_path):
    gate = tmp_path / "gate"
    wait = f"echo First.; while [ ! -e {gate} ]; do sleep 0.05; done; rm {gate}"
    view = read(gui, gui.add_job(does=f"{wait}; echo Second.; {wait}; echo Last."))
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
    view = read(gui, job.id)
    gui.press("Alt+3")
    view.tab(TranscriptTab).forget()
    view.tab(TranscriptTab).set_job(replace(job, driver="claude"))
    see(gui, "Claude Code started")
    text = view.tab(TranscriptTab).reading.toPlainText()
    assert "\n$ " in text
    assert '"type"' not in text


def test_a_long_log_opens_at_its_end_and_pages_back(gui):
    reading = read(gui, gui.run(gui.add_job(does="seq 1000")).id).tab(TranscriptTab).reading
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
    read(gui, job)
    see(gui, "Said in 2.")
    gui.find("Run").setFocus()
    gui.press("Down")
    see(gui, "Said in 1.")
    gui.press("Alt+4")
    gui.find("What to show").setFocus()
    gui.press("Down")
    see(gui, "Once more.")


def test_a_failed_check_is_shown_beside_its_run_on_the_base(gui, qtmodeltester):
    gui.add_project(checks=("true", "cat a.txt; grep -q one a.txt"))
    view = read(gui, gui.run(gui.add_job(does=writes({"a.txt": "two\n"}), retries=0)).id)
    see(gui, "On the base: passed")
    results = view.tab(ChecksTab).results
    assert results.output.toPlainText().startswith("two")
    assert results.base_output.toPlainText() == "one"
    qtmodeltester.check(results.table.model())


def test_a_question_is_shown_whole_and_answered(gui):
    question = "## Question\n\nWhich currency?\n\n" + "- another **point**\n" * 80 + "\nThe end."
    job, other = gui.run(gui.add_job(does=asks(question))).id, gui.run(gui.add_job()).id
    screen = read(gui, job, other)
    assert seen(gui).count("Question\nWhich currency?\nanother point") == 1
    assert "The end." in seen(gui)
    gui.type("Euros? Or cents.")
    gui.press("Alt+Down", "Alt+Up")
    gui.click("Send answer")
    gui.wait_until(lambda: screen.job_id == other)
    assert (gui.job(job).state, gui.job(job).notes) == ("pending", ("Euros? Or cents.",))


def test_an_exhausted_job_shows_why_its_last_run_failed_and_takes_a_note(gui):
    job = gui.run(gui.add_job(does=FAILS, ttl=1)).id
    screen = read(gui, job)
    see(gui, "It ran out of attempts\nRun 1 failed after")
    assert "It broke." in screen.stuck.failure.toPlainText()
    gui.press("Ctrl+R")
    gui.type("Use the new API.")
    gui.press("Ctrl+Return")
    job = gui.wait_for_state(job, "pending")
    assert (job.ttl, gui.job(job.id).notes) == (10, ("Use the new API.",))


def test_a_job_at_work_opens_on_its_transcript_with_the_changes_so_far(gui):
    does = f"{writes({'saved.txt': 'one'})}\necho two > loose.txt\n{KEEPS_WORKING}"
    job = gui.send(StartJob(gui.add_job(does=does))).id
    screen = read(gui, job)
    see(gui, "Thinking.")
    screen.changes.source.load()
    assert "+one" in diff_of(gui, screen, having="+two")
    assert screen.side.files.isVisible()


def test_a_transcript_is_searched_back_through_its_pages(gui):
    job = gui.run(gui.add_job(does="echo Needle one; seq 1500; echo needle two; seq 9"))
    reading = read(gui, job.id).tab(TranscriptTab).reading
    see(gui, "needle two")
    gui.press("Ctrl+F")
    gui.type("needle")
    for line in ("needle two", "Needle one"):
        gui.wait_until(lambda line=line: reading.textCursor().block().text() == line, line)
        gui.press("Return")
    see(gui, "No earlier match")


def test_a_refused_start_says_why(gui):
    read(gui, gui.add_job())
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
    read(gui, wanted)
    gui.click("Start now")
    answer(gui)
    see(gui, "The Agent’s summary")
    assert gui.job(frozen).runs[0].outcome == "interrupted"


def test_a_working_job_is_stopped(gui):
    job = gui.add_job(does=KEEPS_WORKING)
    gui.send(StartJob(job))
    read(gui, job)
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
    read(gui, job_id)
    see(gui, "Left out of the commit: etc, out/tool.py")

    gui.press("Alt+7")

    see(gui, "out/tool.py: git ignores it")
    see(gui, "etc: a link that leads out of the repository")
    assert gui.find("Open kept files").isVisible()


def test_a_question_that_arrives_after_the_job_was_left_does_not_take_the_keyboard(gui):
    job = gui.run(gui.add_job(does=asks("Which currency?"))).id
    gui.open("Settings")

    gui.context.open_job(job)
    screen = gui.window.shown
    gui.context.open_setting("min_free_disk")
    gui.wait_until(lambda: not gui.link.is_waiting)
    gui.settle()
    assert gui.find("Least free disk").hasFocus()

    gui.context.open_job(job)
    gui.wait_until(screen.stuck.reply.text.hasFocus)
