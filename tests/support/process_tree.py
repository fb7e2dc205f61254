"""A Run's worth of awkward processes, and their states."""

import psutil

from tests.support.waiting import wait_until

# 50 sleepers, 20 of them outside the process group, and the shell that started them.
AWKWARD_TREE = """
for i in $(seq 30); do sleep 600 & done
for i in $(seq 10); do setsid sleep 600 & done
for i in $(seq 5); do (setsid sleep 600 &); (setsid env -i sleep 600 &); done
wait
"""


def processes_of(warden_pid):
    return psutil.Process(warden_pid).children(recursive=True)


def wait_for_awkward_tree(warden_pid):
    def grown():
        tree = processes_of(warden_pid)
        try:
            return sorted(each.name() for each in tree) == ["sh"] + ["sleep"] * 50 and tree
        except psutil.NoSuchProcess:
            return False

    return wait_until(grown, "all 51 processes")


def states(processes):
    """The states that occur among them. The dead have none."""
    found = set()
    for process in processes:
        try:
            if process.is_running():
                found.add(process.status())
        except psutil.NoSuchProcess:
            continue
    return found - {psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD}


def wait_for_states(processes, *expected):
    wait_until(
        lambda: states(processes) == set(expected),
        lambda: f"{expected or 'none'} but found {states(processes)}",
    )
