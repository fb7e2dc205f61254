from PySide6.QtCore import QCoreApplication, QObject, Slot

from owl_desktop.control.app import Notice
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.service.host import Host
from owl_desktop.service.notify_command import NotifyCommand
from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.machine import MachineWatcher


class Surroundings(QObject):
    """Keeps the machine's watcher, keep-awake and `notify_command` in step with the Scheduler."""

    def __init__(self, host: Host, watcher: MachineWatcher) -> None:
        super().__init__()
        self._settings = host.link.snapshot.world.settings
        self._watcher = watcher
        self._keep_awake = KeepAwake()
        self._notify_command = NotifyCommand()
        host.published.connect(self._follow)
        host.notice_sent.connect(self._pass_on)
        host.safety_pass.connect(self._refresh)
        watcher.start(self._settings.idle_after, host.scheduler.machine_changed)

    @Slot(object)
    def _follow(self, snapshot: Snapshot) -> None:
        before, self._settings = self._settings, snapshot.world.settings
        if self._settings.idle_after != before.idle_after:
            self._watcher.set_idle_after(self._settings.idle_after)
        self._keep_awake.set(snapshot.plan.keep_awake)

    @Slot(object)
    def _pass_on(self, notice: Notice) -> None:
        if self._settings.notify_command:
            self._notify_command.send(self._settings.notify_command, notice)

    @Slot()
    def _refresh(self) -> None:
        self._watcher.refresh()

    def close(self) -> None:
        # What the last Runs' ends sent after the loop had stopped.
        QCoreApplication.sendPostedEvents(self)
        self._watcher.stop()
        self._keep_awake.close()
        self._notify_command.close()
