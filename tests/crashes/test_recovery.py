"""What the next Owl does about a dead one."""

import psutil

from owl_desktop.control.app import Pause
from owl_desktop.runs.local import LocalWorkshop
from tests.support.process_tree import states
from tests.support.waiting import wait_until


def test_frozen_processes_that_outlive_both_owl_and_their_warden_are_ended(site):
    app = psutil.Process(site.start_app("--headless").pid)
    site.start_working(job_id := site.add("hold"))
    site.client.send(Pause())
    (warden,) = [child for child in app.children() if child.children() and child.name() != "git"]
    left = warden.children(recursive=True)
    wait_until(lambda: psutil.STATUS_STOPPED in states(left))
    app.suspend()  # or it would clean up after the warden
    warden.kill()
    site.kill()
    assert states(left)

    job = site.job(job_id)
    assert not states(left)
    assert (job.state, job.ttl, [run.cause for run in job.runs]) == ("pending", 9, ["crashed"])
    site.assert_files_are_on(job.branch, job_id)


def test_every_open_run_is_closed_even_if_saving_its_work_meets_a_bug(site, monkeypatch):
    site.start_app("--headless")
    for _ in range(2):
        site.start_working(site.add("hold"))
    site.kill()
    monkeypatch.setattr(LocalWorkshop, "recover", lambda *_: 1 / 0)
    assert [job.state for job in site.jobs().values()] == ["pending", "pending"]
    assert "ZeroDivisionError" in site.job(2).runs[0].detail
