"""Gives a Run's Agent the Job's attachments, as copies outside the worktree."""

import shutil
from collections.abc import Sequence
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
            laid_out.append(Attached(shutil.copyfile(copy, folder / each.name), each.image_type))
    return tuple(laid_out)


def naming(briefing: Briefing, attached: Sequence[Attached]) -> Briefing:
    listed = "\n".join(f"- `{each.path.as_posix()}`" for each in attached)
    prompt = f"{briefing.prompt}\n\n{_ABOUT}\n\n{listed}"
    return replace(briefing, prompt=prompt) if attached else briefing


def as_items(attachments: Sequence[Attachment], attached: Sequence[Attached]) -> list[Item]:
    names = {each.path.name for each in attached}
    return [
        Item(Kind.ATTACHMENT, each.name, left_out="" if each.name in names else "its copy is gone")
        for each in attachments
    ]
