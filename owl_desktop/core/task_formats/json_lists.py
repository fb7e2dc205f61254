"""Tasks as JSON: GitHub's issues, a `prd.json`, Task Master's file, or a tracker's export."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from owl_desktop.core.errors import OwlError
from owl_desktop.core.task_formats import finished
from owl_desktop.core.task_formats.fields import TITLES, Entry, open_tasks, plain_name
from owl_desktop.core.task_formats.tasks import GH_COMMAND, key_of, tidied
from owl_desktop.core.task_list import TaskList
from owl_desktop.core.text import first_line, name_paths

_Object = dict[str, Any]  # by plain name

_STORIES = ("user stories", "stories")
# In order of preference, since a plan may list its features beside its tasks.
_LISTS = (*_STORIES, "tasks", "issues", "cards", "items", "todos", "tickets", "features")
_GROUPS = ("epics", "phases", "milestones", "sprints", "sections", "columns", "lists", "projects")
_WRAPPERS = ("fields", "content", "node")
_STEPS = ("subtasks", "sub tasks", "tasks", "checklist", "check items")


def json_in(text: str, name: str) -> str | None:
    """The JSON, if the file is that. Comments above it and a fence around it become blank lines."""
    above = re.match(r"(?:[ \t]*(?:(?://|#|```).*)?\n)*", text)
    assert above  # it may be empty
    bare = text[above.end() :].rstrip().removesuffix("```").rstrip()
    begins_as_json = re.match(r'\s*(\[\s*(\{|"|\]\s*(\[\s*[{\]]|$))|\{\s*")', bare)
    is_all_of_it = not above[0].strip() or bare.endswith(("]", "}"))
    if name.lower().endswith(".json") or (begins_as_json and is_all_of_it):
        return "\n" * above[0].count("\n") + bare
    return None


def read_json(text: str, name: str) -> TaskList:
    try:
        values = list(_values(text, name))
        if len(values) == 1 and isinstance(values[0], dict):
            lists = dict(_lists_in(_named(values[0]), ""))
            if lists or "title" not in _named(values[0]):
                return _only_open_list(lists, name)
        items = [item for each in values for item in (each if isinstance(each, list) else [each])]
        return TaskList(open_tasks(_entries(items, name, is_outermost=True)), ())
    except (RecursionError, ValueError):
        raise OwlError(f"{name} is not the output of: {GH_COMMAND}") from None


def _values(text: str, name: str) -> Iterator[Any]:
    """One value, or several in a row, as `--paginate` and `--jq` print."""
    decoder, content, end = json.JSONDecoder(strict=False), re.compile(r"\S"), 0
    while start := content.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"{name}, line {error.lineno}, column {error.colno}"
            raise OwlError(f"{place}: this is not valid JSON ({error.msg}).") from None
        yield value


def _named(value: Any) -> _Object:
    return {plain_name(key): each for key, each in value.items()} if isinstance(value, dict) else {}


def _lists_in(holder: _Object, path: str) -> Iterator[tuple[str, list[Any]]]:
    """The lists of tasks anywhere in an object, each with the names that lead to it."""
    if "cards" in holder and "lists" in holder:
        yield path, list(_trello_cards(holder))
    elif known := next((each for each in _LISTS if _is_list_of_tasks(holder.get(each))), None):
        yield path or known, holder[known]
    elif groups := next((each for each in _GROUPS if _is_list_of_tasks(holder.get(each))), None):
        yield path or groups, [each for group in holder[groups] for each in _members(group)]
    elif len(holder) > 1 and all("title" in _named(each) for each in holder.values()):
        yield path, list(holder.values())  # by their ids
    elif not {"number", "url", "body"} & holder.keys():  # an issue's labels are no tasks
        for name, value in holder.items():
            if isinstance(value, dict):
                yield from _lists_in(_named(value), f"{path} {name}".strip())
            elif _is_column(name, value) and "title" not in holder:
                yield f"{path} {name}".strip(), [] if finished.is_finished_status(name) else value
            elif _is_list_of_tasks(value) and (value or name in ("data", "nodes", "results")):
                yield f"{path} {name}".strip(), [] if finished.names_finished_part(name) else value


def _is_list_of_tasks(value: Any) -> bool:
    return isinstance(value, list) and all(set(_flat(each)) & set(TITLES) for each in value[:1])


def _is_column(name: str, value: Any) -> bool:
    """Bare titles under a name such as “todo” or “done”."""
    are_titles = isinstance(value, list) and any(isinstance(each, str) for each in value[:1])
    is_status = bool(name) and finished.is_finished_status(name) is not None
    return are_titles and (name in _LISTS or is_status)


def _members(group: Any) -> list[Any]:
    """The tasks of an epic or a phase. One that lists none is a task itself."""
    named = _named(group)
    members = next((named[each] for each in _LISTS if isinstance(named.get(each), list)), None)
    if members is None:
        return [group]
    entry = _entry(named, "")
    is_over = finished.is_finished_status(entry.values.get("status", ""))
    return [] if is_over or finished.names_finished_part(entry.title) else members


def _trello_cards(board: _Object) -> Iterator[_Object]:
    def objects(name: str) -> list[_Object]:
        return [_named(each) for each in board[name]] if isinstance(board.get(name), list) else []

    lists = {str(each.get("id")): each for each in objects("lists")}
    steps: dict[str, list[Any]] = {}
    for checklist in objects("checklists"):
        if isinstance(items := checklist.get("check items"), list):
            steps.setdefault(str(checklist.get("id card")), []).extend(items)
    for card in objects("cards"):
        home = lists.get(str(card.get("id list")), {})
        yield card | {
            "list": home.get("name"),
            "archived": home.get("closed"),
            "checklist": steps.get(str(card.get("id"))),
            "url": card.get("short url") or card.get("url"),  # the long one holds the title
        }


def _only_open_list(lists: dict[str, list[Any]], name: str) -> TaskList:
    if not lists:
        raise OwlError(
            f"{name} has no list of tasks, each with a “title”. For issues, use: {GH_COMMAND}"
        )
    found = {path: open_tasks(_entries(items, name)) for path, items in lists.items()}
    with_work = [path for path, tasks in found.items() if tasks]
    if len(with_work) > 1 and any(finished.is_finished_status(each) is None for each in with_work):
        raise OwlError(
            f"{name} has several lists with open tasks ({name_paths(with_work)}), so nothing was "
            f"added. Pass the one that you mean, as in: jq .NAME {name} | owl import -"
        )
    return TaskList(tuple(task for tasks in found.values() for task in tasks), ())


def _entries(items: list[Any], name: str, *, is_outermost: bool = False) -> Iterator[Entry]:
    for index, item in enumerate(items, 1):
        place, named = f"{name}, issue {index} in the file", _flat(item)
        is_google_list = named.get("kind") == "tasks#tasks"
        if is_google_list and not named.get("items"):
            continue
        if is_google_list or any(named.get(n) and _is_list_of_tasks(named[n]) for n in _STORIES):
            yield from _entries(_members(item), name)
            continue
        for each in ("title", "body", "url"):
            if not isinstance(named.get(each), str | None):
                message = f"its “{each}” is not text. Make the file with: {GH_COMMAND}"
                raise OwlError(f"{place}: {message}")
        entry = _entry({"title": item} if isinstance(item, str) else named, place)
        if not first_line(entry.title):
            raise OwlError(f"{place}: it has no “title”. Make the file with: {GH_COMMAND}")
        if is_outermost and isinstance(item, dict) and item.get("title"):
            entry.key = _issue_key(item)
        yield entry


def _issue_key(issue: dict[str, Any]) -> str:
    """From these four fields alone, as it has been since Owl 0.1."""
    title, body, url = (_text(issue.get(each)) for each in ("title", "body", "url"))
    number = str(issue.get("number")).removesuffix(".0")
    return url or key_of(f"Issue #{number}" if number.isdecimal() else f"{title} {body}")


def _flat(item: Any) -> _Object:
    """With the fields that Jira, GitHub's projects and GraphQL keep one level down."""
    named = _named(item)
    for wrapper in _WRAPPERS:
        if isinstance(named.get(wrapper), dict):
            named = _named(named.pop(wrapper)) | named
    return named


