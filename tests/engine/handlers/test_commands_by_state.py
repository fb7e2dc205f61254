"""Every command on a Job, against every state that a Job can be in."""

import sqlite3
from contextlib import closing

import pytest

from owl_desktop.control import jobs
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import STATE_WORDS, JobState
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.night import MINUTE
from tests.support.scripted_work import Attempt

UNFINISHED = ("pending", "active", "blocked", "review", "exhausted")
ACCEPTED = dict.fromkeys(("review", "blocked", "exhausted"), "done")
UNCHANGED = {state: state for state in JobState}
TABLE = {
    jobs.ExtendJob(1): {state: state for state in UNFINISHED} | {"exhausted": "pending"},
    jobs.RetryJob(1, "A note"): {"blocked": "pending", "review": "pending"},
    jobs.AcceptJob(1): ACCEPTED,
    jobs.AcceptJob(1, Delivery.MERGE): ACCEPTED,
    jobs.AcceptJob(1, Delivery.PULL_REQUEST): ACCEPTED,
    jobs.DropJob(1): dict.fromkeys(UNFINISHED, "cancelled"),
    jobs.RestoreJob(1): {"cancelled": "review"},
    jobs.ReopenJob(1): {"done": "review"},
    jobs.StartJob(1): {"pending": "active"},
    jobs.StopJob(1): {"active": "pending"},
    jobs.ReorderJob(1, 1): {"pending": "pending", "active": "active"},
    jobs.EditJob(id=1, prompt="Other"): {s: s for s in UNFINISHED if s != "active"},
    jobs.ShowJob(1): UNCHANGED,
    jobs.GetDiff(1): UNCHANGED,
}
_ACTIONS = {
    jobs.StartJob: Action.START,
    jobs.StopJob: Action.STOP,
    jobs.EditJob: Action.EDIT,
    jobs.ReorderJob: Action.REORDER,
    jobs.ExtendJob: Action.EXTEND,
    jobs.RetryJob: Action.RETRY,
    jobs.AcceptJob: Action.ACCEPT,
    jobs.DropJob: Action.DROP,
    jobs.ReopenJob: Action.REOPEN,
    jobs.RestoreJob: Action.RESTORE,
}
_CAUSES = {"pending": Cause.CEILING, "exhausted": Cause.CEILING, "blocked": Cause.ASKED}


def job_in(night, state):
    attempt = Attempt(MINUTE, _CAUSES.get(state, Cause.PASSED))
    night.send(jobs.StartJob(night.add("api", attempt, ttl=1 if state == "exhausted" else 5)))
    if state != "active":
        night.advance(MINUTE)
    if last := {"done": jobs.AcceptJob(1), "cancelled": jobs.DropJob(1)}.get(state):
        night.send(last)
    assert night.job(1).state == state


def everything(night):
    with closing(sqlite3.connect(night.paths.database)) as database:
        return list(database.iterdump()), repr(night.workshop)


@pytest.mark.parametrize("state", JobState)
@pytest.mark.parametrize("command", TABLE, ids=repr)
def test_a_command_does_what_the_table_says_or_refuses_and_changes_nothing(night, command, state):
    job_in(night, state)
    if action := _ACTIONS.get(type(command)):
        assert (action in night.job(1).actions) == (state in TABLE[command])
    if expected := TABLE[command].get(state):
        night.send(command)
        assert night.job(1).state == expected
    else:
        before = everything(night)
        with pytest.raises(OwlError, match=f"#1.* {STATE_WORDS[state]}|running already"):
            night.send(command)
        assert everything(night) == before


@pytest.mark.parametrize("state", UNFINISHED)
def test_restore_brings_back_what_was_dropped(night, state):
    job_in(night, state)
    night.send(jobs.DropJob(1))
    night.restart()
    assert night.send(jobs.RestoreJob(1)).state == ("pending" if state == "active" else state)


def test_dropping_an_active_job_interrupts_its_run_before_the_worktree_goes(night):
    job_in(night, "active")
    job = night.send(jobs.DropJob(1))
    assert (job.runs[0].outcome, job.ttl, job.worktree) == ("interrupted", 4, None)


def test_a_refused_merge_leaves_the_job_in_review(night, monkeypatch):
    def conflict(stack, landed):
        raise OwlError("It conflicts.")

    job_in(night, "review")
    monkeypatch.setattr(night.workshop, "advance", conflict)
    before = everything(night)
    with pytest.raises(OwlError, match="It conflicts"):
        night.send(jobs.AcceptJob(1, Delivery.MERGE))
    assert everything(night) == before


@pytest.mark.parametrize("command", TABLE, ids=repr)
def test_an_unknown_job_is_named(night, command):
    with pytest.raises(OwlError, match="There is no Job #1"):
        night.send(command)
