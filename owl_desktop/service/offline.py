"""Carries out one command while the app is closed, with the app's own Scheduler."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import cast

from owl_desktop.control.app import GetStatus
from owl_desktop.control.command import Command, Reply
from owl_desktop.control.evening import GetEvening
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.context import Listener
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.service.logs import logging_to
from owl_desktop.service.wiring import open_store, real_ports
from owl_desktop.system.machine import read_machine
from owl_desktop.system.paths import Paths

_POLL_SECONDS = 0.5  # Windows delivers Ctrl+C only between waits


def handle_offline(paths: Paths, command: Command[Reply], request_id: str) -> Reply:
    """Returns the reply to a command, or raises its error. The caller must hold the lock."""
    answers: list[object] = []
    with logging_to(paths, errors_only=True), open_store(paths) as store:
        ports = real_ports(paths, Listener())
        scheduler = Scheduler(store, ports, serving=False)
        if isinstance(command, GetStatus | GetEvening):
            scheduler.machine_changed(read_machine(scheduler.snapshot().world.settings.idle_after))
        scheduler.submit(command, answers.append, request_id)
        # On a thread of its own, so that Ctrl+C cannot land in the middle of a step.
        with ThreadPoolExecutor(1, "scheduler") as thread:
            try:
                turning = thread.submit(_turn_until_answered, scheduler, answers)
                while not turning.done():
                    wait([turning], _POLL_SECONDS)
            finally:
                scheduler.shut_down()
        ports.background.join()
    turning.result()
    if isinstance(answers[0], OwlError):
        raise answers[0]
    return cast(Reply, answers[0])


def _turn_until_answered(scheduler: Scheduler, answers: list[object]) -> None:
    woken = threading.Event()
    scheduler.mailbox.wake = woken.set
    while True:
        woken.clear()
        seconds = scheduler.turn()
        if scheduler.is_stopped:
            return
        if answers and not scheduler.has_tasks:
            scheduler.shut_down()
        woken.wait(seconds)
