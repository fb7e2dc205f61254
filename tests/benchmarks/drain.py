"""Trivial Jobs through one slot, each with a worktree, a changed file and a commit."""

import json
import subprocess
import time

from owl_desktop.control.app import GetStatus, StartShift
from tests.benchmarks.rig import run
from tests.benchmarks.start import in_new_worktree
from tests.support.waiting import wait_until

JOBS = 100
AGENT = "echo done > result.txt"
WORK = f"{AGENT} && git add -A && git -c user.name=Bench -c user.email= commit -q -m Work"


def by_owl(bench):
    owl = bench.owl("--hidden", agent=AGENT, jobs=JOBS)
    began = time.time()
    owl.client.send(StartShift())
    # Reading the log takes nothing from the app, as asking it would.
    wait_until(lambda: f"job {JOBS} is review" in owl.log, "the last Job", timeout=600)
    seconds = time.time() - began
    jobs = owl.client.send(GetStatus()).jobs
    assert [(job.state, job.changes.files) for job in jobs] == [("review", 1)] * JOBS
    return seconds


def by_pueue(bench):
    pueue, repository = bench.pueue(), bench.repository("for-pueue")
    pueue.run("pause")
    for number in range(JOBS):
        command = in_new_worktree(bench.folder, f"pueue-{number}", WORK)
        pueue.run("add", "--working-directory", repository, "--", command)
    last = bench.folder / f"pueue-{JOBS - 1}" / "result.txt"
    began = time.time()
    pueue.run("start")
    wait_until(last.exists, "the last task", timeout=600)
    seconds = time.time() - began
    pueue.run("wait")
    tasks = json.loads(pueue.run("status", "--json").stdout)["tasks"].values()
    assert [task["status"]["Done"]["result"] for task in tasks] == ["Success"] * JOBS
    return seconds


def by_git(bench):
    repository = bench.repository("for-git")
    began = time.time()
    for number in range(JOBS):
        command = in_new_worktree(bench.folder, f"git-{number}", WORK)
        subprocess.run(command, shell=True, cwd=repository, check=True)
    return time.time() - began


def measure(bench):
    seconds = {"Owl": by_owl(bench), "pueue": by_pueue(bench), "Bare git": by_git(bench)}
    for name, figure in seconds.items():
        bench.show(name, figure, "s")
    bench.ratio("Owl against pueue", seconds["Owl"], seconds["pueue"], 0.75)


if __name__ == "__main__":
    run(f"{JOBS} trivial Jobs drained through one slot", measure)
