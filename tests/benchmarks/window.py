"""The longest stall of the window, with 10,000 Jobs, a 20,000-line diff and a 200 MiB log.

A timer ticks every millisecond on the GUI thread while keys work the real window, offscreen. A
stall is the time between two ticks, so it includes waiting for Python's lock and for a core.
"""

import gc
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import owl_desktop.service.workarounds.import_hook  # noqa: F401 (as the app does)

# isort: split
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from owl_desktop.control.jobs import AddJob, StartJob
from owl_desktop.core.evidence.findings import Findings
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.limits import MAX_RUN_LOG_BYTES
from owl_desktop.core.work import Changes, FileChange, Workspace
from owl_desktop.gui.context import PageName
from owl_desktop.gui.reading.tabs.transcript import TranscriptTab
from owl_desktop.service.main_loop import MainLoop
from owl_desktop.service.wiring import open_store
from tests.support.findings import PROVED
from tests.support.gui import Gui
from tests.support.repositories import commit, git, write

BUDGET_MS = 50
JOBS = {
    JobState.PENDING: 10_000,
    JobState.DONE: 10_000,
    JobState.REVIEW: 400,
    JobState.BLOCKED: 1000,
    JobState.EXHAUSTED: 1000,
}
WORKSPACE = Workspace(branch="owl/work", path="/nowhere", refs="refs/owl/work", base="main")
DIFF_LINES = 20_000
CODE = "def price_{0}(order):\n    return round(order.net * {0}, 2)  # in cents\n"
BROWSING = ["Down", "Down", *["PgDown"] * 5, "End", "Home"]


class Stopwatch:
    def __init__(self):
        self.stalls = []
        self._ticks = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._ticks.timeout.connect(self._tick)

    @contextmanager
    def timing(self, name, *, is_judged=True):
        self._last, self._longest = (time.perf_counter(), time.thread_time()), (0, 0)
        self._ticks.start()
        yield
        spin(0.3)
        self._ticks.stop()
        stall, own = (1000 * each for each in self._longest)
        self.stalls += [stall] if is_judged else []
        print(f"{name:<52}{stall:5.0f} ms, {own:3.0f} of them its own work", flush=True)

    def _tick(self):
        (then, worked), self._last = self._last, (time.perf_counter(), time.thread_time())
        self._longest = max(self._longest, (self._last[0] - then, self._last[1] - worked))


