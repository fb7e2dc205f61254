"""From a request until its Agent runs in a new worktree."""

import os
import random
import subprocess
import time
from statistics import median

from owl_desktop.control.app import StartShift
from owl_desktop.control.jobs import AddJob
from tests.benchmarks.rig import ms_since, p95, run

ROUNDS = 30


def in_new_worktree(folder, name, command):
    """For a shell in the repository."""
    return f"git worktree add -q -b {name} {folder / name} && cd {folder / name} && {command}"


def measure(bench):
    fifo = bench.folder / "started"
    os.mkfifo(fifo)
    started = os.open(fifo, os.O_RDWR)
    bench.callback(os.close, started)
    agent = f"echo > {fifo}"
    owl, pueue = bench.owl("--hidden", agent=agent), bench.pueue()
    repositories = {name: bench.repository(name) for name in ("for-pueue", "for-git")}
    owl.client.send(StartShift())

    def by_owl(number):
        began = time.perf_counter()
        job = owl.client.send(AddJob(prompt=f"Task {number}", project="api"))
        os.read(started, 1)
        ms = ms_since(began)
        owl.wait_for(job.id, "review")
        return ms

    def by_pueue(number):
        command = in_new_worktree(bench.folder, f"pueue-{number}", agent)
        pueue.run("add", "--working-directory", repositories["for-pueue"], "--", command)
        began = time.perf_counter()  # only now, so that its client's start is not held against it
        os.read(started, 1)
        return ms_since(began)

    def by_git(number):
        began = time.perf_counter()
        command = in_new_worktree(bench.folder, f"git-{number}", agent)
        subprocess.run(command, shell=True, cwd=repositories["for-git"], check=True)
        os.read(started, 1)
        return ms_since(began)

    ways = {"Owl": by_owl, "pueue": by_pueue, "Bare git": by_git}
    times = {name: [] for name in ways}
    for number in range(ROUNDS):
        for name, way in ways.items():
            time.sleep(random.uniform(0.3, 0.6))  # requests come at any point of pueue's loop
            times[name].append(way(number))
    middle = {name: median(samples) for name, samples in times.items()}
    for name, samples in times.items():
        bench.show(f"{name}, median", middle[name], f"ms  (p95 {p95(samples):.1f})")
    bench.show("Owl against bare git", middle["Owl"] / middle["Bare git"], "×")
    bench.show("pueue against bare git", middle["pueue"] / middle["Bare git"], "×")
    bench.ratio("Owl against pueue", middle["Owl"], middle["pueue"], 0.75)


if __name__ == "__main__":
    run(f"Request to Agent started, new worktree included, {ROUNDS} rounds", measure)
