"""SIGKILL at a random moment of an Inspection."""

from pathlib import Path

import pytest

from owl_desktop.control.app import GetStatus, StartShift
from owl_desktop.control.jobs import AcceptJob, AwaitInspection, AwaitRun, CheckJob
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.projects import Delivery
from tests.crashes.test_kills import Killer, assert_all_is_well, reviewed_job, seconds_for, seeds
from tests.support.repositories import commit, files_at, git
from tests.support.waiting import wait_until


@pytest.fixture
def killer(site, offspring, seed):
    offspring.begin()
    site.start_app("--headless")
    return Killer(offspring, seed)


def check(site, job_id):
    inspection = site.client.send(CheckJob(job_id)).inspection
    return site.client.send(AwaitInspection(job_id, inspection.id))


@seeds(quick=True)
def test_during_a_check_no_hand_edit_is_lost_and_no_ttl_is_spent(site, killer):
    job = site.job(reviewed_job(site))
    Path(job.worktree, "first-edit").write_text("Mine\n")
    seconds = seconds_for(lambda: check(site, job.id))
    Path(job.worktree, "second-edit").write_text("Mine\n")
    site.client.send(CheckJob(job.id))
    killer.kill(site.app, seconds)
    recovered = site.job(job.id)
    assert (recovered.state, recovered.ttl, recovered.inspection) == ("review", job.ttl, None)
    site.start_app("--headless")
    assert check(site, job.id).inspections[-1].outcome == "succeeded"
    site.app.kill()
    site.app.wait()
    assert_all_is_well(site, killer, job.id)
    assert {"first-edit", "second-edit"} <= files_at(site.repository, "main")


@seeds(quick=False)
def test_during_a_try_on_a_newer_base_it_is_tried_again(site, killer):
    checks = ("setsid sleep 600 & sleep 0.1; test -f green",)
    site.client.send(EditProject("api", ProjectOptions(checks=checks)))
    job_id = site.add()
    run_id = site.start_working(job_id)
    seconds = seconds_for(lambda: site.client.send(AwaitRun(job_id, run_id)))
    blocked = site.job(job_id)
    assert blocked.state == "blocked"
    commit(site.repository, {"green": ""})
    site.client.send(StartShift())
    killer.kill(site.app, seconds)
    site.start_app("--headless")
    wait_until(lambda: site.job(job_id).state == "review", lambda: site.job(job_id))
    wait_until(lambda: site.client.send(GetStatus()).activity == "waiting", "its rehearsal to end")
    assert git(site.repository, "rev-parse", blocked.branch) == blocked.changes.commit
    job = site.client.send(AcceptJob(job_id, Delivery.MERGE))
    assert (job.ttl, job.runs) == (blocked.ttl, blocked.runs)
    site.assert_files_are_on("main", job_id)
    site.assert_database_is_whole()
    assert " ERROR " not in site.log
