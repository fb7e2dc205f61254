"""`owl conversations` and `owl integrate`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.handover import tool_folders
from owl_desktop.cli.params.names import project_option, project_or_here
from owl_desktop.cli.params.options import choice, examples, json_option
from owl_desktop.cli.terminal.output import dim, say
from owl_desktop.cli.terminal.table import Column, print_table, print_wrapped
from owl_desktop.cli.views.wording import when
from owl_desktop.control.conversations import (
    ConversationView,
    Integrate,
    ListConversations,
    SkillState,
    SkillView,
)


@click.command(epilog=examples("owl conversations", "owl conversations --project api"))
@project_option
@json_option
def conversations(project: str | None, as_json: bool) -> None:
    """List your recent conversations in a Project, to hand one over.

    “owl add --conversation ID” takes an id, or enough of its start to tell it from the others.
    """
    command = ListConversations(tool_folders=tool_folders(), **project_or_here(project))
    answer(send(command), as_json, _show_conversations)


def _show_conversations(found: Sequence[ConversationView]) -> None:
    if not found:
        say("No conversations found.")
    rows = [(each.id, dim(when(each.changed_at)), each.title) for each in found]
    print_table([Column(), Column(), Column(wrap=True)], rows)


@click.command(epilog=examples("owl integrate claude", "owl integrate codex --remove"))
@click.argument("tool", type=choice(["claude", "codex"]))
@click.option("--remove", is_flag=True, help="Take the skill out again.")
@json_option
def integrate(tool: str, remove: bool, as_json: bool) -> None:
    """Let your coding tool hand its conversation over to Owl.

    TOOL is claude or codex. This writes one small skill, named owl, among the tool's own. It never
    replaces or removes a skill that Owl did not write.
    """
    command = Integrate(driver=tool, remove=remove, tool_folders=tool_folders())
    answer(send(command), as_json, _show_skill)


def _show_skill(skill: SkillView) -> None:
    is_installed = skill.state is SkillState.INSTALLED
    if not skill.changed:
        say(f"{skill.title} does not have Owl's skill, so there is nothing to remove.")
        return
    for file in skill.files:
        say("Wrote " if is_installed else "Removed ", file)
    if is_installed:
        print_wrapped(f"In {skill.title}, type “{skill.call} finish this tonight”.")
