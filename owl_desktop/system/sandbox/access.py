"""What a sandboxed command may see and change."""

import os
from collections.abc import Iterable
from pathlib import Path

from owl_desktop.core.record import Record


class Access(Record, frozen=True, kw_only=True):
    """The rule with the longest path decides. Other files are read-only, or absent if temporary."""

    writable: tuple[Path, ...] = ()
    readable: tuple[Path, ...] = ()  # and no more, whatever folder they lie in
    hidden: tuple[Path, ...] = ()
    opened: tuple[Path, ...] = ()  # never hidden, and the sockets in them can be reached


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))


def existing(paths: Iterable[Path]) -> list[Path]:
    """Where those that exist really are."""
    return sorted({real(path) for path in paths if os.path.exists(path)})  # noqa: PTH110 (never raises)


def is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
