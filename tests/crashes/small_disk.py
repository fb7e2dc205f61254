"""Scenes on a small tmpfs. `test_homes.py` runs each in a mount namespace of its own."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from owl_desktop.control.app import GetStatus, StartShift
from owl_desktop.control.jobs import AddJob
from owl_desktop.core.errors import OwlError
from tests.crashes.site import Site
from tests.support.waiting import wait_until


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    return disk / "filler"


def filling_during_a_run(owl, disk):
    notices = owl.notes / "notices"
    owl.configure(safety_pass="1s", min_free_disk="4MB", notify_command=f"cat >> {notices}")
    owl.start_app("--headless")
    job_id = owl.add("hold")
    owl.client.send(StartShift())
    wait_until(lambda: owl.written(job_id))

    # What the Run frees as it ends is taken too.
    wait_until(lambda: fill(disk) and notices.exists() and "disk" in notices.read_text())
    with pytest.raises(OwlError, match="disk is full"):
        owl.client.send(AddJob(prompt="x" * 1_000_000, project="api"))
    assert owl.client.send(GetStatus()).running

    owl.release(job_id)
    (disk / "filler").unlink()
    job = owl.wait_for(job_id, "review")
    assert [run.cause for run in job.runs] == ["disk_full", "passed"], job.runs
    owl.assert_files_are_on(job.branch, job_id)
    assert owl.client.send(GetStatus()).problems == ()
    owl.assert_database_is_whole()


def full_at_the_start(owl, disk):
    job_id = owl.add()
    filler = fill(disk)
    with pytest.raises(OwlError, match="disk has room"):
        owl.add()
    filler.unlink()
    assert list(owl.jobs()) == [job_id]


def read_only(owl, disk):
    subprocess.run(["mount", "-o", "remount,ro,bind", disk], check=True)
    assert "Read-only file system" in owl.run("app", "--headless", status=1).stderr


if __name__ == "__main__":
    scene, folder = globals()[sys.argv[1]], Path(sys.argv[2])
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], check=True)
    with Site(folder, home=disk / "home") as owl:
        scene(owl, disk)
