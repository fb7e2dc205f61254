"""The lock that allows one Owl per home. Only its holder may write to the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from owl_desktop.core.errors import OwlError
from owl_desktop.system.paths import Paths


@contextmanager
def lock_if_free(paths: Paths) -> Iterator[bool]:
    """Holds the lock for the block and yields True, or yields False if another Owl has it."""
    _require_utf8(paths)
    try:
        paths.create()
        lock = FileLock(paths.lock_file, mode=0o600, blocking=False)
        lock.acquire()
    except Timeout:
        yield False
        return
    except OSError as error:
        raise OwlError(
            f"Owl cannot use {error.filename or paths.lock_file}: {error.strerror or error}. "
            "OWL_HOME can name another folder for its files."
        ) from error
    try:
        yield True
    finally:
        lock.release()


def _require_utf8(paths: Paths) -> None:
    """Refuses folders whose names are not UTF-8, since paths are stored and sent as JSON."""
    for folder in map(str, paths):
        if (shown := folder.encode(errors="replace").decode()) != folder:
            raise OwlError(f"The name of {shown} is not valid UTF-8. Set OWL_HOME to one that is.")


class HeldFiles:
    """Notices if the lock or the database is deleted or replaced under the running app.

    The app would otherwise keep saving into a deleted file, and a second Owl could start.
    """

    def __init__(self, paths: Paths) -> None:
        self._files = {file: file.stat() for file in (paths.lock_file, paths.database)}

    def loss(self) -> OwlError | None:
        """The error to quit with if one of the files was deleted or replaced."""
        for file, held in self._files.items():
            with suppress(FileNotFoundError, NotADirectoryError):
                if os.path.samestat(held, file.stat()):
                    continue
            return OwlError(f"{file} was deleted or replaced while Owl ran, so Owl has quit.")
        return None
