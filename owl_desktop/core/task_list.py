"""Files of tasks to import: a Markdown or plain list, or GitHub issues as JSON.

Every command loads `Task`, so what only reading a file needs is imported when one is read.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES, MAX_TITLE_CHARS, MIB
from owl_desktop.core.record import Record
from owl_desktop.core.text import counted, decode, first_line, printable

_GH_COMMAND = "gh issue list --json number,title,body,url"


class Task(Record, frozen=True, kw_only=True):
    """One item of an imported file. Its key is what keeps it from being added twice."""

    title: str
    prompt: str
    key: str
    place: str = ""  # such as "tasks.md, line 4", for errors


class TaskList(Record, frozen=True):
    tasks: tuple[Task, ...]
    left_out: tuple[str, ...]  # a sentence for each line that the user may have meant as a task

    def remarks(self, most: int) -> list[str]:
        """The first lines that were left out, and how many more."""
        remarks = [f"Left out {sentence}" for sentence in self.left_out[:most]]
        if rest := len(self.left_out) - len(remarks):
            remarks.append(f"Left out {counted(rest, 'more line')}.")
        return remarks


def read_task_list(data: bytes, name: str) -> TaskList:
    """The open tasks in the file called `name`. It may have none, if all are ticked."""
    if len(data) > MAX_IMPORT_BYTES:
        raise OwlError(f"{name} is over the limit of {MAX_IMPORT_BYTES // MIB} MiB. Split it.")
    text = _tidied(decode(data, name))
    if not text.strip():
        raise _no_tasks(name)
    if json_text := _json_in(text, name):
        return _without_repeats(TaskList(tuple(_issues(json_text, name)), ()))
    return _without_repeats(_list(text, name))


def _no_tasks(name: str) -> OwlError:
    return OwlError(
        f"{name} has no tasks. Give a list with one task to an item or a line, "
        f"or the output of: {_GH_COMMAND}"
    )


def _tidied(text: str) -> str:
    """Without what copying from a terminal or a web page brings along."""
    return unicodedata.normalize("NFC", printable(text)).replace("\ufeff", "").replace("\xa0", " ")


def _json_in(text: str, name: str) -> str | None:
    """The JSON, if the file is that. Comments above it and a fence around it become blank lines."""
    above = re.match(r"(?:[ \t]*(?:(?://|#|```).*)?\n)*", text)
    assert above  # it may be empty
    bare = text[above.end() :].rstrip().removesuffix("```").rstrip()
    begins_as_json = re.match(r'\s*(\[\s*(\{|"|\]\s*(\[\s*[{\]]|$))|\{\s*")', bare)
    is_all_of_it = not above[0].strip() or bare.endswith(("]", "}"))
    if name.lower().endswith(".json") or (begins_as_json and is_all_of_it):
        return "\n" * above[0].count("\n") + bare
    return None


def _without_repeats(found: TaskList) -> TaskList:
    by_key: dict[str, Task] = {}
    left_out = list(found.left_out)
    for task in found.tasks:
        if by_key.setdefault(task.key, task) is not task:
            left_out.append(f"{task.place}: “{task.title}” repeats an earlier task.")
    return TaskList(tuple(by_key.values()), tuple(left_out))


def _task(title: str, prompt: str, key: str, place: str) -> Task:
    return Task(title=first_line(title, MAX_TITLE_CHARS), prompt=prompt, key=key, place=place)


def _key_of(words: str) -> str:
    """The same however the text is spaced or capitalised."""
    from hashlib import sha256

    return f"list:{sha256(' '.join(words.casefold().split()).encode()).hexdigest()[:16]}"


def _list(text: str, name: str) -> TaskList:
    from owl_desktop.core.outline import read_outline

    items, prose = read_outline(text, name)
    if not items:
        raise _no_tasks(name)
    tasks = [
        _task(item.whole_text, item.whole_text, _key_of(item.words), f"{name}, line {item.line}")
        for item in items
        if not item.is_ticked
    ]
    left_out = [
        f"{name}, line {item.line}: “{first_line(item.text, 60)}” reads as a title or a remark."
        for item in prose
    ]
    return TaskList(tuple(tasks), tuple(left_out))


def _json_values(text: str, name: str) -> Iterator[Any]:
    """Of one array, or of several arrays or objects in a row, as `--paginate` and `--jq` print."""
    import json

    decoder, content, end = json.JSONDecoder(strict=False), re.compile(r"\S"), 0
    while start := content.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"{name}, line {error.lineno}, column {error.colno}"
            raise OwlError(f"{place}: this is not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise OwlError(f"{name} is not the output of: {_GH_COMMAND}") from None
        yield from value if isinstance(value, list) else [value]


def _issues(text: str, name: str) -> Iterator[Task]:
    for index, issue in enumerate(_json_values(text, name), 1):
        place = f"{name}, issue {index} in the file"
        fields = issue if isinstance(issue, dict) else {}
        title, body, url = (_text_field(fields, key, place) for key in ("title", "body", "url"))
        if not first_line(title):
            raise OwlError(f"{place}: it has no “title”. Make the file with: {_GH_COMMAND}")
        number = str(fields.get("number")).removesuffix(".0")
        source = f"Issue #{number}" if number.isdecimal() else "Issue" if url else ""
        parts = (title, body, f"{source}: {url}" if url else source)
        prompt = "\n\n".join(part for part in parts if part)
        yield _task(title, prompt, url or _key_of(source or prompt), place)


def _text_field(issue: dict[str, Any], key: str, place: str) -> str:
    value = issue.get(key)
    if not isinstance(value, str | None):
        raise OwlError(f"{place}: its “{key}” is not text. Make the file with: {_GH_COMMAND}")
    return _tidied(value or "").strip()  # JSON can spell characters that text may not hold
