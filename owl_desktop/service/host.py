"""Runs the Scheduler on a QThread, and connects it to the socket and to the GUI thread."""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, Slot

from owl_desktop.control.app import Notice
from owl_desktop.control.command import Command
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.context import Listener, Ports
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.service.link import Link
from owl_desktop.service.lock import HeldFiles
from owl_desktop.service.server import Server
from owl_desktop.service.workarounds.type_table import grow_type_table
from owl_desktop.store.store import Store

_log = logging.getLogger(__name__)

_LEAST_MS_BETWEEN_SNAPSHOTS = 50
_LONGEST_TIMER_MS = 3_600_000
_SECONDS_AFTER_A_FAILED_TURN = 1.0


class Host(QObject, Listener):
    """Turns the Scheduler. `start` moves this from the main thread to its own, until `stop`."""

    published = Signal(object)  # a Snapshot
    notice_sent = Signal(object)
    safety_pass = Signal()
    quit_wanted = Signal()
    _window_wanted = Signal()
    _answered = Signal(int, object)
    _woken = Signal()

    def __init__(
        self, store: Store, ports: Callable[[Listener], Ports], *, serving: bool = True
    ) -> None:
        super().__init__()
        grow_type_table()
        self._ports = ports(self)
        self.scheduler = Scheduler(store, self._ports, serving=serving)
        self.loss: OwlError | None = None  # why the app cannot go on
        self._held_files = HeldFiles(self._ports.paths)
        self._server = Server(self._ports.paths, self.scheduler, self)
        self._main_thread = self.thread()
        self._thread = QThread()
        self._thread.setObjectName("scheduler")
        self._is_woken = False
        self._unpublished: Snapshot | None = None
        self._answers: list[tuple[int, object]] = []
        self._next_turn = self._timer(self._turn)
        self._publishing_pause = self._timer(self._publish)
        self._woken.connect(self._turn, Qt.ConnectionType.QueuedConnection)
        self.scheduler.mailbox.wake = self._wake
        self.link = self._make_link()

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(slot)
        return timer

    def _make_link(self) -> Link:
        link = Link(self.scheduler.snapshot())
        link.sent.connect(self._submit)
        self.published.connect(link.take_snapshot)
        self.notice_sent.connect(link.take_notice)
        self._answered.connect(link.take_answer)
        self._window_wanted.connect(link.take_show_request)
        return link

    def start(self) -> None:
        self.moveToThread(self._thread)
        self._thread.start()
        self._wake()

    def stop(self) -> None:
        """Returns once the Runs are ended and recorded, and the engine's threads are joined."""
        self.scheduler.shut_down()
        self.scheduler.mailbox.post(self._server.stop_listening)  # the next Owl waits for the lock
        self._thread.wait()
        self._ports.background.join()

    def _wake(self) -> None:
        if not self._is_woken:
            self._is_woken = True
            self._woken.emit()

    @Slot()
    def _turn(self) -> None:
        self._is_woken = False
        if self.thread() is not self._thread:
            return
        try:
            seconds = self.scheduler.turn()
        except Exception:  # without another turn, nothing would be answered, not even Quit
            _log.exception("a turn of the Scheduler failed")
            seconds = _SECONDS_AFTER_A_FAILED_TURN
            self._release_answers()
        if self.scheduler.is_stopped:
            self._finish()
        else:
            self._next_turn.start(min(math.ceil(seconds * 1000), _LONGEST_TIMER_MS))

    def _finish(self) -> None:
        self._next_turn.stop()
        self._publishing_pause.stop()
        self._server.close()
        self.moveToThread(self._main_thread)
        self._thread.quit()

    @Slot(int, object)
    def _submit(self, ticket: int, command: Command[Any]) -> None:
        self.scheduler.submit(command, partial(self._hold_answer, ticket))

    def _hold_answer(self, ticket: int, answer: object) -> None:
        """Holds an answer until the next snapshot, so that the window shows the change first."""
        self._answers.append((ticket, answer))

    def planned(self, snapshot: Snapshot) -> None:
        self._unpublished = snapshot
        if self._answers or not self._publishing_pause.isActive():
            self._publish()

    @Slot()
    def _publish(self) -> None:
        if self._unpublished is None:
            return
        snapshot, self._unpublished = self._unpublished, None
        self.published.emit(snapshot)
        self._release_answers()
        self._publishing_pause.start(_LEAST_MS_BETWEEN_SNAPSHOTS)

    def _release_answers(self) -> None:
        answers, self._answers = self._answers, []
        for ticket, answer in answers:
            self._answered.emit(ticket, answer)

    def noticed(self, notice: Notice) -> None:
        self.notice_sent.emit(notice)

    def safety_pass_began(self) -> None:
        # A pass takes several turns, and the window needs only the last snapshot.
        self._publishing_pause.start(_LEAST_MS_BETWEEN_SNAPSHOTS)
        self.safety_pass.emit()
        try:
            self._check_files()
        except (OwlError, OSError) as error:  # the next pass tries again
            _log.warning("%s", error)

    def _check_files(self) -> None:
        if loss := self._held_files.loss():
            self.loss = loss
            self.quit_wanted.emit()
        else:
            self._server.listen()

    def quit_requested(self) -> None:
        self.quit_wanted.emit()

    def window_requested(self) -> None:
        self._window_wanted.emit()
