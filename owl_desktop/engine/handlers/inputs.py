"""Checks what several commands take from the user."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from msgspec import UNSET
from msgspec.structs import asdict

from owl_desktop.agents.registry import check_variables
from owl_desktop.core import remedies
from owl_desktop.core.accounts import Account
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job
from owl_desktop.core.limits import MAX_DURATION_SECONDS, MAX_NAME_CHARS, MAX_PROMPT_BYTES, MIB
from owl_desktop.core.option_kinds import Word
from owl_desktop.core.option_kinds import check_range as check_range
from owl_desktop.core.options import OptionTable
from owl_desktop.core.projects import Project
from owl_desktop.core.record import Record
from owl_desktop.core.text import counted, first_line
from owl_desktop.core.units import format_duration
from owl_desktop.engine.context import Context

_Owner = TypeVar("_Owner", Project, Account)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


def given(options: Record) -> dict[str, Any]:
    """The options that were set."""
    return {name: value for name, value in asdict(options).items() if value is not UNSET}


def checked_prompt(text: str, what: str = "prompt") -> str:
    if "\0" in text:
        raise OwlError(f"The {what} is not text: it holds a NUL character.", field=what)
    if not first_line(text):
        raise OwlError(f"The {what} is empty. Say what the Agent should do.", field=what)
    if (size := len(text.encode(errors="replace"))) > MAX_PROMPT_BYTES:
        raise OwlError(
            f"The {what} is {size:,} bytes, and the limit is {MAX_PROMPT_BYTES // MIB} MiB. "
            "Put long material in a file of the repository, and name that.",
            field=what,
        )
    return text.strip("\n").rstrip()


def checked_name(kind: str, text: str, others: Iterable[_Named]) -> str:
    name = text.strip()
    if not name or name != first_line(name, MAX_NAME_CHARS) or name.startswith("-"):
        raise OwlError(
            f"A name must be one line of 1 to {MAX_NAME_CHARS} characters that does not begin "
            f"with a dash, unlike “{first_line(text, 80)}”.",
            field="name",
        )
    if any(other.name.casefold() == name.casefold() for other in others):
        raise OwlError(f"The {kind} “{name}” exists already. Choose another name.", field="name")
    return name


def check_duration(seconds: float, least: float, what: str, field: str) -> None:
    if math.isnan(seconds) or not least <= seconds <= MAX_DURATION_SECONDS:
        bounds = f"{format_duration(least)} to {format_duration(MAX_DURATION_SECONDS)}"
        raise OwlError(f"{what} must be from {bounds}.", field=field)


def checked_word(text: str | None, what: str) -> str | None:
    """For a value that becomes an argument of git or of a tool."""
    word = (text or "").strip()
    return Word(what).checked(word) if word else None


def with_options(ctx: Context, table: OptionTable[_Owner], old: _Owner, options: Record) -> _Owner:
    """Returns the Project or the Account with the table's options that were set."""
    new = table.changed(old, options, lambda name: ctx.ledger.account_named(name).id)
    check_variables(new.env)
    return new


def project_for(ctx: Context, name: str | None, cwd: str | None) -> Project:
    """The Project named, or else the one whose folder the user is in."""
    if name is not None:
        return ctx.ledger.project_named(name)
    projects = ctx.ledger.live_projects
    if not projects:
        raise OwlError("There is no Project yet.", field="project", remedy=remedies.ADD_PROJECT)
    for folder in (Path(cwd), *Path(cwd).parents) if cwd else ():
        starting_here = [each for each in projects if Path(each.path, each.folder) == folder]
        if here := starting_here or [each for each in projects if Path(each.path) == folder]:
            if len(here) == 1:
                return here[0]
            break
    names = ", ".join(project.name for project in projects)
    raise OwlError(f"Say which Project, with --project: {names}.", field="project")


def refuse_if_in_use(name: str, unfinished: Sequence[Job]) -> None:
    if unfinished:
        ids = ", ".join(f"#{job.id}" for job in unfinished[:10])
        raise OwlError(
            f"{name} still has {counted(len(unfinished), 'unfinished Job')} "
            f"({ids}{', …' if len(unfinished) > 10 else ''}). Accept or drop them first."
        )
