"""A task that has named fields, as a row of a table or an object in JSON has."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from owl_desktop.core.errors import OwlError
from owl_desktop.core.task_formats import finished
from owl_desktop.core.task_formats.tasks import check_count, key_of, task
from owl_desktop.core.task_list import Task
from owl_desktop.core.text import first_line


def _names(text: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in text.split(","))


# Each in order of preference, spelled as `plain_name` gives it.
TITLES = _names(
    """title, summary, task name, task title, issue title, card name, story title, subject, task,
    user story, story, content, name, to do, todo, action item, item, feature, issue, action,
    use case, tasks, titel, aufgabe, zusammenfassung, titre, tâche, título, tarea, tarefa, text,
    prompt, description, task description"""
)
_BODIES = _names(
    "body, description, card description, task description, desc, beschreibung, descripción"
)
_IDS = _names("issue key, identifier, key, number, id, task id, card id, story id, issue id, gid")
_ADDRESSES = _names("html url, web url, url, card url, issue url, permalink url, link")
_STATUSES = _names("status, state, task status, issue status, statut, estado")
_CATEGORIES = _names("status category, state type")
_FLAGS = _names(
    """done, is done, complete, completed, is completed, completed at, completed on, completed date,
    date completed, finished, passes, passed, passing, implemented, checked, is checked,
    closed, canceled, cancelled,
    canceled at, archived, archived at, is archived, is deleted, due complete, erledigt"""
)
# These count where the status says nothing, since a task that was reopened keeps them.
_HINTS = _names("resolved, resolution, resolution date, closed at, closed date, completion date")
_SHARES = _names("progress, percent complete, percent done, percent")
_PARTS = _names("section column, section, column, list, list name, bucket name, stage")
_KNOWN = {
    *TITLES,
    *_BODIES,
    *_IDS,
    *_ADDRESSES,
    *_STATUSES,
    *_CATEGORIES,
    *_FLAGS,
    *_HINTS,
    *_SHARES,
    *_PARTS,
}
_FOR_THE_AGENT = re.compile(
    r"""criteria|acceptance|^ac$|details?$|^notes?$|steps|^test|expected|actual\ (?:result|behav)
    |^actual$|requirements|definition\ of\ done|^files|^file$|^sub\ ?tasks|^checklist|^context""",
    re.VERBOSE,
)
_BOOKKEEPING = re.compile(
    r"""^(?:project|parent|epic|sprint|cycle|board|milestone|team|log\ work|attachment|label|tag)
    |assignee|reporter|creator|author|owner|watcher|member|user$|date|created|updated|modified
    |^due|viewed|started|triaged|changed|time|link|block|development
    |reaction|comment|^(?:last|sla)\ """,
    re.VERBOSE,
)
_PROSE = re.compile(r"\S(?: +\S+){3}")  # four words on a line
# Ids that a tracker gives once. Those such as 7 or US-001 begin again in each file.
_UNIQUE_ID = re.compile(
    r"(?!(?:US|TASK|STORY|REQ|FR|BUG|FEAT|TC|QA)-)[A-Z][A-Z\d]+-[1-9]\d*|[\da-f-]{12,}"
)


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """The same for “acceptanceCriteria” and “Custom field (Acceptance Criteria)”."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("%", " percent ")
    words = " ".join(re.findall(r"[^\W_]+", spaced.casefold())).removeprefix("custom field ")
    return _RUN_TOGETHER.get(words.replace(" ", ""), words)


_RUN_TOGETHER = {name.replace(" ", ""): name for name in sorted(_KNOWN, reverse=True)} | {
    "progresspercent": "progress",
    "acceptancecriteria": "acceptance criteria",
    "teststrategy": "test strategy",
}


def is_known(name: str) -> bool:
    return name in _KNOWN or name in ("priority", "assignee") or bool(_FOR_THE_AGENT.search(name))


@dataclass
class Entry:
    place: str
    values: dict[str, str] = field(default_factory=dict)  # by plain name
    key: str = ""  # if the format fixes it
    former_keys: tuple[str, ...] = ()

    def add(self, name: str, value: str) -> None:
        """A name may come twice, as Jira's “Comment” does."""
        self.values[name] = "\n".join(filter(None, (self.values.get(name), value)))

    def _first(self, names: Iterable[str]) -> str:
        return next(filter(None, map(self.values.get, names)), "")

    @property
    def title(self) -> str:
        return self._first(TITLES)

    @property
    def is_finished(self) -> bool:
        flags = [self.values[name] for name in _FLAGS if name in self.values]
        hints = [self.values[name] for name in _HINTS if name in self.values]
        if (
            any(map(finished.is_set, flags))
            or finished.names_finished_part(self._first(_PARTS))
            or finished.is_finished_status(self._first(_SHARES))
            or self.title.startswith(("[x] ", "[X] "))
            or (self.title.startswith(("~~", "✅ ", "✓ ", "✔ ")) and finished.has_mark(self.title))
        ):
            return True
        statuses = [each for each in (self._first(_CATEGORIES), self._first(_STATUSES)) if each]
        for verdict in map(finished.is_finished_status, statuses):
            if verdict is not None:
                return verdict
        if statuses and not flags and not hints:
            status = first_line(statuses[-1], 60)
            raise OwlError(
                f"{self.place}: Owl cannot tell whether the status “{status}” "
                "means finished, so nothing was added. Change it to “To do” or “Done”, or export "
                "only the open tasks, without their status."
            )
        return any(map(finished.is_set, hints))

    @property
    def prompt(self) -> str:
        title, body = self.title, self._first(_BODIES)
        parts = [title, body if body != title else "", *self._details(title, body), self._source]
        return "\n\n".join(filter(None, parts))

    def _details(self, *said: str) -> Iterator[str]:
        """In the order of their names, so that the order of columns makes no difference."""
        for name, value in sorted(self.values.items()):
            is_prose = _PROSE.search(value) and not (
                _BOOKKEEPING.search(name) or (name in _KNOWN and name not in TITLES + _BODIES)
            )
            if value and value not in said and (is_prose or _FOR_THE_AGENT.search(name)):
                yield f"{name.capitalize()}:\n{value}" if name else value

    @property
    def _source(self) -> str:
        number, name, address = (
            self.values.get("number", ""),
            self._first(_IDS),
            self._first(_ADDRESSES),
        )
        if number.isdecimal():
            name = f"Issue #{number}"
        elif address:
            name = "Issue"
        elif name:
            name = f"Id: {name}"
        return f"{name}: {address}" if address else name

    def own_key(self) -> tuple[str, bool]:
        """Its key, and whether only the same task can have that."""
        name, address = self._first(_IDS), self._first(_ADDRESSES[:-1])
        if address or _UNIQUE_ID.fullmatch(name):
            return self.key or address or key_of(name), bool(address or not self.key)
        return self.key or key_of(f"{name} {self.title}"), self.values.get("number", "").isdecimal()


def open_tasks(entries: Iterable[Entry]) -> tuple[Task, ...]:
    """Two tasks with one title are told apart by the rest of their words."""
    tasks = []
    prompts: dict[str, str] = {}
    for count, entry in enumerate(entries, 1):
        check_count(count, entry.place)
        (key, is_unique), prompt = entry.own_key(), entry.prompt
        if prompts.setdefault(key, prompt) != prompt and not is_unique:
            key = key_of(prompt)
        if not entry.is_finished:
            tasks.append(task(entry.title, prompt, key, entry.place, entry.former_keys))
    return tuple(tasks)
