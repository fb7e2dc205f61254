"""Connects the Scheduler to the machine's watcher, keep-awake and `notify_command`."""

from PySide6.QtCore import QCoreApplication, QObject, Slot

from owl_desktop.control.app import Notice
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.service.host import Host
from owl_desktop.service.notify_command import NotifyCommand
from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.machine import MachineWatcher


class MachineBridge(QObject):
    """Tells the Scheduler of idleness and power, and acts on its snapshots and notices."""

    def __init__(self, host: Host, watcher: MachineWatcher) -> None:
        super().__init__()
        self._settings = host.link.snapshot.world.settings
        self._watcher = watcher
        self._keep_awake = KeepAwake()
        self._notify_command = NotifyCommand()
        host.published.connect(self._apply_snapshot)
        host.notice_sent.connect(self._send_notice)
        host.safety_pass.connect(self._refresh)
        watcher.start(self._settings.idle_after, host.scheduler.machine_changed)

    @Slot(object)
    def _apply_snapshot(self, snapshot: Snapshot) -> None:
        before, self._settings = self._settings, snapshot.world.settings
        if self._settings.idle_after != before.idle_after:
            self._watcher.set_idle_after(self._settings.idle_after)
        self._keep_awake.set(snapshot.plan.keep_awake)

    @Slot(object)
    def _send_notice(self, notice: Notice) -> None:
        if self._settings.notify_command:
            self._notify_command.send(self._settings.notify_command, notice)

    @Slot()
    def _refresh(self) -> None:
        self._watcher.refresh()

    def close(self) -> None:
        # Delivers the notices of Runs that ended after the event loop had stopped.
        QCoreApplication.sendPostedEvents(self)
        self._watcher.stop()
        self._keep_awake.close()
        self._notify_command.close()
