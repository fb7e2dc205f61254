"""Runs Qt's event loop on the main thread, and ends it on a signal, a logout or a lost display."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from PySide6.QtCore import (
    QCoreApplication,
    QMessageLogContext,
    QObject,
    QSocketNotifier,
    Qt,
    QtMsgType,
    Signal,
    Slot,
    qInstallMessageHandler,
)

from owl_desktop.core.errors import OwlError
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.service.workarounds import collector, heap, qt_messages, switch_interval

_log = logging.getLogger(__name__)

_QUIT_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
_SECONDS_TO_HOLD_QT = 30
_OPEN_HEADLESS = Remedy(RemedyCode.OPEN_APP, "Run without a display", ("owl", "app", "--headless"))


class MainLoop(QObject):
    """Inside its `with` block, a signal to quit waits for `run`, so start-up always completes."""

    _quit_requested = Signal()
    _display_lost = Signal()

    def __init__(self, *, with_widgets: bool) -> None:
        qInstallMessageHandler(_log_qt_message)
        self._application = QCoreApplication.instance() or _application(with_widgets)
        super().__init__()
        self._undo = ExitStack()
        self.is_quitting = False
        self._shut_down: Callable[[], None] = lambda: None
        self._quit_requested.connect(self._exit_loop, Qt.ConnectionType.QueuedConnection)
        self._display_lost.connect(self._shut_down_and_exit)

    def __enter__(self) -> Self:
        self._catch_signals()
        self._log_uncaught_errors()
        self._undo.enter_context(collector.collecting_on_this_thread())
        self._undo.enter_context(switch_interval.switching_threads_sooner())
        heap.return_large_blocks_when_freed()
        heap.share_one_arena()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        qInstallMessageHandler(None)

    def run(self, shut_down: Callable[[], None]) -> None:
        """Runs the loop and then calls `shut_down`, or calls it sooner if the process is ending.

        `shut_down` may be called twice, or from within itself, and must then do what is left.
        """
        self._shut_down = shut_down
        qInstallMessageHandler(self._take_qt_message)
        self._application.aboutToQuit.connect(self._end_with_session)
        collector.exempt_existing_objects()
        if not self.is_quitting:
            self._application.exec()
        shut_down()

    @Slot()
    def quit(self) -> None:
        """Ends the loop. Any thread may call this."""
        self.is_quitting = True
        self._quit_requested.emit()

    @Slot()
    def _exit_loop(self) -> None:
        self._application.exit()  # unlike `quit`, no window can veto it

    @Slot()
    def _end_with_session(self) -> None:
        """Shuts down at logout, when Windows and macOS do not let `exec` return."""
        if not self.is_quitting:
            self._shut_down()

    def _take_qt_message(self, kind: QtMsgType, where: QMessageLogContext, message: str) -> None:
        """Logs a message, and shuts down if the display is lost, since Qt exits right after."""
        _log_qt_message(kind, where, message)
        if qt_messages.says_display_is_lost(message):
            self._display_lost.emit()
            time.sleep(_SECONDS_TO_HOLD_QT)  # reached only on a thread of Qt's own

    @Slot()
    def _shut_down_and_exit(self) -> None:
        self._shut_down()
        os._exit(0)

    def _catch_signals(self) -> None:
        """Quits on a signal. Python runs handlers only between bytecodes, so a socket wakes Qt."""
        self._wakeup, writer = (self._undo.enter_context(end) for end in socket.socketpair())
        writer.setblocking(False)
        self._undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        notifier = QSocketNotifier(self._wakeup.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._drain_wakeup)
        self._undo.callback(notifier.setEnabled, False)
        for number in (getattr(signal, name) for name in _QUIT_SIGNALS if hasattr(signal, name)):
            if number.name != "SIGHUP" or signal.getsignal(number) is not signal.SIG_IGN:  # nohup
                before = signal.signal(number, lambda *_: self.quit())
                self._undo.callback(signal.signal, number, before)

    @Slot()
    def _drain_wakeup(self) -> None:
        self._wakeup.recv(64)

    def _log_uncaught_errors(self) -> None:
        self._undo.callback(setattr, sys, "excepthook", sys.excepthook)
        self._undo.callback(setattr, threading, "excepthook", threading.excepthook)
        sys.excepthook = _log_uncaught
        threading.excepthook = lambda hook: _log_uncaught(*hook[:3])


def _application(with_widgets: bool) -> QCoreApplication:
    if not with_widgets:
        return QCoreApplication(["owl"])
    from PySide6.QtWidgets import QApplication

    application = QApplication(["owl"])
    application.setQuitOnLastWindowClosed(False)
    application.setApplicationName("Owl")
    application.setDesktopFileName("owl")
    return application


def _log_uncaught(_kind: object, error: BaseException | None, _trace: object) -> None:
    _log.error("uncaught error", exc_info=error)


def _log_qt_message(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    if kind is not QtMsgType.QtFatalMsg:
        _log.info("Qt: %s", message)
        return
    _log.critical("Qt: %s", message)
    if qt_messages.says_display_cannot_open(message):  # Qt would abort, with a core dump
        problem = "Owl cannot open the display. Check DISPLAY or WAYLAND_DISPLAY."
        print(OwlError(problem, remedy=_OPEN_HEADLESS), file=sys.stderr, flush=True)
        os._exit(1)
