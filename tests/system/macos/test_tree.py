"""The search that macOS needs for a Run's processes, among real ones that the test starts."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from owl_desktop.system.warden_process.macos import Tree
from owl_desktop.system.warden_process.wire import MARKER_VARIABLE

# Starts a child with no environment, prints its id, and exits when its input closes.
PARENT = """
import subprocess, sys
child = subprocess.Popen(["/bin/sleep", "600"], env={}, start_new_session=sys.argv[1] == "detached")
print(child.pid, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def started():
    started = []
    yield started
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def family(started):
    parents = []

    def start(marker, child):
        parent = subprocess.Popen(
            [sys.executable, "-c", PARENT, child],
            env={MARKER_VARIABLE: marker},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        parents.append(parent)
        child_pid = int(parent.stdout.readline())
        started.extend(map(psutil.Process, (parent.pid, child_pid)))
        return parent, child_pid

    yield start
    for parent in parents:
        parent.stdout.close()
        parent.stdin.close()
        parent.wait()


def tree_among(started, marker, warden=None):
    return Tree(marker, warden, candidates=lambda: [each.pid for each in started])


def test_the_marked_and_their_descendants_are_found_and_no_others(started, family):
    parent, child = family("ours", "detached")
    family("another Run's", "detached")
    assert list(tree_among(started, "ours").walk()) == [parent.pid, child]
    assert tree_among(started, "nobody's").is_empty()


def test_a_process_once_found_stays_found_as_an_orphan(started, family):
    parent, child = family("ours", "detached")
    tree = tree_among(started, "ours")
    assert not tree.is_empty()
    parent.stdin.close()
    parent.wait()
    assert list(tree.walk()) == [child]


def test_the_wardens_children_need_no_marker(started, family):
    warden, child = family("", "attached")
    assert list(tree_among(started, "ours", warden.pid).walk()) == [child]


def test_what_a_command_leaves_in_its_session_is_found_without_a_marker(started, family):
    command, child = family("hidden", "attached")
    command.stdin.close()
    command.wait()
    tree = tree_among(started, "ours")
    tree.claim_session(command.pid)
    assert list(tree.walk()) == [child]


def test_a_stranger_that_has_taken_the_commands_id_is_left_alone(started, family):
    stranger, _ = family("another Run's", "attached")
    tree = tree_among(started, "ours")
    tree.claim_session(stranger.pid)
    assert tree.is_empty()
    stranger.stdin.close()
    stranger.wait()
    assert tree.is_empty()


def test_an_app_that_the_run_opened_does_not_bring_in_the_users_other_apps(started):
    def app(**env):
        process = subprocess.Popen([sys.executable], env=env, stdin=subprocess.PIPE)
        started.append(psutil.Process(process.pid))
        return process

    with app(), app(**{MARKER_VARIABLE: "ours"}) as opened, app():
        assert list(tree_among(started, "ours").walk()) == [opened.pid]