def _entry(named: _Object, place: str) -> Entry:
    entry = Entry(place)
    for name, value in named.items():
        if name in _STEPS and _is_list_of_tasks(value):
            entry.add("subtasks", "\n".join(_steps(value, place)))
        elif name in ("status", "state") and (status := _named(value)):
            entry.add(name, _text(status.get("name") or status.get("status")))
            category = _named(status.get("status category")).get("key") or status.get("type")
            entry.add("status category", _text(category).replace("indeterminate", "started"))
        else:
            entry.add(name, _text(value))
    return entry


def _steps(items: list[Any], place: str) -> Iterator[str]:
    for item in items:
        step = _entry({"title": item} if isinstance(item, str) else _flat(item), place)
        step.values.pop("id", None)
        if not step.is_finished:
            yield "- " + textwrap.indent(step.prompt.replace("\n\n", "\n"), "  ").lstrip()


def _text(value: Any) -> str:
    if isinstance(value, str):
        return tidied(value).strip()  # JSON can spell characters that text may not hold
    if isinstance(value, list):
        return "\n".join(
            "- " + textwrap.indent(said, "  ").lstrip() for said in map(_text, value) if said
        )
    if isinstance(value, dict):
        if value.get("type") == "doc":
            return tidied(_document(value)).strip()
        said = ((key, _text(each)) for key, each in value.items())
        return "\n".join(f"{tidied(key)}: {each}" for key, each in said if each)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _document(node: Any) -> str:
    """The words of Jira's rich text."""
    named = _named(node)
    parts, kind = named.get("content"), named.get("type")
    if not isinstance(parts, list):
        attributes = _named(named.get("attrs"))
        said = named.get("text") or attributes.get("text") or attributes.get("url") or ""
        return "\n" if kind == "hardBreak" else str(said)
    inner = "".join(map(_document, parts)).rstrip("\n")
    return f"- {inner}\n" if kind == "listItem" else f"{inner}\n"
