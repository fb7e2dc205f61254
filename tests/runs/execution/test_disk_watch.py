"""A Run that writes without end, on a small disk of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SCENE = """
import json, shutil, subprocess, sys
from pathlib import Path
from tests.support.repositories import commit, make_repository
from tests.support.workbench import Workbench

disk, script, where = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "none", disk], check=True)
repo = make_repository(disk / "api", {".gitignore": "build/", "app.log": ""})
bench = Workbench(disk, repo)
forever = f"for i in $(seq 999); do {script}; sleep 0.03; done"
bench.configure(checks=(forever,) if where == "checks" else ())
job = bench.add()
agent = "echo work > b.txt; " + (forever if where == "agent" else "")
ending = job.run(agent, min_free_bytes=40_000_000)
free = shutil.disk_usage(disk).free
stored = sum(file.stat().st_size for file in repo.glob(".git/objects/*/*"))
job.free(drop_branch=True)
junk = [str(file) for file in repo.rglob("tmp_*")]
print(json.dumps([ending.cause, ending.detail, sorted(job.changed), free, stored, junk]))
"""
A_MEGABYTE = "head -c 1M /dev/urandom"


def play(tmp_path, script, where="agent"):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    argv = [*own_mounts, sys.executable, "-c", SCENE, tmp_path, script, where]
    done = subprocess.run(argv, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert done.returncode == 0, done.stderr
    cause, detail, changed, free, stored, junk = json.loads(done.stdout)
    assert (changed, free > 10_000_000, stored < 5_000_000, junk) == (["b.txt"], True, True, [])
    return cause, detail


@pytest.mark.parametrize(
    ("script", "named", "where"),
    [
        (f"{A_MEGABYTE} >> trace.out", "trace.out", "agent"),
        (f"{A_MEGABYTE} >> app.log", "app.log", "agent"),
        (f"mkdir -p shots; {A_MEGABYTE} > shots/$i.png", "shots/", "agent"),
        (f"mkdir -p build; {A_MEGABYTE} >> build/core", "build/core", "agent"),
        (f"{A_MEGABYTE} >> trace.out", "trace.out", "checks"),
    ],
)
def test_what_grew_is_named_and_not_committed(tmp_path, script, named, where):
    cause, detail = play(tmp_path, script, where)

    assert (cause, named in detail.splitlines()[0]) == ("filled_disk", True)


def test_a_job_is_not_blamed_for_what_grows_elsewhere(tmp_path):
    half_written = 'touch "$SIGNALS/api/.git/objects/pack/tmp_pack_1"'

    cause, _ = play(tmp_path, f'{half_written}; {A_MEGABYTE} >> "$SIGNALS/download"')

    assert cause == "disk_full"
