"""Gives the user a Job's conversation as one of their own, to carry on in their tool."""

import sys
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from owl_desktop.agents.conversations.archive import Archive
from owl_desktop.agents.conversations.registry import require_archive
from owl_desktop.control.conversations import TalkView
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.conversations.carrying_on import Source
from owl_desktop.core.conversations.records import Beginning
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.core.jobs import Job
from owl_desktop.core.projects import Project
from owl_desktop.core.text import name_paths
from owl_desktop.runs.identities import Identities
from owl_desktop.system import editors, terminals
from owl_desktop.system.bundle import console_argv, inherited
from owl_desktop.system.paths import Paths


def prepare(
    paths: Paths, job: Job, project: Project, account: Account, sources: Iterable[Source]
) -> TalkView:
    """Owl's own conversation stays as it is. A second talk carries the first one on."""
    archive, top = require_archive(account.driver), _worktree(job)
    start = top / project.folder if (top / project.folder).is_dir() else top
    folder = archive.folder_of(Identities(paths).without_secret(account), project.env)
    usable = (each for each in sources if each.conversation.driver == archive.driver)
    found = ((each, file) for each in usable if (file := archive.locate(each.conversation)))
    source, file = next(found, (None, None))
    if source is None or file is None:
        raise OwlError(f"{archive.title} no longer has the conversation of #{job.id}.")
    conversation = source.conversation
    if source.began is not Beginning.TAKEN_BACK or Path(conversation.folder) != folder:
        conversation = replace(conversation, id=str(uuid.uuid4()), folder=str(folder))
        try:
            archive.copy(file, conversation, start)
        except OSError as error:
            message = f"Owl cannot copy the conversation. {describe_os_error(error)}"
            raise OwlError(message) from error
    return TalkView(
        account=account,
        conversation=conversation,
        folder=str(start),
        env=project.env,
        warnings=tuple(_warnings(archive, job, account)),
    )


def _warnings(archive: Archive, job: Job, account: Account) -> Iterator[str]:
    files, left_out = (job.changes.files, job.changes.left_out) if job.changes else ((), ())
    paths = [each.path for each in files if each.status != "deleted"]
    paths += [each.path for each in left_out]
    if settings := [each for each in paths if archive.settings & {*PurePosixPath(each).parts}]:
        yield (
            f"#{job.id} changed {name_paths(settings)}. By hand, {archive.title} starts the hooks "
            "and servers that such files name, outside any sandbox."
        )
    if account.sign_in is SignIn.API_KEY and not archive.takes_key_by_hand:
        yield f"By hand, {archive.title} uses your own login, and not the key of {account.name}."


def command_for(paths: Paths, view: TalkView) -> tuple[list[str] | str, dict[str, str]]:
    """In the caller's own process, so that the tool gets its terminal's whole environment."""
    identity = Identities(paths).signed_in(view.account, lambda: False)
    invocation = require_archive(view.account.driver).by_hand(
        replace(identity, env=inherited()), view.env, view.conversation
    )
    command: list[str] | str = list(invocation.argv)
    env = invocation.env
    if sys.platform == "win32":
        from owl_desktop.system.windows.command_line import launch

        command, whole = launch(command, view.folder, env)
        env = dict(whole)
    return command, env


def open_terminal(paths: Paths, job: Job) -> None:
    # A terminal's server may start the command with an environment of its own.
    is_inherited = paths == Paths.standard() or sys.platform == "win32"
    home = [] if is_inherited else ["/usr/bin/env", f"OWL_HOME={paths.data}"]
    talk = [*console_argv(), "jobs", "talk", str(job.id), "--pause-on-error"]
    terminals.start_in_terminal([*home, *talk], str(_worktree(job)))


def _worktree(job: Job) -> Path:
    assert job.workspace, "a talk is allowed only with one"
    editors.find_within(top := Path(job.workspace.path), None)
    return top
