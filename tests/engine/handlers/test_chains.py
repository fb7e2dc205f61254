"""Chains, on real git: what each Job builds on is read from its branch."""

from itertools import product

import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import StartShift, StopShift
from owl_desktop.control.jobs import (
    AcceptJob,
    AddJob,
    DropJob,
    EditJob,
    GetDiff,
    JobOptions,
    RestoreJob,
    RetryJob,
    ShowJob,
)
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from tests.support.app import RunningApp
from tests.support.repositories import files_at, git, make_repository

AGENT = 'echo "run $OWL_RUN_NUMBER" > "job$OWL_JOB_ID.txt"'


@pytest.fixture
def repository(tmp_path):
    return make_repository(tmp_path / "api")


@pytest.fixture
def app(qapp, tmp_path, repository):
    """With #2 built on #1, and both in review."""
    with RunningApp(tmp_path / "owl") as app:
        app.send(AddAccount("work", "command", AccountOptions(command=AGENT)))
        app.send(AddProject(ProjectOptions(path=str(repository), account="work")))
        app.send(AddJob(prompt="First", project="api"))
        second = app.send(AddJob(prompt="Second", project="api", options=JobOptions(after=1)))
        assert second.reason.code == "waits_for_job"
        app.send(StartShift())
        app.wait_for_state(2, "review")
        yield app


def run_again(app, job_id):
    app.send(RetryJob(job_id))
    return app.wait_for_state(job_id, "review")


def changed_by(app, job_id):
    return [diff.change.path for diff in app.send(GetDiff(job_id))]


def test_a_job_builds_on_the_earlier_one_and_cannot_be_merged_before_it(app, repository):
    assert "job1.txt" in files_at(repository, app.send(ShowJob(2)).branch)
    assert changed_by(app, 2) == ["job2.txt"]
    with pytest.raises(OwlError, match="builds on #1, so merge that first"):
        app.send(AcceptJob(2, Delivery.MERGE))
    for job_id in (1, 2):
        app.send(AcceptJob(job_id, Delivery.MERGE))
    assert files_at(repository, "main") == {"a.txt", "job1.txt", "job2.txt"}


@pytest.mark.parametrize("runs_again", [True, False])
def test_a_squash_by_hand_finishes_the_first_and_the_second_still_merges(
    app, repository, runs_again
):
    git(repository, "merge", "--squash", app.send(ShowJob(1)).branch)
    git(repository, "commit", "--message", "Squashed")
    assert app.send(ShowJob(1)).state == "done"
    if runs_again:
        branch = run_again(app, 2).branch
        assert git(repository, "merge-base", "main", branch) == git(repository, "rev-parse", "main")
    assert changed_by(app, 2) == ["job2.txt"]
    app.send(AcceptJob(2, Delivery.MERGE))
    assert files_at(repository, "main") == {"a.txt", "job1.txt", "job2.txt"}


def test_a_change_to_the_first_reaches_the_next_run_of_the_second(app, repository):
    run_again(app, 1)
    assert git(repository, "show", f"{run_again(app, 2).branch}:job1.txt") == "run 2"
    assert changed_by(app, 2) == ["job2.txt"]


def test_dropping_the_first_blocks_the_second_and_a_retry_moves_it_onto_the_base(app, repository):
    app.send(StopShift())
    app.send(RetryJob(2))
    app.send(DropJob(1))
    job = app.send(ShowJob(2))
    assert (job.state, "#1, which was dropped" in job.detail) == ("blocked", True)
    app.send(StartShift())
    assert files_at(repository, run_again(app, 2).branch) == {"a.txt", "job2.txt"}


def test_work_that_was_dropped_is_never_merged_along_with_what_built_on_it(app, repository):
    app.send(DropJob(1))
    with pytest.raises(OwlError, match="#1, which was dropped"):
        app.send(AcceptJob(2, Delivery.MERGE))
    assert files_at(repository, "main") == {"a.txt"}


def test_a_cycle_is_refused(night):
    first = night.add("api")
    last = night.add("api", after=night.add("api", after=first))
    with pytest.raises(OwlError, match="cycle: #1 after #3 after #2 after #1"):
        night.send(EditJob(id=first, options=JobOptions(after=last)))


def test_in_any_order_of_drops_and_restores_only_a_dropped_parent_blocks(night):
    for order in product(range(2), repeat=4):
        chain = [night.add("api")]
        for _ in range(2):
            chain.append(night.add("api", after=chain[-1]))
        dropped = set()
        for job_id in (chain[index] for index in order):
            night.send(RestoreJob(job_id) if job_id in dropped else DropJob(job_id))
            dropped ^= {job_id}
        for parent, job_id in zip([None, *chain], chain, strict=False):
            if job_id not in dropped:
                expected = "blocked" if parent in dropped else "pending"
                assert night.job(job_id).state == expected, order
