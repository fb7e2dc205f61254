"""Gives a Run's Agent the Job's attachments, as copies outside the worktree."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Attached
from owl_desktop.core.attachments import Attachment
from owl_desktop.core.kit import Item, Kind
from owl_desktop.runs.execution.briefing import Briefing
from owl_desktop.system.paths import Paths

_ABOUT = """\
## Files that the user attached

They are outside the worktree. Copy one into it only if the task asks for that."""


def lay_out(paths: Paths, attachments: Sequence[Attachment], folder: Path) -> tuple[Attached, ...]:
    """Those of which Owl still has a copy."""
    laid_out = []
    for each in attachments:
        if (copy := paths.attachments / each.copy).is_file():
            folder.mkdir(exist_ok=True)
            path = shutil.copyfile(copy, folder / each.name)
            image_id = f"image {copy.parent.name}" if each.image_type else ""
            laid_out.append(Attached(path, each.image_type, image_id))
    return tuple(laid_out)


def for_conversation(attached: Sequence[Attached], file: Path) -> tuple[Attached, ...]:
    """An image that the conversation has goes as a plain file. Each request pays for every copy."""
    unseen = {each.image_id.encode() for each in attached if each.image_id}
    with suppress(OSError), file.open("rb") as lines:
        while unseen and (line := lines.readline()):
            unseen = {each for each in unseen if each not in line}
    return tuple(
        each if each.image_id.encode() in unseen else replace(each, image_type=None)
        for each in attached
    )


def naming(briefing: Briefing, attached: Sequence[Attached]) -> Briefing:
    listed = "\n".join(f"- `{each.path.as_posix()}` {each.image_id}".rstrip() for each in attached)
    prompt = f"{briefing.prompt}\n\n{_ABOUT}\n\n{listed}"
    return replace(briefing, prompt=prompt) if attached else briefing


def as_items(attachments: Sequence[Attachment], attached: Sequence[Attached]) -> list[Item]:
    names = {each.path.name for each in attached}
    return [
        Item(Kind.ATTACHMENT, each.name, left_out="" if each.name in names else "its copy is gone")
        for each in attachments
    ]