def spin(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def spin_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        spin(0.02)


def press(gui, *keys):
    for each in keys:
        QTest.keySequence(QApplication.focusWidget() or gui.window, QKeySequence(each))
        spin(0.05)


@contextmanager
def opened(watch, title, home):
    with Gui(home) as gui:
        gc.freeze()  # as the app does once it has started
        if not gui.link.snapshot.projects():
            gui.add_project()
        gui.open()
        with watch.timing(f"{title}: opening, which has no budget", is_judged=False):
            spin(2)
        yield gui


def fill(home):
    """Running that many Jobs would take hours, so their states are written directly."""
    with Gui(home) as gui:
        repository = gui.add_project()
        ids = iter(gui.add_many(sum(JOBS.values())))
    fork = git(repository, "rev-parse", "HEAD")
    git(repository, "switch", "--create", WORKSPACE.branch)
    head = commit(repository, {"work.py": ""})
    git(repository, "switch", WORKSPACE.base)
    passed = Findings(commit=head, items=PROVED, checks=())
    with open_store(gui.paths) as store, store.transaction():
        jobs = store.all(Job)
        for state, count in JOBS.items():
            for job in (jobs[next(ids)] for _ in range(count)):
                files = (FileChange(path=f"src/{job.id % 50}.py", status="modified", added=3),)
                changes = Changes(fork=fork, head=head, commits=1, files=files)
                if state is JobState.REVIEW and job.id % 4:
                    job = replace(job, findings=passed, workspace=WORKSPACE)
                if state is not JobState.PENDING:
                    store.save_job(replace(job, state=state, changes=changes), job.state)


def many_jobs(watch, home):
    fill(home)
    with opened(watch, "10,000 Jobs", home) as gui:
        for number, page in enumerate(PageName, 1):
            with watch.timing(f"10,000 Jobs: {page}"):
                press(gui, f"Ctrl+{number}")
                assert gui.window.page_name is page
                spin(1)
                gui.window.shown.setFocus()
                press(gui, *BROWSING)
                for _ in range(5):
                    gui.link.send(AddJob(prompt="One more", project="api"))
                    spin(0.2)
        for number, page in ((1, PageName.QUEUE), (4, PageName.HISTORY)):
            with watch.timing(f"10,000 Jobs: searching the {page}"):
                press(gui, f"Ctrl+{number}", "Ctrl+F", "T", "A", "S", "K", "Space", "9")
                assert QApplication.focusWidget().text().lower() == "task 9"
                spin(1)
                press(gui, "Esc")
        with watch.timing("10,000 Jobs: Ctrl+K"):
            press(gui, "Ctrl+K")
            gui.dialog()
            press(gui, "T", "A", "S", "K", "Space", "9")
            spin(1)
            press(gui, "Esc")
            gui.open()
        with watch.timing("10,000 Jobs: moving one, and opening it"):
            press(gui, "Ctrl+1")
            gui.window.shown.setFocus()
            press(gui, "End", "Alt+Up", "Alt+Up", "Return")
            spin_until(lambda: gui.window.shown.job_id == gui.queue[-3])
            spin(1)
            press(gui, "Esc")


def large_diffs(watch, home):
    functions = [CODE.format(number) for number in range(DIFF_LINES // 2)]
    diffs = {
        "in one file": {"prices.py": "".join(functions)},
        "in 500 files": {f"q/{n}.py": "".join(functions[n::500]) for n in range(500)},
        "in 2,000 files": {f"p/{n}.py": "".join(functions[n::2000]) for n in range(2000)},
        "with 1 MB lines": {"a.js": f"{'var a=1;' * 125_000}\n" * 3, "b.py": "".join(functions)},
    }
    with opened(watch, "20,000-line diff", home) as gui:
        for number, (name, files) in enumerate(diffs.items()):
            write(home / str(number), files)
            job = gui.run(gui.add_job(name, f"cp -r {home}/{number}/. ."))
            with watch.timing(f"20,000-line diff {name}"):
                gui.context.open_job(job.id)
                view = gui.window.shown.changes.view
                spin_until(view.isVisible)
                press(gui, "Alt+1", *["PgDown"] * 10, "Ctrl+End", "Ctrl+A", "Ctrl+C")
                press(gui, "Shift+Space", "Shift+Space", "N", "Space", "Space")
                press(gui, "Ctrl+Home", "S", "J", "PgDown", "S", "K", "C", "A", "Ctrl+Return")
                spin_until(lambda job=job: gui.link.snapshot.world.jobs[job.id].drafts)
                press(gui, "Ctrl+F", "N", "E", "T", "Return", "Return", "Esc", "W")
                spin(1)
                press(gui, "W", "R", "R")


def large_logs(watch, home):
    logs = {
        "short lines": b"Compiling module, please wait\n",
        "lines of 100 kB": b"x" * 100_000 + b"\n",
        "one line": b"x",
    }
    with opened(watch, "200 MiB log", home) as gui:
        for name, line in logs.items():
            job = gui.run(gui.add_job(name))
            Path(job.runs[-1].log).write_bytes(line * (MAX_RUN_LOG_BYTES // len(line)))
            with watch.timing(f"200 MiB log of {name}"):
                gui.context.open_job(job.id)
                pane = gui.window.shown
                spin_until(lambda pane=pane: pane.detail)
                press(gui, "Alt+3")
                spin_until(pane.tab(TranscriptTab).earlier.isVisible)
                press(gui, *["Alt+PgUp", "PgUp"] * 5, *["Alt+PgDown"] * 5)
        flood = gui.add_job("Flood", f"yes Compiling module | head -c {MAX_RUN_LOG_BYTES}")
        with watch.timing("200 MiB log while it is written"):
            gui.link.send(StartJob(flood), lambda job: gui.context.open_job(job.id))
            spin_until(lambda: gui.link.snapshot.world.jobs[flood].state is JobState.REVIEW)


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with MainLoop(with_widgets=True):
        watch = Stopwatch()
        for scenario in (many_jobs, large_diffs, large_logs):
            with tempfile.TemporaryDirectory(prefix="owl-window-") as home:
                scenario(watch, Path(home))
    longest = max(watch.stalls)
    print(f"The longest stall: {longest:.0f} ms. The budget is {BUDGET_MS} ms.")
    return longest > BUDGET_MS


if __name__ == "__main__":
    sys.exit(main())
