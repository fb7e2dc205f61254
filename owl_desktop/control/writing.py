"""What helps with writing a Job."""

from owl_desktop.control.command import Query
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy


class Choices(Record, frozen=True, kw_only=True):
    files: tuple[str, ...] = ()  # those of the base, from the repository's top, shortest first
    branches: tuple[str, ...] = ()  # the most recently changed first
    models: tuple[str, ...] = ()
    efforts: tuple[str, ...] = ()


class ListChoices(Query[Choices], frozen=True):
    project: str
    base: str | None = None


class Unseen(Record, frozen=True):
    paths: tuple[str, ...] = ()
    warning: str = ""
    remedy: Remedy | None = None


class FindUnseen(Query[Unseen], frozen=True):
    """Which of the `paths` that a prompt names are in the user's checkout and not in a Job's."""

    project: str
    paths: tuple[str, ...]
    base: str | None = None
    cwd: str | None = None
