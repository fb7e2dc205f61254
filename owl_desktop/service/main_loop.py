"""Qt's event loop on the main thread, with what Python needs to live safely inside it."""

import gc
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

from owl_desktop.service.workarounds.collector import collecting_here
from owl_desktop.service.workarounds.heap import return_large_blocks_when_freed

_log = logging.getLogger(__name__)

_QUIT_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
_DISPLAY_LOST = ("The X11 connection broke", "The Wayland connection")
_SECONDS_TO_HOLD_QT = 30
_SWITCH_SECONDS = 0.001  # how long a freeze may wait, at each of its steps, for a busy thread


class MainLoop(QObject):
    """From `with` on, a signal to quit is remembered, so start-up is never cut in half."""

    _quit_requested = Signal()
    _display_lost = Signal()

    def __init__(self, *, with_widgets: bool) -> None:
        qInstallMessageHandler(_log_qt_message)
        self._application = QCoreApplication.instance() or _application(with_widgets)
        super().__init__()
        self._undo = ExitStack()
        self.is_quitting = False
        self._shut_down: Callable[[], None] = lambda: None
        self._quit_requested.connect(self._leave, Qt.ConnectionType.QueuedConnection)
        self._display_lost.connect(self._shut_down_and_exit)

    def __enter__(self) -> Self:
        self._catch_signals()
        self._log_uncaught_errors()
        self._undo.enter_context(collecting_here())
        return_large_blocks_when_freed()
        self._undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        qInstallMessageHandler(None)

    def run(self, shut_down: Callable[[], None]) -> None:
        """Calls `shut_down` after the loop, and sooner wherever the process is about to end.

        So it may be called twice, or from within itself, and must then do what is left.
        """
        self._shut_down = shut_down
        qInstallMessageHandler(self._take_qt_message)
        self._application.aboutToQuit.connect(self._end_with_session)
        gc.freeze()  # what start-up made lives as long as the app, so no collection need visit it
        if not self.is_quitting:
            self._application.exec()
        shut_down()

    @Slot()
    def quit(self) -> None:
        """For any thread."""
        self.is_quitting = True
        self._quit_requested.emit()

    @Slot()
    def _leave(self) -> None:
        self._application.exit()  # unlike `quit`, no window can veto it

    @Slot()
    def _end_with_session(self) -> None:
        """At logout, Windows and macOS end the process without letting `exec` return."""
        if not self.is_quitting:
            self._shut_down()

    def _take_qt_message(self, kind: QtMsgType, where: QMessageLogContext, message: str) -> None:
        """A logout may take the display first. Qt exits right after it has said so."""
        _log_qt_message(kind, where, message)
        if message.startswith(_DISPLAY_LOST):
            self._display_lost.emit()
            time.sleep(_SECONDS_TO_HOLD_QT)  # reached only on a thread of Qt's own

    @Slot()
    def _shut_down_and_exit(self) -> None:
        self._shut_down()
        os._exit(0)

    def _catch_signals(self) -> None:
        """Python runs a handler only between bytecodes, so a socket wakes the sleeping loop."""
        self._bell, ringer = (self._undo.enter_context(end) for end in socket.socketpair())
        ringer.setblocking(False)
        self._undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(ringer.fileno()))
        notifier = QSocketNotifier(self._bell.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._hear_bell)
        self._undo.callback(notifier.setEnabled, False)
        for number in (getattr(signal, name) for name in _QUIT_SIGNALS if hasattr(signal, name)):
            if number.name != "SIGHUP" or signal.getsignal(number) is not signal.SIG_IGN:  # nohup
                before = signal.signal(number, lambda *_: self.quit())
                self._undo.callback(signal.signal, number, before)

    @Slot()
    def _hear_bell(self) -> None:
        self._bell.recv(64)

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
    if "platform plugin" in message:  # Qt would abort, with a core dump
        advice = "Check DISPLAY or WAYLAND_DISPLAY, or run: owl app --headless"
        print(f"Owl cannot open the display. {advice}", file=sys.stderr, flush=True)
        os._exit(1)
