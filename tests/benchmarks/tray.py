"""What Owl keeps in memory once its window has been used and closed."""

import time

from owl_desktop.gui.context import PageName
from tests.benchmarks.rest import JOBS, SETTLING_SECONDS, resident_mib
from tests.benchmarks.rig import run
from tests.support.waiting import wait_until


def measure(bench):
    owl, desktop = bench.owl("--hidden", jobs=JOBS), bench.desktop
    owl.quit()  # so that the memory is that of a start with these Jobs, not of importing them
    pid = owl.start_app("--hidden").pid
    time.sleep(SETTLING_SECONDS)
    at_first = resident_mib(pid)
    owl.run()
    desktop.focus(desktop.window("Owl", pid=pid))
    for number in range(len(PageName)):
        desktop.press(f"ctrl+{number + 1}")
        time.sleep(1)
    shown = resident_mib(pid)
    desktop.press("ctrl+w")
    wait_until(lambda: not desktop.windows("Owl", pid=pid), "the window to close")
    time.sleep(SETTLING_SECONDS)
    bench.show("Started in the tray", at_first, "MiB")
    bench.show("With every page visited", shown, "MiB")
    bench.show("With the window closed again", closed := resident_mib(pid), "MiB")
    bench.ratio("Against the start", closed, at_first, 1.1)


if __name__ == "__main__":
    run(f"In the tray with {JOBS:,} Jobs", measure)
