"""Hands what an Agent prints to its reader, a line at a time."""

from collections.abc import Callable

from owl_desktop.core.limits import MAX_ANSWER_ITEMS, MIB

_MAX_LINE_BYTES = 4 * MIB
_MAX_LINES_A_CHUNK = 2000


class Lines:
    """Splits chunks into lines for a reader, cutting those that are too long."""

    def __init__(self, reader: Callable[[bytes], None]) -> None:
        self._reader = reader
        self._unfinished = b""

    def feed(self, chunk: bytes) -> None:
        first, *rest = _split(chunk)
        self._unfinished += first[: _MAX_LINE_BYTES - len(self._unfinished)]
        for line in rest:
            self._reader(self._unfinished + b"\n")
            self._unfinished = line[:_MAX_LINE_BYTES]

    def finish(self) -> None:
        if self._unfinished:
            self._reader(self._unfinished)


def _split(chunk: bytes) -> list[bytes]:
    """Splits into lines. Keeps only the first, the last and the events if there are too many."""
    if chunk.count(b"\n") <= 2 * _MAX_LINES_A_CHUNK:
        return chunk.split(b"\n")
    *first, rest = chunk.split(b"\n", _MAX_LINES_A_CHUNK)
    middle, *last = rest.rsplit(b"\n", _MAX_LINES_A_CHUNK)
    events = (b"\n" + middle).split(b"\n{", MAX_ANSWER_ITEMS)[1:]
    return [*first, *(b"{" + event.partition(b"\n")[0] for event in events), *last]
