"""Follows a file that another process writes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MAX_LINE_BYTES = 1024 * 1024


class GrowingFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def new_lines(self, *, finished: bool = False) -> Iterator[bytes]:
        """A very long line comes in pieces, and an unended one waits until the file is finished."""
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._offset)
            while line := file.readline(_MAX_LINE_BYTES):
                if not (finished or line.endswith(b"\n") or len(line) == _MAX_LINE_BYTES):
                    return
                self._offset += len(line)
                yield line
