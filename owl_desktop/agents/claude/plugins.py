"""Copies skills, commands and subagents into plugins of Owl's making.

A plugin is the one way to load them without the settings beside them. A copy keeps only the front
matter that is known to be harmless: `allowed-tools` would let the Agent write anywhere, and
`isolation` would leave a worktree in the user's checkout.
"""

import re
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from owl_desktop.agents.files import is_inside
from owl_desktop.agents.kit.pages import Page
from owl_desktop.agents.kit.shelves import SKILL_FILE, Found, files_below
from owl_desktop.core.kit import Kind, Source
from owl_desktop.core.limits import MAX_KIT_BYTES, MAX_SKILL_BYTES, MAX_SKILL_FILES

PLUGINS = {Source.USER: "user", Source.REPOSITORY: "repo"}  # each is the prefix of its names

_OF_A_SKILL = (
    *("description", "when_to_use", "argument-hint", "arguments", "context", "agent", "paths"),
    *("disable-model-invocation", "user-invocable", "disallowed-tools"),
)
_OF_A_SUBAGENT = ("name", "description", "tools", "disallowedTools", "maxTurns", "skills")
_NAMING = {"agent": Kind.SUBAGENT, "skills": Kind.SKILL}
_NAME = re.compile(r"\w[\w:.-]*")
_DEEPEST_FILE = 10
_NOT_COPIED = "This skill's other files were too large to copy here. They are in {folder}\n\n"


def name_in_plugin(found: Found) -> str:
    return f"{PLUGINS[found.item.source]}:{found.item.name}"


def with_names_in_plugins(found: Sequence[Found]) -> Iterator[Found]:
    """A skill may name its subagent, and a subagent its skills."""
    names = {(each.item.kind, each.item.name): name_in_plugin(each) for each in found}

    def renamed(value: str, kind: Kind) -> str:
        return _NAME.sub(lambda name: names.get((kind, name[0]), name[0]), value)

    for each in found:
        fields = each.page.fields
        new = {key: renamed(fields[key], kind) for key, kind in _NAMING.items() if key in fields}
        yield each._replace(page=Page(fields | new, each.page.body))


class Plugins:
    def __init__(
        self,
        folder: Path,
        choices: Collection[str],
        may_read: Callable[[Path], bool],
        guard: Callable[[str], str],
    ) -> None:
        """`choices` has `model` and `effort`, if the files may choose them."""
        self._folder, self._choices = folder, choices
        self._may_read, self._guard = may_read, guard
        self._room_bytes = MAX_KIT_BYTES
        self.read_in_place: list[Path] = []  # the skills that were too large to copy

    @property
    def folders(self) -> list[Path]:
        return [folder for name in PLUGINS.values() if (folder := self._folder / name).exists()]

    def add(self, found: Found) -> None:
        plugin, lead = self._folder / PLUGINS[found.item.source], ""
        match found.item.kind:
            case Kind.SKILL:
                copy = plugin / "skills" / found.path.parent.name / SKILL_FILE
                lead = self._copy_files(found, copy.parent)
            case Kind.COMMAND:
                copy = plugin / found.path.relative_to(found.shelf.folder)
            case Kind.SUBAGENT:  # a folder would become part of its name
                copy = (
                    plugin
                    / "agents"
                    / "-".join(found.path.relative_to(found.shelf.folder).parts[1:])
                )
            case _:
                return
        keys = _OF_A_SUBAGENT if found.item.kind is Kind.SUBAGENT else _OF_A_SKILL
        body = self._guard(found.page.body) if found.shelf.top else found.page.body
        text = found.page.with_only((*keys, *self._choices), lead + body)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(text.encode(errors="replace"))

    def _copy_files(self, skill: Found, copy: Path) -> str:
        """Returns what the Agent must be told if they stay where they are."""
        source = skill.path.parent
        files = list(islice(files_below(source, _DEEPEST_FILE), MAX_SKILL_FILES + 1))
        wanted = [file for file in files if self._may_copy(file, skill)]
        size = sum(file.stat().st_size for file in wanted)
        if len(files) > MAX_SKILL_FILES or size > min(MAX_SKILL_BYTES, self._room_bytes):
            self.read_in_place.append(source)
            return _NOT_COPIED.format(folder=source.as_posix())
        self._room_bytes -= size
        for file in wanted:
            with suppress(PermissionError):  # the tool could not read it by day either
                (copy / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy / file.relative_to(source))
        return ""

    def _may_copy(self, file: Path, skill: Found) -> bool:
        """Another SKILL.md could be loaded with its front matter whole."""
        is_other = file.name.casefold() != SKILL_FILE.casefold() and file.is_file()
        is_its_own = skill.shelf.top is None or is_inside(file, skill.path.parent)
        return is_other and is_its_own and self._may_read(file)
