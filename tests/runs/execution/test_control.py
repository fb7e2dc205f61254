"""Freezing, ending and timing a Run."""

import json
import os
import subprocess
import sys
import threading

import psutil
import pytest

from owl_desktop.core.accounts import Account
from owl_desktop.core.runs import Cause, Phase
from owl_desktop.runs.orders import PhaseBegan, ProcessesStarted, WorkspaceChanged
from owl_desktop.system.clock import SystemClock
from tests.support.repositories import add_remote, commit, git, write
from tests.support.waiting import wait_until
from tests.support.workbench import is_gone

UNTIL_GO = 'touch "$SIGNALS/waiting"; until [ -f "$SIGNALS/go" ]; do sleep 0.02; done'


class HandClock(SystemClock):
    seconds = 0

    def awake(self):
        return self.seconds


@pytest.fixture
def clock():
    return HandClock()


@pytest.fixture
def timed(new_bench, tmp_path, repo, clock):
    return new_bench(tmp_path, repo, clock)


def test_a_detached_grandchild_freezes_thaws_and_ends_with_the_run(bench):
    job = bench.add()
    handle = job.start('(setsid sleep 600 & echo $! > "$SIGNALS/pid"); echo x > x; sleep 600')
    grandchild = bench.process("pid")

    handle.freeze()
    wait_until(lambda: grandchild.status() == psutil.STATUS_STOPPED)
    handle.thaw()
    wait_until(lambda: grandchild.status() != psutil.STATUS_STOPPED)
    wait_until((job.worktree / "x").exists)
    handle.freeze()
    handle.end(Cause.USER_RETURNED, "You came back.")
    handle.end(Cause.QUIT, "")

    assert (job.wait().cause, job.endings[0].detail) == (Cause.USER_RETURNED, "You came back.")
    assert job.changed == {"x"}
    assert is_gone(grandchild)


def test_a_long_checkout_gives_way_once_the_run_is_frozen(bench, repo):
    commit(repo, {".gitattributes": "a.txt filter=slow"})
    slow = f"SIGNALS={bench.folder}; echo $$ > $SIGNALS/pid; {UNTIL_GO}; cat"
    git(repo, "config", "filter.slow.smudge", slow)
    job = bench.add()
    handle = job.start("echo x > x")
    checkout = bench.process("pid")
    assert checkout.nice() == psutil.Process().nice()

    handle.freeze()
    wait_until(lambda: checkout.nice() == 19, "the lowest priority")
    (bench.folder / "go").touch()
    wait_until(lambda: is_gone(checkout), "the end of the checkout")
    handle.thaw()

    assert job.wait().cause is Cause.PASSED


def test_a_frozen_run_begins_no_further_step(bench, repo):
    job, frozen = bench.add(), threading.Event()

    def freeze(event):
        if isinstance(event, WorkspaceChanged) and not frozen.is_set():
            wait_until(lambda: job.handle).freeze()
            frozen.set()

    job.on_event = freeze
    job.start("touch x")
    frozen.wait()
    bench.finished()  # a whole Run's worth of time

    assert not job.worktree.exists()
    job.handle.thaw()
    assert job.wait().cause is Cause.PASSED


@pytest.mark.parametrize("moment", [WorkspaceChanged, ProcessesStarted])
def test_a_job_removed_during_preparation_starts_no_agent(bench, repo, moment):
    job = bench.add()
    job.on_event = lambda event: (
        isinstance(event, moment) and wait_until(lambda: job.handle).end(Cause.REMOVED, "")
    )

    assert job.run('touch "$SIGNALS/started"').cause is Cause.REMOVED
    assert PhaseBegan(Phase.AGENT) not in job.events
    assert not (bench.folder / "started").exists()
    job.free(drop_branch=True)
    assert not git(repo, "branch", "--list", "owl/*")


def test_an_agent_that_fails_just_as_owl_quits_has_not_failed_the_run(bench):
    job = bench.add()
    job.on_event = lambda event: (
        event == PhaseBegan(Phase.CHECKPOINT) and wait_until(lambda: job.handle).end(Cause.QUIT, "")
    )

    assert (job.run("touch x; exit 1").cause, job.changed) == (Cause.QUIT, {"x"})


def test_time_frozen_counts_for_no_limit(timed, clock):
    job = timed.add(timeout=100)
    handle = job.start(f"{UNTIL_GO}; touch x", stall_seconds=100)
    timed.wait_for("waiting")

    clock.seconds += 60
    handle.freeze()
    clock.seconds += 8 * 3600
    handle.thaw()
    clock.seconds += 40
    (timed.folder / "go").touch()

    assert (job.wait().cause, job.endings[0].worked_seconds) == (Cause.PASSED, 100)


