import os
import signal
import subprocess
import threading

import psutil
import pytest
from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.environment import allowed
from owl_desktop.system.processes import end_leftovers
from owl_desktop.system.processes.linux_marks import mark_process, marked_processes
from tests.support.process_tree import (
    AWKWARD_TREE,
    processes_of,
    states,
    wait_for_awkward_tree,
    wait_for_states,
)
from tests.support.waiting import wait_until


@pytest.fixture
def shell(warden, tmp_path):
    def start(line, **env):
        warden.start(line, cwd=tmp_path, env={**allowed(), **env}, output=tmp_path / "out")

    return start


@pytest.fixture
def tree(warden, shell):
    shell(AWKWARD_TREE)
    return wait_for_awkward_tree(warden.mark.pid)


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "600"]) as process:
        yield process
        process.kill()


def test_every_process_freezes_thaws_and_ends_and_no_other(warden, tree, bystander):
    warden.freeze()
    wait_for_states(tree, "stopped")
    wait_for_states([psutil.Process(bystander.pid)], "sleeping")
    warden.thaw()
    wait_for_states(tree, "sleeping")
    warden.end_processes()
    assert states(tree) == set()
    assert warden.wait(0) == -signal.SIGTERM
    assert bystander.poll() is None


def test_a_tree_that_keeps_forking_is_frozen_whole(warden, shell):
    shell("for i in 1 2; do while :; do (setsid sleep 0.3 &); done & done; wait")
    for _ in range(5):
        wait_until(lambda: len(processes_of(warden.mark.pid)) > 5)
        warden.freeze()
        # A parent that has used vfork waits for its stopped child in the kernel.
        wait_until(lambda: states(processes_of(warden.mark.pid)) - {"disk-sleep"} == {"stopped"})
        frozen = set(processes_of(warden.mark.pid))
        warden.thaw()
        wait_until(lambda frozen=frozen: set(processes_of(warden.mark.pid)) - frozen)
    warden.end_processes()
    assert processes_of(warden.mark.pid) == []


def test_the_last_of_many_switches_from_many_threads_holds(warden, tree):
    def flip():
        for _ in range(500):
            warden.freeze()
            warden.thaw()

    threads = [threading.Thread(target=flip) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    wait_for_states(tree, "sleeping")
    warden.freeze()
    wait_for_states(tree, "stopped")


def test_a_frozen_process_is_thawed_so_that_it_can_clean_up(warden, shell, tmp_path):
    shell("trap 'echo saved >work; exit 9' TERM; touch ready; while :; do sleep 600 & wait; done")
    wait_until(lambda: (tmp_path / "ready").exists() and len(processes_of(warden.mark.pid)) == 2)
    warden.freeze()
    wait_for_states(processes_of(warden.mark.pid), "stopped")
    warden.end_processes()
    assert warden.wait(0) == 9
    assert (tmp_path / "work").read_text() == "saved\n"


def test_a_process_that_will_not_end_is_killed(warden, shell, tmp_path):
    shell("trap '' TERM; touch ready; sleep 600")
    wait_until((tmp_path / "ready").exists)
    warden.end_processes(patience=0.1)
    assert warden.wait(0) == -signal.SIGKILL
    assert processes_of(warden.mark.pid) == []


def test_a_command_gets_a_low_priority_and_nothing_of_the_wardens(warden, shell, tmp_path):
    shell("nice; ls /proc/self/fd; grep SigBlk /proc/self/status; yes | head -n 1")
    assert warden.wait() == 0
    niceness, *rest = (tmp_path / "out").read_text().split()
    assert int(niceness) == min(os.nice(0) + 10, 19)
    assert rest == ["0", "1", "2", "3", "SigBlk:", "0" * 16, "y"]  # 3 is the listing itself


def test_a_large_secret_reaches_the_command_in_no_argument_list(warden, shell, tmp_path):
    secrets = {f"TOKEN_{number}": "s3cret" * 20_000 for number in range(4)}
    shell('echo "${#TOKEN_3}"; sleep 600', **secrets)
    wait_until(lambda: (tmp_path / "out").read_text() == "120000\n")
    for process in [psutil.Process(warden.mark.pid), *processes_of(warden.mark.pid)]:
        assert "s3cret" not in " ".join(process.cmdline())


def test_the_warden_outlasts_a_logout_until_owl_closes_it(warden, tree):
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        os.kill(warden.mark.pid, number)
    warden.freeze()
    wait_for_states(tree, "stopped")


def test_owl_cleans_up_after_a_warden_that_is_killed(warden, shell, tree):
    os.kill(warden.mark.pid, signal.SIGKILL)
    assert warden.wait() == -signal.SIGKILL
    assert states(tree) == set()
    warden.end_processes()
    with pytest.raises(OwlError, match="was killed"):
        shell("true")


@pytest.mark.parametrize("warden_died", [False, True])
def test_leftovers_are_ended_even_frozen_and_without_an_environment(
    warden, tree, bystander, warden_died
):
    warden.freeze()
    wait_for_states(tree, "stopped")
    if warden_died:
        os.kill(warden.mark.pid, signal.SIGKILL)
        wait_for_states([psutil.Process(warden.mark.pid)])
    assert end_leftovers(warden.mark) == len(tree) + (not warden_died)
    assert states(tree) == set()
    assert bystander.poll() is None


def test_an_id_alone_is_not_enough_to_be_a_leftover(bystander):
    mark = replace(mark_process(bystander.pid, "its own"), marker="another")
    assert end_leftovers(replace(mark, started_at=mark.started_at - 60)) == 0
    assert bystander.poll() is None
    assert end_leftovers(mark) == 1


@pytest.mark.parametrize("pid", [0, -1, 1])
@pytest.mark.parametrize("started_at", [0, 0.1])
def test_a_damaged_mark_matches_no_process(pid, started_at):
    assert marked_processes(ProcessMark(pid, started_at, "")) == []
