"""Writes owl.log."""

import faulthandler
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from owl_desktop.core.limits import MIB
from owl_desktop.system.paths import Paths

_LOG_BYTES = 5 * MIB
_OLD_LOGS_KEPT = 3


@contextmanager
def logging_to(paths: Paths, *, errors_only: bool = False) -> Iterator[None]:
    """Logs to owl.log. The caller must hold the lock, since only one process may rotate it."""
    file = RotatingFileHandler(
        paths.app_log,
        maxBytes=_LOG_BYTES,
        backupCount=_OLD_LOGS_KEPT,
        encoding="utf-8",
        errors="backslashreplace",
        delay=True,
    )
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logger = logging.getLogger("owl_desktop")
    level = logger.level
    logger.setLevel(logging.ERROR if errors_only else logging.INFO)
    logger.addHandler(file)
    logging.raiseExceptions = False  # a full disk is reported where it matters
    try:
        yield
    finally:
        logger.removeHandler(file)
        logger.setLevel(level)
        with suppress(OSError):
            file.close()


@contextmanager
def exiting_if_stuck(paths: Paths, seconds: float) -> Iterator[None]:
    """If the block takes longer, logs where every thread is and ends the process with status 1."""
    try:
        log = os.open(paths.app_log, os.O_WRONLY | os.O_APPEND)
    except OSError:
        log = os.open(os.devnull, os.O_WRONLY)
    faulthandler.dump_traceback_later(seconds, file=log, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        os.close(log)
