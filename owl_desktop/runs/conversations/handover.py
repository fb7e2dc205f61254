"""Copies what the user hands over as it is now, since they may go on working after that."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.conversations.registry import require_archive
from owl_desktop.control.conversations import HandoverOptions
from owl_desktop.core.conversations.records import Handover
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.core.projects import Project
from owl_desktop.git.repo import UnfitError
from owl_desktop.runs.conversations import uncommitted
from owl_desktop.runs.conversations.finding import Finder
from owl_desktop.runs.tools import open_repo
from owl_desktop.system.folders import delete_folder, make_private_folder
from owl_desktop.system.paths import Paths

_FOLDER = "handed-over"
_ADDED_WITHIN_SECONDS = 86_400


def take(finder: Finder, options: HandoverOptions, title: str) -> tuple[Handover, str | None]:
    """With it, the branch that the changes were made on. If it refuses, it leaves nothing."""
    folder, handover = finder.paths.data / _FOLDER / secrets.token_hex(8), Handover()
    try:
        if options.conversation is not None:
            found = finder.named(options.conversation)
            make_private_folder(folder)
            copy = replace(found.conversation, folder=str(folder))
            require_archive(copy.driver).copy(found.file, copy, Path(found.cwd))
            handover = Handover(conversation=copy, title=found.title)
        if not options.with_changes:
            return handover, None
        taken = uncommitted.take(finder.checkout(), finder.project, f"Begin: {title}")
    except (OwlError, OSError) as error:
        delete_folder(folder)
        if isinstance(error, OwlError):
            raise
        raise OwlError(f"Nothing was added. {describe_os_error(error)}") from error
    return replace(handover, uncommitted=taken.uncommitted, left_out=taken.left_out), taken.branch


def delete(project: Project, handover: Handover) -> None:
    """Owl's copies. Safe to repeat."""
    if handover.conversation:
        try:
            delete_folder(Path(handover.conversation.folder))
        except OSError as error:
            raise OwlError(describe_os_error(error)) from error
    if changes := handover.uncommitted:
        with suppress(UnfitError):  # the ref has gone with the repository
            open_repo(project, lambda: False).set_refs(
                {changes.ref: None, changes.replaced_ref: None}
            )


def sweep(paths: Paths, in_use: Iterable[Handover]) -> None:
    """Deletes the copies that were made for Jobs which a crash kept from being added."""
    names = {Path(each.conversation.folder).name for each in in_use if each.conversation}
    for folder in (paths.data / _FOLDER).glob("*"):
        with suppress(OSError):
            is_old = folder.stat().st_mtime < time.time() - _ADDED_WITHIN_SECONDS
            if is_old and folder.name not in names:
                delete_folder(folder)
