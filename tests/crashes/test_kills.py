"""SIGKILL at a random moment. `./dev test-crashes` tries each kind of moment 20 times."""

import random
import subprocess
import sys
import time

import pytest

from owl_desktop.control.app import GetStatus, Pause, Resume
from owl_desktop.control.jobs import (
    AcceptJob,
    AddJob,
    AwaitRun,
    DropJob,
    ListQueue,
    ReorderJob,
    RestoreJob,
    StartJob,
    StopJob,
)
from owl_desktop.core.projects import Delivery
from tests.store.sample import contents, later_migrations, write_sample
from tests.support.repositories import commit, files_at, git, write
from tests.support.waiting import wait_until

KILLS_OF_EACH_KIND = 20


def seeds(quick):
    slow = [pytest.param(n, marks=pytest.mark.slow) for n in range(1, KILLS_OF_EACH_KIND + 1)]
    return pytest.mark.parametrize("seed", [0, *slow] if quick else slow)


class Killer:
    def __init__(self, offspring, seed):
        self.chance = random.Random(seed)
        self._offspring = offspring
        self._is_timed = seed > 0  # the quick tests must pass on a machine that is overloaded

    def kill(self, process, within_seconds):
        time.sleep(self.chance.uniform(0, within_seconds))
        process.kill()
        process.wait()
        seconds = self._offspring.seconds_until_gone()
        assert seconds <= 2 or not self._is_timed


@pytest.fixture
def killer(offspring, seed):
    return Killer(offspring, seed)


@pytest.fixture
def owl(site, offspring):
    offspring.begin()
    site.start_app("--headless")
    return site


def seconds_for(action):
    """How long a stage takes on this machine just now, so that a kill can land anywhere in it."""
    began = time.monotonic()
    action()
    return time.monotonic() - began


def once(command):
    return lambda number: None if number else command


def finish(owl, job_id, run_id):
    owl.release(job_id)
    job = owl.client.send(AwaitRun(job_id, run_id))
    assert job.state == "review", job


def reviewed_job(owl):
    job_id = owl.add()
    finish(owl, job_id, owl.start_working(job_id))
    return job_id


def assert_all_is_well(owl, killer, job_id):
    """Recovers, by the app or by a command, and takes the Job all the way to its merge."""
    if killer.chance.random() < 0.5:
        owl.client.send(GetStatus())
    owl.start_app("--headless")
    owl.client.send(Resume())
    job = owl.job(job_id)
    assert {run.outcome for run in job.runs} <= {"succeeded", "interrupted"}, job
    assert job.ttl == job.ttl_granted - len(job.runs)
    if job.state == "cancelled":
        wait_until(lambda: not owl.job(job_id).worktree, "the worktree to be freed")
        job = owl.client.send(RestoreJob(job_id))
    if job.branch:
        owl.assert_files_are_on(job.branch, job_id)
    if job.state == "pending":
        owl.release(job_id)
        finish(owl, job_id, owl.client.send(StartJob(job_id)).runs[-1].id)
    if job.state != "done":
        owl.client.send(AcceptJob(job_id, Delivery.MERGE))
    owl.assert_files_are_on("main", job_id)
    assert not files_at(owl.repository, "main") & {"by-setup", "by-check"}
    assert git(owl.repository, "status", "--porcelain") == ""
    assert list(owl.repository.glob(".git/*.lock")) == []
    owl.assert_database_is_whole()
    assert " ERROR " not in owl.log


@seeds(quick=True)
def test_during_adds_no_acknowledged_job_is_lost_and_none_is_doubled(owl, killer):
    with owl.stream_of(lambda number: AddJob(prompt=f"Job {number}", project="api")) as sent:
        wait_until(lambda: len(sent) > 1)
        killer.kill(owl.app, 0.2)
    owl.start_app("--headless")
    acknowledged = [command.prompt for _, command, is_answered in sent if is_answered]
    assert [job.title for job in owl.jobs().values()][: len(acknowledged)] == acknowledged
    for request_id, command, _ in sent:
        assert owl.job(owl.ask(command, request_id).id).prompt == command.prompt
    assert len(owl.jobs()) == len(sent)
    owl.assert_database_is_whole()


@seeds(quick=False)
def test_during_an_add_with_the_app_closed_the_job_is_whole_or_absent(site, offspring, killer):
    def add_until_it_has_the_database(prompt):
        adding = site.spawn("add", prompt, "--project", "api", stdout=subprocess.DEVNULL)
        journal = site.paths.data / "owl.db-wal"
        wait_until(lambda: journal.exists() or adding.poll() is not None)
        return adding

    offspring.begin()
    seconds = seconds_for(add_until_it_has_the_database("First").wait)
    killer.kill(adding := add_until_it_has_the_database("Second"), seconds / 2)
    prompts = [site.job(job_id).prompt for job_id in site.jobs()]
    assert prompts == ["First", "Second"] or (adding.returncode and prompts == ["First"])
    site.assert_database_is_whole()


