"""A frozen Run is not in the user's way: it holds no git lock, and says which ports it holds."""

import os
import time

import pytest

from owl_desktop.core.projects import Sandbox
from owl_desktop.core.runs import Cause
from owl_desktop.runs.orders import PortsHeld
from tests.support.agents import TOOLS, MockedAgent
from tests.support.mock_api import Shell
from tests.support.ports import SERVES, port_in
from tests.support.process_tree import processes_of, states, wait_for_states
from tests.support.repositories import git
from tests.support.waiting import wait_until

FROZEN = {"stopped", "zombie", "disk-sleep"}  # the last is a shell whose new child was stopped
BYSTANDER = 'sleep 600 & echo $! > "$SIGNALS/bystander"'
UNTIL_GO = 'echo $$ > "$SIGNALS/hook"; until [ -f "$SIGNALS/go" ]; do sleep 0.02; done'


def install_hook(repo, name, body):
    hook = repo / ".git/hooks" / name
    hook.write_text(f"#!/bin/sh\n{body}\n")
    hook.chmod(0o755)


def locks(repo):
    return [
        *repo.glob(".git/refs/**/*.lock"),
        *repo.glob(".git/packed-refs.lock"),
        *repo.glob(".git/reftable/*.lock"),
    ]


def wait_until_frozen(job):
    """For three looks in a row, since a git that is finishing stops for each of the warden's."""
    looks = []

    def is_still():
        looks.append(states(processes_of(job.order.run.processes.pid)))
        time.sleep(0.01)
        return all(each <= FROZEN for each in looks[-3:]) and looks[2:]

    wait_until(is_still, "every process to stop")


@pytest.fixture
def in_the_hook(bench, repo):
    """A Job that was frozen while its git held a lock and ran the user's hook."""
    install_hook(repo, "reference-transaction", f'[ "$1" = prepared ] || exit 0; {UNTIL_GO}')
    job = bench.add()
    job.start(f"{BYSTANDER}; git commit --allow-empty -m Mine; touch after; sleep 600")
    bench.process("hook")
    assert locks(repo)
    job.handle.freeze()
    wait_for_states([bench.process("bystander")], "stopped")
    return job


def test_git_finishes_with_its_lock_while_everything_else_is_frozen(bench, repo, in_the_hook):
    (bench.folder / "go").touch()

    wait_until(lambda: not locks(repo), "the lock to go")

    wait_until_frozen(in_the_hook)
    assert git(repo, "log", "-1", "--format=%s", in_the_hook.branch) == "Mine"
    assert not (in_the_hook.worktree / "after").exists()
    git(repo, "-c", "core.hooksPath=/nowhere", "pack-refs", "--all")
    in_the_hook.handle.thaw()
    wait_until((in_the_hook.worktree / "after").exists, "the Agent to go on")


def test_a_git_that_keeps_its_lock_is_frozen_after_all(bench, repo, in_the_hook):
    time.sleep(2.2)  # past the limit

    wait_until_frozen(in_the_hook)

    assert locks(repo)
    (bench.folder / "go").touch()
    in_the_hook.handle.thaw()
    wait_until((in_the_hook.worktree / "after").exists, "the Agent to go on")


def test_no_freeze_of_a_busy_git_leaves_a_lock(bench, repo):
    job = bench.add()
    handle = job.start(f"{BYSTANDER}; while git commit -q --allow-empty -m Again; do :; done")
    bystander = bench.process("bystander")

    for number in range(12):
        time.sleep(0.01 + number * 0.003)  # to meet git at different points
        handle.freeze()
        wait_for_states([bystander], "stopped")
        wait_until(lambda: wait_until_frozen(job) or not locks(repo), "the locks to go")
        handle.thaw()
        wait_for_states([bystander], "sleeping")


@pytest.mark.parametrize(("age_seconds", "git_goes_on"), [(0, True), (3600, False)])
def test_another_hook_never_goes_on_and_a_stale_lock_frees_no_git(
    bench, repo, age_seconds, git_goes_on
):
    install_hook(repo, "pre-commit", UNTIL_GO)
    job = bench.add()
    job.start("git commit --allow-empty -m Mine")
    hook = bench.process("hook")
    its_git = next(each for each in hook.parents() if each.name() == "git")
    lock = repo / ".git/config.lock"
    lock.touch()
    os.utime(lock, (time.time() - age_seconds,) * 2)

    job.handle.freeze()

    wait_until(lambda: hook.status() in FROZEN, "the hook to stop")
    if git_goes_on:
        wait_until(lambda: its_git.status() not in FROZEN, "git to go on")
    else:
        wait_until(lambda: its_git.status() in FROZEN, "git to stop")
    seen = set()
    for _ in range(30):
        seen.add((hook.status(), its_git.status()))
        time.sleep(0.005)
    assert {of_hook for of_hook, _ in seen} <= FROZEN
    assert git_goes_on or {of_git for _, of_git in seen} <= FROZEN


def held(job):
    return [event.ports for event in job.events if isinstance(event, PortsHeld)]


def test_the_ports_that_a_check_listens_on_are_told_for_as_long_as_it_is_frozen(bench):
    bench.configure(checks=(f'({SERVES} "$SIGNALS/one" &); {SERVES} "$SIGNALS/two"',))
    job = bench.add()
    handle = job.start("touch x")
    ports = tuple(sorted(port_in(bench.folder / name) for name in ("one", "two")))

    handle.freeze()
    wait_until(lambda: held(job) == [ports], lambda: held(job))
    handle.thaw()
    wait_until(lambda: held(job) == [ports, ()], lambda: held(job))


@pytest.mark.parametrize("tool", TOOLS)
def test_a_sandboxs_own_proxies_are_not_named(bench, fresh_home, tool):
    bench.configure(sandbox=Sandbox(hosts=("example.invalid",)))
    job = bench.add()
    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell("touch began; sleep 600"))
        job.start(account=agent.account())
        wait_until(lambda: list(bench.paths.worktrees.glob("*/began")), "the Agent's command")

        job.handle.freeze()
        wait_until_frozen(job)
        time.sleep(0.3)  # the Run's thread looks ten times a second
        job.handle.end(Cause.STOPPED, "")
        job.wait()

    assert held(job) == []
