"""Carries what a command prints into its log, in flat memory and bounded space."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from owl_desktop.core.limits import MAX_RUN_LOG_BYTES, MIB
from owl_desktop.git.changes import as_text

_REDACTED = "[secret]"
_GAP = b"\n[Owl left out the middle of this output, which is too long.]\n"
_CHUNK_BYTES = MIB
_EXCERPT_START_BYTES = 4 * 1024
_EXCERPT_END_BYTES = 12 * 1024


class Output:
    """The command writes to a spool, which may hold the secret. The log never does."""

    def __init__(self, spool: Path, source: BinaryIO, log: BinaryIO, secret: str | None) -> None:
        self.spool = spool
        self._source = source
        self._log = log
        self._secret = secret.encode() if secret else b""
        self._flood_at = MAX_RUN_LOG_BYTES
        self._held = b""  # may be the start of the secret

    def take(self) -> bytes | None:
        """Logs and returns some of what is new. `None` if nothing is."""
        if os.fstat(self._source.fileno()).st_size > self._flood_at:
            raw = self._skip_flood()
        elif not (raw := self._source.read(_CHUNK_BYTES)):
            return None
        # The command has it open by now, so without a name it cannot outlive a crash.
        with suppress(OSError):
            self.spool.unlink()
        return self._write(self._redact(raw))

    def finish(self) -> Iterator[bytes]:
        """The rest, once the command has ended."""
        while (chunk := self.take()) is not None:
            yield chunk
        held, self._held = self._held, b""
        yield self._write(held)

    def _skip_flood(self) -> bytes:
        """Empties the spool, which the command appends to, keeping its end."""
        start = self._source.read(_CHUNK_BYTES)
        position = self._source.tell()
        skipped = self._source.seek(-_CHUNK_BYTES, os.SEEK_END) > position
        if not skipped:
            self._source.seek(position)
        end = self._source.read(8 * _CHUNK_BYTES)
        if sys.platform == "win32":  # there, the command would go on writing where it left off
            self._flood_at = self._source.tell() + MAX_RUN_LOG_BYTES
        else:
            self._source.truncate(0)
            self._source.seek(0)
        return start + (_GAP if skipped else b"") + end

    def _redact(self, raw: bytes) -> bytes:
        if not self._secret:
            return raw
        data = (self._held + raw).replace(self._secret, _REDACTED.encode())
        lengths = range(len(self._secret) - 1, 0, -1)
        cut = len(data) - next((n for n in lengths if data.endswith(self._secret[:n])), 0)
        self._held = data[cut:]
        return data[:cut]

    def _write(self, data: bytes) -> bytes:
        if self._log.tell() + len(data) > MAX_RUN_LOG_BYTES:
            self._drop_middle()
        self._log.write(data)
        self._log.flush()
        return data

    def _drop_middle(self) -> None:
        with Path(self._log.name).open("rb") as end:
            end.seek(-MAX_RUN_LOG_BYTES // 10, os.SEEK_END)
            self._log.seek(MAX_RUN_LOG_BYTES // 2)
            self._log.write(_GAP)
            shutil.copyfileobj(end, self._log, _CHUNK_BYTES)
        self._log.truncate()


@contextmanager
def capture(log: Path, scratch: Path, secret: str | None) -> Iterator[Output]:
    spool = scratch / f"{log.name}.spool"
    with spool.open("w+b", buffering=0) as source, log.open("wb") as sink:
        yield Output(spool, source, sink, secret)


def without_secret(text: str, secret: str | None) -> str:
    return text.replace(secret, _REDACTED) if secret else text


def storable(text: str, secret: str | None) -> str:
    """Valid text, without the secret."""
    return as_text(without_secret(text, secret))


def excerpt(log: Path) -> str:
    """The start and the end of a log."""
    with log.open("rb") as file:
        data = file.read(_EXCERPT_START_BYTES)
        if log.stat().st_size > _EXCERPT_START_BYTES + _EXCERPT_END_BYTES:
            file.seek(-_EXCERPT_END_BYTES, os.SEEK_END)
            data += _GAP
        return (data + file.read()).decode(errors="replace")
