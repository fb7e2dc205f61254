"""The options with which `owl add` hands over what the user is in the middle of."""

import os

import click

from owl_desktop.cli.params.names import project_or_here
from owl_desktop.cli.params.options import together
from owl_desktop.control.conversations import HandoverOptions
from owl_desktop.system.encoding import path_as_text

handover_options = together(
    click.option(
        "--conversation", metavar="ID|last", help="Carry on a copy of this conversation of yours."
    ),
    click.option("--with-changes", is_flag=True, help="Take your uncommitted changes along."),
)


def tool_folders() -> dict[str, str]:
    """This shell may keep a tool's files somewhere that the app does not know of."""
    names = [name for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME") if os.environ.get(name)]
    return {name: path_as_text(os.path.abspath(os.environ[name])) for name in names}  # noqa: PTH100


def handover_from(conversation: str | None, with_changes: bool) -> HandoverOptions | None:
    if conversation is None and not with_changes:
        return None
    return HandoverOptions(
        conversation=conversation,
        with_changes=with_changes,
        cwd=project_or_here(None).get("cwd"),
        tool_folders=tool_folders(),
    )
