"""How long a command takes, from its start to its exit, on a terminal."""

import os
import pty
import subprocess
import sys
import termios
import time
from contextlib import suppress
from statistics import median

from tests.benchmarks.rig import OWL, ms_since, run

ROUNDS = 40
JOBS = 2_000


def ms_on_a_terminal(argv, env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    env = env | {"TERM": "xterm-256color"}
    began = time.perf_counter()
    with subprocess.Popen(argv, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):  # which is how a terminal says that its program has gone
            while os.read(ours, 65_536):
                pass
    ms = ms_since(began)
    os.close(ours)
    assert process.returncode == 0, argv
    return ms


def measure(bench):
    owl, pueue = bench.owl("--hidden", jobs=JOBS), bench.pueue()
    pueue.fill(JOBS)
    # The same Owl, found as a user's is: OWL_HOME would spare it the search for its folders.
    env = owl.env | {"OWL_HOME": "", "XDG_DATA_HOME": str(bench.folder)}
    assert owl.paths.data == bench.folder / "owl"
    baseline = 'python -c "import click"'
    commands = {
        baseline: ([sys.executable, "-c", "import click"], env),
        "owl add": ([OWL, "add", "A task", "--project", "api"], env),
        "owl status": ([OWL, "status"], env),
        "pueue add": ([*pueue.argv, "add", "A task"], pueue.env),
        "pueue status": ([*pueue.argv, "status"], pueue.env),
    }
    rounds = [[ms_on_a_terminal(*each) for each in commands.values()] for _ in range(ROUNDS)]
    times = dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))
    for name, ms in times.items():
        bench.show(name, ms, "ms")
    bench.ratio("owl add against the import", times["owl add"], times[baseline], 2)
    bench.ratio("owl status against the import", times["owl status"], times[baseline], 3)


if __name__ == "__main__":
    run(f"Commands with the app running and {JOBS:,} Jobs, median of {ROUNDS}", measure)
