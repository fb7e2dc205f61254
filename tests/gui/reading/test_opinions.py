"""A reviewer's findings in the Reading screen."""

import json
import shlex

from owl_desktop.control.jobs import AwaitInspection
from owl_desktop.control.review import ReviewJob
from tests.support.forms import see, see_no
from tests.support.gui import MARKUP, writes
from tests.support.reading import diff_of, read

FINDINGS = [
    {"severity": "minor", "path": "a.txt", "line": 3, "text": MARKUP},
    {"severity": "serious", "path": "a.txt", "line": 2, "text": "Off by one"},
]


def reviewed(gui, **options):
    lines = (shlex.quote(json.dumps({"owl": "finding", **each})) for each in FINDINGS)
    gui.add_account("critic", command=f"printf '%s\\n' {' '.join(lines)}")
    gui.add_project(reviewer="critic", checks=("true",))
    job = gui.run(gui.add_job(does=writes({"a.txt": "a\nb\nc\n"}), **options)).id
    gui.send(AwaitInspection(job, gui.send(ReviewJob(job)).inspection.id))
    return job


def test_a_job_that_was_sent_back_is_named_in_review_and_can_return(gui):
    job = reviewed(gui)
    gui.open("Review")
    see(gui, f"back in the queue for a reviewer’s findings: #{job}.")

    read(gui, job)
    gui.click("Return to review")
    see(gui, "Ask for changes")


def test_findings_are_on_their_lines_and_can_be_dismissed_or_sent(gui):
    screen = read(gui, reviewed(gui, manual=True))
    rows = diff_of(gui, screen, having="Reviewer, serious: Off by one")
    assert rows[-4:] == ["+b", "Reviewer, serious: Off by one", "+c", f"Reviewer, minor: {MARKUP}"]
    see(gui, "Second opinion\nA model's opinion, not Owl's evidence")
    see(gui, "In the opinion of a reviewing model")

    gui.click("Dismiss", gui.find("Reviewer, serious: Off by one"))
    see_no(gui, "In the opinion of a reviewing model")
    gui.click("Undo")
    see(gui, "In the opinion of a reviewing model")

    gui.click("Send to the Agent", gui.find("Reviewer, serious: Off by one"))
    rows = diff_of(gui, screen, having="Your comment: Off by one")
    assert rows[-4:-1] == ["+b", "Your comment: Off by one", "+c"]
    see(gui, "Send 1 comment")
    gui.click("Delete")
    diff_of(gui, screen, having="Reviewer, serious: Off by one")