@seeds(quick=False)
def test_during_reorders_the_queue_is_as_last_acknowledged_or_one_move_on(owl, killer, seed):
    order, chance = [owl.add() for _ in range(12)], random.Random(seed)
    with owl.stream_of(lambda _: ReorderJob(chance.randint(1, 12), chance.randint(1, 12))) as sent:
        killer.kill(owl.app, 0.3)
    orders = [order]
    for _, move, _ in sent:
        order = [job_id for job_id in order if job_id != move.id]
        orders.append([*order[: move.position - 1], move.id, *order[move.position - 1 :]])
        order = orders[-1]
    assert [job.id for job in owl.client.send(ListQueue())] in orders[-2:]


@seeds(quick=True)
def test_during_preparation(owl, killer):
    first, job_id = owl.add(), owl.add("hold")
    seconds = seconds_for(lambda: owl.start_working(first))
    owl.wait_for(first, "review")
    owl.client.send(StartJob(job_id))
    killer.kill(owl.app, seconds * 0.8)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_during_the_rebase_of_a_later_run(owl, killer):
    def stop_and_move_the_base(name):
        owl.client.send(StopJob(job_id))
        commit(owl.repository, {name: "The user's\n"})

    job_id = owl.add("hold")
    owl.start_working(job_id)
    stop_and_move_the_base("first")
    seconds = seconds_for(lambda: owl.start_working(job_id))
    stop_and_move_the_base("second")
    owl.client.send(StartJob(job_id))
    killer.kill(owl.app, seconds * 0.8)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_while_the_agent_works(owl, killer):
    owl.start_working(job_id := owl.add("hold"))
    killer.kill(owl.app, 0.4)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=True)
def test_during_a_freeze(owl, killer):
    owl.start_working(job_id := owl.add("hold"))
    time.sleep(killer.chance.uniform(0, 0.2))
    with owl.stream_of(once(Pause())):
        killer.kill(owl.app, killer.chance.choice([0.01, 0.3]))  # as it freezes, or once it has
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_during_the_checkpoint_and_the_checks(owl, killer):
    def job_past_its_agent():
        owl.start_working(job_id := owl.add())
        return owl.wait_for(job_id, lambda job: job.runs[0].phase != "agent").id

    first = job_past_its_agent()
    seconds = seconds_for(lambda: owl.wait_for(first, "review"))
    job_id = job_past_its_agent()
    killer.kill(owl.app, seconds * 0.8)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_during_a_merge(owl, killer):
    first, job_id = reviewed_job(owl), reviewed_job(owl)
    seconds = seconds_for(lambda: owl.client.send(AcceptJob(first, Delivery.MERGE)))
    with owl.stream_of(once(AcceptJob(job_id, Delivery.MERGE))):
        killer.kill(owl.app, seconds)
    assert_all_is_well(owl, killer, job_id)
    owl.assert_files_are_on("main", first)


@pytest.mark.parametrize("seed", [0])
def test_while_git_is_changing_the_users_own_checkout(owl, killer):
    job_id, halfway = reviewed_job(owl), owl.notes / "halfway"
    git(owl.repository, "config", "filter.slow.smudge", f"touch {halfway}; sleep 0.3; cat")
    write(owl.repository, {".git/info/attributes": "job*-3.txt filter=slow\n"})
    with owl.stream_of(once(AcceptJob(job_id, Delivery.MERGE))):
        wait_until(halfway.exists)
        killer.kill(owl.app, 0)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_during_the_drop_of_a_working_job(owl, killer):
    owl.start_working(first := owl.add("hold"))
    seconds = seconds_for(lambda: owl.client.send(DropJob(first)))
    owl.start_working(job_id := owl.add("hold"))
    with owl.stream_of(once(DropJob(job_id))):
        killer.kill(owl.app, seconds)
    assert_all_is_well(owl, killer, job_id)


@seeds(quick=False)
def test_during_the_recovery_from_a_kill(owl, killer):
    job_id = owl.add("hold")
    seconds = None
    for _ in ("to time a recovery", "to cut one short"):
        owl.start_working(job_id)
        killer.kill(owl.app, 0.1)
        owl.start_app("--headless")
        seconds = seconds or seconds_for(owl.jobs)
    killer.kill(owl.app, seconds)
    assert_all_is_well(owl, killer, job_id)


_MIGRATE = """
import pathlib, sys, alembic.command, alembic.config
from owl_desktop.store.database import open_database
print(flush=True)
open_database(*map(pathlib.Path, sys.argv[1:])).close()
print(flush=True)
"""


@seeds(quick=True)
def test_during_a_migration_every_row_and_any_backup_stay_whole(tmp_path, killer):
    def begin_migrating(path):
        argv = [sys.executable, "-c", _MIGRATE, write_sample(path), later]
        process = subprocess.Popen(argv, stdout=subprocess.PIPE)
        process.stdout.readline()
        return process

    later = later_migrations(tmp_path / "later")
    with begin_migrating(tmp_path / "first.db") as undisturbed:
        seconds = seconds_for(undisturbed.stdout.readline)
    with begin_migrating(tmp_path / "owl.db") as process:
        killer.kill(process, seconds)
    expected = contents(write_sample(tmp_path / "expected.db"))
    assert all(contents(backup) == expected for backup in tmp_path.glob("*.backup"))
    assert contents(tmp_path / "owl.db", later) == expected
    assert len(list(tmp_path.glob("owl-format-*.backup"))) == 1