@pytest.mark.parametrize(("seconds", "cause"), [(51, Cause.STALL), (101, Cause.TIMEOUT)])
def test_a_run_past_a_limit_fails_with_its_work_kept(timed, clock, seconds, cause):
    job = timed.add(timeout=100)
    job.start(f"touch x; {UNTIL_GO}", stall_seconds=50)
    timed.wait_for("waiting")

    clock.seconds += seconds

    assert (job.wait().cause, job.changed) == (cause, {"x"})


def test_an_agent_that_keeps_printing_has_not_stalled(timed, clock):
    job = timed.add(timeout=None)
    job.start(f"while sleep 0.02; do echo on; done & {UNTIL_GO}; touch x", stall_seconds=50)
    timed.wait_for("waiting")

    for _ in range(2):
        clock.seconds += 40
        for _ in range(2):
            size = job.log.stat().st_size
            wait_until(lambda size=size: job.log.stat().st_size > size)
    (timed.folder / "go").touch()

    assert job.wait().cause is Cause.PASSED


def test_a_check_that_hangs_fails_and_the_next_still_runs(timed, clock):
    timed.configure(checks=(f"! test -f x || {{ {UNTIL_GO}; }}", "echo second"))
    job = timed.add()
    job.start("touch x", check_timeout_seconds=30)
    timed.wait_for("waiting")

    clock.seconds += 31

    first, second = job.wait().checks
    assert (first.passed, second.passed) == (False, True)
    assert "the time limit for checks" in first.output


@pytest.mark.parametrize("background", [[], [{"description": "npm run dev"}]])
def test_an_agent_that_answers_and_never_exits_is_ended_and_checked(
    timed, clock, tmp_path, background
):
    tasks = {"type": "system", "subtype": "background_tasks_changed", "tasks": background}
    result = {"type": "result", "subtype": "success", "is_error": False, "result": "Done."}
    stream = f"{json.dumps(tasks)}\n{json.dumps(result)}"
    script = f"#!/bin/sh\ntouch x; echo '{stream}'; exec sleep 600\n"
    write(tmp_path, {"lingering": script})
    account = Account(id=1, name="work", driver="claude", program=str(tmp_path / "lingering"))
    timed.configure(checks=("test -f x",))
    job = timed.add(timeout=None)
    job.start(account=account, stall_seconds=20, check_timeout_seconds=1e6)
    wait_until(lambda: job.log.exists() and job.log.stat().st_size)

    def over():
        clock.seconds += 1
        return job.endings

    wait_until(over)

    ending = job.wait()
    assert (ending.cause, ending.summary, len(ending.checks)) == (Cause.PASSED, "Done.", 1)


def hang_fetches(bench, tmp_path):
    add_remote(bench.repository, tmp_path / "origin.git")
    hang = f"trap '' TERM; echo $$ > '{tmp_path}/pid'; sleep 600; :"
    git(bench.repository, "config", "remote.origin.uploadpack", hang)


def test_quitting_cuts_a_fetch_short(bench, tmp_path):
    hang_fetches(bench, tmp_path)
    job = bench.add()
    job.start("true")
    fetch = bench.process("pid")

    job.handle.end(Cause.QUIT, "")

    assert job.wait().cause is Cause.QUIT
    wait_until(lambda: is_gone(fetch))


def test_quitting_cuts_a_checkpoint_short_and_the_next_run_makes_it(timed, repo, clock, tmp_path):
    commit(repo, {".gitattributes": "x filter=slow\n"})
    git(repo, "config", "filter.slow.clean", f"echo $$ > '{tmp_path}/pid'; sleep 600")
    job = timed.add()
    job.start("echo x > x")
    timed.process("pid")

    job.handle.end(Cause.QUIT, "")
    clock.seconds += 7

    assert job.wait().cause is Cause.QUIT
    assert str(job.worktree) in job.endings[0].detail
    git(repo, "config", "--unset", "filter.slow.clean")
    assert (job.run("true").cause, job.changed) == (Cause.PASSED, {"x"})


def test_git_calls_do_not_outlive_a_killed_owl(bench, tmp_path):
    hang_fetches(bench, tmp_path)
    code = (
        "import sys; from pathlib import Path; from tests.support.workbench import Workbench;"
        "Workbench(*map(Path, sys.argv[1:])).add().run('true')"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}

    with subprocess.Popen([sys.executable, "-c", code, tmp_path, bench.repository], env=env) as owl:
        fetch = bench.process("pid")
        threads = [psutil.Process(each.id) for each in psutil.Process(owl.pid).threads()]
        # On a busy machine, git can get this far before Owl has told its watcher.
        wait_until(lambda: {each.status() for each in threads} == {psutil.STATUS_SLEEPING})
        family = psutil.Process(owl.pid).children(recursive=True)
        owl.kill()

    assert fetch in family
    wait_until(lambda: all(map(is_gone, family)))
