"""Wires the app together, and owns the order of start-up and shutdown."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Literal

import owl_desktop.service.workarounds.import_hook  # noqa: F401
from owl_desktop import __version__
from owl_desktop.core.errors import OwlError
from owl_desktop.service.client import Client, attempts, lock_is_held
from owl_desktop.service.host import Host
from owl_desktop.service.lock import lock_if_free
from owl_desktop.service.logs import exiting_if_stuck, logging_to
from owl_desktop.service.machine_bridge import MachineBridge
from owl_desktop.service.main_loop import MainLoop
from owl_desktop.service.wiring import open_store, real_ports
from owl_desktop.system.machine import MachineWatcher, SystemMachineWatcher
from owl_desktop.system.paths import Paths

ALREADY_RUNNING = "already_running"

# Runs get 5 s to end. Whatever is cut off after this is left to the wardens and to recovery.
_LONGEST_SHUTDOWN_SECONDS = 15

if TYPE_CHECKING:
    from owl_desktop.gui.desktop import Desktop

_log = logging.getLogger(__name__)


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def run_app(
    paths: Paths,
    *,
    window: Literal["shown", "hidden", "none"],
    serving: bool = True,
    watcher: MachineWatcher | None = None,
    companion: Callable[[], None] | None = None,
    banner: str | None = None,
    ends_on_review: bool = False,  # once `companion` is done, the window shows the Review page
) -> int:
    """Runs the app on the main thread until it quits.

    Unless `serving`, it starts only the Jobs that it is told to. `companion` runs on a thread of
    its own once the socket listens; an error in it ends the app, and is raised again here.
    """
    # Shutdown is the stack in reverse. The companion may need the lock to finish, so it is outside.
    with ThreadPoolExecutor(1, "companion") as companions, ExitStack() as outer:
        loop = outer.enter_context(MainLoop(with_widgets=window != "none"))
        if window != "none":
            outer.enter_context(_showing_refusals())
        stack = outer.enter_context(ExitStack())
        if not _take_lock(stack, paths, loop):
            return 0
        host = _open_engine(stack, paths, serving=serving)
        host.quit_wanted.connect(loop.quit)
        host.has_tray = None if window == "none" else _has_tray()
        stack.enter_context(closing(MachineBridge(host, watcher or SystemMachineWatcher())))
        desktop = None
        if window != "none":  # first, since the Scheduler's start-up would hold up the tray icon
            desktop = _open_desktop(host, loop, paths, show=window == "shown", banner=banner)
        host.start()
        stack.callback(host.stop)
        if desktop:
            stack.callback(desktop.close)
        if companion:
            accompanying = companions.submit(companion)
            accompanying.add_done_callback(lambda done: done.exception() and loop.quit())
            if desktop and ends_on_review:
                accompanying.add_done_callback(lambda _: desktop.review_wanted.emit())
        loop.run(partial(_shut_down, stack, paths))
    if companion:
        accompanying.result()
    if host.loss:
        raise host.loss
    return 0


def _take_lock(stack: ExitStack, paths: Paths, loop: MainLoop) -> bool:
    """Waits for the lock. Returns False if the app was told to quit meanwhile."""
    for _ in attempts(longest_pause=0.01):  # sooner than the commands, which it can then serve
        if Client(paths).app_is_running():
            raise OwlError(
                "Owl is running already, as the app or for “owl start”.", code=ALREADY_RUNNING
            )
        with ExitStack() as attempt:
            if attempt.enter_context(lock_if_free(paths)):
                stack.push(attempt.pop_all())
                return True
        if loop.is_quitting:
            return False
    raise lock_is_held(paths)


def _open_engine(stack: ExitStack, paths: Paths, *, serving: bool) -> Host:
    stack.enter_context(logging_to(paths))
    _log.info("Owl %s starting", __version__)
    stack.callback(_log.info, "shutdown complete")
    try:
        store = stack.enter_context(open_store(paths))
        return Host(store, partial(real_ports, paths), serving=serving)
    except OwlError as error:
        _log.error("%s", error)
        raise


def _shut_down(stack: ExitStack, paths: Paths) -> None:
    _log.info("shutting down")
    with exiting_if_stuck(paths, _LONGEST_SHUTDOWN_SECONDS):
        stack.close()


def _has_tray() -> bool:
    from PySide6.QtWidgets import QSystemTrayIcon

    return QSystemTrayIcon.isSystemTrayAvailable()


def _open_desktop(
    host: Host, loop: MainLoop, paths: Paths, *, show: bool, banner: str | None
) -> "Desktop":
    from owl_desktop.gui.desktop import Desktop

    desktop = Desktop(host.link, paths, show_window=show, banner=banner)
    desktop.quit_requested.connect(loop.quit)
    return desktop


@contextmanager
def _showing_refusals() -> Iterator[None]:
    try:
        yield
    except OwlError as error:
        if error.code != ALREADY_RUNNING and not (sys.stderr and sys.stderr.isatty()):
            from owl_desktop.gui.last_words import show_last_words

            show_last_words(error.message)
        raise
