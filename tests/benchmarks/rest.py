"""What Owl costs while it waits with its window open."""

import time
from pathlib import Path

import psutil

from tests.benchmarks.launch import bare_app, running
from tests.benchmarks.rig import run

JOBS = 2_000
SECONDS = 60
SETTLING_SECONDS = 15  # what start-up left behind is collected after about 10
MIB = 2**20


def family(pid):
    return [process := psutil.Process(pid), *process.children(recursive=True)]


def resident_mib(pid):
    return sum(process.memory_info().rss for process in family(pid)) / MIB


def cpu_ms(pid):
    """To the nanosecond, and with the threads and children that have ended."""
    clock_of_process = (~pid << 3) | 2  # what clock_getcpuclockid() returns on Linux
    ended = psutil.Process(pid).cpu_times()
    living = (Path(f"/proc/{each.pid}/schedstat").read_text() for each in family(pid)[1:])
    nanoseconds = time.clock_gettime_ns(clock_of_process) + sum(int(s.split()[0]) for s in living)
    return nanoseconds / 1e6 + 1000 * (ended.children_user + ended.children_system)


def measure(bench):
    owl, pueue = bench.owl("--hidden", jobs=JOBS), bench.pueue()
    owl.quit()  # so that the memory is that of a start with these Jobs, not of importing them
    pueue.fill(JOBS)
    with running(bare_app(owl, "shown"), owl.env) as bare:
        bench.desktop.window("^Bare$")
        pids = owl.start_app().pid, pueue.daemon.pid
        bench.desktop.window("Owl", pid=pids[0])
        time.sleep(SETTLING_SECONDS)
        before = [cpu_ms(pid) for pid in pids]
        time.sleep(SECONDS)
        own_ms, pueue_ms = (cpu_ms(pid) - old for pid, old in zip(pids, before, strict=True))
        own_mib, bare_mib = resident_mib(pids[0]), resident_mib(bare.pid)
    bench.show(f"Owl, CPU in {SECONDS} s", own_ms, "ms")
    bench.show(f"pueue, CPU in {SECONDS} s", pueue_ms, "ms")
    bench.ratio("Owl against pueue", own_ms, pueue_ms, 0.5)
    bench.show("Owl, resident memory", own_mib, "MiB")
    bench.show("The bare app, resident memory", bare_mib, "MiB")
    bench.ratio("Owl against the bare app", own_mib, bare_mib, 1.3)


if __name__ == "__main__":
    run(f"At rest with {JOBS:,} Jobs and the window open", measure)
