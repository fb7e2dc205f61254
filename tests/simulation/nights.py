"""Simulated nights, each made from its seed alone: python -m tests.simulation.nights --help"""

import argparse
import logging
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random

from owl_desktop.core.runs import Cause
from owl_desktop.store.database import open_database
from owl_desktop.system.paths import Paths
from tests.simulation.rig import Rig
from tests.simulation.story import Story
from tests.support.night import DAY, at

_MEMORY = Path("/dev/shm")  # a night makes hundreds of commits, and each waits for its disk


class _Bugs(logging.Handler):
    """Owl logs an unexpected exception and carries on, which a simulation must not."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.errors = []

    def emit(self, record):
        self.errors.append(record.exc_info[1] if record.exc_info else AssertionError(record.msg))


@contextmanager
def _no_bug_logged():
    bugs, log = _Bugs(), logging.getLogger("owl_desktop")
    log.addHandler(bugs)
    try:
        yield
    finally:
        log.removeHandler(bugs)
        if bugs.errors:
            raise bugs.errors[0]


def empty_database(folder):
    open_database(folder / "empty.db").close()
    return folder / "empty.db"


def simulate(seed, empty):
    """Returns counts of what happened, or fails with the seed."""
    random = Random(seed)
    with tempfile.TemporaryDirectory(dir=_MEMORY if _MEMORY.is_dir() else None) as home:
        paths, cap = Paths.under(Path(home)), random.randint(1, 3)
        shutil.copy(empty, paths.database)
        paths.config_file.write_text(Story.settings(random, cap))
        start = at("2027-01-01 18:00") + random.randrange(365) * DAY
        try:
            with _no_bug_logged(), closing(Rig(paths, random, start, cap)) as rig:
                Story(rig).tell()
        except Exception as error:
            again = f"./dev test-nights --first {seed} --nights 1"
            raise AssertionError(f"seed {seed} failed: {error}\nAgain: {again}") from error
    runs, inspections = len(rig.workshop.runs), len(rig.workshop.inspections)
    counts = Counter(rig.faults, Jobs=len(rig.audit.jobs), Runs=runs, Inspections=inspections)
    counts["reviews"] = len(rig.workshop.reviews)
    counts["reviews ended by a ceiling"] = sum(
        e.told is Cause.CEILING for e in rig.workshop.reviews
    )
    counts["mending Runs"] = sum(each.order.job.is_mending for each in rig.workshop.runs)
    return counts


def _attempt(empty, seed):
    try:
        return simulate(seed, empty)
    except AssertionError:
        traceback.print_exc()
        return Counter(failed=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first night's seed")
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.nights)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.processes) as pool:
        nights = pool.map(partial(_attempt, empty_database(Path(folder))), seeds, chunksize=20)
        total = sum(nights, Counter())
    failed = total.pop("failed", 0)
    print(f"{len(seeds) - failed:,} of {len(seeds):,} nights passed.")
    print(", ".join(f"{name}: {count:,}" for name, count in total.items()))
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
