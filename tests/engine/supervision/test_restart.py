import sqlite3
from contextlib import closing

import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import GetReport, SetSetting, StartShift
from owl_desktop.control.jobs import AddJob, ExtendJob, ShowJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause
from owl_desktop.store.store import CannotSave, Store
from tests.support.app import RunningApp
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.repositories import make_repository
from tests.support.scripted_work import Attempt


@pytest.mark.parametrize(("end", "cause"), [("quit", "quit"), ("crash", "crashed")])
def test_an_exit_interrupts_the_run_and_changes_no_other_job(night, end, cause):
    backing_off = night.add("api", Attempt(1, Cause.AGENT_ERROR))
    running, queued = night.add("api"), night.add("api")
    night.be_away()
    night.advance(MINUTE)
    night.come_back()
    before = [night.job(backing_off), night.job(queued)]
    getattr(night, end)()
    night.open()
    job = night.job(running)
    assert (job.state, job.ttl, job.failures, job.runs[0].cause) == ("pending", 9, 0, cause)
    assert [night.job(backing_off), night.job(queued)] == before


def test_a_command_sent_again_is_carried_out_once_even_by_the_next_owl(night):
    add = AddJob(prompt="Work", project="api")
    first = night.send(add, "request 1")
    night.send(ExtendJob(first.id, 5), "request 2")
    night.restart()
    assert night.send(add, "request 1") == first
    night.send(ExtendJob(first.id, 5), "request 2")
    assert (night.queue(), night.job(first.id).ttl) == ([first.id], 15)


def test_new_work_is_refused_once_the_shutdown_has_begun(night):
    night.scheduler.shut_down()
    with pytest.raises(OwlError, match="shutting down"):
        night.add("api")


def test_a_job_whose_wake_signal_is_lost_starts_within_one_safety_pass(night):
    night.set(safety_pass="30s")
    night.be_away()
    sleeps_for = night.settle()
    night.scheduler.submit(AddJob(prompt="Work", project="api"), lambda _: None)
    night.clock.run(sleeps_for)
    night.settle()
    assert (sleeps_for, night.started) == (30, [1])


def test_the_real_host_finds_a_job_whose_wake_signal_is_suppressed(qapp, tmp_path):
    started = tmp_path / "started"
    with RunningApp(tmp_path / "owl") as app:
        app.send(AddAccount("work", "command", AccountOptions(command=f"touch '{started}'")))
        path = str(make_repository(tmp_path / "api"))
        app.send(AddProject(ProjectOptions(path=path, account="work")))
        app.send(StartShift())
        app.send(SetSetting("safety_pass", "1s"))
        mailbox = app.host.scheduler.mailbox
        wake, mailbox.wake = mailbox.wake, lambda: None
        app.host.scheduler.submit(AddJob(prompt="Work", project="api"), lambda _: None)
        app.wait_until(started.exists, "the Agent")
        mailbox.wake = wake
        assert len(app.send(ShowJob(1)).runs) == 1


def test_the_safety_pass_finds_what_another_program_wrote_to_the_database(night):
    job_id = night.add("api", manual=True)
    night.be_away()
    with closing(sqlite3.connect(night.paths.database)) as database, database:
        database.execute("UPDATE jobs SET manual = 0")
    night.advance(HOUR)
    assert night.started == [job_id]


def test_the_end_of_a_run_that_cannot_be_saved_is_kept_until_it_can(night, monkeypatch):
    def full(*_):
        raise CannotSave("The disk is full.")

    first, second = night.add("api"), night.add("api")
    night.be_away()
    with monkeypatch.context() as patch:
        patch.setattr(Store, "_write", full)
        night.advance(DAY)
    assert [notice.title for notice in night.notices] == ["Owl cannot save"]
    night.advance(DAY)
    assert [night.job(each).state for each in (first, second)] == ["review", "review"]
    assert night.started == [first, second]


@pytest.mark.parametrize("end", ["quit", "crash"])
def test_the_report_accounts_for_the_time_that_owl_was_closed(night, end):
    night.set(safety_pass="30s")
    night.advance(10 * MINUTE)
    getattr(night, end)()
    night.clock.run(30 * MINUTE)
    night.open()
    assert [each.text for each in night.send(GetReport()).lost_time] == [
        "Owl was closed 23:10–23:40"
    ]


def test_a_start_on_a_full_disk_recovers_once_there_is_room(night, monkeypatch):
    def full(*_):
        raise CannotSave("The disk is full.")

    night.set(safety_pass="30s")
    job_id = night.add("api")
    night.be_away()
    night.crash()
    night.clock.run(30 * MINUTE)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "_write", full)
        night.open()
        night.advance(10 * MINUTE)
    night.advance(2 * HOUR)
    assert night.job(job_id).runs[0].cause == "crashed"
    assert [each.text for each in night.send(GetReport()).lost_time] == [
        "Owl was closed Mon 23:00–23:30"
    ]
