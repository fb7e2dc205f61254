"""From launch until the icon is drawn in the tray."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.rig import OWL, ms_since, run
from tests.benchmarks.screen import Screen
from tests.support.waiting import wait_until

ROUNDS = 10
JOBS = 2_000
_COLOURS_OF_AN_ICON = 8


def bare_app(owl, window):
    """On the Jobs of that Owl."""
    return [sys.executable, Path(__file__).with_name("bare_app.py"), owl.paths.database, window]


@contextmanager
def running(argv, env):
    with subprocess.Popen(argv, env=env) as process:
        try:
            yield process
        finally:
            process.terminate()


def ms_to_icon(argv, env, screen):
    wait_until(lambda: screen.colours_in_tray() < _COLOURS_OF_AN_ICON, "an empty tray")
    began = time.perf_counter()
    with running(argv, env) as process:
        while screen.colours_in_tray() < _COLOURS_OF_AN_ICON:
            assert process.poll() is None
            time.sleep(0.003)
        return ms_since(began)


def measure(bench):
    owl, screen = bench.owl("--hidden", jobs=JOBS), Screen(bench.desktop)
    owl.quit()
    for window, argv in (("shown", [OWL]), ("hidden", [OWL, "app", "--hidden"])):
        both = (argv, bare_app(owl, window))
        rounds = [[ms_to_icon(each, owl.env, screen) for each in both] for _ in range(ROUNDS)]
        own, bare = map(median, zip(*rounds, strict=True))
        bench.show(f"Owl, window {window}", own, "ms")
        bench.show(f"The bare app, window {window}", bare, "ms")
        bench.ratio(f"Owl against the bare app, window {window}", own, bare, 1.5)


if __name__ == "__main__":
    run(f"Launch to tray icon, {JOBS:,} Jobs, median of {ROUNDS}", measure)
