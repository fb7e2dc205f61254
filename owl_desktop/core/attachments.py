"""The files that the user attached to a Job. Owl keeps a copy of each."""

import re
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import PurePosixPath

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.limits import MAX_ATTACHED_BYTES, MAX_ATTACHMENTS, MIB
from owl_desktop.core.record import Record
from owl_desktop.core.text import printable

# The kinds of image that both models take, by their first bytes.
_IMAGES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
# Some system refuses each of these in a name. Codex takes a comma to part two names.
_UNFIT = re.compile(r'[<>:"/\\|?*,`@$\t\n]')
_STEM_CHARS, _SUFFIX_CHARS = 48, 10


class Attachment(Record, frozen=True):
    name: str  # no other of its Job has it
    copy: str  # the path of Owl's copy, from the folder that has them all
    size_bytes: int
    image_type: str | None = None  # such as "image/png"


def image_type(data: bytes) -> str | None:
    return next((kind for kind, start in _IMAGES.items() if start.match(data)), None)


def fit_name(name: str) -> str:
    """A name that every system can store, and that no tool reads as syntax."""
    path = PurePosixPath(_UNFIT.sub("_", printable(name)).strip())
    return (path.stem[:_STEM_CHARS] + path.suffix[:_SUFFIX_CHARS]).rstrip(". ") or "file"


def check_room(sizes_bytes: Sequence[int]) -> None:
    if len(sizes_bytes) > MAX_ATTACHMENTS:
        message = f"That makes {len(sizes_bytes):,} files, and a Job may have {MAX_ATTACHMENTS}."
        raise OwlError(message, field="attach")
    if sum(sizes_bytes) > MAX_ATTACHED_BYTES:
        raise OwlError(
            f"That makes {sum(sizes_bytes):,} bytes of attachments, and a Job may have "
            f"{MAX_ATTACHED_BYTES // MIB} MiB. Name a larger file's path in the prompt.",
            field="attach",
        )


def changed(
    old: Sequence[Attachment], added: Sequence[Attachment], removed: Collection[str] = ()
) -> tuple[Attachment, ...]:
    """A new one whose name is taken gets a number."""
    names = [each.name for each in old]
    for name in removed:
        if name not in names:
            raise unknown_name("attachment", name, names, field="attach")
    result = [each for each in old if each.name not in removed]
    for each in added:
        result.append(replace(each, name=_free_name(each.name, result)))
    check_room([each.size_bytes for each in result])
    return tuple(result)


def _free_name(name: str, others: Sequence[Attachment]) -> str:
    taken, path = {each.name.casefold() for each in others}, PurePosixPath(name)
    names = (name if n == 1 else f"{path.stem}-{n}{path.suffix}" for n in count(1))
    return next(each for each in names if each.casefold() not in taken)
