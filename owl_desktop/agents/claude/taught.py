"""Finds the skills, commands, subagents, notes and rules that Claude Code has by day."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.kit.shelves import (
    Found,
    Shelf,
    first_of_each_name,
    look_at,
    pages_on,
    repository_shelves,
    skills_on,
    users_shelves,
)
from owl_desktop.core.kit import Kind
from owl_desktop.core.projects import Project

NOTES = "CLAUDE.md"
_DEEPEST_PAGE = 5


def find_taught(
    identity: Identity, env: Mapping[str, str], project: Project, worktree: Path | None = None
) -> list[Found]:
    """Of two with one name, the user's skill or command wins, and the repository's subagent."""
    users = users_shelves("claude", identity, env)
    repository = repository_shelves(project, worktree, [".claude"])
    both = [*users, *repository]
    skills = (_with_alias(each) for shelf in both for each in skills_on(shelf, depth=1))
    subagents = _pages([*repository, *users], "agents", Kind.SUBAGENT)
    with_notes = (shelf for shelf in users if (shelf.folder / NOTES).exists())
    return [
        *first_of_each_name(chain(skills, _pages(both, "commands", Kind.COMMAND))),
        *first_of_each_name(map(_under_its_own_name, subagents)),
        *first_of_each_name(look_at(on.folder / NOTES, on, Kind.NOTES, NOTES) for on in with_notes),
        *first_of_each_name(_pages(users, "rules", Kind.RULE)),
    ]


def _pages(shelves: Sequence[Shelf], folder: str, kind: Kind) -> Iterator[Found]:
    return (each for shelf in shelves for each in pages_on(shelf, folder, kind, _DEEPEST_PAGE))


def _with_alias(found: Found) -> Found:
    """A skill answers to its folder's name, and to the one in its front matter."""
    alias = found.page.line("name")
    return (
        found if alias == found.item.name else found._replace(item=replace(found.item, alias=alias))
    )


def _under_its_own_name(found: Found) -> Found:
    return found.called(found.page.line("name") or found.item.name)
