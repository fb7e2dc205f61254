"""What a Project's Agents get of the user's skills and servers."""

from collections.abc import Sequence

from owl_desktop.cli.terminal.output import dim, say
from owl_desktop.cli.terminal.table import Column, print_table
from owl_desktop.core.kit import KIND_WORDS, Item, Source

_SOURCES = {Source.USER: "You", Source.REPOSITORY: "The repository"}


def show_kit(kit: Sequence[Item]) -> None:
    if not kit:
        say("Its tool has no skills, commands, notes or MCP servers of yours or the repository's.")
        return
    rows = [
        (
            f"/{item.name}" if item.can_be_called else item.name,
            KIND_WORDS[item.kind],
            _SOURCES[item.source],
            dim(f"Left out: {item.left_out}") if item.left_out else item.about,
        )
        for item in kit
    ]
    print_table([Column("Name"), Column("Kind"), Column("From"), Column("About", wrap=True)], rows)
