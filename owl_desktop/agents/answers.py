"""Picks the answer of an Agent that only reads out of its tool's stream."""

from collections.abc import Callable

from msgspec.structs import replace

from owl_desktop.agents.driver import Progress, Reader, Verdict
from owl_desktop.agents.events import Node, parse
from owl_desktop.core.inspections.forms import Answer, Form
from owl_desktop.core.limits import MAX_ANSWER_BYTES, MAX_ANSWER_ITEMS

# Gives the answer that an event holds, or None if it is about something else.
Finder = Callable[[Node], Node | None]


def answering(reader: Reader, form: Form | None, find: Finder) -> Reader:
    """For a tool that gives its answer as one object. A later one replaces an earlier."""
    return _WholeAnswer(reader, form, find) if form else reader


def answering_in_lines(reader: Reader, form: Form | None) -> Reader:
    """For a command, which prints a line for each item."""
    return _AnswerInLines(reader, form) if form else reader


class _WholeAnswer:
    def __init__(self, reader: Reader, form: Form, find: Finder) -> None:
        self._reader = reader
        self._form = form
        self._find = find
        self._answer: Answer | None = None

    def feed(self, line: bytes) -> None:
        self._reader.feed(line)
        if (found := self._find(parse(line))) is not None:
            items = found[self._form.key].value
            self._answer = None
            if isinstance(items, list):
                kept = tuple(items[:MAX_ANSWER_ITEMS])
                self._answer = Answer(kept, is_whole=len(kept) == len(items))

    def poll(self) -> Progress:
        return replace(self._reader.poll(), answer=self._answer)

    def verdict(self, exit_status: int | None) -> Verdict:
        return self._reader.verdict(exit_status)


class _AnswerInLines:
    """Silence is an empty list. Other output alone is no answer, unless a `done` line says so."""

    def __init__(self, reader: Reader, form: Form) -> None:
        self._reader = reader
        self._noun = form.noun
        self._items: list[object] = []
        self._bytes = 0
        self._is_cut = self._has_prose = self._is_done = False

    def feed(self, line: bytes) -> None:
        event = parse(line) if b'"owl"' in line else Node()
        kind = event["owl"].word
        if kind == self._noun:
            self._bytes += len(line)
            self._is_cut |= len(self._items) >= MAX_ANSWER_ITEMS or self._bytes > MAX_ANSWER_BYTES
            if not self._is_cut:
                self._items.append(event.value)
        elif kind == "done":
            self._is_done = True
        else:
            self._has_prose |= kind != "usage" and bool(line.strip())
            self._reader.feed(line)

    def poll(self) -> Progress:
        has_answer = self._items or self._is_done or not self._has_prose
        answer = Answer(tuple(self._items), is_whole=not self._is_cut) if has_answer else None
        return replace(self._reader.poll(), answer=answer)

    def verdict(self, exit_status: int | None) -> Verdict:
        return self._reader.verdict(exit_status)
