"""The real Scheduler on its thread, with real SQLite, git and socket, inside the test's process."""

from contextlib import ExitStack
from functools import partial

from PySide6.QtCore import QCoreApplication

from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.service.host import Host
from owl_desktop.service.lock import lock_if_free
from owl_desktop.service.wiring import open_store, real_ports
from owl_desktop.system.paths import Paths
from tests.support.waiting import wait_until


class RunningApp:
    """Needs a Qt application (the `qapp` fixture). It begins with the user at the machine."""

    def __init__(self, home, ports=real_ports):
        self.paths = Paths.under(home)
        self._stack = ExitStack()
        assert self._stack.enter_context(lock_if_free(self.paths))
        store = self._stack.enter_context(open_store(self.paths))
        self.host = Host(store, partial(ports, self.paths))
        self.link = self.host.link
        self.come_back()
        self.host.start()
        self._stack.callback(self.host.stop)
        self.send(SetSetting("min_free_disk", "0"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._stack.close()

    def wait_until(self, condition, what="the condition"):
        """Keeps this thread's events flowing meanwhile."""
        return wait_until(lambda: QCoreApplication.processEvents() or condition(), what)

    def send(self, command):
        answers = []
        self.link.send(command, answers.append, answers.append)
        self.wait_until(lambda: answers, f"the answer to {command}")
        if isinstance(answers[0], OwlError):
            raise answers[0]
        return answers[0]

    def wait_for_state(self, job_id, state):
        self.wait_until(
            lambda: self.send(ShowJob(job_id)).state == state, lambda: self.send(ShowJob(job_id))
        )
        return self.send(ShowJob(job_id))

    def set_machine(self, machine):
        self.host.scheduler.machine_changed(machine)

    def leave(self):
        self.set_machine(Machine(presence=Presence.AWAY))

    def come_back(self):
        self.set_machine(Machine(presence=Presence.HERE))
