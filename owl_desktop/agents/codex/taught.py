"""Finds the skills, custom prompts and notes that Codex has by day."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from owl_desktop.agents.codex.user_config import UserConfig
from owl_desktop.agents.driver import Identity
from owl_desktop.agents.kit.shelves import (
    SKILLS_ARE_OFF,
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
from owl_desktop.system.sandbox.access import real

NOTES_FILES = ("AGENTS.override.md", "AGENTS.md")
PROMPT_PREFIX = "prompts:"
_DEEPEST_SKILL = 6  # folders below a root, as Codex searches


def find_taught(
    identity: Identity, env: Mapping[str, str], project: Project, worktree: Path | None = None
) -> list[Found]:
    users = users_shelves("codex", identity, env)
    skills = every_skill(identity, env, project, worktree)
    prompts = (each for shelf in users for each in pages_on(shelf, "prompts", Kind.COMMAND, 0))
    named = (each.called(PROMPT_PREFIX + each.item.name) for each in prompts)
    notes = ((shelf.folder / name, shelf) for shelf in users for name in NOTES_FILES)
    first = next(((path, shelf) for path, shelf in notes if path.exists()), None)
    return [
        *first_of_each_name(chain(skills, named)),
        *([look_at(*first, Kind.NOTES, first[0].name)] if first else ()),
    ]


def with_options(found: Iterable[Found], user: UserConfig, *, has_skills: bool) -> list[Found]:
    """Codex has no switch for the notes in its own folder."""
    return [
        each
        if has_skills or (each.item.kind is Kind.NOTES and each.shelf.folder == user.folder)
        else each.without(SKILLS_ARE_OFF)
        for each in found
    ]


def shared_folders() -> tuple[Path, ...]:
    """Codex looks for skills in these, whatever its own folder is."""
    return Path.home() / ".agents", Path("/etc/codex")


def every_skill(
    identity: Identity, env: Mapping[str, str], project: Project, worktree: Path | None
) -> Iterator[Found]:
    """Even those that share a name. The first of those counts."""
    shelves = (
        *repository_shelves(project, worktree, (".agents", ".codex")),
        *users_shelves("codex", identity, env),
        *map(Shelf, shared_folders()),
    )
    turned_off = UserConfig(identity, env).skills_turned_off
    for found in chain.from_iterable(skills_on(each, _DEEPEST_SKILL) for each in shelves):
        found = found.called(found.page.line("name") or found.item.name)
        is_off = _is_among(found, turned_off)
        yield found.without("you turned it off in config.toml") if is_off else found


def _is_among(found: Found, entries: Sequence[Mapping[str, str]]) -> bool:
    paths = {real(each["path"]) for each in entries if "path" in each}
    return real(found.path) in paths or {"name": found.item.name} in entries
