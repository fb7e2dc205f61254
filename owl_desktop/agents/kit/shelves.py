"""The folders that hold skills and the like. A repository's may have been written by anyone."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.files import is_inside, tool_folder
from owl_desktop.agents.kit.pages import Page, read_page
from owl_desktop.core.kit import OWLS_OWN_SKILL, Call, Item, Kind, Source
from owl_desktop.core.limits import MAX_TAUGHT_FILE_BYTES, MAX_TAUGHT_FILES, MIB
from owl_desktop.core.projects import Project
from owl_desktop.core.text import first_line
from owl_desktop.system.encoding import path_on_disk, readable

SKILL_FILE = "SKILL.md"
SKILLS_ARE_OFF = "the Project has skills turned off"
_MAX_FOLDERS = 2_000  # searched below one, since a link may lead to a whole disk


class Shelf(NamedTuple):
    """A folder such as `.claude`."""

    folder: Path
    top: Path | None = None  # of the repository, which its links must not leave

    @property
    def source(self) -> Source:
        return Source.REPOSITORY if self.top else Source.USER

    def holds(self, path: Path) -> bool:
        return self.top is None or is_inside(path, self.top)


class Found(NamedTuple):
    item: Item
    path: Path
    shelf: Shelf
    page: Page  # empty if it is left out

    def called(self, name: str) -> "Found":
        return self._replace(item=replace(self.item, name=name))

    def without(self, why: str) -> "Found":
        return self._replace(item=replace(self.item, left_out=why))


def users_shelves(tool: str, identity: Identity, env: Mapping[str, str]) -> list[Shelf]:
    """The folder that the Agent's tool uses, and then the user's own if that is another."""
    return list(dict.fromkeys(Shelf(tool_folder(each, tool)) for each in (env, identity.env)))


def repository_shelves(
    project: Project, worktree: Path | None, names: Sequence[str]
) -> list[Shelf]:
    """The checkout's come first: they are what the user has by day, and no Agent can edit them."""
    tops = filter(None, (Path(path_on_disk(project.path)), worktree))
    levels = project.folders_from_top[::-1]
    return [Shelf(top / level / name, top) for top in tops for level in levels for name in names]


def files_below(folder: Path, depth: int) -> Iterator[Path]:
    """Follows links, but enters no hidden folder, and none twice."""
    seen = set()
    for place, folders, files in islice(os.walk(folder, followlinks=True), _MAX_FOLDERS):
        here = Path(place)
        is_new = (real := here.resolve()) not in seen
        seen.add(real)
        goes_on = is_new and len(here.relative_to(folder).parts) < depth
        folders[:] = sorted(name for name in folders if goes_on and not name.startswith("."))
        if is_new:
            yield from (here / name for name in sorted(files) if not name.startswith("."))


def skills_on(shelf: Shelf, depth: int) -> Iterator[Found]:
    """Each has the name of its folder."""
    top = shelf.folder / "skills"
    files = (each for each in files_below(top, depth) if each.name == SKILL_FILE)
    for path in islice(files, MAX_TAUGHT_FILES):
        yield look_at(path, shelf, Kind.SKILL, path.parent.name)


def pages_on(shelf: Shelf, folder: str, kind: Kind, depth: int) -> Iterator[Found]:
    """Each is named for its path, as `web:test` is for `web/test.md`."""
    top = shelf.folder / folder
    files = (each for each in files_below(top, depth) if each.suffix == ".md")
    for path in islice(files, MAX_TAUGHT_FILES):
        yield look_at(path, shelf, kind, ":".join(path.relative_to(top).with_suffix("").parts))


def look_at(path: Path, shelf: Shelf, kind: Kind, name: str) -> Found:
    why = _obstacle(path, shelf)
    page = Page({}, "") if why else read_page(path)
    if kind in (Kind.SKILL, Kind.COMMAND) and OWLS_OWN_SKILL in (name, page.line("name")):
        why = "it is for handing work to Owl"
    about = page.line("description") or first_line(page.body)
    item = Item(kind, first_line(readable(name)), shelf.source, about, why)
    return Found(item, path, shelf, page)


def _obstacle(path: Path, shelf: Shelf) -> str:
    try:
        size = path.stat().st_size
        if not (path.is_file() and os.access(path, os.R_OK)):
            return "it cannot be read"
    except OSError:
        return "it cannot be read"
    if not shelf.holds(path):
        return "it links to a file outside the repository"
    # The checkout also has files that no Agent may see, such as .env.
    if shelf.top and path.resolve().suffix != ".md":
        return "it links to a file that is not Markdown"
    if size > MAX_TAUGHT_FILE_BYTES:
        return f"it is over the limit of {MAX_TAUGHT_FILE_BYTES // MIB} MiB"
    return ""


def given_of(found: Sequence[Found], call: Call | None) -> Iterator[Item]:
    """What a Run records. That includes a call of something that is not there."""
    yield from (each.item for each in found)
    if call and not any(each.item.answers_to(call.name) for each in found):
        yield Item(Kind.COMMAND, f"/{call.name}", left_out="it had no such skill or command")


def called_by(call: Call | None, found: Iterable[Found]) -> Found | None:
    named = (each for each in found if call and each.item.answers_to(call.name))
    return next((each for each in named if each.item.can_be_called), None)


def first_of_each_name(found: Iterable[Found]) -> list[Found]:
    chosen: dict[str, Found] = {}
    for each in found:
        chosen.setdefault(each.item.name, each)
    return sorted(chosen.values(), key=lambda each: each.item.name)
