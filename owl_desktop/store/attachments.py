"""Owl's copies of attached files. Each has a folder of its own, and the database names it."""

import os
import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from owl_desktop.core.attachments import Attachment, check_room, fit_name, image_type
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import KEEP_DROPPED_SECONDS, MAX_ATTACHED_BYTES
from owl_desktop.system.encoding import path_on_disk, readable
from owl_desktop.system.folders import delete_folder
from owl_desktop.system.paths import Paths

_KEEP_UNNAMED_SECONDS = 3600  # a command may be about to store its name


def keep_copies(paths: Paths, files: Sequence[str]) -> list[Attachment]:
    """Returns once the copies are on disk. A refusal copies nothing."""
    sources = [Path(path_on_disk(file)) for file in dict.fromkeys(files)]
    try:
        check_room([_size_of(source) for source in sources])
        return [_keep(paths, source) for source in sources]
    except OSError as error:
        message = f"Cannot attach {error.filename or 'the file'}: {error.strerror}."
        raise OwlError(readable(message), field="attach") from error


def _size_of(source: Path) -> int:
    size = source.stat().st_size
    if size and source.is_file():
        return size
    why = "it is empty" if source.is_file() else "it is not a file"
    raise OwlError(readable(f"Cannot attach {source}: {why}."), field="attach")


def _keep(paths: Paths, source: Path) -> Attachment:
    with source.open("rb") as file:
        data = file.read(MAX_ATTACHED_BYTES + 1)  # it may have grown
    name = fit_name(readable(source.name))
    attachment = Attachment(name, f"{secrets.token_hex(8)}/{name}", len(data), image_type(data))
    copy = paths.attachments / attachment.copy
    copy.parent.mkdir(parents=True)
    with copy.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return attachment


def sweep(paths: Paths, wanted: Collection[Attachment], now: float) -> None:
    """Deletes the other copies, and images that were pasted long ago."""
    kept = {(paths.attachments / each.copy).parent for each in wanted}
    for top, seconds in (
        (paths.attachments, _KEEP_UNNAMED_SECONDS),
        (paths.pasted, KEEP_DROPPED_SECONDS),
    ):
        for folder in set(top.glob("*")) - kept:
            with suppress(OSError):  # left for the next sweep
                if folder.stat().st_mtime < now - seconds:
                    delete_folder(folder)
