"""What is left when Owl is killed, at each step of a Run."""

import os
import shutil
import subprocess
import sys

import msgspec
import psutil
import pytest

from owl_desktop.core.runs import Cause
from owl_desktop.runs.orders import RunEvent
from tests.support.repositories import commit, git, users_things, write
from tests.support.waiting import wait_until
from tests.support.workbench import is_gone

# Only the first process to get here waits, so the Run that follows goes through.
HALT = '{ ! mkdir "$SIGNALS/halted" 2>/dev/null || sleep 600; }'
OWL = """
import sys, msgspec
from pathlib import Path
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.runs.orders import RunOrder
from owl_desktop.system.paths import Paths

class Printer:
    def tell(self, event):
        print(type(event).__name__, msgspec.json.encode(event).decode(), flush=True)
    record = tell

order = msgspec.json.decode(sys.argv[2], type=RunOrder)
LocalWorkshop(Paths.under(Path(sys.argv[1]))).launch(order, Printer()).join()
"""
EVENTS = {kind.__name__: kind for kind in RunEvent.__args__}


def crash(job, script):
    """Runs the Job in an Owl of its own, kills that at `HALT`, and recovers."""
    bench = job.bench
    order = msgspec.json.encode(job.order_for(script))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    argv = [sys.executable, "-c", OWL, bench.paths.data, order]
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, text=True) as owl:
        bench.wait_for("halted")
        family = psutil.Process(owl.pid).children(recursive=True)
        owl.kill()
        for line in owl.stdout:
            name, _, event = line.partition(" ")
            job.tell(msgspec.json.decode(event, type=EVENTS[name]))
    wait_until(lambda: all(map(is_gone, family)))
    stored = msgspec.structs.replace(job.order, job=job.job)
    ending = job.ended(bench.workshop.recover(stored))
    assert ending.cause is Cause.CRASHED
    return ending


def halt_in_filter(repo):
    commit(repo, {".gitattributes": "m.txt filter=halt\n", "m.txt": "m\n", "z.txt": "z\n"})
    git(repo, "config", "filter.halt.smudge", f"SIGNALS='{repo.parent}'; {HALT}; cat")


def test_the_agents_files_and_handoff_are_saved(bench, repo):
    job, before = bench.add(), users_things(repo)

    ending = crash(job, f"echo x > x; echo Half > .owl/handoff.md; {HALT}")

    assert (ending.handoff, job.changed, ending.resume_at_checks) == ("Half", {"x"}, False)
    assert users_things(repo) == before


def test_what_a_check_left_is_not_committed_and_the_checks_come_next(bench):
    bench.configure(checks=(f"echo junk > junk; echo junk > a.txt; git commit -qam Junk; {HALT}",))
    job = bench.add()

    ending = crash(job, "echo x > x; echo Done")
    assert (job.changed, ending.resume_at_checks) == ({"x"}, True)

    ending = job.run("exit 1")
    assert (ending.cause, ending.summary, job.changed) == (Cause.PASSED, "Done", {"x"})


def test_what_setup_left_is_not_committed_and_setup_runs_again(bench):
    bench.configure(setup=(f"touch half; echo junk > a.txt; {HALT}; touch whole",))
    job = bench.add()

    crash(job, "true")

    assert job.run("test -f whole && touch x").cause is Cause.PASSED
    assert job.changed == {"x"}


def test_half_a_checkout_is_not_taken_for_deleted_files(bench, repo):
    halt_in_filter(repo)
    job = bench.add()

    assert crash(job, "true").changes.files == ()

    assert (job.run("test -f z.txt && touch x").cause, job.changed) == (Cause.PASSED, {"x"})


def test_half_of_owls_own_rebase_is_undone_and_made_again(bench, repo):
    job = bench.finished()
    halt_in_filter(repo)

    crash(job, "true")
    assert job.changed == {"new.txt"}

    assert job.run("test -f z.txt").cause is Cause.PASSED
    assert (job.changed, job.changes.fork) == ({"new.txt"}, git(repo, "rev-parse", "main"))


def test_a_sweep_removes_the_worktree_in_which_an_earlier_owl_checked_the_base(bench, repo):
    bench.finished()
    folder = bench.paths.data / "scratch/0a1b"
    git(repo, "worktree", "add", "--detach", folder / "owl-0a1b")
    (folder / "repository").write_text(str(repo))

    bench.workshop.sweep()

    assert len(git(repo, "worktree", "list").splitlines()) == 2
    assert not list((bench.paths.data / "scratch").iterdir())


@pytest.mark.parametrize("gone", ["repository", "worktree"])
def test_recovery_copes_with_what_was_deleted_meanwhile(bench, repo, gone):
    job = bench.finished()
    write(job.worktree, {"unsaved": "x"})
    shutil.rmtree(repo if gone == "repository" else job.worktree)

    ending = bench.workshop.recover(job.order_for())

    assert ending.cause is Cause.CRASHED
    assert (ending.changes is None) == (str(job.worktree) in ending.detail) == (gone != "worktree")


def test_a_crashed_run_counts_its_work_until_its_last_sign_of_life(bench):
    job = bench.add()
    crash(job, HALT)
    folder, order = job.log.parent, job.order
    for path in (*folder.iterdir(), folder):
        os.utime(path, (0, 100))
    os.utime(folder, (0, 400))
    run = msgspec.structs.replace(order.run, started_at=40, frozen_seconds=60)

    ending = bench.workshop.recover(msgspec.structs.replace(order, run=run, job=job.job))

    assert ending.worked_seconds == 300


def test_a_silent_agent_still_gives_signs_of_life(bench):
    job = bench.add()
    job.start('touch "$SIGNALS/began"; sleep 600')
    bench.wait_for("began")
    os.utime(job.log.parent, (0, 0))

    assert wait_until(lambda: job.log.parent.stat().st_mtime > 0)
