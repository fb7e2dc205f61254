"""From a key press until every process of a Run, or of an Inspection, is stopped."""

import os
import signal
import time
from pathlib import Path
from statistics import median

import psutil

from owl_desktop.control.projects import EditProject, ProjectOptions
from tests.benchmarks.rig import ms_since, p95, run
from tests.benchmarks.screen import Screen
from tests.support.waiting import wait_until

ROUNDS = 40
JOBS = 10_000
PATIENCE_SECONDS = 1
# The shell and 29 children, then 20 outside its process group, of which 10 are orphans.
TREE = """
echo $$ > {pids}
for i in $(seq 29); do sleep 600 & echo $! >> {pids}; done
for i in $(seq 10); do setsid sleep 600 & echo $! >> {pids}; done
for i in $(seq 10); do (setsid sleep 600 & echo $! >> {pids}); done
wait
"""


def grown_tree(file):
    wait_until(lambda: file.exists() and len(file.read_text().split()) == 50, "the tree")
    return [psutil.Process(int(pid)) for pid in file.read_text().split()]


def is_stopped(process):
    return Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"T")


def wait_for_stop(tree):
    """Returns the share that stopped in time."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    for process in tree:
        while not is_stopped(process) and time.monotonic() < deadline:
            time.sleep(0.0002)  # a core that spins here is one that Owl cannot use
    return sum(map(is_stopped, tree)) / len(tree) if time.monotonic() > deadline else 1


def timed(stop, tree):
    wait_until(lambda: not any(map(is_stopped, tree)), "the thaw")
    time.sleep(0.1)  # whatever followed the thaw is over
    began = time.perf_counter()
    stop()
    share = wait_for_stop(tree)
    return ms_since(began), share


def walk_and_stop(root):
    """Again until nothing is new, since a process may fork meanwhile."""
    seen = set()
    while new := set(root.children(recursive=True)) - seen:
        seen |= new
        for process in new:
            os.kill(process.pid, signal.SIGSTOP)


def in_a_run(bench, tree):
    return bench.owl(agent=tree, jobs=JOBS, grace="1h")


def in_a_rehearsal(bench, tree):
    """The check grows the tree only where the work of two Jobs has been merged."""
    owl = bench.owl(agent="touch $OWL_JOB_ID.job", jobs=JOBS, name="rehearsing", grace="1h")
    script = bench.folder / "check.sh"
    script.write_text(f"set -- *.job; [ $# -ge 2 ] || exit 0\n{tree}")
    owl.client.send(EditProject("api", ProjectOptions(checks=(f"exec sh {script}",))))
    return owl


def measure_owl(bench, working):
    pids = bench.folder / f"{working.__name__}.pids"
    owl = working(bench, TREE.format(pids=pids))
    owl.set(idle_after="1s")
    tree, screen = grown_tree(pids), Screen(bench.desktop)
    warden, by_owl, bare = tree[0].parent(), [], []
    for _ in range(ROUNDS):
        by_owl.append(timed(screen.press_key, tree))
        bare.append(timed(lambda: walk_and_stop(warden), tree)[0])
        for process in tree:
            process.resume()
    owl.quit()
    return [ms for ms, _ in by_owl], min(share for _, share in by_owl), bare


def measure_pueue(bench):
    pids, pueue = bench.folder / "pueue.pids", bench.pueue()
    pueue.run("add", "--", TREE.format(pids=pids))
    tree, times = grown_tree(pids), []
    try:
        _, share = timed(lambda: pueue.run("pause"), tree)
        within_reach = [process for process in tree if is_stopped(process)]
        for _ in range(ROUNDS):
            pueue.run("start")
            times.append(timed(lambda: pueue.run("pause"), within_reach)[0])
    finally:
        for process in tree:
            process.kill()
    return times, share


def measure(bench):
    for name, working in (("A Run", in_a_run), ("A rehearsal", in_a_rehearsal)):
        times, share, bare = measure_owl(bench, working)
        bench.judge(f"{name}, share frozen in the worst round", 100 * share, "%", share == 1, "all")
        bench.show(f"{name}, median", median(times), "ms")
        bench.judge(f"{name}, p95", p95(times), "ms", p95(times) <= 30, "at most 30 ms")
        bench.show("A bare walk-and-stop with psutil, p95", p95(bare), "ms")
        bench.ratio(f"{name} against the bare walk, p95", p95(times), p95(bare), 2)
    pueue_times, pueue_share = measure_pueue(bench)
    bench.show("pueue pause, share frozen", 100 * pueue_share, "%")
    bench.show("pueue pause, p95", p95(pueue_times), "ms")


if __name__ == "__main__":
    run(f"Key press to 50 processes frozen, {JOBS:,} Jobs queued, {ROUNDS} rounds", measure)
