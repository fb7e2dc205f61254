from owl_desktop.system.machine import SystemMachineWatcher
from tests.support.waiting import wait_until


class Watching:
    """A real watcher, and everything that it has reported."""

    def __init__(self, idle_after, *, clock=None, on_change=lambda machine: None):
        self.watcher = SystemMachineWatcher(clock)
        self.reports = []
        self._read = 0
        self._idle_after, self._on_change = idle_after, on_change

    def __enter__(self):
        self.watcher.start(self._idle_after, self._report)
        return self

    def __exit__(self, *_):
        self.watcher.stop()

    def next(self, **fields):
        """Waits for a report with these fields, later than the last one that this returned."""

        def found():
            for number, machine in enumerate(self.reports[self._read :], self._read + 1):
                if all(getattr(machine, name) == value for name, value in fields.items()):
                    return number
            return None

        self._read = wait_until(found, lambda: f"{fields} in {self.reports[self._read :]}")
        return self.reports[self._read - 1]

    def _report(self, machine):
        self.reports.append(machine)
        self._on_change(machine)
