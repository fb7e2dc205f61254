"""Whoever holds the lock is the one Owl of its home, and the only writer of its database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from owl_desktop.core.errors import OwlError
from owl_desktop.system.paths import Paths


@contextmanager
def lock_if_free(paths: Paths) -> Iterator[bool]:
    _require_text(paths)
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


def _require_text(paths: Paths) -> None:
    """The names of worktrees and logs are stored and sent as JSON."""
    for folder in map(str, paths):
        if (shown := folder.encode(errors="replace").decode()) != folder:
            raise OwlError(f"The name of {shown} is not valid UTF-8. Set OWL_HOME to one that is.")


class Tenancy:
    """Notices if the lock or the database is deleted or replaced under the running app.

    It would otherwise go on saving into a file that has no name, beside a second Owl.
    """

    def __init__(self, paths: Paths) -> None:
        self._files = {file: file.stat() for file in (paths.lock_file, paths.database)}

    def loss(self) -> OwlError | None:
        for file, held in self._files.items():
            with suppress(FileNotFoundError, NotADirectoryError):
                if os.path.samestat(held, file.stat()):
                    continue
            return OwlError(f"{file} was deleted or replaced while Owl ran, so Owl has quit.")
        return None
