from pathlib import Path

from tests.support.forms import see
from tests.support.gui import writes


def test_check_again_takes_a_job_mended_by_hand_to_review_and_can_be_stopped(gui):
    hold = gui.home / "hold"
    gui.add_project(checks=(f"while [ -e {hold} ]; do sleep 0.02; done; test ! -e bad",))
    job = gui.run(gui.add_job(does=writes({"bad": "", "good": ""}), retries=0))
    Path(job.worktree, "bad").unlink()
    hold.touch()
    gui.open("Needs you")
    gui.click("Check again")
    gui.wait_until(lambda: gui.link.snapshot.world.inspections)
    gui.context.open_job(job.id)
    see(gui, "Owl is running the checks again")
    gui.wait_until(lambda: gui.window.shown.detail)
    gui.click("Stop")
    see(gui, "#1: You stopped it")
    hold.unlink()
    gui.wait_until(gui.window.shown.bar.busy.isHidden)
    gui.press("Ctrl+Shift+R")
    assert gui.wait_for_state(job.id, "review").ttl == job.ttl
