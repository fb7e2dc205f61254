"""What Owl keeps in memory once its window has been used and closed."""

import time

from owl_desktop.gui.context import PageName
from tests.benchmarks.rest import JOBS, SETTLING_SECONDS, resident_mib
from tests.benchmarks.rig import run
from tests.support.waiting import wait_until


def use_and_close(owl, desktop, pid):
    """The memory with every page visited, and then with the window closed."""
    owl.run()
    desktop.focus(desktop.window("Owl", pid=pid))
    for number in range(len(PageName)):
        desktop.press(f"ctrl+{number + 1}")
        time.sleep(1)
    shown = resident_mib(pid)
    desktop.press("ctrl+w")
    wait_until(lambda: not desktop.windows("Owl", pid=pid), "the window to close")
    time.sleep(SETTLING_SECONDS)
    return shown, resident_mib(pid)


def measure(bench):
    owl = bench.owl("--hidden", jobs=JOBS)
    owl.quit()  # so that the memory is that of a start with these Jobs, not of importing them
    pid = owl.start_app("--hidden").pid
    time.sleep(SETTLING_SECONDS)
    at_first = resident_mib(pid)
    (shown, closed), *_, (_, at_last) = [use_and_close(owl, bench.desktop, pid) for _ in range(4)]
    bench.show("Started in the tray", at_first, "MiB")
    bench.show("With every page visited", shown, "MiB")
    bench.show("With the window closed again", closed, "MiB")
    bench.show("After three more rounds of that", at_last, "MiB")
    # The code and fonts that the window loaded stay, and those alone are over a tenth of the start.
    bench.ratio("Closed, against the start", closed, at_first, 1.25)
    bench.ratio("The last round, against the first", at_last, closed, 1.02)


if __name__ == "__main__":
    run(f"In the tray with {JOBS:,} Jobs", measure)
