"""Carries out one command while the app is closed, with the app's own Scheduler."""

import threading
from collections.abc import Callable
from typing import cast

from owl_desktop.control.app import GetStatus
from owl_desktop.control.command import Command, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.context import Listener
from owl_desktop.engine.instance import open_store, real_ports
from owl_desktop.engine.logs import logging_to
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.system.machine import read_machine
from owl_desktop.system.paths import Paths


def handle_offline(paths: Paths, command: Command[Reply], request_id: str) -> Reply:
    """The caller must hold the lock."""
    answers: list[object] = []
    with logging_to(paths, errors_only=True), open_store(paths) as store:
        ports = real_ports(paths, Listener())
        scheduler = Scheduler(store, ports, serving=False)
        if isinstance(command, GetStatus):
            scheduler.machine_changed(read_machine(scheduler.snapshot().world.settings.idle_after))
        scheduler.submit(command, answers.append, request_id)
        try:
            _turn_until(scheduler, lambda: bool(answers) and not scheduler.has_tasks)
        finally:
            scheduler.shut_down()
            _turn_until(scheduler, lambda: scheduler.is_stopped)
            ports.background.join()
    if isinstance(answers[0], OwlError):
        raise answers[0]
    return cast(Reply, answers[0])


def _turn_until(scheduler: Scheduler, is_over: Callable[[], bool]) -> None:
    woken = threading.Event()
    scheduler.mailbox.wake = woken.set
    while True:
        woken.clear()
        seconds = scheduler.turn()
        if is_over():
            return
        woken.wait(min(seconds, 1))  # Windows delivers Ctrl+C only between waits
