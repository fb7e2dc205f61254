import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from logging.handlers import RotatingFileHandler

from owl_desktop.core.limits import MIB
from owl_desktop.system.paths import Paths

_LOG_BYTES = 5 * MIB
_OLD_LOGS_KEPT = 3


@contextmanager
def logging_to(paths: Paths, *, errors_only: bool = False) -> Iterator[None]:
    """The caller must hold the lock, since only one process may rotate the log."""
    file = RotatingFileHandler(
        paths.app_log, "a", _LOG_BYTES, _OLD_LOGS_KEPT, "utf-8", True, "backslashreplace"
    )
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logger = logging.getLogger("owl_desktop")
    logger.setLevel(logging.ERROR if errors_only else logging.INFO)
    logger.addHandler(file)
    logging.raiseExceptions = False  # a full disk is reported where it matters
    try:
        with closing(file):
            yield
    finally:
        logger.removeHandler(file)
